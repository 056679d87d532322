"""Whether a task tells success from failure."""

from pathlib import Path

from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_eval.harnesses.harness import Harness
from xiao_hei_eval.harnesses.trial import run_trial
from xiao_hei_eval.tasks.files import read_task
from xiao_hei_eval.tasks.model import Task
from xiao_hei_sim import World

_SHOWN = ("reward", "outcome", "steps", "reason")


def check_folder(folder: Path, settings: Settings, timeout_s: float | None = None) -> Json:
    return check(read_task(folder), settings, timeout_s=timeout_s)


def check(task: Task, settings: Settings, world: World | None = None, timeout_s: float | None = None) -> Json:
    """The reference solution must score 1 and the no-op 0. The no-op leaves the world fit for the other."""
    Harness("oracle").check_task(task)
    world = world or task.world(settings)
    noop, oracle = (
        run_trial(task, Harness(kind, timeout_s=timeout_s), settings, None, world) for kind in ("noop", "oracle")
    )
    faults = [f"the reference solution scores 0 ({oracle['reason']})"] * (not oracle["reward"])
    faults += ["the no-op control scores 1, so the goals hold from the start"] * bool(noop["reward"])
    return {
        "task": task.spec.id,
        "accepted": not faults,
        "reason": "; ".join(faults) or "reference solution 1, no-op control 0",
        "oracle": {key: oracle[key] for key in _SHOWN},
        "noop": {key: noop[key] for key in _SHOWN},
    }
