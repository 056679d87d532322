"""From the image tower's features to scores: whether a box holds a whole object, and then which.

OWL-ViT's own scores fire on a drawer as on its dresser. `head.npz` holds a linear correction for that, which knows
nothing of kinds. Names are left to OWL-ViT: a correction fitted on renders names real things worse.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from perception_sidecar.decoding import SAME_REGION_IOU, corners_of
from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.sensing.detection import box_ious

HEAD_FILE = Path(__file__).with_name("head.npz")
HEAD_VERSION = 2
SHARPNESS = 1.5  # OWL-ViT's logits are timid
FAINT_LOGIT = -2.0  # halves a score: a faint box is far less often a whole object in a real room than in a render
LEAST_LOGIT = -5.3  # a score of 0.005 from OWL-ViT itself: a box below it is plainly nothing

Embed = Callable[[Sequence[str]], Array]


class Head:
    def __init__(self, embed: Embed, weights: Array) -> None:
        """`weights` are those of `wholeness_inputs`."""
        self._weights = weights
        self._kinds = lru_cache(maxsize=4)(lambda classes: kind_embeddings(embed, classes))

    def read(self, boxes: Array, features: Array, offsets: Array, classes: Sequence[str]) -> tuple[Array, Array]:
        """Boxes and their scores (boxes, classes), from the tower's outputs. The kinds asked for share each box."""
        kinds, columns = self._kinds(tuple(classes))
        logits = features @ kinds.T + offsets
        kept = logits.max(axis=1) > LEAST_LOGIT
        boxes, features, logits = boxes[kept], features[kept], logits[kept]
        best = logits.max(axis=1)
        whole = expit(wholeness_inputs(features, best) @ self._weights) * expit(best - FAINT_LOGIT)
        # Several patches see each object, and box and name it better together.
        votes = (box_ious(corners_of(boxes), corners_of(boxes)) > SAME_REGION_IOU) * whole**2
        votes /= votes.sum(axis=1, keepdims=True).clip(min=1e-12)
        return votes @ boxes, whole[:, None] * (votes @ softmax(SHARPNESS * logits, axis=1))[:, columns]


def kind_embeddings(embed: Embed, classes: Sequence[str]) -> tuple[Array, list[int]]:
    """A row of unit length for each kind among the classes, and each class's row. "Sofa" and "couch" are one kind."""
    known = {
        word: kind.prompts or (kind.label,) for kind in household().values() for word in (kind.label, *kind.prompts)
    }
    wordings = [known.get(name, (name,)) for name in classes]
    kinds = list(dict.fromkeys(wordings))
    prompts = [prompt for kind in kinds for prompt in kind]
    rows = np.add.reduceat(embed(prompts), np.cumsum([0, *map(len, kinds[:-1])]))
    return rows / np.linalg.norm(rows, axis=1, keepdims=True), [kinds.index(each) for each in wordings]


def wholeness_inputs(features: Array, best_logits: Array) -> Array:
    directions = features / np.linalg.norm(features, axis=1, keepdims=True)
    return np.c_[best_logits, directions, np.ones(len(features), np.float32)]


def load_weights(path: Path = HEAD_FILE) -> Array:
    with np.load(path) as stored:
        assert stored["version"] == HEAD_VERSION, "the head ships with the code that reads it"
        return np.asarray(stored["wholeness"])


def save_weights(weights: Array, path: Path = HEAD_FILE) -> None:
    np.savez(path, version=HEAD_VERSION, wholeness=weights.astype(np.float32))
