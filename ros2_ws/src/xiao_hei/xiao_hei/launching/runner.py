"""`xiao-hei launch`: run a plan's nodes as child processes, without the ros2 command."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from xiao_hei.launching.arguments import split_arguments
from xiao_hei.launching.nav2 import Include
from xiao_hei.launching.plans import NodeSpec, Plan, plan
from xiao_hei.launching.restarts import Restarts
from xiao_hei.wording import answer_with_reason
from xiao_hei_core.errors import InputError
from xiao_hei_core.interrupts import ENDINGS
from xiao_hei_core.processes import end_with_parent

NAV2 = "nav2"
POLL_S = 0.1
STOP_S = 9.0  # for the nodes to write the run folder; the launch has ended within 10 s
_STDERR = 2


def run(name: str, arguments: list[str], *, json_output: bool = False) -> int:
    """Run the launch `name` with its NAME:=VALUE `arguments` until a node ends or a signal comes.

    Returns the exit status. Bad arguments raise `InputError` before anything starts.
    """
    return run_plan(plan(name, split_arguments(arguments)), json_output=json_output)


def run_plan(launch: Plan, *, json_output: bool = False) -> int:
    if launch.nav2 is not None and shutil.which("ros2") is None:
        raise InputError("nav2:=true needs the ros2 command; source the ROS 2 that has Nav2")
    began = time.time()
    with _noting_signals() as signals, tempfile.TemporaryDirectory(prefix="xiao_hei_launch_") as scratch:
        children: dict[str, subprocess.Popen[bytes]] = {}
        try:
            for node in launch.nodes:
                children[node.name] = _start(node, launch, Path(scratch))
            if launch.nav2 is not None:
                children[NAV2] = _start_nav2(launch.nav2, launch)
            restarts = Restarts()
            while not signals and _keep_running(children, launch, restarts, Path(scratch)):
                time.sleep(POLL_S)
        finally:
            _stop(children)
    _show(launch.out, began, json_output)
    # One that is asked to stop while Python is still loading it dies of the signal, having nothing to lose.
    failed = {
        node: child.returncode for node, child in children.items() if child.returncode not in (0, -signal.SIGTERM)
    }
    if 2 in failed.values():
        return 2  # the node has said why
    for failure, status in failed.items():
        print(f"the node {failure} ended with status {status}", file=sys.stderr)
    return 1 if failed else 0


def _keep_running(
    children: dict[str, subprocess.Popen[bytes]], launch: Plan, restarts: Restarts, scratch: Path
) -> bool:
    """Start again what has crashed, and say whether the launch goes on."""
    for node in launch.nodes:
        if (status := children[node.name].poll()) is not None:
            if not (node.restarts and restarts.due(status)):
                return False
            print(f"the node {node.name} crashed with status {status}; starting it again", file=sys.stderr, flush=True)
            children[node.name] = _start(node, launch, scratch)
    return NAV2 not in children or children[NAV2].poll() is None


def _start(node: NodeSpec, launch: Plan, scratch: Path) -> subprocess.Popen[bytes]:
    file = scratch / f"{node.name}.yaml"
    file.write_text(_parameters_yaml(node), encoding="utf-8")
    program = [sys.executable, "-m", node.module] if node.module else [node.executable]
    remappings = (("__node", node.name), ("__ns", launch.namespace), *node.remappings)
    remaps = [word for old, new in remappings for word in ("-r", f"{old}:={new}")]
    options = ["--params-file", str(file), "--log-level", launch.log_argument(node)]
    environment = launch.environment if node.module else launch.public_environment()
    return _spawn([*program, *node.arguments, "--ros-args", *remaps, *options], environment, signal.SIGTERM)


def _start_nav2(include: Include, launch: Plan) -> subprocess.Popen[bytes]:
    arguments = [f"{name}:={value}" for name, value in include.arguments.items() if value]  # it refuses an empty one
    # Otherwise it would count on a terminal to pass a SIGINT to its nodes.
    command = ["ros2", "launch", "--noninteractive", str(include.file), *arguments]
    return _spawn(command, launch.public_environment(), signal.SIGINT)


def _spawn(command: list[str], environment: Mapping[str, str], ends_on: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command,
        env={"RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {severity}: {message}", **os.environ, **environment},
        stdin=subprocess.DEVNULL,
        stdout=_STDERR,  # stdout is for the result
        start_new_session=True,  # a terminal's Ctrl-C comes here alone, and is passed on once
        preexec_fn=lambda: end_with_parent(ends_on),  # and a launcher that is killed leaves no node
    )


def _parameters_yaml(node: NodeSpec) -> str:
    """Text is always quoted: rcl would take a bare 1e3 or y for a number or a truth."""

    class Dumper(yaml.SafeDumper):
        pass

    Dumper.add_representer(str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, style='"'))
    return yaml.dump({"/**": {"ros__parameters": dict(node.parameters)}}, Dumper=Dumper)


def _stop(children: Mapping[str, subprocess.Popen[bytes]]) -> None:
    for name, child in children.items():
        child.send_signal(signal.SIGINT if name == NAV2 else signal.SIGTERM)  # on SIGTERM, launch orphans its nodes
    deadline = time.monotonic() + STOP_S
    for name, child in children.items():
        with suppress(subprocess.TimeoutExpired):
            child.wait(max(deadline - time.monotonic(), 0))
        if name == NAV2 and child.poll() is None:
            os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait(STOP_S)


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    noted: list[int] = []
    before = {number: signal.signal(number, lambda number, _: noted.append(number)) for number in ENDINGS}
    try:
        yield noted
    finally:
        for number, handler in before.items():
            # After one Ctrl-C the process is on its way out, and a second must not cut its last lines short.
            signal.signal(number, signal.SIG_IGN if noted else handler)


def _show(out: Path, since: float, json_output: bool) -> None:
    def fresh(name: str) -> Path | None:
        file = out / name  # the folder may hold an earlier run
        return file if file.exists() and file.stat().st_mtime >= int(since) else None

    answer_file, report = fresh("answer.json"), fresh("report.html")
    answer = json.loads(answer_file.read_text(encoding="utf-8")) if answer_file else {}
    if json_output:
        if answer or report:
            print(json.dumps(answer | {"report": report and str(report)}))
        return
    if answer:
        print(answer_with_reason(answer))
    if report:
        print(f"Report: {report}")
