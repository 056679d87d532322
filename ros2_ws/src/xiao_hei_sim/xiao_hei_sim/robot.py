"""The simulated robot as the brain meets it."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.arrival import ArrivalJudge
from xiao_hei_core.navigation.navigator import Navigator
from xiao_hei_core.ports import Navigation
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.sensing.sweeps import SweepBuffer
from xiao_hei_core.sensing.views import PANORAMA_VIEW
from xiao_hei_sim.base_map import floor_plan
from xiao_hei_sim.waypoint_base import LOWEST_OBSTACLE_M, WaypointBase
from xiao_hei_sim.world import World

CONTROL_S = 0.1
RANGE_S = 0.2
TERRAIN_RADIUS_M = 5.0
FLOOR_VIEW_M, FLOOR_VIEW_RAD = 0.6, 0.9  # the floor camera's views overlap by half or more
WATCHED_M = 2.0  # of terrain round a base that has the floor plan
STILL_SWEEPS = 15  # of the lidar, gathered for one picture: three seconds' worth
MAX_UNREAD = 50  # readings kept for a caller that is slow to take them
_EPSILON_S = 1e-6


class _PosedDrive:
    """The `rgbd` robot: laser and depth, and a base that drives to a pose and says how that went."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.navigator = Navigator(world.body.radius)

    def sense(self) -> Scan | Terrain:
        self.navigator.observe(scan := self._world.scan())
        return scan

    def capture(self) -> Frame:
        self.navigator.observe(frame := self._world.capture())
        return frame

    def command(self) -> tuple[float, float]:
        return self.navigator.command(self._world.pose, self._world.time)

    def navigate(self, goal: Pose2D) -> None:
        self.navigator.set_goal(goal)

    def navigation(self) -> Navigation:
        return self.navigator.status

    def stop(self) -> None:
        self.navigator.cancel()


class _MappedDrive(_PosedDrive):
    """The `manipulator`: its base starts with the floor plan, as Nav2 would, and watches the floor for itself."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.navigator.grid = floor_plan(world.home).grid
        self._floor_seen_from = Pose2D(math.inf, 0.0)

    def sense(self) -> Scan | Terrain:
        return self._world.scan()

    def command(self) -> tuple[float, float]:
        pose, last = self._world.pose, self._floor_seen_from
        if pose.distance_to(last) > FLOOR_VIEW_M or abs(wrap_angle(pose.yaw - last.yaw)) > FLOOR_VIEW_RAD:
            self._floor_seen_from = pose
            self._watch()
        return super().command()

    def _watch(self) -> None:
        self.navigator.observe(self._world.scan())
        self.navigator.observe(self._world.floor_depth())

    def capture(self) -> Frame:
        return self._world.capture()


class _ForwardDrive(_MappedDrive):
    """The `panorama` robot for the household tools, whose pictures are the part of the panorama that lies ahead.

    Its lidar is tilted forwards, so only there can small things be placed. The base must therefore turn to a heading.
    """

    def _watch(self) -> None:
        terrain = self._world.terrain(WATCHED_M)
        self.navigator.observe(replace(terrain, heights=(terrain.heights > LOWEST_OBSTACLE_M).astype(float)))

    def capture(self) -> Frame:
        world = self._world
        image = world.photograph(PANORAMA_VIEW, world.true_pose.matrix() @ world.camera_mount)
        pose = world.pose.matrix() @ world.camera_mount
        return Frame(
            world.time, image, PANORAMA_VIEW, pose, points=world.lidar(STILL_SWEEPS, PANORAMA_VIEW.horizontal_fov)
        )


class _WaypointDrive:
    """The `panorama` robot: lidar and terrain, and a silent base whose arrival is judged from its poses."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._base, self._judge, self._sweeps = WaypointBase(world.body.radius), ArrivalJudge(), SweepBuffer()
        self.sweep: Array | None = None

    def sense(self) -> Scan | Terrain:
        self.sweep = self._world.lidar()
        self._sweeps.add(self._world.time, self.sweep)
        self._base.observe(terrain := self._world.terrain(TERRAIN_RADIUS_M))
        return terrain

    def capture(self) -> Frame:
        return replace(self._world.capture(), points=self._sweeps.points())

    def command(self) -> tuple[float, float]:
        self.navigation()  # the judge needs every pose
        return self._base.command(self._world.pose)

    def navigate(self, goal: Pose2D) -> None:
        self._base.set_waypoint(goal, self._world.pose)
        self._judge.start(goal, self._world.pose, self._world.time)

    def navigation(self) -> Navigation:
        return self._judge.update(self._world.pose, self._world.time)

    def stop(self) -> None:
        self._base.set_waypoint(self._world.pose, self._world.pose)
        self._judge.cancel()


class SimRobot:
    """A `Robot` in a `World`. Time passes only in `advance`."""

    def __init__(
        self, world: World, *, panorama_hz: float = 1.0, range_s: float = RANGE_S, mapped: bool = False
    ) -> None:
        """A `mapped` base starts with the floor plan and drives to poses, as the manipulator's always does."""
        if not panorama_hz > 0:
            raise InputError(f"panorama_hz is {panorama_hz}; give a rate above 0")
        self.world = world
        all_round = isinstance(world.camera, Panorama)
        panoramic = all_round and not mapped
        posed = _ForwardDrive if all_round else _MappedDrive if mapped or world.body.has_arm else _PosedDrive
        self._drive = _WaypointDrive(world) if panoramic else posed(world)
        self.planner_range_m = 0.0 if panoramic else math.inf
        self._frame_period = 1 / panorama_hz - _EPSILON_S if panoramic else _EPSILON_S
        self._frame: Frame | None = None
        self._unread: deque[Scan | Terrain] = deque(maxlen=MAX_UNREAD)
        self._range_s, self._range_due = range_s, world.time
        self._sense()

    @property
    def remaining_m(self) -> float:
        """How far the planned way to the goal still is; 0 for a base that does not tell."""
        return self._drive.navigator.remaining_m if isinstance(self._drive, _PosedDrive) else 0.0

    @property
    def sweep(self) -> Array | None:
        """The lidar's newest sweep, taken with the newest terrain; None for a robot without one."""
        return self._drive.sweep if isinstance(self._drive, _WaypointDrive) else None

    def limit_speed(self, limit: float) -> None:
        """For a base that drives to poses."""
        assert isinstance(self._drive, _PosedDrive)
        self._drive.navigator.speed_limit = limit

    def advance(self, dt: float, velocity: tuple[float, float] | None = None) -> None:
        """Let `dt` seconds pass, steering every CONTROL_S or sooner unless another controller gives the `velocity`."""
        steps = math.ceil(dt / CONTROL_S - _EPSILON_S)
        for _ in range(steps):
            self.world.drive(*(velocity or self._drive.command()), dt / steps)
            self._sense()

    def now(self) -> float:
        return self.world.time

    def pose(self) -> Pose2D:
        return self.world.pose

    def frame(self) -> Frame:
        """Rendered only when asked for, and at most once for any one time."""
        if self._frame is None or self.world.time - self._frame.stamp >= self._frame_period:
            self._frame = self._drive.capture()
        return self._frame

    def ranges(self) -> Sequence[Scan | Terrain]:
        readings = list(self._unread)
        self._unread.clear()
        return readings

    def navigate(self, goal: Pose2D) -> None:
        if not all(map(math.isfinite, goal)):
            raise InputError(f"cannot drive to {tuple(goal)}; give finite numbers")
        self._drive.navigate(goal)

    def navigation(self) -> Navigation:
        return self._drive.navigation()

    def stop(self) -> None:
        self._drive.stop()

    def fault(self) -> str | None:
        return None

    def _sense(self) -> None:
        if self.world.time >= self._range_due - _EPSILON_S:
            self._range_due = max(self._range_due + self._range_s, self.world.time + self._range_s / 2)
            self._unread.append(self._drive.sense())
