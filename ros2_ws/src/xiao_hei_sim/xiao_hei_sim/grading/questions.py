"""An answer, or the way that was driven, against what the solver makes of the true scene."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic import ValidationError

from xiao_hei_core.language import Answer, Description, Query, best_guess
from xiao_hei_core.language.query import ANYTHING
from xiao_hei_core.language.things import kinds_meant
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.tolerances import MIN_IOU, SEEN_FROM_M
from xiao_hei_core.world.destinations import load_destinations
from xiao_hei_core.world.matching import matches
from xiao_hei_sim.grading.routes import near, route_fault
from xiao_hei_sim.world import World

PADDING_M = 0.1  # added to each side's length, or a picture's box would hang on a centimetre of depth
TIE = 0.9  # of the best score: "the chair" may mean any chair that fits as well


class CannotJudge(Exception):
    """The truth does not say whether the goal is met."""


def is_answered(query: Query, answer: Mapping[str, Any], world: World) -> bool:
    """`answer` is that of the tool `done`. Raises `CannotJudge`."""
    truth, path = world.truth(), np.array(world.path)[:, :2]
    solved = best_guess(query, truth)
    if solved.ignored or not all(noun == ANYTHING or kinds_meant(noun) for noun in query.nouns()):
        raise CannotJudge  # the truth has no windows, and knows nothing of "my favourite"
    if query.target is None:
        choices = [meant(place, truth) for place in query.descriptions()]
        followed = route_fault(solved, path, truth) is None
        if not followed and any(len(each) > 1 for each in choices):
            raise CannotJudge  # another of them may have been taken
        return followed
    try:
        given = Answer.model_validate({**answer, "type": query.type})
    except ValidationError:
        raise CannotJudge from None
    if query.type == "numerical":
        if given.count is None:
            raise CannotJudge
        return given.count == solved.count
    things = meant(query.target, truth)
    if given.box is None:
        return any(near(thing, path[-1:], truth, SEEN_FROM_M)[0] for thing in things)
    return any(padded_iou(given.box, thing.box) >= MIN_IOU for thing in things)


def meant(description: Description, truth: Scene, several: bool = False) -> list[SceneObject]:
    """The true objects that fit best, or for `several` all that fit. Raises `CannotJudge` if there is none."""
    scores = matches(description, truth, load_destinations())
    if not scores:
        raise CannotJudge
    return [truth.by_id[each] for each, score in scores.items() if several or score >= TIE * max(scores.values())]


def padded_iou(one: Box, other: Box) -> float:
    return _padded(one).iou(_padded(other))


def _padded(box: Box) -> Box:
    length, width, height = (side + PADDING_M for side in box.size)
    return Box(box.position, (length, width, height), box.yaw)
