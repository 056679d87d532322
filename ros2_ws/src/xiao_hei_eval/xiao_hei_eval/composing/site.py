"""The true floor of a home, on which a composer places things and plans its solution's way."""

from collections.abc import Sequence

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.navigation.grid import OCCUPIED, OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_sim.base_map import floor_plan
from xiao_hei_sim.homes import Home, RoomPlan
from xiao_hei_sim.homes.tidiness import portable

RADIUS_M = 0.2  # of every base
ROOMY_M = 0.36  # from all obstacles: a base gets there and turns, whatever its sensors add to the floor plan
LITTER_M = 0.12  # what a base's map adds round a low thing on the floor


class Redraw(Exception):
    """This draft cannot become a sound task; another may."""


class Site:
    def __init__(self, home: Home, forbidden: Sequence[shapely.Geometry] = ()) -> None:
        """What is `forbidden` counts as an obstacle, so ways keep a base's radius from it."""
        plan = floor_plan(home).grid
        cells, litter = plan.cells(), [p.box.footprint for p in home.pieces if p.base[2] == 0 and portable(p)]
        x, y = np.moveaxis(plan.to_world(np.moveaxis(np.indices(cells.shape), 0, -1)), -1, 0)
        taken = [*(each.buffer(LITTER_M) for each in litter), *(each.buffer(plan.resolution) for each in forbidden)]
        cells[shapely.contains_xy(shapely.union_all(taken), x, y)] = OCCUPIED
        self.grid = OccupancyGrid.from_cells(cells, plan.origin, plan.resolution)
        paths = Paths(self.grid, home.start, RADIUS_M)
        self.passable = paths.points
        self.points = paths.points[paths.clearances >= ROOMY_M]  # (n, 2): where a base may be sent
        self._in_room = {room: self.points[shapely.contains_xy(room.interior, *self.points.T)] for room in home.rooms}

    def in_room(self, room: RoomPlan | None) -> Array:
        return self._in_room[room] if room else self.points

    def nearest(self, xy: Array) -> Array:
        return np.asarray(self.points[np.linalg.norm(self.points - xy, axis=1).argmin()])

    def gap(self, xy: Array, room: RoomPlan | None) -> float:
        """How near to a point a base in its room comes."""
        return float(np.linalg.norm(self.in_room(room) - xy, axis=1).min(initial=np.inf))

    def way(self, start: Pose2D, end: Array) -> Array:
        """(n, 2), as the base's own planner would drive it."""
        paths = Paths(self.grid, start, RADIUS_M)
        return paths.path_to(paths.nearest(end) or 0)


def thinned(points: Array, spacing: float) -> Array:
    """One of the points in each square of that side."""
    return np.asarray(points[np.unique(np.floor(points / spacing), axis=0, return_index=True)[1]])
