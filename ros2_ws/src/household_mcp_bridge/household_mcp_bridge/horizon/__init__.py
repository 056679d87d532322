"""Goals of many steps, verified, retried and resumable, on any bridge. See docs/reference/long-goals.md."""

from pathlib import Path

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.plan import plan_goal
from xiao_hei_core.executive.record import Record
from xiao_hei_core.executive.results import ask_human
from xiao_hei_core.language.aims import Unclear
from xiao_hei_core.remote.goal import Call, run_goal
from xiao_hei_core.runs.claim import locked
from xiao_hei_core.user_files import Json

__all__ = ["pursue"]


def pursue(goal: str, call: Call, run_dir: Path, *, verify: bool = True) -> Json:
    """Plan a goal and carry it out. `call` takes a tool's name and arguments, and returns its reply.

    The result's status is done or ask_human. The tool `done` is left to the caller.
    """
    try:
        plan = plan_goal(goal)
    except Unclear as unclear:
        return ask_human(unclear.question, str(unclear))
    with locked(run_dir):
        if (record := Record(run_dir)).plan is not None:
            raise InputError(f"{run_dir} holds an earlier run; choose another folder")
        record.begin(plan)
        return run_goal(plan, call, record, verify=verify)
