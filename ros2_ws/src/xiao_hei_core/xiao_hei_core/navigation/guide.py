"""Leads a base along our own path in straight hops, where its planner cannot be left to find the way.

That is so for a base that only steers, for one that is blind to what depth shows, and for any near a keep-out zone
or a person.
"""

import math
from collections.abc import Callable, Iterable

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.navigation.follower import along
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.keep_out import ZONE_MARGIN_M, KeepOut
from xiao_hei_core.navigation.planner import ESCAPE_M, Paths
from xiao_hei_core.ports import Navigation, NavState, Robot

LONGEST_HOP_M = 3.0  # the challenge's base looks 3.5 m ahead
ZONE_HOP_M = 0.8  # beside a zone; further off, a hop is too short to reach one by any way
SHORTEST_HOP_M = 0.3  # a base counts itself at a goal that is nearer
THROUGH_M = 0.35  # this near to a hop's end the next is sent...
FURTHER_M = 1.0  # ...and also as soon as one that leads this much further is in sight
TURN_M = 0.05  # a goal nearer than this is a turn on the spot, which is allowed anywhere
GOAL_SHIFT_M, ZONE_SHIFT_M = 0.7, 0.4  # a goal may lie this far into furniture, but not across a thin zone
ROOM_M = 0.2  # beyond the radius: what a hop keeps from obstacles, where the path does
CUT_M = 0.05  # a hop may cut a corner by this much of a margin
FORESIGHT = 1.5  # times the way that the base made since it was last checked
JITTER_M = 0.02  # of localisation
_ALONG = np.linspace(0, 1, 48)[:, None]


class Guide:
    """Stands in for a `Robot` before a `Supervisor`. `grids` gives the maps to plan on, the likeliest first."""

    def __init__(
        self,
        robot: Robot,
        keep_out: KeepOut | None,
        radius: float,
        grids: Callable[[], Iterable[OccupancyGrid]],
        personal_space: Callable[[], KeepOut | None] = lambda: None,
    ) -> None:
        self.now, self.stop = robot.now, robot.stop
        self._personal_space = personal_space
        self._people: KeepOut | None = None  # as they were when the way was planned
        self._robot, self.keep_out, self._radius, self._grids = robot, keep_out, radius, grids
        self._goal = self._hop = self._checked_at = Pose2D(0, 0)
        self._grid = OccupancyGrid()
        self._path: Array = np.zeros((0, 2))  # what is still ahead
        self._left_m = 0.0  # of the path, after the present hop
        self._through_m = self._least_gap = 0.0
        self._refusal: Navigation | None = None

    def navigate(self, goal: Pose2D) -> None:
        pose, self._goal, self._refusal = self._robot.pose(), goal, None
        if pose is None:
            self._refuse("the base's pose is unknown", NavState.CANCELED)
            return
        self._checked_at, self._least_gap = pose, min(self._radius, self._gap(pose) - 2 * JITTER_M)
        self._people = self._personal_space()
        own_way_m = 0.0 if self.keep_out or self._people else getattr(self._robot, "planner_range_m", math.inf)
        if pose.distance_to(goal) < max(TURN_M, own_way_m):
            self._send(goal)
        elif self._gap(goal) < self._radius + JITTER_M and self._gap(goal) < self._gap(pose):
            self._refuse("the goal is in a keep-out zone, or too near to one")
        elif self._plan(pose, goal):
            self._hop_to(self._in_sight(pose), pose)
        elif self._people and not self.keep_out and self._people.gap(goal.xy) > self._radius:
            self._send(goal)  # beyond our map
        else:
            self._refuse("no known way leads there" + " outside the keep-out zones" * bool(self.keep_out))

    def navigation(self) -> Navigation:
        status, pose = self._refusal or self._robot.navigation(), self._robot.pose()
        if pose is None or status.state not in (NavState.ACTIVE, NavState.SUCCEEDED):
            return status
        if self.keep_out and self._strays(pose, self.keep_out):
            return self._refuse("the base was heading into a keep-out zone")
        if status.state is NavState.ACTIVE and self._someone_is_new():
            self.navigate(self._goal)
            return self._refusal or self._robot.navigation()
        if self._hop is self._goal:
            return status
        near = self._path[along(self._path) <= LONGEST_HOP_M + FURTHER_M]
        self._path = self._path[np.linalg.norm(near - pose.xy, axis=1).argmin() :]
        if self._blocked():
            self.navigate(self._goal)
        else:
            self._hop_on(pose, arrived=status.state is NavState.SUCCEEDED)
        return self._refusal or self._robot.navigation()

    def _someone_is_new(self) -> bool:
        now, then = self._personal_space(), self._people
        return now is not None and now is not then and not (then and then.area.buffer(2 * CUT_M).contains(now.area))

    def _gap(self, pose: Pose2D) -> float:
        return float(self.keep_out.gap(pose.xy)) if self.keep_out else math.inf

    def _refuse(self, reason: str, state: NavState = NavState.FAILED) -> Navigation:
        self._robot.stop()
        self._refusal = Navigation(state, reason)
        return self._refusal

    def _plan(self, pose: Pose2D, goal: Pose2D) -> bool:
        shift = ZONE_SHIFT_M if self.keep_out else GOAL_SHIFT_M
        for grid in (grid for grid in self._grids() if grid.layers.size):
            paths = Paths(grid, pose, self._radius)
            nearest = paths.nearest(goal.xy)
            if nearest is not None and goal.distance_to(paths.points[nearest]) <= shift:
                self._grid, self._path = grid, paths.path_to(nearest)
                if self._people and self._people.gap(goal.xy) < self._radius + ZONE_MARGIN_M:
                    self._goal = Pose2D(*self._path[-1].tolist())._replace(yaw=goal.yaw)
                return True
        return False

    def _blocked(self) -> bool:
        """By something seen since the path was planned. Its start may be the way out of a tight spot."""
        ahead = self._path[along(self._path) > 2 * ESCAPE_M]
        return bool((self._grid.sample(self._grid.clearance(), ahead) < self._radius).any())

    def _hop_on(self, pose: Pose2D, arrived: bool) -> None:
        index, travelled = self._in_sight(pose), along(self._path)
        left = travelled[-1] - travelled
        if arrived:  # a base that moves goals clear of obstacles may have stopped short, and would do so again
            index = max(index, min(int((left > self._left_m - SHORTEST_HOP_M).sum()), len(left) - 1))
        gain = self._left_m - left[index]
        near = pose.distance_to(self._hop) < self._through_m
        if arrived or (near and gain > 0) or gain >= FURTHER_M or index == len(left) - 1:
            self._hop_to(index, pose)

    def _in_sight(self, pose: Pose2D) -> int:
        """The farthest point of the path that is within reach, by a straight line no tighter than the path."""
        travelled, grid = along(self._path), self._grid
        zones = [each for each in (self.keep_out, self._people) if each]
        gap = min((float(each.gap(pose.xy)) for each in zones), default=math.inf)
        ahead = self._path[travelled <= np.clip(gap - self._radius, ZONE_HOP_M, LONGEST_HOP_M)]
        lines = pose.xy + (ahead - pose.xy)[:, None] * _ALONG
        room = grid.sample(grid.clearance(), lines)
        wanted = np.minimum.accumulate(np.minimum(room[:, [0, -1]].min(axis=1), self._radius + ROOM_M))
        clear = room.min(axis=1) >= wanted - CUT_M
        for zone in zones:
            gaps = zone.gap(lines[:, np.linspace(0, len(_ALONG) - 1, 12).astype(int)])
            clear &= gaps.min(axis=1) >= np.minimum(gaps[:, [0, -1]].min(axis=1), self._radius + ZONE_MARGIN_M) - CUT_M
        return int(np.flatnonzero(clear | (travelled[: len(clear)] <= SHORTEST_HOP_M)).max())

    def _hop_to(self, index: int, pose: Pose2D) -> None:
        travelled = along(self._path)
        self._left_m = travelled[-1] - travelled[index]
        x, y = self._path[index].tolist()
        self._through_m = min(THROUGH_M, pose.distance_to((x, y)) / 2)
        self._send(self._goal if index == len(travelled) - 1 else Pose2D(x, y, pose.bearing_to((x, y))))

    def _send(self, hop: Pose2D) -> None:
        self._hop = hop
        self._robot.navigate(hop)

    def _strays(self, pose: Pose2D, keep_out: KeepOut) -> bool:
        """A base that set out in a zone may go on, as long as it gets no deeper."""
        before, self._checked_at = self._checked_at, pose
        gap, foreseen = keep_out.gap(pose.xy + np.outer([0, FORESIGHT], pose.xy - before.xy))
        self._least_gap = max(self._least_gap, min(self._radius, gap - 2 * CUT_M))
        return bool(gap < self._least_gap or foreseen < min(0.0, self._least_gap - CUT_M))
