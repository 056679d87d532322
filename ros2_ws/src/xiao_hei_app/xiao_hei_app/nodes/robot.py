"""A robot on ROS, of either profile, as the brain's `Robot`."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Protocol

from xiao_hei_app.bags.recording import Recorder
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

    def at_rest(self) -> bool:
        return True

    def fault(self) -> str | None:
        return None


class RosRobot:
    def __init__(self, process: Process, senses: Senses, base: Base) -> None:
        self._process, self.senses, self._base = process, senses, base

    def now(self) -> float:
        return self._process.now()

    def pose(self) -> Pose2D | None:
        return self.senses.pose()

    def frame(self) -> Frame | None:
        return self.senses.frame

    def ranges(self) -> Sequence[Scan | Terrain]:
        return self.senses.take_ranges()

    def navigate(self, goal: Pose2D) -> None:
        self._base.navigate(goal, self.senses.map_frame)

    def navigation(self) -> Navigation:
        return self._base.navigation()

    def stop(self) -> None:
        self._base.stop()

    def fault(self) -> str | None:
        no_clock = None if self.now() else "use_sim_time is true, but nothing has come on /clock"
        return "; ".join(filter(None, (no_clock, self.senses.fault, self._base.fault()))) or None

    def halt(self) -> None:
        """Stop, and see the request delivered. Not for use inside a callback."""
        self._base.stop()
        self._process.spin(time.monotonic() + HALT_S, self._base.at_rest)


@contextmanager
def open_robot(
    process: Process, options: AppOptions, settings: Settings, bag: Path | None = None
) -> Iterator[RosRobot]:
    """The robot of `options.profile`, recorded to `bag` if given. However the block ends, the base is stopped."""
    with ExitStack() as stack:
        recorder = stack.enter_context(closing(Recorder(bag))) if bag else None
        senses = Senses(process.node, options, settings, recorder)
        robot = RosRobot(process, senses, _base(process, options, senses))
        stack.callback(robot.halt)
        yield robot


def _base(process: Process, options: AppOptions, senses: Senses) -> Base:
    if not options.drive:
        return _Passenger()
    if options.profile == "challenge":
        from xiao_hei_app.nodes.waypoints import WaypointBase

        return WaypointBase(process.node, senses.pose, process.now)
    from xiao_hei_app.nodes.nav2 import Nav2Base  # here, since the challenge's machines have no nav2_msgs

    return Nav2Base(process.node, options.navigate_action)
