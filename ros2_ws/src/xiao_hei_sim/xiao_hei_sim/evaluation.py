"""The private evaluation of a household run, read from the world as it was left."""

import json
import math
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.language import parse
from xiao_hei_core.language.goals import read_goal
from xiao_hei_core.language.things import quantity
from xiao_hei_core.tolerances import AT_POINT_M
from xiao_hei_sim.grading.chores import Chore
from xiao_hei_sim.grading.questions import CannotJudge, is_answered
from xiao_hei_sim.homes import Piece
from xiao_hei_sim.homes.tidiness import misplaced
from xiao_hei_sim.world import World

EVALUATION_VERSION = 1
RESTORED, COVERED, MAX_DISTURBANCES = 0.7, 0.9, 2  # what a successful cleanup takes
UNMOVED_M = 0.05

Answer = Mapping[str, Any]
Visit = tuple[float, float, bool]  # an inspection waypoint's x and y, and whether the server took a picture for it


class _Verdict(NamedTuple):
    graded_as: str | None
    met: Sequence[bool]  # each part of the goal
    asked: Set[int]  # the objects whose moving is no disturbance


def evaluate(
    world: World, intent: str, waypoints: Sequence[Visit], goal: str | None = None, answer: Answer | None = None
) -> dict[str, Any]:
    """The mess is whatever was out of place at the start. A waypoint counts only if the base truly came there.

    `goal` is the operator's words and `answer` that of the tool `done`. They decide only an open-ended run.
    """
    before, after = world.first_home.pieces, {piece.object_id: piece for piece in world.home.pieces}
    mess = {piece.object_id: piece for piece in misplaced(before)}
    restored = (mess.keys() & after.keys()) - {piece.object_id for piece in misplaced(after.values())}
    path = world.path
    seen = [seen and any(pose.distance_to((x, y)) <= AT_POINT_M for pose in path) for x, y, seen in waypoints]
    restoration, coverage = len(restored) / len(mess) if mess else 1.0, sum(seen) / max(1, len(seen))
    if intent == "cleanup":
        verdict = _Verdict(intent, [restoration >= RESTORED, coverage >= COVERED], mess.keys())
    elif intent == "map-build":
        verdict = _Verdict(intent, [coverage >= COVERED], set())
    else:
        verdict = _by_goal(world, goal or "", answer or {}) or _Verdict(None, [], mess.keys())
    disturbed = [piece for piece in before if piece.object_id not in verdict.asked and _changed(piece, after)]
    allowed, begun = (MAX_DISTURBANCES, bool(restored)) if intent == "cleanup" else (0, any(verdict.met))
    if verdict.graded_as is None:
        status = "not_graded"
    elif all(verdict.met) and len(disturbed) <= allowed:
        status = "success"
    else:
        status = "partial_success" if begun else "failed"
    return {
        "format": "xiao_hei.private_evaluation",
        "version": EVALUATION_VERSION,
        "task_intent": intent,
        "graded_as": verdict.graded_as,
        "status": status,
        "mess_restoration_rate": round(restoration, 3),
        "sweep_coverage_rate": round(coverage, 3),
        "disturbance_count": len(disturbed),
        "contacts": world.contacts,
        "mess": [_story(world, piece, after) | {"restored": number in restored} for number, piece in mess.items()],
        "disturbances": [_story(world, piece, after) for piece in disturbed],
    }


def save_evaluation(
    world: World,
    intent: str,
    waypoints: Sequence[Visit],
    out: Path,
    goal: str | None = None,
    answer: Answer | None = None,
) -> dict[str, Any]:
    evaluation = evaluate(world, intent, waypoints, goal, answer)
    write_atomically(out / "private_evaluation.json", json.dumps(evaluation, indent=2) + "\n")
    return evaluation


def _by_goal(world: World, goal: str, answer: Answer) -> _Verdict | None:
    """As a chore first, since the grammar of questions takes almost any words for something to find."""
    with suppress(InputError):
        aims = read_goal(goal)
        if [aim.verb for aim in aims] != ["find"] or quantity(aims[0].thing) != 1:
            try:
                chore = Chore(aims, world)
            except CannotJudge:
                return None
            return _Verdict("chore", chore.met, chore.asked)
    with suppress(InputError, CannotJudge):
        return _Verdict("question", [is_answered(parse(goal), answer, world)], set())
    return None


def _changed(piece: Piece, after: dict[int, Piece]) -> bool:
    """Moved, still in the hand, or left open."""
    now = after.get(piece.object_id)
    return now is None or now.model != piece.model or math.dist(now.base, piece.base) > UNMOVED_M


def _story(world: World, piece: Piece, after: dict[int, Piece]) -> dict[str, Any]:
    def place(each: Piece | None) -> str:
        if each is None:
            return "hand"
        if each.kind == "open refrigerator":
            return "left open"
        return "floor" if each.on is None else world.first_home.piece(each.on).kind

    return {"label": piece.label, "from": place(piece), "to": place(after.get(piece.object_id))}
