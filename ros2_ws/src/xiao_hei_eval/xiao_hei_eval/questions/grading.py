"""Right or wrong, from the question, the true scene and what the robot said and did."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.tolerances import MIN_IOU
from xiao_hei_eval.questions.question import Question
from xiao_hei_sim.grading.routes import Path, route_fault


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
