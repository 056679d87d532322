"""A buffer of recent transforms between named frames, as tf2 keeps them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array, invert, inverted, rigid
from xiao_hei_core.sensing.frame import PoseSource
from xiao_hei_core.sensing.trajectory import SAME_STAMP_S, Trajectory

HISTORY_S = 10.0  # tf2's own default
MAX_SAMPLES = 4000  # bounds an edge whose clock crawls; twice what HISTORY_S holds at 200 Hz
JUMP_S = 1.0  # a stamp this far behind the newest is a restarted clock, not a late message
HOLD_S = 0.05  # a pose may be this much older or newer than asked for: under 3 degrees in a brisk turn
PATH_S = np.arange(-15, 1) / 10  # the times, up to its own, at which a frame is told where the camera was

_Sample = tuple[float, ...]  # x, y, z, then the quaternion's x, y, z, w
_LOST: _Sample = (np.nan,) * 7


class MissingTransform(LookupError):
    """Two frames are not joined, or not at the time asked for. The message says what does exist."""


class LostPose(MissingTransform, InputError):
    """Tracking was lost at the time asked for, so waiting will not bring the pose."""


@dataclass
class _Edge:
    parent: str
    static: bool
    stamps: list[float] = field(default_factory=list)
    samples: list[_Sample] = field(default_factory=list)

    def add(self, stamp: float, sample: _Sample) -> None:
        if self.stamps and (self.static or stamp < self.stamps[-1] - JUMP_S):
            self.stamps, self.samples = [], []
        index = bisect_left(self.stamps, stamp)
        if index < len(self.stamps) and self.stamps[index] == stamp:
            self.samples[index] = sample
            return
        self.stamps.insert(index, stamp)
        self.samples.insert(index, sample)
        # One sample from before the horizon stays, to interpolate from.
        old = max(bisect_left(self.stamps, self.stamps[-1] - HISTORY_S) - 1, len(self.stamps) - MAX_SAMPLES, 0)
        del self.stamps[:old], self.samples[:old]

    def known_until(self) -> float:
        """The stamp of the last pose before tracking was lost, or the oldest that is kept."""
        newest_first = zip(reversed(self.stamps), reversed(self.samples), strict=True)
        return next((stamp for stamp, sample in newest_first if sample is not _LOST), self.stamps[0])

    def at(self, stamp: float | None, hold: bool) -> Array | None:
        if self.static or stamp is None:
            return _matrix(self.samples[-1])
        if self.stamps[0] < stamp < self.stamps[-1]:
            after = bisect_left(self.stamps, stamp)
            share = (stamp - self.stamps[after - 1]) / (self.stamps[after] - self.stamps[after - 1])
            for near in (after - 1, after):  # a pose next to a lost one still holds at its own stamp
                if abs(stamp - self.stamps[near]) <= SAME_STAMP_S:
                    return _matrix(self.samples[near])
            return _between(self.samples[after - 1], self.samples[after], share)
        end = 0 if stamp <= self.stamps[0] else -1
        gap = abs(stamp - self.stamps[end])
        at_rest = end == -1 and self.samples[-1] == self.samples[-2:][0]
        if gap <= SAME_STAMP_S or (hold and (gap <= HOLD_S or at_rest)):
            return _matrix(self.samples[end])
        return None

    def over(self, stamps: Array) -> Array:
        """(n, 4, 4) at rising stamps; NaN where it is not known. The newest sample holds."""
        if self.static:
            return _matrix(self.samples[-1])
        kept = slice(max(0, bisect_left(self.stamps, stamps[0]) - 1), bisect_left(self.stamps, stamps[-1]) + 1)
        return Trajectory(np.array(self.stamps[kept]), np.array(self.samples[kept])).at(
            stamps.clip(max=self.stamps[-1])
        )


class TransformBuffer:
    """Frames form a forest. Names are taken without a leading slash."""

    def __init__(self) -> None:
        self._edges: dict[str, _Edge] = {}

    def add(
        self,
        parent: str,
        child: str,
        stamp: float,
        position: Sequence[float],
        xyzw: Sequence[float],
        static: bool = False,
    ) -> None:
        """Note where `child` stood in `parent`. One that would close a loop is ignored.

        One that is not finite, or has no rotation, is how odometry says that it is lost: no pose is made up across it.
        """
        parent, child, sample = parent.lstrip("/"), child.lstrip("/"), (*position, *xyzw)
        edge = self._edges.get(child)
        if not (parent and child and any(xyzw) and np.isfinite(sum(sample))):
            if edge is not None and edge.parent == parent and not (edge.static or static):
                edge.add(stamp, _LOST)
            return
        if edge is None or edge.parent != parent or edge.static != static:
            if child in self.ancestry(parent):
                return
            edge = self._edges[child] = _Edge(parent, static)
        edge.add(stamp, sample)

    def lookup(self, target: str, source: str, stamp: float | None = None, *, hold: bool = False) -> Array:
        """The transform from `source` to `target` at `stamp`, or from the newest of each edge if that is None.

        `hold` is for when nothing more will come: an edge lasts a moment past its samples, or for good if at rest.
        """
        rise, fall = (self._along(frames, stamp, hold) for frames in self._between(target, source))
        return invert(fall) @ rise

    def source(self, fixed: str, camera: str, stamp: float) -> PoseSource:
        """For a camera whose pose at `stamp` has been looked up."""
        stamps, (up, down) = stamp + PATH_S, self._between(fixed, camera)
        rise, fall = np.tile(np.eye(4), (2, len(stamps), 1, 1))
        for total, frames in ((rise, up), (fall, down)):
            for frame in frames:
                total[:] = self._edges[frame].over(stamps) @ total
        odom = next((frame for frame in up[1:] if "odom" in frame), None)  # REP-105
        odometry = None if odom is None else self.lookup(fixed, odom, stamp, hold=True)
        return PoseSource(fixed, camera, Trajectory.of(stamps, inverted(fall) @ rise), odometry)

    def ancestry(self, frame: str) -> list[str]:
        """`frame`, its parent, and so on to the root."""
        frames = [frame.lstrip("/")]
        while frames[-1] in self._edges:
            frames.append(self._edges[frames[-1]].parent)
        return frames

    def newest(self, frame: str) -> float | None:
        """The latest stamp of anything that moves between `frame` and its root; None if nothing does."""
        edges = (self._edges[name] for name in self.ancestry(frame)[:-1])
        return max((edge.known_until() for edge in edges if not edge.static), default=None)

    def moving(self, target: str, source: str) -> list[tuple[str, str]]:
        """The parent and child of each edge between two frames that is not static."""
        children = [frame for frame in set(self.ancestry(target)) ^ set(self.ancestry(source)) if frame in self._edges]
        return sorted((self._edges[child].parent, child) for child in children if not self._edges[child].static)

    def forget_after(self, stamp: float) -> None:
        """Drop the edges that have run past `stamp`: they date from before a jump back in time."""
        self._edges = {name: edge for name, edge in self._edges.items() if edge.static or edge.stamps[-1] <= stamp}

    def describe(self) -> str:
        trees: dict[str, list[str]] = {}
        for child in sorted(self._edges):
            trees.setdefault(self.ancestry(child)[-1], []).append(child)
        known = "; ".join(f"{root} > {', '.join(frames)}" for root, frames in trees.items())
        return f"the frames are {known}" if known else "no transforms have come"

    def _between(self, target: str, source: str) -> tuple[list[str], list[str]]:
        """The frames from `source`, and from `target`, up to below the first that both hang from."""
        up, down = self.ancestry(source), self.ancestry(target)
        common = next((frame for frame in up if frame in down), None)
        if common is None:
            raise MissingTransform(f"no transform from {up[0]!r} to {down[0]!r}; {self.describe()}")
        return up[: up.index(common)], down[: down.index(common)]

    def _along(self, frames: list[str], stamp: float | None, hold: bool) -> Array:
        total = np.eye(4)
        for frame in frames:
            edge = self._edges[frame]
            step = edge.at(stamp, hold)
            if step is None:
                raise MissingTransform(
                    f"no transform from {frame!r} to {edge.parent!r} at {stamp:.2f} s; "
                    f"it is known from {edge.stamps[0]:.2f} to {edge.stamps[-1]:.2f} s"
                )
            if np.isnan(step[0, 3]):
                raise LostPose(f"tracking is lost: the pose of {frame!r} in {edge.parent!r} is not a number")
            total = step @ total
        return total


def _matrix(sample: Sequence[float] | Array) -> Array:
    if sample is _LOST:
        return np.full((4, 4), np.nan)
    return rigid(sample[:3], Rotation.from_quat(sample[3:]).as_matrix())


def _between(before: _Sample, after: _Sample, share: float) -> Array:
    if after is _LOST:
        return _matrix(after)
    if before is _LOST or before == after:
        return _matrix(before)
    return interpolated(_matrix(before), _matrix(after), share)


def interpolated(start: Array, end: Array, share: float) -> Array:
    """The transform so far along from one to another, in a straight line and a steady turn."""
    turn = Rotation.from_rotvec(share * Rotation.from_matrix(start[:3, :3].T @ end[:3, :3]).as_rotvec())
    return rigid(start[:3, 3] + share * (end[:3, 3] - start[:3, 3]), start[:3, :3] @ turn.as_matrix())
