"""What stands where a sensor has lately seen empty space. That is taken for a person or a pet, with no detector."""

import math
from collections import deque
from dataclasses import replace

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_core.navigation.beams import free_ends
from xiao_hei_core.sensing.frame import Scan
from xiao_hei_core.sensing.views import View

KEPT, APART_S = 16, 0.45  # earlier readings of each sensor: after some eight seconds, a thing is no longer new
LEAST_READINGS = 2  # of those must have seen through a point
BEYOND_M = 0.3  # by this much
RANGE_M = 3.0  # further off, a laser's beams pass a chair's leg by
# A reading counts only by the nearest thing within such an angle, so that no error of pose makes an edge look new.
BINS, SPREAD_BINS, SPREAD_PX = 180, 9, 11


class DynamicObstacles:
    def __init__(self) -> None:
        self._scans: deque[tuple[float, Array, Array]] = deque(maxlen=KEPT)  # stamp, origin, free range by bearing
        self._views: deque[View] = deque(maxlen=KEPT)

    def add_scan(self, scan: Scan) -> None:
        if not self._scans or abs(scan.stamp - self._scans[-1][0]) >= APART_S:
            ranges, free = np.linalg.norm(free_ends(scan) - scan.origin, axis=1), np.full(BINS, np.inf)
            np.minimum.at(free, _bin(scan.ends - scan.origin), ranges)
            nearest = ndimage.minimum_filter1d(free, SPREAD_BINS, mode="wrap")
            self._scans.append((scan.stamp, scan.origin, np.where(np.isfinite(free), nearest, 0)))

    def add_view(self, view: View) -> None:
        if not self._views or abs(view.frame.stamp - self._views[-1].frame.stamp) >= APART_S:
            nearest = ndimage.minimum_filter(np.nan_to_num(view.depth, nan=np.inf), SPREAD_PX, mode="constant")
            self._views.append(replace(view, depth=np.where(np.isfinite(view.depth), nearest, np.nan)))

    def among_returns(self, ends: Array) -> Array:
        """Which of a laser's returns (n, 2) are new."""
        if not self._scans:
            return np.zeros(len(ends), bool)
        _, origins, free = map(np.array, zip(*self._scans, strict=True))
        offsets = ends - origins[:, None]
        ranges = np.linalg.norm(offsets, axis=-1)
        through = (np.take_along_axis(free, _bin(offsets), axis=1) > ranges + BEYOND_M) & (ranges < RANGE_M)
        return np.asarray(through.sum(axis=0) >= LEAST_READINGS)

    def among_points(self, points: Array) -> Array:
        """Which of a depth camera's points (n, 3) are new."""
        through = (view.look_up(points)[1] > BEYOND_M for view in self._views)
        return np.asarray(sum(through, np.zeros(len(points), int)) >= LEAST_READINGS)


def _bin(offsets: Array) -> Array:
    return np.asarray(np.floor(np.arctan2(offsets[..., 1], offsets[..., 0]) / math.tau * BINS).astype(int) % BINS)
