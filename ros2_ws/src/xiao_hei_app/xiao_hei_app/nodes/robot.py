"""A robot on ROS, of either profile, as the brain's `Robot`."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from xiao_hei_app.nodes.process import Process
from xiao_hei_app.nodes.senses import Senses
from xiao_hei_app.options import AppOptions
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.collision_monitor import CollisionMonitor
from xiao_hei_core.ports import Navigation, NavState
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.settings import Settings
from xiao_hei_core.zones import Outline

if TYPE_CHECKING:
    from xiao_hei_app.nodes.advice import Advice

HALT_S = 1.0  # how long an ending process waits for the base to confirm that it has stopped
UNATTENDED_S = 1.5  # beyond a tick's period: a goal that nothing has asked after for so long is cancelled

logger = logging.getLogger(__name__)


class Base(Protocol):
    def navigate(self, goal: Pose2D, frame: str) -> None: ...

    def navigation(self) -> Navigation: ...

    def stop(self) -> None: ...

    def cancel_inherited(self) -> None:
        """End whatever drive a crashed predecessor has left running, as soon as the base can be told."""

    def at_rest(self) -> bool:
        """Whether the base is known to have taken in the last `stop`."""

    def fault(self) -> str | None: ...


class _PassiveBase:
    """A base that something else moves, as in a bag."""

    def navigate(self, goal: Pose2D, frame: str) -> None:
        pass

    def navigation(self) -> Navigation:
        return Navigation(NavState.FAILED, "this node does not drive")

    def stop(self) -> None:
        pass

    def cancel_inherited(self) -> None:
        pass

    def at_rest(self) -> bool:
        return True

    def fault(self) -> str | None:
        return None


class RosRobot:
    """Its methods may be called beside the process's background thread. It takes no goal while it has a fault."""

    def __init__(self, process: Process, options: AppOptions, settings: Settings) -> None:
        self.senses = Senses(process.node, options, settings)
        self.other_fault: Callable[[], str | None] = lambda: None  # a fault that is neither the sensors' nor the base's
        self._process, self._lock, self._base = process, process.lock, open_base(process, options, self.senses)
        self._overridden: Navigation | None = None  # how the latest goal ended, where that was not the base's doing
        self._goal: Pose2D | None = None
        self._range_m, self._monitor = options.planner_range_m, CollisionMonitor(settings.robot_radius_m)
        self._advice = _open_advice(process, options, settings)
        if self._advice is not None:
            self.senses.on_reading = self._monitor.hazards.add
        self._asked_at, self._unattended_s = 0.0, UNATTENDED_S + 1 / settings.vlm_tick_hz

    @property
    def planner_range_m(self) -> float:
        return 0.0 if self._monitor.has_intervened else self._range_m

    def now(self) -> float:
        return self._process.now()

    def pose(self) -> Pose2D | None:
        with self._lock:
            return self.senses.pose()

    def frame(self) -> Frame | None:
        return self.senses.frame

    def ranges(self) -> Sequence[Scan | Terrain]:
        with self._lock:
            return self.senses.take_ranges()

    def navigate(self, goal: Pose2D) -> None:
        with self._lock:
            self._goal, self._overridden, self._asked_at = goal, None, time.monotonic()
            if fault := self.fault():
                self._override(Navigation(NavState.CANCELED, fault))
            elif verdict := self._review(goal):
                self._override(verdict)
            else:
                placement = self.senses.placement
                self._base.navigate(placement.to_goal_frame(goal), placement.goal_frame)

    def navigation(self) -> Navigation:
        with self._lock:
            self._asked_at = time.monotonic()
            return self._overridden or self._base.navigation()

    def stop(self) -> None:
        with self._lock:
            self._base.stop()

    def fault(self) -> str | None:
        with self._lock:
            no_clock = None if self.now() else "use_sim_time is true, but nothing has come on /clock"
            faults = self.other_fault(), no_clock, self.senses.fault, self._base.fault(), self._monitor.hold
            return "; ".join(filter(None, faults)) or None

    def check_path(self) -> None:
        """Call it ten times a second, from a thread that nothing holds up."""
        with self._lock:
            driving = self._overridden is None and self._base.navigation().state is NavState.ACTIVE
            if driving and time.monotonic() - self._asked_at > self._unattended_s:
                self._override(Navigation(NavState.CANCELED, f"the tick has hung for {self._unattended_s:.1f} s"))
            elif verdict := self._review(self._goal if driving else None):
                self._override(verdict)
            if self._advice is not None:
                self._advice.give(self._monitor, self.senses.pose(), self.senses.placement)

    def note_objects(self, objects: Sequence[SceneObject]) -> None:
        self._monitor.hazards.note_objects(objects)

    def note_zones(self, zones: tuple[Outline, ...]) -> None:
        if self._advice is not None:
            self._advice.zones = zones

    def disown(self) -> None:
        with self._lock:
            self._base.cancel_inherited()
            if self._advice is not None:
                self._advice.take_over()

    def halt(self) -> None:
        """Stop, and see the request delivered. Not for use inside a callback."""
        self.stop()
        if self._advice is not None:
            self._advice.limit_speed(None)
        self._process.spin(time.monotonic() + HALT_S, self._base.at_rest)

    def _review(self, goal: Pose2D | None) -> Navigation | None:
        pose = self.senses.pose() if self._advice else None
        verdict = pose and self._monitor.review(pose, self.now(), goal)
        if verdict:
            logger.info("stopping: %s", verdict.reason)
        return verdict

    def _override(self, verdict: Navigation) -> None:
        self._overridden = verdict
        self._base.stop()


def _open_advice(process: Process, options: AppOptions, settings: Settings) -> "Advice | None":
    """The challenge's base takes none, and looks out for itself by a lidar that sees in three dimensions."""
    if not options.drive or options.profile == "challenge":
        return None
    from xiao_hei_app.nodes.advice import Advice

    return Advice(process.node, options, settings)


def open_base(process: Process, options: AppOptions, senses: Senses) -> Base:
    if not options.drive:
        return _PassiveBase()
    if options.profile == "challenge":
        from xiao_hei_app.nodes.waypoints import WaypointBase

        def pose() -> Pose2D | None:
            working = senses.pose()
            return working and senses.placement.to_goal_frame(working)

        return WaypointBase(process.node, pose, process.now)
    from xiao_hei_app.nodes.nav2 import Nav2Base  # here, since the challenge's machines have no nav2_msgs

    return Nav2Base(process.node, options.navigate_action)
