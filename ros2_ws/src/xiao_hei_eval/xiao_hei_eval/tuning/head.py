"""Fit the corrections in `perception_sidecar.owlvit.head`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.optimize import minimize
from scipy.special import log_softmax

from perception_sidecar.decoding import corners_of
from perception_sidecar.owlvit.head import LEAST_LOGIT, SHARPNESS, Corrections, Kinds, naming_inputs, wholeness_inputs
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.detection import box_ious
from xiao_hei_eval.tuning.logistic import fit_logistic
from xiao_hei_eval.tuning.pictures import ID_STRIDE_PX

WHOLE_IOU = 0.4, 0.8  # between these, a box goes from no object to a whole one
NAMED_IOU, NAMED_LOGIT, NAMED_BOXES = 0.55, -3.8, 2  # the boxes of an object that teach its name
# Weaker ridges learn the look of renders, and do worse on real photos.
WHOLE_RIDGE, KIND_RIDGE, NAMING_RIDGE = 3e-4, 1e-5, 8e-4
LEAST_WHOLE = 5  # boxes of a kind; with fewer, the homes have no such object, or none with a true box


class Example(NamedTuple):
    features: Array
    logit: float  # of the kind that OWL-ViT calls it...
    called: int  # ...and that kind's row
    iou: float  # with the true object that it overlaps most...
    label: str = ""  # ...and that object's label and model, if the box is to teach its name
    model: str = ""


def examples(
    outputs: Sequence[Array], ids: Array, kinds: Kinds, things: Mapping[int, tuple[str, str]]
) -> Iterator[Example]:
    """From the image tower's outputs for a picture. `things` has the label and model of each id in `ids`."""
    boxes, features, offsets = outputs
    sides = ID_STRIDE_PX * np.array(ids.shape[::-1])
    regions = {at: region for at, region in enumerate(ndimage.find_objects(ids), 1) if region}
    true = [(across.start, down.start, across.stop, down.stop) for down, across in regions.values()]
    corners = (corners_of(boxes) * sides.max()).clip(0, np.tile(sides, 2))
    ious = box_ious(corners, ID_STRIDE_PX * np.array([*true, (0, 0, 0, 0)]))
    owners, logits = np.array([*regions, 0])[ious.argmax(axis=1)], features @ kinds.embeddings.T + offsets
    best, taught = logits.max(axis=1), Counter[int]()
    for at in np.argsort(-best)[: (best > LEAST_LOGIT).sum()]:
        teaches = ious[at].max() > NAMED_IOU and best[at] > NAMED_LOGIT and taught[owners[at]] < NAMED_BOXES
        taught[owners[at]] += teaches
        yield Example(
            features[at], best[at], logits[at].argmax(), ious[at].max(), *things[owners[at]] if teaches else ()
        )


def fit(found: Sequence[Example], kinds: Kinds) -> Corrections:
    return Corrections(_wholeness(found), *_naming([each for each in found if each.label in kinds.labels], kinds))


def _wholeness(found: Sequence[Example]) -> Array:
    """Each kind has a bias of its own, which is then thrown away: how often a name is right in renders is no guide."""
    features, logits, called, ious = (np.array(column) for column in list(zip(*found, strict=True))[:4])
    whole = np.interp(ious, WHOLE_IOU, (0, 1))
    present = np.flatnonzero(np.bincount(called, whole) >= LEAST_WHOLE)
    taught = np.isin(called, present)
    inputs, own = wholeness_inputs(features, logits)[taught], called[taught, None] == present
    ridges = np.r_[0, np.full(features.shape[1], WHOLE_RIDGE), 0, np.full(len(present), KIND_RIDGE)]
    shared, biases = np.split(fit_logistic(np.c_[inputs, own], whole[taught], ridges), [inputs.shape[1]])
    shared[-1] += np.average(biases, weights=whole[taught] @ own)
    return shared


def _naming(found: Sequence[Example], kinds: Kinds) -> tuple[Array, Array]:
    features, labels = np.array([each.features for each in found]), np.unique([each.label for each in found])
    wanted = np.array([each.label for each in found])[:, None] == labels
    of_model, of_label = Counter(each.model for each in found), Counter(each.label for each in found)
    weights = np.array([of_model[each.model] ** -0.5 * of_label[each.label] ** -0.3 for each in found])
    weights /= weights.sum()
    base = SHARPNESS * features @ kinds.embeddings[[kinds.labels.index(label) for label in labels]].T
    # Centred and without the one, so that what all renders share teaches nothing.
    directions = naming_inputs(features)[:, :-1]
    inputs = directions - directions.mean(axis=0)

    def loss(flat: Array) -> tuple[float, Array]:
        log_shares = log_softmax(base + inputs @ flat.reshape(-1, len(labels)), axis=1)
        slope = inputs.T @ ((np.exp(log_shares) - wanted) * weights[:, None])
        return NAMING_RIDGE * flat @ flat / 2 - weights @ log_shares[wanted], slope.ravel() + NAMING_RIDGE * flat

    naming = minimize(loss, np.zeros(inputs.shape[1] * len(labels)), jac=True, method="L-BFGS-B").x.reshape(
        -1, len(labels)
    )
    return labels, np.r_[naming, [-directions.mean(axis=0) @ naming]]
