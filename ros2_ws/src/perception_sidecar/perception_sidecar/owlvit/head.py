"""From the image tower's features to scores: whether a box holds a whole object, and then which.

OWL-ViT's own scores fire on a drawer as on its dresser, and call small round things balls. `head.npz` holds linear
corrections to both, fitted on renders; docs/reference/mapping.md says how they are kept from spoiling real pictures.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from perception_sidecar.decoding import SAME_REGION_IOU, corners_of
from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.vocabulary import household, kind_of
from xiao_hei_core.sensing.detection import box_ious

HEAD_FILE = Path(__file__).with_name("head.npz")
HEAD_VERSION = 2
SHARPNESS = 1.5  # OWL-ViT's logits are timid
FAINT_LOGIT = -2.0  # halves a score: a faint box is far less often a whole object in a real room than in a render
LEAST_LOGIT = -5.3  # a score of 0.005 from OWL-ViT itself: a box below it is plainly nothing

Embed = Callable[[Sequence[str]], Array]


@dataclass(frozen=True, eq=False)
class Corrections:
    wholeness: Array  # weights of `wholeness_inputs`
    labels: Array  # the kinds that the renders hold
    naming: Array  # (`naming_inputs`, labels): added to their logits

    @classmethod
    def load(cls, path: Path = HEAD_FILE) -> "Corrections":
        with np.load(path) as stored:
            assert stored["version"] == HEAD_VERSION, "the head ships with the code that reads it"
            return cls(stored["wholeness"], stored["labels"], stored["naming"].astype(np.float32))

    def save(self, path: Path = HEAD_FILE) -> None:
        wholeness, naming = self.wholeness.astype(np.float32), self.naming.astype(np.float16)
        np.savez(path, version=HEAD_VERSION, wholeness=wholeness, labels=self.labels, naming=naming)


@dataclass(frozen=True, eq=False)
class Kinds:
    """Those among some classes. "Sofa" and "couch" are one kind."""

    labels: list[str]
    embeddings: Array  # a row of unit length for each
    of_class: list[int]

    @classmethod
    def of(cls, embed: Embed, classes: Sequence[str]) -> "Kinds":
        known = {word: label for label, kind in household().items() for word in (label, *kind.prompts)}
        labels = list(dict.fromkeys(known.get(name, name) for name in classes))
        prompts = [kind_of(label).prompts or (label,) for label in labels]
        rows = np.add.reduceat(
            embed([each for some in prompts for each in some]), np.cumsum([0, *map(len, prompts[:-1])])
        )
        of_class = [labels.index(known.get(name, name)) for name in classes]
        return cls(labels, rows / np.linalg.norm(rows, axis=1, keepdims=True), of_class)


class Head:
    def __init__(self, embed: Embed, corrections: Corrections) -> None:
        self._corrections = corrections
        self._kinds = lru_cache(maxsize=4)(lambda classes: Kinds.of(embed, classes))

    def read(self, boxes: Array, features: Array, offsets: Array, classes: Sequence[str]) -> tuple[Array, Array]:
        """Boxes and their scores (boxes, classes), from the tower's outputs. The kinds asked for share each box."""
        kinds = self._kinds(tuple(classes))
        logits = features @ kinds.embeddings.T + offsets
        kept = logits.max(axis=1) > LEAST_LOGIT
        boxes, features, logits = boxes[kept], features[kept], logits[kept]
        best = logits.max(axis=1)
        whole = expit(wholeness_inputs(features, best) @ self._corrections.wholeness) * expit(best - FAINT_LOGIT)
        # Several patches see each object, and box and name it better together.
        votes = (box_ious(corners_of(boxes), corners_of(boxes)) > SAME_REGION_IOU) * whole**2
        votes /= votes.sum(axis=1, keepdims=True).clip(min=1e-12)
        shares = votes @ self._shares(features, SHARPNESS * logits, kinds.labels)
        return votes @ boxes, whole[:, None] * shares[:, kinds.of_class]

    def _shares(self, features: Array, logits: Array, labels: Sequence[str]) -> Array:
        """The fitted kinds trade shares only among themselves, so no other kind loses by them."""
        shares = np.asarray(softmax(logits, axis=1))
        _, asked, fitted = np.intersect1d(labels, self._corrections.labels, return_indices=True)
        if len(asked):
            corrected = logits[:, asked] + naming_inputs(features) @ self._corrections.naming[:, fitted]
            shares[:, asked] = softmax(corrected, axis=1) * shares[:, asked].sum(axis=1, keepdims=True)
        return shares


def naming_inputs(features: Array) -> Array:
    return np.c_[features / np.linalg.norm(features, axis=1, keepdims=True), np.ones(len(features), np.float32)]


def wholeness_inputs(features: Array, best_logits: Array) -> Array:
    return np.c_[best_logits, naming_inputs(features)]
