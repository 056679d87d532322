"""Fit the corrections in `perception_sidecar.owlvit.head`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from perception_sidecar.owlvit.head import (
    LEAST_LOGIT,
    SHARPNESS,
    UNFITTED_BIAS,
    Corrections,
    naming_inputs,
    objectness_inputs,
)
from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.sensing.detection import box_ious
from xiao_hei_eval.tuning.pictures import ID_STRIDE_PX

NAMED_IOU, NAMED_LOGIT, NAMED_BOXES = 0.55, -3.8, 2  # the boxes of an object that teach its name
WHOLE_IOU = 0.4, 0.8  # between these, a box goes from no object to a whole one
# Chosen by leaving out a third of the models in turn: weaker ones name unseen models no better.
NAMING_RIDGE, BIAS_RIDGE, OBJECTNESS_RIDGE = 0.02, 0.003, 0.006
_GAIN = 10  # brings unit features to the scale of the other inputs


class Example(NamedTuple):
    features: Array
    logit: float  # the best among the household kinds
    iou: float  # with the true object that it overlaps most...
    label: str  # ...and that object's label and model, if the box is to teach its name
    model: str


def examples(
    outputs: Sequence[Array], ids: Array, kinds: Array, things: Mapping[int, tuple[str, str]]
) -> list[Example]:
    """From the image tower's outputs for a picture. `things` has each id's label and model."""
    boxes, features, offsets = outputs
    sides = ID_STRIDE_PX * np.array(ids.shape[::-1])
    corners = np.c_[boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2] * sides.max()
    regions = {at: region for at, region in enumerate(ndimage.find_objects(ids), 1) if region}
    true = [(across.start, down.start, across.stop, down.stop) for down, across in regions.values()]
    ious = box_ious(corners.clip(0, np.tile(sides, 2)), ID_STRIDE_PX * np.array([*true, (0, 0, 0, 0)]))
    owners, logits = np.array([*regions, 0])[ious.argmax(axis=1)], (features @ kinds.T + offsets).max(axis=1)
    found, taught = [], Counter[int]()
    for at in np.argsort(-logits)[: (logits > LEAST_LOGIT).sum()]:
        teaches = ious[at].max() > NAMED_IOU and logits[at] > NAMED_LOGIT and taught[owners[at]] < NAMED_BOXES
        taught[owners[at]] += teaches
        found.append(Example(features[at], logits[at], ious[at].max(), *(things[owners[at]] if teaches else ("", ""))))
    return found


def fit(found: Sequence[Example], kinds: Array) -> Corrections:
    return Corrections(*_fit_naming([each for each in found if each.label], kinds), _fit_objectness(found))


def _fit_naming(found: Sequence[Example], kinds: Array) -> tuple[Array, Array]:
    features, labels = np.array([each.features for each in found], np.float32), np.array(list(household()))
    wanted = np.array([each.label for each in found])[:, None] == labels
    fitted = wanted.any(axis=0)
    of_model, of_label = Counter(each.model for each in found), Counter(each.label for each in found)
    weights = np.array([of_model[each.model] ** -0.5 * of_label[each.label] ** -0.3 for each in found], np.float32)
    weights /= weights.sum()
    base = (SHARPNESS * features @ kinds.T + UNFITTED_BIAS * ~fitted).astype(np.float32)

    def loss(added: Array) -> tuple[float, Array]:
        logits = base.copy()
        logits[:, fitted] += added
        log_shares = log_softmax(logits, axis=1)
        return -weights @ log_shares[wanted], ((np.exp(log_shares) - wanted) * weights[:, None])[:, fitted]

    ridges = np.r_[np.full(features.shape[1], NAMING_RIDGE), BIAS_RIDGE]
    return labels[fitted], _ridge_fit(naming_inputs(features), ridges, int(fitted.sum()), loss)


def _fit_objectness(found: Sequence[Example]) -> Array:
    features = np.array([each.features for each in found], np.float32)
    inputs = objectness_inputs(features, np.array([each.logit for each in found], np.float32))
    wanted = np.interp([[each.iou] for each in found], WHOLE_IOU, (0, 1)).astype(np.float32)

    def loss(logits: Array) -> tuple[float, Array]:
        return float(np.mean(np.logaddexp(0, logits) - wanted * logits)), (expit(logits) - wanted) / len(wanted)

    return _ridge_fit(inputs, np.r_[0, np.full(features.shape[1], OBJECTNESS_RIDGE), 0], 1, loss)[:, 0]


def _ridge_fit(inputs: Array, ridges: Array, outputs: int, loss: Callable[[Array], tuple[float, Array]]) -> Array:
    """Weights (inputs, outputs). The last input is a one; `loss` gives its value and its slope at each output."""
    mean = np.r_[inputs[:, :-1].mean(axis=0), 0]
    gains = np.where(inputs.std(axis=0) < 1 / _GAIN, _GAIN, 1)
    gains[-1] = 1
    scaled = ((inputs - mean) * gains).astype(np.float32)

    def objective(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, outputs)
        value, slope = loss(scaled @ weights.astype(np.float32))
        return float(value + (ridges @ weights**2).sum() / 2), (scaled.T @ slope + ridges[:, None] * weights).ravel()

    result = minimize(objective, np.zeros(len(mean) * outputs), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    weights = result.x.reshape(-1, outputs) * gains[:, None]
    weights[-1] -= mean @ weights
    return np.asarray(weights, np.float32)
