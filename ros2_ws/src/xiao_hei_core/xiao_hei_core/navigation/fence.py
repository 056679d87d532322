"""Keeps a base out of zones that it knows nothing of: it is led round them in short hops, and stopped if it strays."""

from collections.abc import Callable, Iterable

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.navigation.follower import remaining
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.keep_out import ZONE_MARGIN_M, KeepOut
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.ports import Navigation, NavState, Robot

SHORTEST_HOP_M, LONGEST_HOP_M = 0.8, 3.0  # between these, a hop is too short to reach a zone by any way
THROUGH_M = 0.35  # this near to a hop's end, the next is sent
TURN_M = 0.05  # a goal nearer than this is a turn on the spot, which is allowed anywhere
GOAL_SHIFT_M = 0.4  # our grid may differ from the base's by this much
CUT_M = 0.05  # a hop may cut a corner by this much of the margin
FORESIGHT = 1.5  # times the way that the base made since it was last checked
JITTER_M = 0.02  # of localisation
_ALONG = np.linspace(0, 1, 12)[:, None]


class Fence:
    """Stands in for a `Robot` before a `Supervisor`. `grids` gives the maps to plan on, the likeliest first."""

    def __init__(
        self, robot: Robot, keep_out: KeepOut, radius: float, grids: Callable[[], Iterable[OccupancyGrid]]
    ) -> None:
        self.now = robot.now
        self._robot, self._keep_out, self._radius, self._grids = robot, keep_out, radius, grids
        self._goal = self._hop = self._checked_at = Pose2D(0, 0)
        self._path: Array = np.zeros((0, 2))
        self._through_m = self._least_gap = 0.0
        self._refusal: Navigation | None = None

    def navigate(self, goal: Pose2D) -> None:
        pose, self._goal, self._refusal = self._robot.pose(), goal, None
        if pose is None:
            self._refuse("the base's pose is unknown", NavState.CANCELED)
            return
        self._checked_at, self._least_gap = pose, min(self._radius, self._gap(pose) - 2 * JITTER_M)
        if pose.distance_to(goal) < TURN_M:
            self._send(goal)
        elif self._gap(goal) < self._radius + JITTER_M and self._gap(goal) < self._gap(pose):
            self._refuse("the goal is in a keep-out zone, or too near to one")
        elif (path := self._plan(pose, goal)) is None:
            self._refuse("no known way there stays out of the keep-out zones")
        else:
            self._path = path
            self._hop_on(pose)

    def navigation(self) -> Navigation:
        status, pose = self._refusal or self._robot.navigation(), self._robot.pose()
        if pose is None or status.state not in (NavState.ACTIVE, NavState.SUCCEEDED):
            return status
        if self._strays(pose):
            return self._refuse("the base was heading into a keep-out zone")
        if self._hop is not self._goal and (
            status.state is NavState.SUCCEEDED or pose.distance_to(self._hop) < self._through_m
        ):
            self._hop_on(pose)
            return Navigation(NavState.ACTIVE)
        return status

    def stop(self) -> None:
        self._robot.stop()

    def _gap(self, pose: Pose2D) -> float:
        return float(self._keep_out.gap(pose.xy))

    def _refuse(self, reason: str, state: NavState = NavState.FAILED) -> Navigation:
        self._robot.stop()
        self._refusal = Navigation(state, reason)
        return self._refusal

    def _plan(self, pose: Pose2D, goal: Pose2D) -> Array | None:
        for grid in self._grids():
            if grid.layers.size:
                paths = Paths(grid, pose, self._radius)
                nearest = paths.nearest(goal.xy)
                if nearest is not None and goal.distance_to(paths.points[nearest]) <= GOAL_SHIFT_M:
                    return np.vstack([paths.path_to(nearest), goal.xy])
        return None

    def _hop_on(self, pose: Pose2D) -> None:
        """To the farthest point of the path that is within reach, and in a straight line clear of the zones."""
        self._path = path = remaining(self._path, pose)
        reach = np.clip(self._gap(pose) - self._radius, SHORTEST_HOP_M, LONGEST_HOP_M)
        ahead = path[np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()] <= reach]
        gaps = self._keep_out.gap(pose.xy + (ahead - pose.xy)[:, None] * _ALONG)
        clear = gaps.min(axis=1) >= np.minimum(gaps[:, [0, -1]].min(axis=1), self._radius + ZONE_MARGIN_M) - CUT_M
        last = int(np.flatnonzero(clear).max(initial=0))
        if last == len(path) - 1:
            self._send(self._goal)
            return
        x, y = path[last].tolist()
        self._through_m = min(THROUGH_M, pose.distance_to((x, y)) / 2)
        self._send(Pose2D(x, y, pose.bearing_to((x, y))))

    def _send(self, hop: Pose2D) -> None:
        self._hop = hop
        self._robot.navigate(hop)

    def _strays(self, pose: Pose2D) -> bool:
        """A base that set out in a zone may go on, as long as it gets no deeper."""
        before, self._checked_at = self._checked_at, pose
        gap, foreseen = self._keep_out.gap(pose.xy + np.outer([0, FORESIGHT], pose.xy - before.xy))
        self._least_gap = max(self._least_gap, min(self._radius, gap - 2 * CUT_M))
        return bool(gap < self._least_gap or foreseen < min(0.0, self._least_gap - CUT_M))
