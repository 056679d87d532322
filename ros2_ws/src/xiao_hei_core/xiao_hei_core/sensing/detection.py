"""What a detector says about one image region."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from xiao_hei_core.geometry import Array

MARGIN, SQUARENESS = 0.03, 0.2  # with more around a crop, a model names the neighbours


@dataclass(frozen=True)
class Detection:
    box: tuple[float, float, float, float]  # left, top, right, bottom, in pixels from the image's top left corner
    scores: Mapping[str, float]  # the likeliest few of the classes asked for, each from 0 to 1
    second_opinion: Mapping[str, float] = field(default_factory=dict)  # their shares by another model, if one looked

    @property
    def label(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def score(self) -> float:
        return self.scores[self.label]

    @property
    def strength(self) -> float:
        """That it is an object at all, by whichever name."""
        return min(1.0, sum(self.scores.values()))


def box_overlaps(first: Array, second: Array) -> Array:
    """(n, m) areas that image boxes (n, 4) and (m, 4) share."""
    sides = np.minimum(first[:, None, 2:], second[None, :, 2:]) - np.maximum(first[:, None, :2], second[None, :, :2])
    return np.asarray(sides.clip(min=0).prod(axis=-1))


def box_ious(first: Array, second: Array) -> Array:
    shared = box_overlaps(first, second)
    areas = [(boxes[:, 2:] - boxes[:, :2]).prod(axis=-1) for boxes in (first, second)]
    return np.asarray(shared / np.maximum(areas[0][:, None] + areas[1][None] - shared, 1e-9))


def crop(image: Array, box: Sequence[float]) -> Array:
    """The picture of one thing, for a second opinion."""
    middle, sides = np.add(box[2:], box[:2]) / 2, np.subtract(box[2:], box[:2])
    halves = (sides + SQUARENESS * (sides.max() - sides)) * (0.5 + MARGIN)
    (left, top), (right, bottom) = np.floor(middle - halves).clip(0).astype(int), np.ceil(middle + halves).astype(int)
    return image[top:bottom, left:right]
