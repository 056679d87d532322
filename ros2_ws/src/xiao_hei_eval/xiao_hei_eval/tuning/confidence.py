"""Fit the weights of `xiao_hei_core.scene.confidence`."""

from collections.abc import Sequence

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language import same_kind
from xiao_hei_core.scene.mapper import Mapper
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.selection import HOPELESS
from xiao_hei_eval.mapping.comparison import MIN_IOU
from xiao_hei_eval.tuning.logistic import fit_logistic

RIDGE = 3e-4


def examples(mapper: Mapper, truth: Scene) -> Array:
    """A row for each track: its measures, a one, and whether it is right. The surest takes each true object."""
    rows, free = [], list(truth.objects)
    for track in sorted(mapper.believed(0), key=lambda each: -each.confidence):
        belief = track.belief
        fits = [true for true in free if same_kind(true.label, belief.label) and true.box.iou(belief.box) >= MIN_IOU]
        if fits:
            free.remove(max(fits, key=lambda true: true.box.iou(belief.box)))
        if track.crowded(type(track.crowding)()).confidence >= HOPELESS:  # the others' neighbours are not looked at
            rows.append([*track.evidence, *track.crowding, 1, bool(fits)])
    return np.array(rows)


def fit(found: Sequence[Array]) -> Array:
    """The weights of the evidence and the crowding, and then the bias."""
    rows = np.concatenate(found)
    return fit_logistic(rows[:, :-1], rows[:, -1], np.r_[np.full(rows.shape[1] - 2, RIDGE), 0])
