"""The CMU challenge's base: it takes waypoints, moves them clear of obstacles, and reports nothing."""

from dataclasses import replace

import numpy as np

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.navigator import ARRIVED_M, HALT, Navigator
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.sensing.frame import Terrain

CLEARANCE_M = 0.75
MAX_SHIFT_M = 1.0  # with no clear point this near, the base gets as close to the waypoint as it can
HERE_M = 0.2  # a waypoint this near is the present pose, which stops the base
LOWEST_OBSTACLE_M = 0.025  # it steers round a shoe that a map of the terrain would call ground


class WaypointBase:
    def __init__(self, radius: float) -> None:
        self._radius = radius
        self._navigator = Navigator(radius)
        self._target: Pose2D | None = None

    def observe(self, terrain: Terrain) -> None:
        self._navigator.observe(replace(terrain, heights=(terrain.heights > LOWEST_OBSTACLE_M).astype(float)))

    def set_waypoint(self, waypoint: Pose2D, pose: Pose2D) -> None:
        self._target = None
        if pose.distance_to(waypoint) < HERE_M:
            return
        paths = Paths(self._navigator.grid, pose, self._radius)
        if len(paths.points):
            shifts = np.linalg.norm(paths.points - waypoint.xy, axis=1)
            clear = (paths.clearances >= CLEARANCE_M) & (shifts <= MAX_SHIFT_M)
            x, y = paths.points[np.where(clear | ~clear.any(), shifts, np.inf).argmin()].tolist()
            self._target = Pose2D(x, y)
            self._navigator.set_goal(self._target)

    def command(self, pose: Pose2D, now: float) -> tuple[float, float]:
        # Stopping just before the navigator would keeps it from turning to a heading.
        if self._target is not None and pose.distance_to(self._target) < ARRIVED_M + 0.02:
            self._target = None
        return HALT if self._target is None else self._navigator.command(pose, now)
