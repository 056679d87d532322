"""Which of the level surfaces in view is the floor."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array

FACING_UP = 0.94  # the cosine of 20 degrees
BIN_M, THICK_M = 0.02, 0.07  # a floor's points spread so far each way, by noise and by error in the poses
CELL_M = 0.15  # area is counted in such squares, so that looking longer at a table does not make it larger
LEAST_AREA_M2, LEAST_SHARE = 0.25, 0.08  # of the largest surface: less may be a reflection, or a step down
SURE_AREA_M2 = 6.0  # no bed or table is so large
LOWEST_CAMERA_M, HIGHEST_CAMERA_M = 0.05, 2.4  # a floor further down is another storey's, if there is a nearer one
BELOW_M, BELOW_SHARE = 0.15, 0.03  # a surface with more of the points this far under it is furniture
TOPS_M = (0.3, 1.2)  # the heights of seats, beds, tables and worktops
CAMERA_OVER_TOP_M = 1.15  # a camera is seldom further above any of those
MOST_SURFACES = 8


@dataclass(frozen=True, eq=False)
class Level:
    height: float
    area: float
    points: Array


@dataclass(frozen=True, eq=False)
class Floor:
    level: Level | None  # None if no surface in view can be it
    lowest: float  # the height of the lowest points
    likely: bool = False  # whether it could hardly be a table or a bed

    @property
    def height(self) -> float:
        return self.lowest if self.level is None else self.level.height

    @property
    def sure(self) -> bool:
        return self.level is not None and self.level.area >= SURE_AREA_M2


def find_floor(points: Array, normals: Array, eye_height: float) -> Floor:
    """From surface points (n, 3) in a frame whose z is up."""
    heights = points[:, 2]
    lowest = float(np.percentile(heights, 1))
    levels = _levels(points[(normals[:, 2] > FACING_UP) & (heights < eye_height - LOWEST_CAMERA_M)])
    levels = [each for each in levels if each.height > eye_height - HIGHEST_CAMERA_M] or levels
    if not levels:
        return Floor(None, lowest)
    largest = max(levels, key=lambda each: each.area)
    level = min((each for each in levels if each.area >= LEAST_SHARE * largest.area), key=lambda each: each.height)
    if largest.area >= SURE_AREA_M2 and not TOPS_M[0] < largest.height - level.height < TOPS_M[1]:
        level = largest
    if level.area < SURE_AREA_M2 and (heights < level.height - BELOW_M).mean() > BELOW_SHARE:
        return Floor(None, lowest)
    furnished = any(TOPS_M[0] < each.height - level.height < TOPS_M[1] for each in levels)
    high_above = eye_height - level.height > CAMERA_OVER_TOP_M
    return Floor(level, lowest, likely=furnished or high_above or level.area >= SURE_AREA_M2)


def _levels(points: Array) -> list[Level]:
    levels = []
    for _ in range(MOST_SURFACES):
        if not len(points):
            break
        heights = points[:, 2]
        counts = ndimage.gaussian_filter1d(np.bincount(((heights - heights.min()) / BIN_M).astype(int)) * 1.0, 1.5)
        height = heights.min() + (counts.argmax() + 0.5) * BIN_M
        own = points[np.abs(heights - height) < THICK_M]
        cells = np.floor(own[:, :2] / CELL_M) @ [1, 1j]
        if (area := len(np.unique(cells)) * CELL_M**2) >= LEAST_AREA_M2:
            levels.append(Level(float(np.median(own[:, 2])), area, own))
        points = points[np.abs(heights - height) >= 2 * THICK_M]
    return levels
