"""Average precision of a detector's boxes, as Pascal VOC has computed it since 2010."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from xiao_hei_core.sensing.detection import Detection, box_ious
from xiao_hei_eval.real.sets import PhotoTruth

MIN_IOU = 0.5

Rectangle = tuple[float, float, float, float]


class Guess(NamedTuple):
    score: float
    photo: int
    box: Rectangle
    match: int | None = None  # which of the photo's true boxes of that kind it took


@dataclass(frozen=True)
class Ranking:
    """Of one kind."""

    guesses: list[Guess]  # best first
    true: list[list[Rectangle]]  # by photo

    @property
    def average_precision(self) -> float:
        right = np.array([guess.match is not None for guess in self.guesses], bool)
        precisions = right.cumsum() / (np.arange(len(right)) + 1)
        best_from_here_on = np.maximum.accumulate(precisions[::-1])[::-1]
        return float(best_from_here_on @ right) / sum(map(len, self.true))

    def at_best_f1(self) -> list[Guess]:
        """The guesses that the best threshold keeps, whatever scale the detector scores on."""
        right = np.cumsum([0, *(guess.match is not None for guess in self.guesses)])
        return self.guesses[: np.argmax(right / (np.arange(len(right)) + sum(map(len, self.true))))]


def rank(truth: PhotoTruth, found: Sequence[Sequence[Detection]]) -> dict[str, Ranking]:
    """`found` has each photo's detections."""
    return {kind: _ranking(kind, truth, found) for kind in truth.scored_kinds}


def figures(rankings: dict[str, Ranking]) -> dict[str, Any]:
    by_kind = {kind: ranking.average_precision for kind, ranking in rankings.items()}
    return {
        "mean_ap": round(sum(by_kind.values()) / len(by_kind), 4),
        "ap": {kind: round(value, 4) for kind, value in by_kind.items()},
    }


def _ranking(kind: str, truth: PhotoTruth, found: Sequence[Sequence[Detection]]) -> Ranking:
    true = [[box.xyxy for box in photo.boxes if box.label == kind] for photo in truth.images]
    guesses = [
        Guess(score, photo, each.box)
        for photo, detections in enumerate(found)
        for each in detections
        if (score := sum(each.scores.get(name, 0) for name in truth.kinds[kind])) > 0
    ]
    guesses.sort(key=lambda guess: guess[:3], reverse=True)
    taken = set()
    for place, guess in enumerate(guesses):
        ious = box_ious(np.array([guess.box]), np.reshape(true[guess.photo], (-1, 4)))[0]
        if ious.max(initial=0) >= MIN_IOU and (guess.photo, nearest := int(ious.argmax())) not in taken:
            taken.add((guess.photo, nearest))
            guesses[place] = guess._replace(match=nearest)
    return Ranking(guesses, true)
