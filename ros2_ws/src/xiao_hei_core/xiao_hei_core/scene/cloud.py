"""An object's surface as voxels, with the views that vouch for each and the views that deny it."""

from dataclasses import dataclass

import numpy as np

from xiao_hei_core.geometry import Array

VOXELS_ACROSS, FINEST_M = 12, 0.012
MAX_VOXELS = 600
AGREEMENT = 0.7  # of the weight of views that saw a voxel, the share that must have put it in the object


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Array
    vouched: Array
    denied: Array
    voxel_m: float

    @classmethod
    def of(cls, points: Array, weight: float, voxel_m: float | None = None) -> "Cloud":
        voxel_m = voxel_m or max(FINEST_M, float(np.ptp(points, axis=0).max()) / VOXELS_ACROSS)
        ones = np.ones(len(points))
        pooled = cls(points, ones, ones, voxel_m)._pooled(voxel_m)
        return cls(pooled.points, np.full(len(pooled.points), weight), np.zeros(len(pooled.points)), pooled.voxel_m)

    def joined(self, other: "Cloud") -> "Cloud":
        points, vouched, denied = map(
            np.concatenate, ((self.points, other.points), (self.vouched, other.vouched), (self.denied, other.denied))
        )
        return Cloud(points, vouched, denied, 0)._pooled(max(self.voxel_m, other.voxel_m))

    def denying(self, which: Array, weight: float) -> "Cloud":
        return Cloud(self.points, self.vouched, self.denied + weight * which, self.voxel_m)

    def agreed(self) -> tuple[Array, Array]:
        """The points that most views agree on, and their weights."""
        agreement = self.vouched / (self.vouched + self.denied)
        kept = agreement >= min(AGREEMENT, agreement.max() * 0.8)
        return self.points[kept], self.vouched[kept]

    def _pooled(self, voxel_m: float) -> "Cloud":
        keys = np.floor(self.points / voxel_m).astype(np.int64) @ [1, 2**20, 2**40]
        voxel = np.unique(keys, return_inverse=True)[1]
        vouched = np.bincount(voxel, self.vouched)
        if len(vouched) > MAX_VOXELS:
            return self._pooled(voxel_m * 1.26)
        points = np.stack([np.bincount(voxel, self.vouched * axis) for axis in self.points.T], axis=1)
        return Cloud(points / vouched[:, None], vouched, np.bincount(voxel, self.denied), voxel_m)
