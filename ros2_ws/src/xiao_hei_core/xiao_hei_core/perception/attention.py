"""Which frames are worth the detector's time: those that show something new, changed, doubtful or asked about."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from PIL import Image

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.association import Expected
from xiao_hei_core.perception.doubts import AMPLE_VIEWS, well_seen
from xiao_hei_core.perception.fuse import ABSENCES
from xiao_hei_core.perception.lift import FLOOR_M, MAX_RANGE_M
from xiao_hei_core.sensing.views import View

COLUMNS, ROWS = 40, 30  # of samples in a picture
VOXEL_M, SIDES = 0.2, 6  # a surface is new again from each of so many sides
SLOTS = 2**20  # voxels share these by a hash, so that memory is the same in any home
CLEAR_M = 1.6  # from further off, a picture says less of a voxel
DETAIL, PLAIN, ON_THE_FLOOR = 6.0, 0.05, 0.25  # a contrast of 255; and what a bare wall and the floor are worth
FADE_S = 300.0
NEW_WORTH, DOUBT_WORTH = 5.5, 0.25  # of a picture that is all new, and of a first look at a toss-up
MOST_DOUBT = 0.4  # clutter is doubtful in every picture
READS_A_SECOND, SPAN_S = 0.35, 8.0  # beyond this rate, a picture must be worth more and more
ASKED_WORTH, LEAD = 2.5, 0.03  # of a thing that is at least so likely to be what was asked for
SAME_POSE_M, SAME_POSE_RAD = 0.08, 0.08
AT_REST_S = 30.0  # between readings of a picture that stays the same, so that what it shows stays fresh
CHANGE, CHANGED_SAMPLES = 14, 2  # of 255, and how many must differ by that


class Attention:
    """A frame is worth reading from a worth of 1."""

    def __init__(self) -> None:
        self._evidence, self._stamps = np.zeros(SLOTS, np.float32), np.zeros(SLOTS)
        self._last: tuple[View, Array] | None = None
        self._to_confirm = 0  # pictures still to be read of a change, since one alone does not remove a thing
        self._reads = 0.0  # lately

    def forget(self) -> None:
        self._evidence[:], self._last = 0, None

    def worth(self, view: View, expected: Sequence[Expected], asked: Collection[str]) -> float:
        """`asked` are the labels that a question may mean."""
        colors, detail = _thumbnail(view)
        if any(each.track.belief.form.alive and each.visible.any() for each in expected):
            return math.inf  # the base must know where they are now
        if self._last is not None and _same_pose(view, self._last[0]):
            change = colors - self._last[1]
            if self._to_confirm:
                self._to_confirm -= 1
                return math.inf
            if (np.abs(change - np.median(change)).max(axis=-1) > CHANGE).sum() < CHANGED_SAMPLES:
                return abs(view.frame.stamp - self._last[0].frame.stamp) // AT_REST_S
            if _same_pose(view, self._last[0], 0.1):
                self._to_confirm = ABSENCES - 1
                return math.inf
        if any(each.is_gone for each in expected):
            return math.inf
        slots, clarity, weights = _samples(view, detail)
        known = self._known(slots, view.frame.stamp)
        new = (weights * clarity / (known + clarity)).mean(axis=0).sum() / (COLUMNS * ROWS)
        doubts = min(MOST_DOUBT, sum(map(_doubt, expected)))
        spent = self._reads * math.exp(-abs(view.frame.stamp - self._last[0].frame.stamp) / SPAN_S) if self._last else 0
        price = max(1, spent / SPAN_S / READS_A_SECOND) ** 2
        return float((NEW_WORTH * new + doubts) / price + sum(_interest(each, asked) for each in expected))

    def note_read(self, view: View) -> None:
        colors, detail = _thumbnail(view)
        slots, clarity, _ = _samples(view, detail)
        self._evidence[slots], self._stamps[slots] = self._known(slots, view.frame.stamp) + clarity, view.frame.stamp
        since = abs(view.frame.stamp - self._last[0].frame.stamp) if self._last else math.inf
        self._last, self._reads = (view, colors), 1 + self._reads * math.exp(-since / SPAN_S)

    def _known(self, slots: Array, now: float) -> Array:
        return np.asarray(self._evidence[slots] * np.exp(-np.abs(now - self._stamps[slots]) / FADE_S))


def _thumbnail(view: View) -> tuple[Array, Array]:
    """The mean colour of each sample's part of the picture, and from 0 to 1 how much detail that holds."""
    small = Image.fromarray(view.frame.image).resize((4 * COLUMNS, 4 * ROWS), Image.Resampling.BOX)
    parts = np.asarray(small, np.float32).reshape(ROWS, 4, COLUMNS, 4, 3).swapaxes(1, 2).reshape(ROWS, COLUMNS, 16, 3)
    return parts.mean(axis=2), (parts[..., 1].std(axis=2) / DETAIL).clip(PLAIN, 1)


def _samples(view: View, detail: Array) -> tuple[Array, Array, Array]:
    """The slots (2, n) of their voxels, alone and from this side; how clearly each shows; and what it is worth."""
    down, across = ((np.arange(count) + 0.5) / count for count in (ROWS, COLUMNS))
    rows, columns = (down * view.camera.height).astype(int)[:, None], (across * view.camera.width).astype(int)
    near = view.depth[rows, columns] < MAX_RANGE_M
    points = view.points[rows, columns][near]
    offsets = points - view.eye
    inset = np.minimum.outer(np.minimum(down, 1 - down), np.minimum(across, 1 - across))[near]
    clarity = np.minimum(1, CLEAR_M / np.linalg.norm(offsets, axis=1)) ** 2 * (0.3 + 5 * inset).clip(max=1)
    voxels = np.floor(points / VOXEL_M + 0.5).astype(np.int64) @ [73_856_093, 19_349_663, 83_492_791]
    sides = np.floor(np.arctan2(offsets[:, 1], offsets[:, 0]) / math.tau * SIDES).astype(np.int64) % SIDES + 1
    weights = detail[near] * np.where(points[:, 2] < 2 * FLOOR_M, ON_THE_FLOOR, 1)
    return np.array([voxels, voxels + sides * 2_654_435_761]) % SLOTS, clarity, weights


def _doubt(expected: Expected) -> float:
    track = expected.track
    unsure = 4 * track.confidence * (1 - track.confidence * track.belief.label_scores[track.belief.label])
    return DOUBT_WORTH * _shown(expected) * min(1.0, unsure) / (1 + track.hits + track.misses)


def _interest(expected: Expected, asked: Collection[str]) -> float:
    track = expected.track
    likely = track.confidence * sum(share for label, share in track.belief.label_scores.items() if label in asked)
    unsettled = (track.record or not well_seen(track)) and track.sightings + track.misses < AMPLE_VIEWS
    return ASKED_WORTH * _shown(expected) if likely > LEAD and unsettled else 0.0


def _shown(expected: Expected) -> float:
    return float(expected.visible.mean()) * min(1.0, (1.2 * expected.track.nearest_m / expected.range_m) ** 2)


def _same_pose(one: View, other: View, share: float = 1.0) -> bool:
    turn = np.linalg.norm(one.frame.pose[:3, 2] - other.frame.pose[:3, 2])
    return bool(math.dist(one.eye, other.eye) < share * SAME_POSE_M and turn < share * SAME_POSE_RAD)
