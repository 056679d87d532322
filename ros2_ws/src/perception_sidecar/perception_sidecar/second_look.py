"""Which detections are shown to a second model. A look is dear, so it goes to a clear view of a thing not yet seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perception_sidecar.protocol import Examine
from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.lift import EDGE
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.sensing.detection import Detection, box_overlaps, crop
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View

LOOKS_A_FRAME, MOST_SAVED, MOST_AT_ONCE = 2.0, 8.0, 4  # on average; a look costs a third of what detection does
LEAST_STRENGTH, LEAST_GAIN = 0.15, 0.04
CLEAR_PX, CUT_OFF = 90, 0.5
NEARER_M = 0.25  # what is this much nearer hides what its box covers
SAME_PLACE, SAME_SIZE = 0.5, 0.6  # as a share of the thing's size; and as the logarithm of a ratio of sizes
REPEAT = 4.0  # how fast further looks at one thing lose their worth
SURE_SCORE, SURE_ENOUGH = 0.7, 0.8  # a look at what the detector scores so highly is worth that much less
REMEMBERED = 2000


class SecondLooks:
    def __init__(self, examine: Examine) -> None:
        self._examine, self._saved, self._vocabulary = examine, MOST_SAVED, Vocabulary()
        self._taken = np.empty((0, 5))  # x, y, z, size and clarity

    def add_to(self, frame: Frame, detections: Sequence[Detection], classes: Sequence[str]) -> list[Detection]:
        """The detections, a few of them with a `second_opinion`."""
        return self.examined(frame, detections, classes, self.choose(frame, detections))

    def examined(
        self, frame: Frame, detections: Sequence[Detection], classes: Sequence[str], chosen: Sequence[int]
    ) -> list[Detection]:
        opinions = {at: self._examine(crop(frame.image, detections[at].box), classes) for at in chosen}
        return [
            replace(each, second_opinion=opinions[at]) if at in opinions else each for at, each in enumerate(detections)
        ]

    def choose(self, frame: Frame, detections: Sequence[Detection]) -> list[int]:
        """Indices of those to look at, which from now on count as seen."""
        self._saved = min(MOST_SAVED, self._saved + LOOKS_A_FRAME)
        chosen: list[int] = []
        things = [replace(each, scores=self._vocabulary.label_scores(each.scores)) for each in detections]
        strong = [
            at for at, each in enumerate(things) if each.strength >= LEAST_STRENGTH and frame.asks_about(each.box)
        ]
        if self._saved < 1 or not strong or (frame.depth is None and frame.points is None):
            return chosen
        looks = _looks(View.of(frame), [things[at] for at in strong])
        doubts = np.array([1 - SURE_ENOUGH * min(1.0, things[at].score / SURE_SCORE) for at in strong])
        for _ in range(min(MOST_AT_ONCE, int(self._saved))):
            gains = np.nan_to_num([self._gain(look) for look in looks]) * doubts
            if gains[best := int(gains.argmax())] < LEAST_GAIN:
                break
            chosen.append(strong[best])
            self._taken, self._saved = np.r_[self._taken[-REMEMBERED:], looks[best, None]], self._saved - 1
            looks[best] = np.nan
        return chosen

    def _gain(self, look: Array) -> float:
        size, clarity = look[3:]
        same = np.linalg.norm(self._taken[:, :3] - look[:3], axis=1) < SAME_PLACE * size
        same &= np.abs(np.log(self._taken[:, 3] / size)) < SAME_SIZE
        return float(clarity**2 / (clarity + REPEAT * self._taken[same, 4].sum() + 1e-9))


def _looks(view: View, detections: Sequence[Detection]) -> Array:
    """For each detection, about where the thing is, its size, and how clearly it shows. NaN where it has no depth."""
    boxes, limits = np.array([each.box for each in detections]), np.tile(view.frame.image.shape[1::-1], 2)
    middles, sides = (boxes[:, 2:] + boxes[:, :2]) / 2, boxes[:, 2:] - boxes[:, :2]
    scale, ranges = view.camera.width / limits[0], np.full(len(boxes), np.nan)
    for at, (left, top, right, bottom) in enumerate(
        (np.c_[middles - sides / 3, middles + sides / 3] * scale).astype(int)
    ):
        depths = view.depth[top : bottom + 1, left : right + 1]
        if np.isfinite(depths).any():
            ranges[at] = np.median(depths[np.isfinite(depths)])
    camera = view.camera
    local = np.c_[(middles * scale - (camera.cx, camera.cy)) / (camera.fx, camera.fy), np.ones(len(boxes))]
    places = (local * ranges[:, None]) @ view.frame.pose[:3, :3].T + view.eye
    across_px = np.sqrt(sides.prod(axis=1))
    hidden = (box_overlaps(boxes, boxes) * (ranges < ranges[:, None] - NEARER_M)).sum(axis=1) / across_px**2
    cut_off = np.minimum(boxes / limits, 1 - boxes / limits).min(axis=1) < EDGE
    clarity = np.sqrt(np.array([each.strength for each in detections]) * np.minimum(1, across_px / CLEAR_PX))
    clarity *= np.where(cut_off, CUT_OFF, 1) * (1 - hidden.clip(0, 0.8))
    return np.asarray(np.c_[places, across_px * scale * ranges / camera.fx, clarity + 0 * ranges])
