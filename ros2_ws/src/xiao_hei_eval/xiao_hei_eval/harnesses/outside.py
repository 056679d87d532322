"""Harnesses that are programs of their own: a reference solution, Claude's loop, or any command."""

import os
import shlex
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import cast

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.household import Household
from household_mcp_bridge.serving.dispatcher import Dispatcher
from household_mcp_bridge.serving.transports import LOOPBACK, over_http
from xiao_hei_core.settings import Settings
from xiao_hei_eval.harnesses import robo
from xiao_hei_eval.harnesses.harness import Harness
from xiao_hei_eval.harnesses.processes import guarded, last_line
from xiao_hei_eval.harnesses.referee import Referee
from xiao_hei_eval.tasks.conduct import Conduct
from xiao_hei_eval.tasks.files import write_task
from xiao_hei_eval.tasks.model import SOLUTION_FILE, TASK_FILE, Task
from xiao_hei_eval.worker_settings import as_environment

PARTING_S = 3.0  # after the trial's end, for the program to take its last reply and leave
IDLE_S = 0.05


def play(
    harness: Harness,
    task: Task,
    goal: Goal,
    referee: Referee,
    conduct: Conduct,
    settings: Settings,
    log: Path,
    own: Path,
) -> None:
    """Serve the tools to the program until the trial has an outcome. `own` is an empty folder that becomes its own."""
    dispatcher = Dispatcher(goal, resources=False)  # they would tell, for no step, what a modifier hides
    program, folder = _program(harness, task, own)
    instruction, shim, limit = own / "instruction.md", own / "bin" / "robo", harness.timeout_s or task.spec.timeout_s
    instruction.write_text(task.body + "\n", encoding="utf-8")
    shim.parent.mkdir()
    shim.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", "-S", robo.__file__])} "$@"\n')
    shim.chmod(0o755)

    def run_out() -> None:
        conduct.end("timeout", f"it had not said done after {limit:g} s")
        dispatcher.cancel()

    timer = threading.Timer(limit, run_out)
    with over_http(dispatcher, LOOPBACK[0], 0, announced=False) as url:
        given = {"ROBO_MCP_URL": url, "ROBO_INSTRUCTION": task.body, "ROBO_DIR": str(own)}
        given["PATH"] = f"{shim.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        environment = os.environ | given | (as_environment(settings) if harness.kind == "claude" else {})
        with guarded(program, log, environment, reading=instruction, folder=folder) as process:
            timer.start()
            try:
                while conduct.outcome is None and process.poll() is None:
                    dispatcher.serve_next(cast(Household, referee), IDLE_S)
            finally:
                timer.cancel()
            if process.returncode is not None:
                how = f"it ended with status {process.returncode} before done. {last_line(log)}"
                conduct.end("crashed" if process.returncode else "no_done", how.strip())
            with suppress(subprocess.TimeoutExpired):
                process.wait(PARTING_S if conduct.outcome == "done" else 0)
        dispatcher.serve_next(cast(Household, referee), 0)  # a last call would keep the server waiting


def _program(harness: Harness, task: Task, own: Path) -> tuple[list[str], Path | None]:
    """The command line, and the folder that it starts in if not this process's."""
    if harness.kind == "oracle":
        write_task({name: content for name, content in task.files.items() if name != TASK_FILE}, own)
        return ["bash", str(own / SOLUTION_FILE)], (own / SOLUTION_FILE).parent
    if harness.kind == "claude":
        return [sys.executable, "-m", "xiao_hei_eval.harnesses.claude"], None
    return ["bash", "-c", harness.command or ""], None
