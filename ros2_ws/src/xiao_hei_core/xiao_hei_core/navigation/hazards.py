"""What a base's own planner may not know of: people, drops, and things that its laser passes over or under.

Every reading goes in as it comes, whatever the detector is doing.
"""

from collections.abc import Iterable

import numpy as np
import shapely
from scipy import ndimage

from xiao_hei_core.geometry import Array, Pose2D, invert
from xiao_hei_core.navigation.dynamic_obstacles import DynamicObstacles
from xiao_hei_core.navigation.grid import FRINGE_M, OccupancyGrid
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.placement import Settled
from xiao_hei_core.sensing.views import View

DEPTH_RANGE_M = 3.0  # beyond this, noise would narrow a doorway
LASER_CELLS = 2  # this near to a laser's return, an obstacle is left to the laser, which also sees it go
PEOPLE_RANGE_M = 2.5
BODY_HEIGHTS_M = (0.12, 1.9)
BODY_M = 0.15  # beyond its box, a return is still of a person whom the detector has named
LEAST_RETURNS, LEAST_POINTS = 3, 8  # fewer are noise
POINT_STEP_PX = 3
NEW_FLOOR_M = 0.03  # when the floor is found this much higher or lower, what stood out from it means nothing


class Hazards:
    """All places are (n, 2) in the working frame."""

    def __init__(self) -> None:
        self.obstacles = self.drops = np.empty((0, 2))  # the drops with a fringe
        self._grid, self._dynamic = OccupancyGrid(), DynamicObstacles()
        self._settled: Settled | None = None
        self._scan: Scan | None = None
        self._view: View | None = None
        self._living: shapely.Geometry = shapely.Polygon()

    def add(self, reading: Frame | Scan | Terrain) -> None:
        if reading.settled is not self._settled:
            self._follow(reading.settled)
        if isinstance(reading, Scan):
            self._scan = reading
            self._dynamic.add_scan(reading)
        elif isinstance(reading, Frame) and reading.depth is not None:
            self._view = View.of_depth(reading)
            self._dynamic.add_view(self._view)
            if self._scan is not None:
                self._grid.add_ranges(self._scan)
            self._grid.add_view(self._view, searched=False, range_m=DEPTH_RANGE_M)
            self._list()

    def note_objects(self, objects: Iterable[SceneObject]) -> None:
        """So that someone who has stood still all along is known too."""
        living = [thing.box.footprint for thing in objects if kind_of(thing.label).alive]
        self._living = shapely.union_all(living).buffer(BODY_M)

    def people(self, pose: Pose2D) -> Array:
        """Where the latest readings show someone near the base."""
        found = [np.empty((0, 2))]
        if self._scan is not None:
            ends = _near(self._scan.ends[self._scan.hit], pose)
            found.append(self._bodies(ends, self._dynamic.among_returns(ends), LEAST_RETURNS))
        if self._view is not None:
            points = _near(self._view.points[::POINT_STEP_PX, ::POINT_STEP_PX].reshape(-1, 3), pose)
            points = points[(points[:, 2] > BODY_HEIGHTS_M[0]) & (points[:, 2] < BODY_HEIGHTS_M[1])]
            found.append(self._bodies(points[:, :2], self._dynamic.among_points(points), LEAST_POINTS))
        return np.concatenate(found)

    def _bodies(self, places: Array, new: Array, least: int) -> Array:
        return np.asarray(places[(new & (new.sum() >= least)) | shapely.contains_xy(self._living, *places.T)])

    def _list(self) -> None:
        grid = self._grid
        if grid.layers.size:
            by_laser = ndimage.maximum_filter(grid.layers["odds"] > 0, 2 * LASER_CELLS + 1)
            drops = ndimage.binary_dilation(grid.layers["drop"] > 0, iterations=round(FRINGE_M / grid.resolution) or 1)
            self.obstacles = grid.to_world(np.argwhere((grid.layers["raised"] > 0) & ~by_laser))
            self.drops = grid.to_world(np.argwhere(drops))

    def _follow(self, settled: Settled | None) -> None:
        was, self._settled = self._settled, settled
        self._dynamic, self._scan, self._view = DynamicObstacles(), None, None
        motion = settled.matrix @ invert(was.matrix) if was and settled and was.epoch == settled.epoch else None
        kept = motion is not None and np.allclose(motion[2], (0, 0, 1, 0), atol=NEW_FLOOR_M)
        self._grid = self._grid.moved(motion) if kept and motion is not None else OccupancyGrid()
        self.obstacles = self.drops = np.empty((0, 2))
        self._list()


def _near(points: Array, pose: Pose2D) -> Array:
    return np.asarray(points[np.linalg.norm(points[:, :2] - pose.xy, axis=1) < PEOPLE_RANGE_M])
