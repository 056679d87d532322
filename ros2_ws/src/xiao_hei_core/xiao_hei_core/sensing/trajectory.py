"""Poses over time, as arrays."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import Array

SAME_STAMP_S = 1e-6  # stamps are floats, and wall-clock ones keep no more than this
KEPT_S = 300.0  # more than a replay reads ahead at one frame in two seconds


@dataclass(frozen=True, eq=False)
class Trajectory:
    stamps: Array = field(default_factory=lambda: np.zeros(0))  # (n,), rising
    poses: Array = field(default_factory=lambda: np.zeros((0, 7)))  # x, y, z, then a quaternion's x, y, z, w; or NaN

    @classmethod
    def of(cls, stamps: Array, matrices: Array) -> "Trajectory":
        known, poses = np.isfinite(matrices).all(axis=(1, 2)), np.full((len(stamps), 7), np.nan)
        if known.any():
            poses[known] = np.c_[matrices[known, :3, 3], Rotation.from_matrix(matrices[known, :3, :3]).as_quat()]
        return cls(stamps, poses)

    def at(self, stamps: Array) -> Array:
        """(..., 4, 4); NaN outside its span, and next to a pose that is not known."""
        matrices = np.full((*stamps.shape, 4, 4), np.nan)
        if not len(self.stamps):
            return matrices
        before = (np.searchsorted(self.stamps, stamps + SAME_STAMP_S) - 1).clip(min=0)
        exact = np.abs(stamps - self.stamps[before]) <= SAME_STAMP_S
        after = np.where(exact, before, np.minimum(before + 1, len(self.stamps) - 1))
        start, end = self.poses[before], self.poses[after]
        known = (exact | ((self.stamps[0] < stamps) & (stamps < self.stamps[-1]))) & np.isfinite(start + end).all(-1)
        if known.any():
            span = np.maximum(self.stamps[after] - self.stamps[before], SAME_STAMP_S)
            matrices[known] = between(start[known], end[known], ((stamps - self.stamps[before]) / span)[known])
        return matrices

    def ends_before(self, stamp: float) -> bool:
        return not len(self.stamps) or bool(self.stamps[-1] < stamp - SAME_STAMP_S)

    def followed_by(self, later: "Trajectory") -> "Trajectory":
        """`later` takes the place of whatever it overlaps."""
        if not len(later.stamps):
            return self
        kept = slice(*np.searchsorted(self.stamps, [later.stamps[-1] - KEPT_S, later.stamps[0] - SAME_STAMP_S]))
        return Trajectory(np.r_[self.stamps[kept], later.stamps], np.r_[self.poses[kept], later.poses])


def between(start: Array, end: Array, shares: Array) -> Array:
    """(n, 4, 4): so far along from poses (n, 7) to others, in a straight line and a steady turn."""
    first, last = (poses[:, 3:] / np.linalg.norm(poses[:, 3:], axis=1, keepdims=True) for poses in (start, end))
    cosine = (first * last).sum(axis=1, keepdims=True)
    angle, shares = np.arccos(np.abs(cosine).clip(max=1)).clip(min=1e-9), shares[:, None]
    turned = np.sin((1 - shares) * angle) * first + np.sin(shares * angle) * np.where(cosine < 0, -last, last)
    matrices = np.tile(np.eye(4), (len(start), 1, 1))
    matrices[:, :3, :3] = Rotation.from_quat(turned / np.sin(angle)).as_matrix()
    matrices[:, :3, 3] = start[:, :3] + shares * (end[:, :3] - start[:, :3])
    return matrices
