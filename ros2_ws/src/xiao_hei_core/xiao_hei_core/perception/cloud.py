"""An object's surface as voxels, with the views that vote for each and against it."""

from dataclasses import dataclass

import numpy as np

from xiao_hei_core.geometry import Array

VOXELS_ACROSS, FINEST_M = 12, 0.012
MAX_VOXELS = 600
AGREEMENT = 0.7  # of the weight of views that saw a voxel, the share that must have put it in the object


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Array
    votes_for: Array
    votes_against: Array
    voxel_m: float

    @classmethod
    def of(cls, points: Array, weight: float, voxel_m: float | None = None) -> "Cloud":
        voxel_m = voxel_m or max(FINEST_M, float(np.ptp(points, axis=0).max()) / VOXELS_ACROSS)
        ones = np.ones(len(points))
        pooled = cls(points, ones, ones, voxel_m)._pooled(voxel_m)
        return cls(pooled.points, np.full(len(pooled.points), weight), np.zeros(len(pooled.points)), pooled.voxel_m)

    def joined(self, other: "Cloud") -> "Cloud":
        points, votes_for, votes_against = map(
            np.concatenate,
            ((self.points, other.points), (self.votes_for, other.votes_for), (self.votes_against, other.votes_against)),
        )
        return Cloud(points, votes_for, votes_against, 0)._pooled(max(self.voxel_m, other.voxel_m))

    def voted_against(self, which: Array, weight: float) -> "Cloud":
        return Cloud(self.points, self.votes_for, self.votes_against + weight * which, self.voxel_m)

    def agreed(self) -> tuple[Array, Array]:
        """The points that most views agree on, and their weights."""
        agreement = self.votes_for / (self.votes_for + self.votes_against)
        kept = agreement >= min(AGREEMENT, agreement.max() * 0.8)
        return self.points[kept], self.votes_for[kept]

    def _pooled(self, voxel_m: float) -> "Cloud":
        keys = np.floor(self.points / voxel_m).astype(np.int64) @ [1, 2**20, 2**40]
        voxel = np.unique(keys, return_inverse=True)[1]
        votes_for = np.bincount(voxel, self.votes_for)
        if len(votes_for) > MAX_VOXELS:
            return self._pooled(voxel_m * 1.26)
        points = np.stack([np.bincount(voxel, self.votes_for * axis) for axis in self.points.T], axis=1)
        return Cloud(points / votes_for[:, None], votes_for, np.bincount(voxel, self.votes_against), voxel_m)
