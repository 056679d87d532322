"""The CMU challenge's base: it moves a waypoint clear of obstacles, steers for it, and reports nothing.

Like the real one it has no planner. It takes the best straight run in sight, so a wall before the waypoint stops it.
"""

from dataclasses import replace

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.follower import check_clearance, pursue
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.navigator import ARRIVED_M, HALT, MAX_SPEED, MAX_TURN
from xiao_hei_core.navigation.planner import MARGIN_M
from xiao_hei_core.sensing.frame import Terrain

SIGHT_M = 3.5
CLEARANCE_M = 0.75
MAX_SHIFT_M = 1.0  # with no clear point this near, the base gets as close to the waypoint as it can
HERE_M = 0.2  # a waypoint this near is the present pose, which stops the base
LOWEST_OBSTACLE_M = 0.025  # it steers round a shoe that a map of the terrain would call ground
LEAST_GAIN_M = 0.05  # a run that brings it no nearer than this is not taken
TURN_COST_M = 0.05  # for each radian, so that it keeps to one side of what is in its way
_TURNS = np.radians(np.arange(-88, 89, 4))  # from the waypoint's bearing
_RUN = np.arange(0, SIGHT_M, 0.04)


class WaypointBase:
    def __init__(self, radius: float) -> None:
        self._radius, self._grid = radius, OccupancyGrid()
        self._target: Array | None = None

    def observe(self, terrain: Terrain) -> None:
        self._grid.add_ranges(replace(terrain, heights=(terrain.heights > LOWEST_OBSTACLE_M).astype(float)))

    def set_waypoint(self, waypoint: Pose2D, pose: Pose2D) -> None:
        grid, self._target = self._grid, None
        if pose.distance_to(waypoint) >= HERE_M and grid.layers.size:
            clear = grid.to_world(np.argwhere(grid.layers["known"] & (grid.clearance() >= CLEARANCE_M)))
            shifts = np.linalg.norm(clear - waypoint.xy, axis=1)
            self._target = clear[shifts.argmin()] if (shifts <= MAX_SHIFT_M).any() else waypoint.xy

    def command(self, pose: Pose2D) -> tuple[float, float]:
        if self._target is not None and pose.distance_to(self._target) < ARRIVED_M:
            self._target = None
        if self._target is None or (aim := self._best_run(pose, self._target)) is None:
            return HALT
        slack, blocked = check_clearance(self._grid, pose, self._radius)
        speed, turn = pursue(aim[None], pose, MAX_SPEED * slack, MAX_TURN, 0.0)
        return (0.0 if blocked else speed), turn

    def _best_run(self, pose: Pose2D, target: Array) -> Array | None:
        """Where the free straight run ends that leads nearest to the target."""
        headings = pose.bearing_to(target) + _TURNS
        runs = pose.xy + np.c_[np.cos(headings), np.sin(headings)][:, None] * _RUN[:, None]
        room = self._grid.sample(self._grid.clearance(), runs)
        free = np.logical_and.accumulate(room >= min(room[0, 0], self._radius + MARGIN_M), axis=1)
        left = np.where(free, np.linalg.norm(runs - target, axis=-1), np.inf)
        left[left > left[0, 0] - LEAST_GAIN_M] = np.inf
        costs = left + TURN_COST_M * np.abs(wrap_angle(headings - pose.yaw))[:, None]
        return runs.reshape(-1, 2)[costs.argmin()] if np.isfinite(costs).any() else None
