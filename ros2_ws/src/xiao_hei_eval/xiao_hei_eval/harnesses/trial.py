"""One trial: a harness plays a task, and the world is graded."""

import json
import tempfile
from pathlib import Path

from xiao_hei_core.files import write_atomically
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_eval.harnesses import builtin, outside
from xiao_hei_eval.harnesses.harness import Harness
from xiao_hei_eval.harnesses.referee import Referee, tool_camera
from xiao_hei_eval.harnesses.report import render_report
from xiao_hei_eval.harnesses.simulators import embedded, launched
from xiao_hei_eval.tasks.conduct import Conduct
from xiao_hei_eval.tasks.coverage import Look
from xiao_hei_eval.tasks.grading import grade
from xiao_hei_eval.tasks.model import RESULT_FILE, TASK_FILE, Task
from xiao_hei_sim import World
from xiao_hei_sim.state import WorldState

RESULT_VERSION = 1
REPORT_FILE, LOG_FILE, ROBOT_FOLDER = "report.html", "agent.log", "robot"
NOOP_MESSAGE = "done"
OF_ANOTHER_HOME = {"start_from": None, "memory": None, "keep_out_zones": ()}  # the folder alone fixes the task


def run_trial(task: Task, harness: Harness, settings: Settings, out: Path | None, world: World | None = None) -> Json:
    """With no `out`, nothing is kept. `world` is the task's, as yet untouched, if the caller has it."""
    settings = settings.model_copy(update=OF_ANOTHER_HOME)
    world, conduct = world or task.world(settings), Conduct()
    with tempfile.TemporaryDirectory(prefix="xiao_hei_trial_", ignore_cleanup_errors=True) as scratch:
        if out is not None:
            out.mkdir(parents=True, exist_ok=True)
        state, detector = _play(task, harness, settings, world, conduct, out, Path(scratch))
    verdicts = grade(task, world.first_home, state, conduct)
    faults = [f"{each['type']}: {each['fault']}" for each in verdicts if not each["met"]]
    faults = faults if conduct.outcome == "done" else [conduct.note]
    result = {
        "trial": out and out.name,
        "reward": float(not faults),
        "outcome": conduct.outcome,
        "steps": conduct.steps,
        "reason": "; ".join(faults) or "every goal is met, and no constraint is broken",
        "message": conduct.message,
        **task.summary(),
        "harness": harness.kind,
        "agent": harness.agent(settings),
        "simulator": harness.simulator,
        "detector": detector,
        "seconds": round(state.time, 1),
        "checks": verdicts,
        "format": "xiao_hei.result",
        "version": RESULT_VERSION,
    }
    if out is not None:
        write_atomically(out / "world.json", state.model_dump_json())
        write_atomically(out / REPORT_FILE, render_report(task, world.first_home, state, result, out / LOG_FILE))
        write_atomically(out / RESULT_FILE, json.dumps(result, indent=1) + "\n")
        write_atomically(out / TASK_FILE, task.files[TASK_FILE])
    return result


def _play(
    task: Task, harness: Harness, settings: Settings, world: World, conduct: Conduct, out: Path | None, scratch: Path
) -> tuple[WorldState, str]:
    """The world as it was left, and the name of what named things."""
    goal, robot_out, log = harness.goal(task, settings), out and out / ROBOT_FOLDER, (out or scratch) / LOG_FILE
    limit, is_embedded = harness.timeout_s or task.spec.timeout_s, harness.simulator == "embedded"
    if is_embedded and harness.kind == "noop":  # nothing could change, so nothing is started
        conduct.message = NOOP_MESSAGE
        conduct.end("done")
        return WorldState.of(world), "none"
    if is_embedded and harness.kind == "builtin" and (builtin.is_question(task) or task.spec.preset == "map-build"):
        builtin.explore(task, world, settings, conduct, limit, robot_out)
        return WorldState.of(world), settings.detector
    with (
        embedded(world, goal, settings, robot_out, harness.kind == "builtin")
        if is_embedded
        else launched(harness.simulator, task, world, goal, settings, robot_out or scratch / ROBOT_FOLDER, scratch)
    ) as simulation:
        referee = Referee(task, world.first_home, simulation.tools, conduct)
        if harness.kind == "noop":
            referee.call("done", {"reason": NOOP_MESSAGE})
        elif harness.kind == "builtin":
            builtin.use_tools(task, goal, referee, simulation.tools, conduct, limit, (out or scratch) / "plan")
        else:
            (own := scratch / "agent").mkdir()
            outside.play(harness, task, goal, referee, conduct, settings, log, own)
    state = simulation.state()
    if harness.kind == "builtin" and not is_embedded and builtin.is_question(task):  # its camera never rests
        conduct.looks = [Look(pose, tool_camera(world.body).horizontal_fov) for pose in state.path]
    return state, simulation.detector
