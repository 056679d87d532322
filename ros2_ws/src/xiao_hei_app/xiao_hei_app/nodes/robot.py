"""A robot on ROS, of either profile, as the brain's `Robot`."""

import time
from collections.abc import Callable, Sequence
from typing import Protocol

from xiao_hei_app.nodes.process import Process
from xiao_hei_app.nodes.senses import Senses
from xiao_hei_app.options import AppOptions
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import Navigation, NavState
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain
from xiao_hei_core.settings import Settings

HALT_S = 1.0  # how long an ending process waits for the base to confirm that it has stopped


class Base(Protocol):
    def navigate(self, goal: Pose2D, frame: str) -> None: ...

    def navigation(self) -> Navigation: ...

    def stop(self) -> None: ...

    def disown(self) -> None:
        """End whatever drive a crashed predecessor has left running, as soon as the base can be told."""

    def at_rest(self) -> bool:
        """Whether the base is known to have taken in the last `stop`."""

    def fault(self) -> str | None: ...


class _Passenger:
    """A base that something else moves, as in a bag."""

    def navigate(self, goal: Pose2D, frame: str) -> None:
        pass

    def navigation(self) -> Navigation:
        return Navigation(NavState.FAILED, "this node does not drive")

    def stop(self) -> None:
        pass

    def disown(self) -> None:
        pass

    def at_rest(self) -> bool:
        return True

    def fault(self) -> str | None:
        return None


class RosRobot:
    """Its methods may be called beside the process's background thread. It takes no goal while it has a fault."""

    def __init__(self, process: Process, options: AppOptions, settings: Settings) -> None:
        self.senses = Senses(process.node, options, settings)
        self.veto: Callable[[], str | None] = lambda: None  # a fault that is neither the sensors' nor the base's
        self._process, self._lock, self._base = process, process.lock, open_base(process, options, self.senses)
        self._withheld: str | None = None  # why the latest goal was not sent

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
            self._withheld = self.fault()
            if self._withheld:
                self._base.stop()
            else:
                placement = self.senses.placement
                self._base.navigate(placement.to_goal_frame(goal), placement.goal_frame)

    def navigation(self) -> Navigation:
        with self._lock:
            return Navigation(NavState.CANCELED, self._withheld) if self._withheld else self._base.navigation()

    def stop(self) -> None:
        with self._lock:
            self._base.stop()

    def fault(self) -> str | None:
        with self._lock:
            no_clock = None if self.now() else "use_sim_time is true, but nothing has come on /clock"
            return "; ".join(filter(None, (self.veto(), no_clock, self.senses.fault, self._base.fault()))) or None

    def disown(self) -> None:
        with self._lock:
            self._base.disown()

    def halt(self) -> None:
        """Stop, and see the request delivered. Not for use inside a callback."""
        self.stop()
        self._process.spin(time.monotonic() + HALT_S, self._base.at_rest)


def open_base(process: Process, options: AppOptions, senses: Senses) -> Base:
    if not options.drive:
        return _Passenger()
    if options.profile == "challenge":
        from xiao_hei_app.nodes.waypoints import WaypointBase

        def pose() -> Pose2D | None:
            working = senses.pose()
            return working and senses.placement.to_goal_frame(working)

        return WaypointBase(process.node, pose, process.now)
    from xiao_hei_app.nodes.nav2 import Nav2Base  # here, since the challenge's machines have no nav2_msgs

    return Nav2Base(process.node, options.navigate_action)
