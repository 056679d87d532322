"""What a detector says about one image region."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Detection:
    box: tuple[float, float, float, float]  # left, top, right, bottom, in pixels from the image's top left corner
    scores: Mapping[str, float]  # the likeliest few of the classes asked for, each from 0 to 1

    @property
    def label(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def score(self) -> float:
        return self.scores[self.label]
