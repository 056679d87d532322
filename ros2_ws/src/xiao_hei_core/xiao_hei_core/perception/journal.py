"""The latest readings, kept so that they can be fused again where they turn out to belong."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.keyframes import KeyFrame
from xiao_hei_core.sensing.consistency import apart
from xiao_hei_core.sensing.drift import Drift
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.jumps import displacement
from xiao_hei_core.sensing.surfaces import Surface

MOST_VIEWS = 800  # 130 MB, and five minutes on the move: one for each frame, and another for each that was read
MOST_RANGES = 3000
STILL_VIEWS = 4  # that are kept of a camera at rest
RANGES_APART_M = 0.1
REVIEWS = (8, 64, 256)  # views after a jump at which its shares are worked out again
WORTH_M = 0.05  # shares that move no view further than this are not worth fusing again


@dataclass(eq=False)
class Entry:
    reading: KeyFrame | Scan | Terrain
    to_first: Array  # from the frame that the reading is in, to the first frame of `Settled`
    recalled: bool = False
    fused_by: Array = field(default_factory=lambda: np.full((4, 4), np.nan))  # the motion with which the map holds it
    depth_entry: "Entry | None" = None  # of a picture's frame, which came earlier and says where both belong

    @property
    def is_depth(self) -> bool:
        return isinstance(self.reading, KeyFrame) and self.reading.detections is None


@dataclass(eq=False)
class _Jump:
    drift: Drift
    cut: int  # the first entry after it
    compared: list[int] = field(default_factory=list)  # the entries that are the drift's views
    reached: int = 0  # entries that have been looked at for that
    applied: Array | None = None  # the share of each entry before it
    due: bool = False


class Journal:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.older_to_first = np.eye(4)  # what jumps have done to all that came before the first entry
        self._jumps: deque[_Jump] = deque()
        self.grown = False  # whether enough has come since the last jump for it to be looked into again
        self._views = self._still = self._since_jump = 0
        self._pose: Array | None = None
        self._ranged_at = np.full(2, np.inf)

    @property
    def full(self) -> bool:
        over = max(self._views / MOST_VIEWS, (len(self.entries) - self._views) / MOST_RANGES)
        return over > (1.2 if self._jumps else 1)

    @property
    def review_due(self) -> bool:
        return any(jump.due for jump in self._jumps)

    def wants(self, reading: Frame | Scan | Terrain) -> bool:
        """Whether a reading adds enough to those before it. Ask once for each."""
        if isinstance(reading, Frame):
            if self._pose is None or apart(self._pose, reading.pose):
                self._pose, self._still = reading.pose, 0
            self._still += 1
            return self._still <= STILL_VIEWS
        place = (
            reading.origin if isinstance(reading, Scan) else reading.points.sum(axis=0) / max(1, len(reading.points))
        )
        if wanted := math.dist(place, self._ranged_at) > RANGES_APART_M:
            self._ranged_at = place
        return wanted

    def add(self, entry: Entry) -> None:
        if isinstance(entry.reading, KeyFrame) and not (entry.is_depth or entry.recalled):
            entry.depth_entry = self._depth_of(entry.reading)
            entry.to_first = (entry.depth_entry or entry).to_first
        self.entries.append(entry)
        if isinstance(entry.reading, KeyFrame):
            self._views += 1
        if entry.is_depth:
            self._since_jump += 1
            self.grown |= self._since_jump in REVIEWS

    def note_jump(self, undo: Array) -> None:
        self._jumps.append(_Jump(Drift(undo), len(self.entries)))
        self._since_jump, self.grown = 0, True

    def ask_review(self) -> None:
        self.grown = False
        for jump in self._jumps:
            jump.due = True

    def review(self) -> Iterator[None]:
        """Give the entries before each jump their share of it. It yields between short spells of work."""
        while self.review_due:
            jump = self._jumps[0]
            while jump.reached < (self._jumps[1].cut if len(self._jumps) > 1 else len(self.entries)):
                self._compare(jump)
                yield
            self._apply(jump)
            if len(self._jumps) > 1:
                self._jumps.popleft()

    def drop_older_half(self) -> None:
        del self.entries[: len(self.entries) // 2]
        self._views = sum(isinstance(entry.reading, KeyFrame) for entry in self.entries)
        self._jumps.clear()
        kept = set(self.entries)
        for entry in self.entries:
            entry.depth_entry = entry.depth_entry if entry.depth_entry in kept else None

    def _depth_of(self, picture: KeyFrame) -> Entry | None:
        """Of a camera at rest, the last that was kept."""
        alike = (each for each in reversed(self.entries) if each.is_depth and each.reading.settled is picture.settled)
        return next((each for each in alike if each.reading.stamp <= picture.stamp), None)

    def _compare(self, jump: _Jump) -> None:
        entry, jump.reached = self.entries[jump.reached], jump.reached + 1
        if isinstance(entry.reading, KeyFrame) and entry.is_depth:
            surface = Surface.of_depth(entry.reading.depth_image()).moved(entry.to_first)
            if not surface.empty:
                jump.drift.add(surface)
                jump.compared.append(jump.reached - 1)

    def _apply(self, jump: _Jump) -> None:
        jump.due, before = False, [index for index in jump.compared if index < jump.cut]
        if not before:
            return
        shares = np.interp(np.arange(jump.cut), before, jump.drift.shares(len(before)))
        motions = jump.drift.undone(shares - (0 if jump.applied is None else jump.applied))
        if (
            max(displacement(motions[index], view.pose) for index, view in zip(before, jump.drift.views, strict=False))
            > WORTH_M
        ):
            jump.applied, self.older_to_first = shares, motions[0] @ self.older_to_first
            for entry, motion in zip(self.entries, motions, strict=False):
                entry.to_first = motion @ entry.to_first
            for entry in self.entries:  # the detector may have answered only after the jump
                entry.to_first = (entry.depth_entry or entry).to_first
