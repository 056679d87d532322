"""A plan whose record is here and whose robot is behind the tools: each of its orders is a call."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from xiao_hei_core.executive import results
from xiao_hei_core.executive.bindings import Bindings, Order
from xiao_hei_core.executive.plan import Plan
from xiao_hei_core.executive.record import RECORD_VERSION, Record
from xiao_hei_core.executive.runner import Runner
from xiao_hei_core.executive.tick import Task
from xiao_hei_core.files import CannotWrite, save_all, write_json
from xiao_hei_core.remote.policy import open_policy
from xiao_hei_core.runs.report import goal_sections, write_report
from xiao_hei_core.skills.control import Failure, Halt, Steps
from xiao_hei_core.user_files import Json

Call = Callable[[str, Json], Json]  # it raises `ConnectionError` if the bridge is gone


def run_goal(
    plan: Plan,
    call: Call,
    record: Record,
    *,
    verify: bool = True,
    step: bool = False,
    stand_in: bool = False,
    show: Callable[[str], None] = lambda _: None,
    sections: Callable[[], dict[str, Any]] = dict,
) -> Json:
    """`step` and `stand_in` are the runner's. `show` hears what the robot is doing, and `sections` join the report."""

    def send(tool: str, arguments: Json) -> Json:
        try:
            reply = call(tool, arguments)
        except ConnectionError as error:
            raise Halt(str(error)) from None
        if not reply["ok"]:
            raise Halt(f"{reply['error_reason']}: {reply['recovery_hint'].partition('. ')[0].rstrip('.')}")
        if "memory" in reply:
            record.progress.memory = Bindings.model_validate(reply["memory"])
            record.save()
        return reply

    def finish(tool: str, arguments: Json) -> Steps[Json]:
        reply = send(tool, arguments)
        try:
            while reply["tool"] == tool and reply["status"] == "running":
                show(reply["progress"])
                yield
                reply = send("wait", {})
        except GeneratorExit:
            with suppress(Halt):
                send("stop", {})
            raise
        if reply["tool"] != tool:
            raise Halt("someone else has stopped the robot")
        return reply

    def perform(order: Order) -> Steps[str | None]:
        arguments = {"order": order.model_dump(mode="json"), "memory": record.progress.memory.model_dump(mode="json")}
        reply = yield from finish("perform_order", arguments)
        if reply["status"] == "failed":
            raise Failure(reply["said"], final=reply["final"])
        return str(reply["said"]) if reply["said"] else None

    def has_arm() -> Steps[bool]:
        send("stop", {})
        robot = yield from finish("metric_map", {})
        record.progress.detector = robot["detector"]
        return bool(robot["can_manipulate"])

    try:
        with closing(steps := Runner(plan, record, perform, open_policy, has_arm, verify).run(step, stand_in)):
            task = Task(steps)
            while not task.done:
                task.step()
    except (KeyboardInterrupt, CannotWrite) as cause:
        reason = f"the run was cut short: {str(cause) or 'interrupted'}"
        with suppress(CannotWrite):  # progress.json is as a kill would leave it, so the run resumes
            _written(results.ask_human("Can you resume the run?", reason), plan, record, sections)
        raise
    finally:
        with suppress(Halt, CannotWrite):
            send("stop", {})
    record.save()
    return _written(task.result, plan, record, sections)


def _written(reply: Json, plan: Plan, record: Record, sections: Callable[[], dict[str, Any]]) -> Json:
    folder = record.path
    assert folder is not None
    reply = results.summarised(reply, plan, record) | {"run_dir": str(folder)}
    reply["say"] = results.in_words(reply)
    save_all(
        lambda: write_json(
            folder / "result.json", {"format": "xiao_hei.goal_result", "version": RECORD_VERSION} | reply
        ),
        lambda: write_report(folder, sections() | goal_sections(reply, record)),
    )
    return reply
