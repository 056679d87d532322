"""A task's world behind the household tools: in this process, or in Gazebo with the ROS 2 stack."""

import os
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen
from typing import Any

from filelock import FileLock, Timeout

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.household import Caller, Response
from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.settings import Settings
from xiao_hei_core.threads import in_background
from xiao_hei_eval.harnesses import robo
from xiao_hei_eval.harnesses.processes import guarded, last_line
from xiao_hei_eval.harnesses.referee import Tools
from xiao_hei_eval.household import open_household
from xiao_hei_eval.tasks.model import Task
from xiao_hei_eval.worker_settings import as_environment
from xiao_hei_sim import World
from xiao_hei_sim.state import WorldState, read_state, save_world

START_S = 600.0  # for a launch to serve MCP, which may take exporting the home and fetching the detector
ENDING_S = 20.0  # and to write its run folder
POLL_S = 0.2
START_FILE, LOG_FILE = "world.json", "launch.log"
DOMAINS = range(70, 102)  # the last ones whose ports Linux does not also hand out


@dataclass(frozen=True)
class Simulation:
    tools: Tools
    detector: str
    state: Callable[[], WorldState]  # to be called once the block has ended


class _Blind:
    """The detector where the agent must find everything in the pictures, furniture too."""

    name = "none"

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        return []


@contextmanager
def embedded(world: World, goal: Goal, settings: Settings, out: Path | None, builtin: bool) -> Iterator[Simulation]:
    """Any agent but the `builtin` one must keep clear of people by itself, since a task may be there to test that."""
    blind = _Blind() if goal.lane == "camera-raw-fpv" else None
    settings = settings.model_copy(update={"detector": "owlvit"}) if blind else settings  # sim-labels would replace it
    with open_household(world, goal, settings, out, detector=blind) as household:
        household.agent.world.avoids_people = builtin
        yield Simulation(household.call, household.session.rig.detector.name, lambda: WorldState.of(world))


@contextmanager
def launched(
    simulator: str, task: Task, world: World, goal: Goal, settings: Settings, out: Path, scratch: Path
) -> Iterator[Simulation]:
    """`xiao-hei launch sim mode:=mcp`, handed the world as it is now, and read back when it has ended."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    detector = settings.detector if goal.lane == "camera-grounded-labels" else "sim-labels"
    arguments = {
        "simulator": simulator, "mode": "mcp", "lane": goal.lane, "preset": task.spec.preset or "",
        "detector": detector, "out": out, "mcp_port": port,
    }  # fmt: skip
    url, log = f"http://127.0.0.1:{port}/mcp", scratch / LOG_FILE

    def state() -> WorldState:
        if not (out / "world.json").exists():
            raise InputError(f"the simulator left no world to grade: {last_line(log)}")
        return read_state(out / "world.json")

    def tools(name: str, given: Mapping[str, Any], caller: Caller | None) -> Response:
        try:
            replying = in_background(lambda: robo.call(url, name, dict(given)))
            while not wait([replying], POLL_S).done:
                if caller is not None and caller.cancelled.is_set():
                    robo.call(url, "stop", {})
            return Response(*replying.result())
        except robo.Unusable:
            raise InputError(f"the simulator has stopped: {last_line(log)}") from None

    with launch_sim(world, arguments, settings, scratch) as launch:
        deadline = time.monotonic() + START_S
        while not _serves(url):
            if launch.poll() is not None or time.monotonic() > deadline:
                raise InputError(f"the simulator did not start: {last_line(log)}")
            time.sleep(POLL_S)
        (scratch / START_FILE).unlink()  # before the agent starts beside it
        yield Simulation(tools, detector, state)


@contextmanager
def launch_sim(
    world: World, arguments: Mapping[str, Any], settings: Settings, scratch: Path
) -> Iterator["Popen[bytes]"]:
    """`xiao-hei launch sim` from a world as it is now, in a ROS domain of its own. It logs to `scratch`."""
    save_world(world, scratch / START_FILE)
    given = {"world_file": scratch / START_FILE, "robot": world.body.name, **arguments}
    program = [sys.executable, "-m", "xiao_hei", "launch", "sim", *(f"{key}:={each}" for key, each in given.items())]
    with (
        _own_domain() as apart,
        guarded(program, scratch / LOG_FILE, os.environ | as_environment(settings) | apart, grace_s=ENDING_S) as launch,
    ):
        yield launch


@contextmanager
def _own_domain() -> Iterator[dict[str, str]]:
    """Trials side by side would share one /clock, and none may reach a real robot."""
    for domain in DOMAINS:
        lock = FileLock(Path(tempfile.gettempdir(), f"xiao_hei_{os.getuid()}_domain_{domain}.lock"), timeout=0)
        with suppress(Timeout):
            with lock:
                yield {"ROS_DOMAIN_ID": str(domain), "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "GZ_PARTITION": ""}
            return
    raise InputError(f"{len(DOMAINS)} trials are running on ROS already; use fewer --jobs")


def _serves(url: str) -> bool:
    with suppress(robo.Unusable):
        return bool(robo.call(url, "metric_map", {})[0]["ok"])
    return False
