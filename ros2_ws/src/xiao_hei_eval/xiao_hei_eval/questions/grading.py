"""Right or wrong, from the question, the true scene and what the robot said and did."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import shapely
from pydantic import ValidationError

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_eval.questions.question import Leg, Question

MIN_IOU = 0.25
NEAR_M = 1.2  # from the footprint, for a leg
FORBIDDEN_M = 0.8  # from the footprint, for a region to avoid
DOORWAY_M = 0.2  # outside its room, a base this close is in a doorway; behind a wall it is near nothing inside
_STEP_M = 0.05

Path = Sequence[Sequence[float]] | Array  # rows that begin with x and y


def grade(question: Question, answer_json: Mapping[str, Any] | None, driven_path: Path, truth: Scene) -> bool:
    """`driven_path` is the base's true path since the question was asked. A route is judged by that alone."""
    if question.type == "instruction_following":
        return route_fault(question, driven_path, truth) is None
    if answer_json is None or answer_json.get("type") != question.type:
        return False
    if question.type == "numerical":
        return type(answer_json.get("count")) is int and answer_json["count"] == question.count
    assert question.object_id is not None
    box = {name: answer_json[name] for name in ("position", "size", "yaw") if name in answer_json}
    try:
        given = SceneObject(object_id=0, label="answer", **box)
    except ValidationError:  # nothing was found, or it is no box
        return False
    return given.box.iou(truth.by_id[question.object_id].box) >= MIN_IOU


def route_fault(question: Question, driven_path: Path, truth: Scene) -> str | None:
    """The first way in which the path fails the route; None if it follows it."""
    if not len(driven_path):
        return "nothing was driven"
    xy = np.array([row[:2] for row in driven_path], float)
    if (xy != xy[0]).any():
        xy = shapely.get_coordinates(shapely.segmentize(shapely.LineString(xy), _STEP_M))
    for number, region in enumerate(question.avoid, start=1):
        inside = meets(region, xy, truth, FORBIDDEN_M)
        # A robot that is asked while it stands in the region may leave it, but not come back.
        if inside.all() or inside[inside.argmin() :].any():
            return f"entered avoided region {number}"
    reached = 0
    for number, leg in enumerate(question.legs, start=1):
        met = meets(leg, xy, truth, NEAR_M)[reached:]
        if not met.any():
            return f"missed leg {number}"
        if number == len(question.legs) and leg.action != "pass_between" and not met[-1]:
            return f"did not end at leg {number}"
        reached += int(met.argmax())
    return None


def gate(first: SceneObject, second: SceneObject) -> shapely.LineString:
    """The line that any path between two objects has to cross."""
    return shapely.LineString([first.position[:2], second.position[:2]])


def meets(leg: Leg, xy: Array, truth: Scene, reach: float) -> Array:
    """For each point of a path, whether it is near the leg's object, or the step to it crosses the leg's gap."""
    things = [truth.by_id[object_id] for object_id in leg.object_ids]
    if leg.action != "pass_between":
        points = shapely.points(xy)
        near = shapely.dwithin(things[0].box.footprint, points, reach)
        for room in truth.rooms:
            if room.room_id == things[0].room:
                near &= shapely.dwithin(shapely.Polygon(room.outline), points, DOORWAY_M)
        return np.asarray(near)
    steps = shapely.linestrings(np.stack([xy[:-1], xy[1:]], axis=1))
    return np.r_[False, shapely.intersects(gate(*things), steps)]
