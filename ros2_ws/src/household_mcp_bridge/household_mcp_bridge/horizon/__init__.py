"""Goals of many steps, verified, retried and resumable, on the public household tools. See docs/long-goals.md."""

from pathlib import Path

from household_mcp_bridge.horizon.executor import Executor
from household_mcp_bridge.horizon.replies import ask_human
from household_mcp_bridge.horizon.robot import Call, Link
from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.plan import plan_goal
from xiao_hei_core.executive.record import open_folder
from xiao_hei_core.language.aims import Unclear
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
    with open_folder(run_dir) as folder:
        if folder.plan is not None:
            raise InputError(f"{run_dir} holds an earlier run; choose another folder")
        folder.begin(plan)
        return Executor(plan, Link(call), folder, verify).run()
