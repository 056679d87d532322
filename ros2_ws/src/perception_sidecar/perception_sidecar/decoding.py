"""From a model's many candidate boxes to a few detections."""

from collections.abc import Sequence

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.detection import Detection, box_ious

SAME_REGION_IOU = 0.6  # boxes that overlap more are one object, whatever each is called
MAX_CANDIDATES, MAX_DETECTIONS = 1500, 60  # every pair of candidates is compared
LABELS_KEPT = 8  # enough for the right name to be among them when the best is wrong


def decode(
    centred_boxes: Array, scores: Array, classes: Sequence[str], image_shape: Sequence[int], min_score: float
) -> list[Detection]:
    """Detections, best first, from boxes (centre and size in pixels) and their scores (boxes, classes)."""
    best = scores.max(axis=1)
    order = np.argsort(-best, kind="stable")[: min(MAX_CANDIDATES, np.count_nonzero(best >= min_score))]
    boxes = np.clip(corners_of(centred_boxes[order]), 0, np.tile(image_shape[1::-1], 2))
    same = box_ious(boxes, boxes) > SAME_REGION_IOU
    open_ = (boxes[:, 2:] - boxes[:, :2] >= 1).all(axis=1)
    detections: list[Detection] = []
    for index in range(len(order)):
        if not open_[index] or len(detections) == MAX_DETECTIONS:
            continue
        pooled = scores[order[same[index] & open_]].max(axis=0)
        open_ &= ~same[index]
        likeliest = np.argsort(-pooled, kind="stable")[:LABELS_KEPT]
        left, top, right, bottom = (round(float(edge), 1) for edge in boxes[index])
        named = {classes[which]: round(float(pooled[which]), 4) for which in likeliest}
        detections.append(Detection((left, top, right, bottom), named))
    return detections


def corners_of(centred_boxes: Array) -> Array:
    centres, halves = centred_boxes[:, :2], centred_boxes[:, 2:] / 2
    return np.c_[centres - halves, centres + halves]
