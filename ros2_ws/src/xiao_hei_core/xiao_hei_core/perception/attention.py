"""What is worth the detector's time: frames, or parts of them, that are new, changed, doubtful or asked about."""

import math
from collections import deque
from collections.abc import Collection, Sequence

import numpy as np
from PIL import Image

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.association import Expected
from xiao_hei_core.perception.doubts import AMPLE_VIEWS, well_seen
from xiao_hei_core.perception.fuse import ABSENCES
from xiao_hei_core.perception.lift import FLOOR_M, MAX_RANGE_M
from xiao_hei_core.sensing.frame import WHOLE, Region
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
MARGIN, LARGEST_PART = 0.08, 0.3  # of a picture's side, around what is to be read; and of its area
PART_COST = 0.5  # of reading it whole


class Attention:
    def __init__(self) -> None:
        self._evidence, self._stamps = np.zeros(SLOTS, np.float32), np.zeros(SLOTS)
        self._last: tuple[View, Array] | None = None
        self._whole_at = 0.0  # the stamp of the last picture that was read whole
        self._changes: deque[Array] = deque(maxlen=ABSENCES)  # where the latest pictures at rest differed
        self._to_confirm = 0  # pictures still to be read of a change, since one alone does not remove a thing
        self._reads = 0.0  # lately

    def forget(self) -> None:
        self._evidence[:], self._last = 0, None

    def choose(self, view: View, expected: Sequence[Expected], asked: Collection[str], least: float) -> Region | None:
        """What to read, if the view is worth `least`. `asked` are the labels that a question may mean."""
        colors, detail = _thumbnail(view)
        # The base must know where people and pets are now.
        alive = [each for each in expected if each.track.belief.form.alive and each.visible.any()]
        gone = [each for each in expected if each.is_gone]
        if self._last is not None and _same_pose(view, self._last[0]):
            self._changes.append(changed := _changed(colors - self._last[1]))
            still = _same_pose(view, self._last[0], 0.1)
            stale = abs(view.frame.stamp - self._whole_at) // AT_REST_S >= least
            if alive or self._to_confirm or (len(changed) and still):
                if not alive:
                    self._to_confirm = (self._to_confirm or ABSENCES) - 1
                return _around(view, alive + gone, *self._changes) if still and not stale else WHOLE
            if not len(changed):
                return WHOLE if stale else None
        if alive or (worth := self._worth(view, detail, expected)) >= least:
            return WHOLE  # what is new to a moving camera runs across the picture
        if gone or worth + sum(_interest(each, asked) for each in expected) >= least:
            return _around(view, gone + [each for each in expected if _interest(each, asked)])
        return None

    def note_read(self, view: View) -> None:
        (colors, detail), now, whole = _thumbnail(view), view.frame.stamp, view.frame.region == WHOLE
        if whole:
            slots, clarity, _ = _samples(view, detail)
            self._evidence[slots], self._stamps[slots], self._whole_at = self._known(slots, now) + clarity, now, now
        self._reads, self._last = (1 if whole else PART_COST) + self._spent(now), (view, colors)

    def _worth(self, view: View, detail: Array, expected: Sequence[Expected]) -> float:
        """Of what is new and what is doubtful."""
        slots, clarity, weights = _samples(view, detail)
        known = self._known(slots, view.frame.stamp)
        new = (weights * clarity / (known + clarity)).mean(axis=0).sum() / (COLUMNS * ROWS)
        doubts = min(MOST_DOUBT, sum(map(_doubt, expected)))
        price = max(1, self._spent(view.frame.stamp) / SPAN_S / READS_A_SECOND) ** 2
        return float((NEW_WORTH * new + doubts) / price)

    def _spent(self, now: float) -> float:
        return self._reads * math.exp(-abs(now - self._last[0].frame.stamp) / SPAN_S) if self._last else 0

    def _known(self, slots: Array, now: float) -> Array:
        return np.asarray(self._evidence[slots] * np.exp(-np.abs(now - self._stamps[slots]) / FADE_S))


def _thumbnail(view: View) -> tuple[Array, Array]:
    """The mean colour of each sample's part of the picture, and from 0 to 1 how much detail that holds."""
    small = Image.fromarray(view.frame.image).resize((4 * COLUMNS, 4 * ROWS), Image.Resampling.BOX)
    parts = np.asarray(small, np.float32).reshape(ROWS, 4, COLUMNS, 4, 3).swapaxes(1, 2).reshape(ROWS, COLUMNS, 16, 3)
    return parts.mean(axis=2), (parts[..., 1].std(axis=2) / DETAIL).clip(PLAIN, 1)


def _changed(change: Array) -> Array:
    """Where (n, 2) a thumbnail differs by more than its exposure, from 0 to 1 across and down."""
    samples = np.argwhere(np.abs(change - np.median(change)).max(axis=-1) > CHANGE)[:, ::-1]
    return (samples + 0.5) / (COLUMNS, ROWS) if len(samples) >= CHANGED_SAMPLES else np.empty((0, 2))


def _around(view: View, things: Sequence[Expected], *places: Array) -> Region:
    corners = np.reshape([each.box for each in things], (-1, 2)) / (view.camera.width, view.camera.height)
    if not len(points := np.concatenate([corners, *places])):
        return WHOLE
    left, top, right, bottom = np.r_[points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN].clip(0, 1).tolist()
    return (left, top, right, bottom) if (right - left) * (bottom - top) <= LARGEST_PART else WHOLE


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
