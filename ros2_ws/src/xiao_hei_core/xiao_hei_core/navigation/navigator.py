"""Planner and follower together: what drives a simulated base, in place of Nav2."""

import math

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.follower import LOOK_AHEAD_M, check_clearance, length, pursue, remaining, turn_rate
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.planner import MARGIN_M, Paths
from xiao_hei_core.ports import Navigation, NavState
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.views import View

ARRIVED_M, ARRIVED_RAD = 0.12, 0.08
GOAL_SHIFT_M = 0.4  # a goal that proves to be in furniture is moved this far at most
REPLAN_S, SOONEST_REPLAN_S = 3.0, 0.5
BLOCKED_S = 4.0
# A gap that just let the base into a nook may look a cell narrower from inside; it is left with less margin.
NOOK_M2, SQUEEZE_M = 0.5, 0.025
MAX_SPEED, MAX_TURN = 0.5, 0.9
HALT = (0.0, 0.0)


class Navigator:
    def __init__(self, radius: float = 0.2, max_speed: float = MAX_SPEED, max_turn: float = MAX_TURN) -> None:
        self.grid = OccupancyGrid()
        self.status = Navigation()
        self.remaining_m = 0.0
        self.speed_limit = math.inf
        self._radius, self._max_speed, self._max_turn = radius, max_speed, max_turn
        self._goal = Pose2D(0, 0)
        self._path: Array | None = None
        self._planned_at = 0.0
        self._blocked_at: float | None = None
        self._in_place = False

    def observe(self, reading: Scan | Terrain | Frame) -> None:
        if not isinstance(reading, Frame):
            self.grid.add_ranges(reading)
        elif reading.depth is not None and isinstance(reading.camera, Pinhole):
            self.grid.add_view(View.of(reading))

    def set_goal(self, goal: Pose2D) -> None:
        self._goal, self._path, self._blocked_at, self._in_place = goal, None, None, False
        self.status = Navigation(NavState.ACTIVE)

    def cancel(self) -> None:
        if self.status.state is NavState.ACTIVE:
            self.status = Navigation(NavState.CANCELED)

    def command(self, pose: Pose2D, now: float) -> tuple[float, float]:
        """Speed and turn rate for the next tenth of a second."""
        if self.status.state is not NavState.ACTIVE:
            return HALT
        end = self._goal.xy if self._path is None else self._path[-1]
        self._in_place |= pose.distance_to(end) < ARRIVED_M
        if self._in_place:
            return self._face_goal(pose)
        if not self.grid.layers.size:
            return self._blocked(now, "nothing has been sensed yet", 0.0)
        if self._needs_plan(now):
            self._path, self._planned_at = self._plan(pose), now
        if self._path is None:
            self.status = Navigation(NavState.FAILED, "no free path leads to the goal")
            return HALT
        self._path = remaining(self._path, pose)
        self.remaining_m = length(self._path)
        return self._follow(self._path, pose, now)

    def _face_goal(self, pose: Pose2D) -> tuple[float, float]:
        self.remaining_m = 0.0
        if abs(wrap_angle(self._goal.yaw - pose.yaw)) > ARRIVED_RAD:
            return 0.0, turn_rate(self._goal.yaw - pose.yaw, self._max_turn)
        self.status = Navigation(NavState.SUCCEEDED)
        return HALT

    def _needs_plan(self, now: float) -> bool:
        age = now - self._planned_at
        if self._path is None or not 0 <= age < REPLAN_S:
            return True
        tightest = self.grid.sample(self.grid.clearance(), self._path).min()
        return bool(age >= SOONEST_REPLAN_S and tightest < self._radius + MARGIN_M)

    def _plan(self, pose: Pose2D) -> Array | None:
        paths = Paths(self.grid, pose, self._radius)
        if len(paths.points) * self.grid.resolution**2 < NOOK_M2:
            paths = Paths(self.grid, pose, self._radius - SQUEEZE_M)
        nearest = paths.nearest(self._goal.xy)
        if nearest is None or self._goal.distance_to(paths.points[nearest]) > GOAL_SHIFT_M:
            return None
        return paths.path_to(nearest)

    def _follow(self, path: Array, pose: Pose2D, now: float) -> tuple[float, float]:
        slack, blocked = check_clearance(self.grid, pose, self._radius)
        fastest = min(self.speed_limit, self._max_speed * slack)
        speed, turn = pursue(path, pose, fastest, self._max_turn, LOOK_AHEAD_M * slack)
        if blocked:
            return self._blocked(now, "the way is blocked", turn)
        self._blocked_at = None
        return speed, turn

    def _blocked(self, now: float, reason: str, turn: float) -> tuple[float, float]:
        self._blocked_at = now if self._blocked_at is None else self._blocked_at
        if now - self._blocked_at < BLOCKED_S:
            return 0.0, turn
        self.status = Navigation(NavState.FAILED, reason)
        return HALT
