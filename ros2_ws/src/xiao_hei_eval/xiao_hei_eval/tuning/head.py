"""Fit the weights of `perception_sidecar.owlvit.head`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from perception_sidecar.decoding import corners_of
from perception_sidecar.owlvit.head import LEAST_LOGIT, wholeness_inputs
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.detection import box_ious
from xiao_hei_eval.tuning.logistic import fit_logistic
from xiao_hei_eval.tuning.pictures import ID_STRIDE_PX

WHOLE_IOU = 0.4, 0.8  # between these, a box goes from no object to a whole one
RIDGE, KIND_RIDGE = 3e-4, 1e-5  # a weaker one learns the look of renders, and does worse on real photos
LEAST_WHOLE = 5  # boxes of a kind; with fewer, the homes have no such object, or none with a true box


class Examples(NamedTuple):
    """A row for each box."""

    inputs: Array
    kinds: Array  # what OWL-ViT calls it
    whole: Array  # from 0 to 1


def examples(outputs: Sequence[Array], ids: Array, kinds: Array) -> Examples:
    """From the image tower's outputs for a picture, and the true object in each of its pixels."""
    boxes, features, offsets = outputs
    sides = ID_STRIDE_PX * np.array(ids.shape[::-1])
    true = [(x.start, y.start, x.stop, y.stop) for y, x in filter(None, ndimage.find_objects(ids))]
    corners = (corners_of(boxes) * sides.max()).clip(0, np.tile(sides, 2))
    ious = box_ious(corners, ID_STRIDE_PX * np.array([*true, (0, 0, 0, 0)])).max(axis=1)
    logits = features @ kinds.T + offsets
    kept = logits.max(axis=1) > LEAST_LOGIT
    inputs = wholeness_inputs(features[kept], logits[kept].max(axis=1))
    return Examples(inputs, logits[kept].argmax(axis=1), np.interp(ious[kept], WHOLE_IOU, (0, 1)))


def fit(found: Sequence[Examples]) -> Array:
    """Each kind has a bias of its own, which is then thrown away: how often a name is right in renders is no guide."""
    inputs, kinds, whole = map(np.concatenate, zip(*found, strict=True))
    present = np.flatnonzero(np.bincount(kinds, whole) >= LEAST_WHOLE)
    taught = np.isin(kinds, present)
    inputs, whole, own = inputs[taught], whole[taught], kinds[taught, None] == present
    ridges = np.r_[0, np.full(inputs.shape[1] - 2, RIDGE), 0, np.full(len(present), KIND_RIDGE)]
    weights = fit_logistic(np.c_[inputs, own], whole, ridges)
    shared, biases = weights[: inputs.shape[1]], weights[inputs.shape[1] :]
    shared[-1] += np.average(biases, weights=whole @ own)
    return shared
