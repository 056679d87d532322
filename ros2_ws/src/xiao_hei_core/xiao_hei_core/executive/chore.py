"""A plan that the robot carries out itself, with no folder of its own."""

from functools import partial
from typing import NoReturn

from xiao_hei_core.executive import results
from xiao_hei_core.executive.attempts import OpenPolicy
from xiao_hei_core.executive.bindings import Bindings
from xiao_hei_core.executive.inquiry import Job
from xiao_hei_core.executive.orders import perform
from xiao_hei_core.executive.plan import Plan, Subtask
from xiao_hei_core.executive.record import Record
from xiao_hei_core.executive.runner import Runner
from xiao_hei_core.language import Answer
from xiao_hei_core.skills.control import Control, Halt, Steps
from xiao_hei_core.skills.survey import plan_waypoints
from xiao_hei_core.user_files import Json


class Chore(Job):
    """Its answer comes at the end, and says how it went."""

    def __init__(self, control: Control, text: str, planned: Answer, plan: Plan, may_handle: bool) -> None:
        super().__init__(text)
        self.phase, self._control, self._planned, self._plan = "driving", control, planned, plan
        self._may_handle, self._record = may_handle, Record(None)

    def checklist(self) -> list[tuple[str, bool]]:
        return [(each.prompt, each.subtask_id in self._record.progress.done) for each in self._plan.subtasks]

    def steps(self) -> Steps[None]:
        control = self._control
        try:
            if not control.world.waypoints.stops:
                yield from plan_waypoints(control, None, for_small_things=False)
            reply, _ = yield from carry_out(control, self._plan, Bindings(), self._may_handle, _no_policy, self._record)
            self.answer = self._planned.changed(say=results.in_words(reply), done=reply["status"] == "done")
        except Halt as halt:
            self.answer = self._planned.changed(say=f"Not done: {halt}.", done=False)
        finally:
            self.phase = "idle"


def _no_policy(subtask: Subtask) -> NoReturn:
    raise AssertionError("a sentence names no policy")


def carry_out(
    control: Control,
    plan: Plan,
    memory: Bindings,
    may_handle: bool,
    open_policy: OpenPolicy,
    record: Record | None = None,
) -> Steps[tuple[Json, Record]]:
    record = record or Record(None)
    record.progress.memory, memory.caveats, memory.ruled_out, memory.unreached = memory, [], [], []
    for item in (each for each in memory.items if each.owner in {one.subtask_id for one in plan.subtasks}):
        item.owner = ""  # an earlier goal's subtask of the same name

    def has_arm() -> Steps[bool]:
        yield from control.until()
        return may_handle and control.can("pick")

    runner = Runner(plan, record, partial(perform, control, memory=memory), open_policy, has_arm)
    return results.summarised((yield from runner.run()), plan, record), record
