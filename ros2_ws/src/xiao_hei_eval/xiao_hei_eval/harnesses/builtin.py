"""The `builtin` harness: the project's own stack, told the first paragraph of a task's body."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.skill.scripts.trace_preserving_cleanup import follow_skill
from household_mcp_bridge.tools.table import tools_for
from xiao_hei_core.language import Answer
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import MAX_TEXT, Json
from xiao_hei_eval.episode import Episode, open_episode
from xiao_hei_eval.harnesses.referee import Referee, Tools
from xiao_hei_eval.tasks.conduct import Conduct
from xiao_hei_eval.tasks.coverage import Look
from xiao_hei_eval.tasks.model import Task
from xiao_hei_sim import World

FOUND = 0.3  # the solver always has a nearest miss; under this score it is not what was asked for

logger = logging.getLogger(__name__)


class _Over(BaseException):
    """The trial has its outcome. No handler in the stack may take this for a fault to recover from."""


def is_question(task: Task) -> bool:
    """Whether it is for the agent that finds, counts and follows routes."""
    return task.spec.preset is None and Goal(task.instruction, "open-ended", "world-public-labels").request != "do"


def explore(task: Task, world: World, settings: Settings, conduct: Conduct, limit_s: float, out: Path | None) -> None:
    """The question-answering agent on the robot's own sensors and base, with no map. Each drive and look is a step."""
    deadline, span = (
        time.monotonic() + limit_s,
        world.camera.horizontal_fov if isinstance(world.camera, Pinhole) else math.tau,
    )

    def watch(episode: Episode) -> None:
        conduct.looks.append(Look(world.true_pose, span))
        conduct.steps = episode.agent.control.actions
        if conduct.steps > task.spec.max_steps:
            conduct.end("out_of_steps", f"all {task.spec.max_steps} steps were spent")
        _check(conduct, deadline, limit_s)

    with open_episode(world, settings.model_copy(update={"guess": True}), out, watch) as episode, _contained(conduct):
        if task.spec.preset == "map-build":
            episode.explore()
            conduct.message = f"The map holds {len(episode.agent.scene().objects)} objects."
        else:
            answer = episode.ask(task.instruction)
            conduct.message, conduct.answer = _said(answer), answer.to_json() if _has_answer(answer) else {}
        conduct.end("done")


def use_tools(
    task: Task, goal: Goal, referee: Referee, tools: Tools, conduct: Conduct, limit_s: float, run_dir: Path
) -> None:
    """The skill for a preset, the executor for other errands, and for a question the agent behind the bridge."""
    from household_mcp_bridge.horizon import pursue

    deadline = time.monotonic() + limit_s

    def call(name: str, arguments: Json) -> Json:
        _check(conduct, deadline, limit_s)
        return referee.call(name, arguments).reply

    with _contained(conduct):
        if task.spec.preset is not None:
            follow_skill(call, tools_for(goal))
        elif not is_question(task):
            ending = pursue(task.instruction, call, run_dir)
            call("done", {"reason": f"{ending['status']}: {ending.get('reason', 'the goal was verified')}"[:MAX_TEXT]})
        else:
            conduct.steps += 1
            call("done", done_for(tools("ask", {"question": task.instruction}, None).reply))


def done_for(reply: Json) -> Json:
    """The arguments of `done`, from the reply to `ask`."""
    if not reply["ok"]:
        return {"reason": reply["recovery_hint"]}
    answer = Answer.model_validate(reply["answer"])
    given = {"object_id": reply.get("object_id") or reply.get("candidate_fixture_id"), "count": answer.count}
    return {"reason": _said(answer)} | (given if _has_answer(answer) else {})


def _has_answer(answer: Answer) -> bool:
    return answer.type != "object_reference" or (answer.object_id is not None and answer.score >= FOUND)


def _said(answer: Answer) -> str:
    return ("" if _has_answer(answer) else "Not found. ") + answer.rationale[: MAX_TEXT // 2]


def _check(conduct: Conduct, deadline: float, limit_s: float) -> None:
    if time.monotonic() > deadline:
        conduct.end("timeout", f"it had not said done after {limit_s:g} s")
    if conduct.outcome is not None:
        raise _Over


@contextmanager
def _contained(conduct: Conduct) -> Iterator[None]:
    try:
        yield
    except _Over:
        pass
    except Exception as error:  # it scores 0, as any agent that crashes does
        logger.debug("the builtin harness crashed", exc_info=True)
        conduct.end("crashed", f"{type(error).__name__}: {error}"[:400])
    conduct.end("no_done", "it ended before done")
