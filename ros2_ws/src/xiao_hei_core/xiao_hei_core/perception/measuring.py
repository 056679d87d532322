"""A small thing as pictures from near give it, whatever far ones had made of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xiao_hei_core.perception.fitting import completed, fit_box
from xiao_hei_core.perception.lift import Sighting, lift
from xiao_hei_core.perception.naming import SHARPNESS, best_form, least_size_cost, loose_shares, shares
from xiao_hei_core.perception.pipeline import Picture
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.colors import color_name
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import NO_OBJECT, UNNAMED, kind_of
from xiao_hei_core.sensing.detection import Detection

ASIDE_M = 0.15  # beyond its own half length: a far or partial view puts a thing this far off
LEFT_OUT, UNMENTIONED = 0.02, 0.01  # the share of a label that the detector, or the second model, did not give
DETECTED, SECONDED, SECONDED_ALONE = 0.08, 0.12, 0.45  # a label needs this score, or this share of a second opinion
WRONG_SIZE = 3.0  # a size cost
SAME_IOU = 0.25
SEEN_BEFORE, LEANING = 0.1, 0.6  # the confidence, and the label's share, at which far views may name a thing
HIDDEN_FOOT_M = 0.08  # from above, a thing's own bulge hides this much of it
LEG_M = 0.06  # what is thinner and has no name is a leg or a castor


@dataclass(frozen=True, eq=False)
class NearView:
    detection: Detection
    sighting: Sighting
    eye: np.ndarray


def near_view(picture: Picture, thing: SceneObject) -> NearView | None:
    """What the camera found where it was aimed."""
    subject = picture.findings.subject
    if subject is None or not (scores := _scores([subject])):
        return None
    small = {label: score for label, score in scores.items() if kind_of(label).may_be_small}
    for sighting in lift(picture.view, [replace(subject, scores=small or scores)]):
        if math.dist(sighting.points.mean(axis=0), thing.position) <= ASIDE_M + max(thing.size) / 2:
            return NearView(subject, sighting, picture.view.eye)
    return None


def measured(thing: SceneObject, views: Sequence[NearView], solid: bool = False) -> SceneObject | None:
    """None where neither model stands behind a name that fits its size.

    A `solid` thing is there all the same. It keeps its name if these views or the earlier ones lean that way, and
    else has none.
    """
    points = np.concatenate([each.sighting.points for each in views])
    seen, found = fit_box(points, np.ones(len(points))), [each.detection for each in views]
    if (support := views[-1].sighting.support) is not None and 0 < seen.bottom - support < HIDDEN_FOOT_M:
        seen = Box((*seen.position[:2], (seen.top + support) / 2), (*seen.size[:2], seen.top - support), seen.yaw)
    labels = loose_shares(_scores(found), seen)
    label = next(iter(labels))
    named = any(_names(each, label) for each in found) or (solid and label == thing.label)
    if solid and not named and thing.confidence >= SEEN_BEFORE and thing.label_scores.get(thing.label, 1) >= LEANING:
        label, labels, named = thing.label, thing.label_scores, True
    raised = replace(seen, position=(*seen.position[:2], seen.position[2] + (kind_of(label).place != "floor")))
    if not named or least_size_cost(raised, label) > WRONG_SIZE:
        is_a_thing = solid and min(seen.size[:2]) >= LEG_M
        return thing.changed(seen, label=UNNAMED, label_scores={}, confidence=1) if is_a_thing else None
    facing = np.mean([seen.position[:2] - each.eye[:2] for each in views], axis=0)
    form = best_form(raised, kind_of(label))
    box = completed(seen, points, form, facing / max(1e-6, math.hypot(*facing)), support)
    if (above := min(box.top - seen.top, box.bottom)) > 0:  # a top shows from near, so what is hidden lies below
        box = replace(box, position=(*box.position[:2], box.position[2] - above))
    color = np.mean([each.sighting.color for each in views], axis=0).round().astype(int).tolist()
    if thing.color_rgb and label == thing.label and box.iou(thing.box) > SAME_IOU:
        color = list(thing.color_rgb)  # from above, a mug shows mostly its white inside
    return thing.changed(box, label=label, label_scores=labels, color_rgb=color, color=color_name(color), confidence=1)


def plain_shares(detection: Detection) -> dict[str, float]:
    """What the two models call a region, whatever its size."""
    scores = _scores([detection])
    return shares({label: SHARPNESS * math.log(score) for label, score in scores.items()}) if scores else {}


def _names(detection: Detection, label: str) -> bool:
    seconded = detection.second_opinion.get(label, 0)
    least = SECONDED_ALONE if NO_OBJECT in detection.scores else SECONDED
    return detection.scores.get(label, 0) >= DETECTED or seconded >= least


def _scores(found: Sequence[Detection]) -> dict[str, float]:
    """From near the two models are about as good, and err differently. More views of one thing share their errors."""
    labels = dict.fromkeys(label for each in found for label in (*each.scores, *each.second_opinion))
    labels.pop(NO_OBJECT, None)

    def log_odds(detection: Detection, label: str) -> float:
        detected = detection.scores.get(label, 0) / max(detection.strength, DETECTED)
        return math.log(detected + LEFT_OUT) + math.log(detection.second_opinion.get(label, 0) + UNMENTIONED)

    weight = 1 / (SHARPNESS * len(found) ** 0.6)
    return {label: math.exp(weight * sum(log_odds(each, label) for each in found)) for label in labels}
