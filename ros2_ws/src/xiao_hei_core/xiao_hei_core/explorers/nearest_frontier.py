"""Yamauchi's explorer, as a baseline: drive to the nearest edge of the map, look all round, and repeat."""

import math

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from xiao_hei_core.explorers.frontier import OPENING_TURNS, FrontierExplorer
from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.navigation.supervisor import Waypoint
from xiao_hei_core.world.situation import Finished, Situation
from xiao_hei_core.world.targets import MAX_TRIES, frontier_cells, note_tried

LEAST_CELLS, REACH_M = 6, 0.4


class NearestFrontier(FrontierExplorer):
    """It stops for an answer by the same rule as `frontier`."""

    def propose(self, situation: Situation) -> Waypoint | Finished | None:
        grid, pose = situation.grid, situation.pose
        if self._turns < OPENING_TURNS:
            self._turns += 1
            return Waypoint(pose._replace(yaw=wrap_angle(pose.yaw + math.tau / (OPENING_TURNS + 0.5))), "a look around")
        edges, _ = ndimage.label(frontier_cells(grid) & (grid.layers["tries"] < MAX_TRIES), np.ones((3, 3)))
        cells = np.argwhere((edges > 0) & (np.bincount(edges.ravel())[edges] >= LEAST_CELLS))
        paths, places = situation.paths, grid.to_world(cells)
        if len(cells) and len(paths.points):
            gaps, beside = KDTree(paths.points).query(places)
            if (gaps < REACH_M).any():
                nearest = np.where(gaps < REACH_M, paths.costs[beside], np.inf).argmin()
                note_tried(grid, places[np.linalg.norm(places - places[nearest], axis=1) < 2 * REACH_M], MAX_TRIES)
                self._turns = 0
                x, y = paths.points[beside[nearest]]
                return Waypoint(Pose2D(x, y, pose.bearing_to(places[nearest])), "a frontier")
        return Finished("no frontier is left")


def create(*_: object) -> NearestFrontier:
    return NearestFrontier()
