"""Recent lidar sweeps as one cloud, since a single sweep is too sparse to outline a cup."""

from collections import deque

import numpy as np

from xiao_hei_core.geometry import Array

HORIZON_S = 6.0  # longer, and what has been moved or was seen from afar lingers
MAX_POINTS = 300_000  # over all sweeps kept, whatever the lidar's rate
VOXEL_M = 0.025
_AXIS_BITS = 21  # three of these fit one int64, and span 50 km


class SweepBuffer:
    def __init__(self) -> None:
        self._sweeps: deque[tuple[float, Array]] = deque()

    def add(self, stamp: float, points: Array) -> None:
        """Take in a sweep (n, 3) in the map frame. A stamp long before the last means that time began again."""
        if self._sweeps and stamp < self._sweeps[-1][0] - 1.0:
            self._sweeps.clear()
        points = np.asarray(points, np.float32).reshape(-1, 3)
        points = points[np.isfinite(points).all(axis=1)]
        self._sweeps.append((stamp, points[:: len(points) // MAX_POINTS + 1]))
        while self._sweeps[0][0] < stamp - HORIZON_S or sum(len(sweep) for _, sweep in self._sweeps) > MAX_POINTS:
            self._sweeps.popleft()

    def points(self) -> Array:
        """(n, 3) float32: the newest point in each voxel."""
        points = np.concatenate([np.empty((0, 3), np.float32), *(sweep for _, sweep in reversed(self._sweeps))])
        x, y, z = np.floor(points.T / VOXEL_M).astype(np.int64) & (1 << _AXIS_BITS) - 1
        _, first = np.unique((x << _AXIS_BITS | y) << _AXIS_BITS | z, return_index=True)
        return np.asarray(points[first])
