"""From the image tower's features to scores: whether a box holds a whole object, and then which.

OWL-ViT's own scores fire on a drawer as on its dresser, and favour some words over others. `head.npz` holds small
linear corrections to both, fitted on the tuning furniture; docs/mapping.md says how.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from perception_sidecar.decoding import SAME_REGION_IOU
from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.sensing.detection import box_ious

HEAD_FILE = Path(__file__).with_name("head.npz")
HEAD_VERSION = 1
SHARPNESS = 2.0  # OWL-ViT's logits are timid: one more is e squared times the odds
UNFITTED_BIAS = -1.0  # for a household kind that the tuning homes lack: doubted, but not ruled out
LEAST_LOGIT = -4.6  # a score of 0.01 from OWL-ViT itself: a box below it is plainly nothing
LEAST_WHOLE = 0.3  # below this, fewer than one box in ten is an object
# A sink in a row of units has no outline of its own, but OWL-ViT knows its basin well. That part counts as a whole.
BASIN, BASIN_SHARE = "sink", 0.8
BASIN_LOGITS, BASIN_WHOLE = (-2.4, -0.8), (0.45, 0.9)

Embed = Callable[[Sequence[str]], Array]


@dataclass(frozen=True, eq=False)
class Corrections:
    labels: Array  # the household kinds that were fitted
    naming: Array  # (unit features and a one, labels): added to their logits
    objectness: Array  # weights of `objectness_inputs`

    @classmethod
    def load(cls, path: Path = HEAD_FILE) -> "Corrections":
        with np.load(path) as stored:
            assert stored["version"] == HEAD_VERSION, "the head ships with the code that reads it"
            return cls(stored["labels"], stored["naming"].astype(np.float32), stored["objectness"])

    def save(self, path: Path = HEAD_FILE) -> None:
        naming = self.naming.astype(np.float16)
        np.savez(path, version=HEAD_VERSION, labels=self.labels, naming=naming, objectness=self.objectness)


class Head:
    def __init__(self, embed: Embed, corrections: Corrections) -> None:
        self._embed, self._objectness = embed, corrections.objectness
        self._kinds = kind_embeddings(embed)
        self._column = {
            word: column for column, kind in enumerate(household().values()) for word in (kind.label, *kind.prompts)
        }
        self._naming = np.zeros((len(corrections.naming), len(self._kinds)), np.float32)
        self._naming[-1] = UNFITTED_BIAS
        self._naming[:, [self._column[label] for label in corrections.labels]] = corrections.naming

    def scores(self, boxes: Array, features: Array, offsets: Array, classes: Sequence[str]) -> Array:
        """(boxes, classes), from the tower's outputs. Every household kind competes for a box, asked for or not."""
        others = [name for name in dict.fromkeys(classes) if name not in self._column]
        known = len(self._kinds)
        logits = features @ (np.r_[self._kinds, self._embed(others)] if others else self._kinds).T
        # Other words take their share before the corrections, which have never met them.
        shares = softmax(SHARPNESS * logits, axis=1)
        corrected = softmax(SHARPNESS * logits[:, :known] + naming_inputs(features) @ self._naming, axis=1)
        own_shares = shares.copy()
        shares[:, :known] = corrected * shares[:, :known].sum(axis=1, keepdims=True)
        best = (logits + offsets).max(axis=1)
        whole = expit(objectness_inputs(features, best) @ self._objectness) * (best > LEAST_LOGIT)
        whole[whole < LEAST_WHOLE] = 0
        # Several patches see each object, and name it better together.
        corners = np.c_[boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2][whole > 0]
        votes = (box_ious(corners, corners) > SAME_REGION_IOU) * whole[whole > 0] ** 2
        shares[whole > 0] = votes @ shares[whole > 0] / votes.sum(axis=1, keepdims=True).clip(min=1e-9)
        basins = np.where(own_shares[:, self._column[BASIN]] > BASIN_SHARE, best, -np.inf)
        if basins[at := basins.argmax()] > BASIN_LOGITS[0]:
            shares[at], whole[at] = own_shares[at], max(whole[at], np.interp(best[at], BASIN_LOGITS, BASIN_WHOLE))
        columns = self._column | {name: known + at for at, name in enumerate(others)}
        return np.asarray(whole[:, None] * shares[:, [columns[name] for name in classes]])


def kind_embeddings(embed: Embed) -> Array:
    """A row of unit length for each household kind, from all its prompts."""
    rows = np.stack([embed(kind.prompts or (kind.label,)).sum(axis=0) for kind in household().values()])
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def naming_inputs(features: Array) -> Array:
    return np.c_[features / np.linalg.norm(features, axis=1, keepdims=True), np.ones(len(features), np.float32)]


def objectness_inputs(features: Array, best_logits: Array) -> Array:
    return np.c_[best_logits, naming_inputs(features)]
