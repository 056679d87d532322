"""Sees one waypoint through: reached, or skipped with a reason."""

from dataclasses import dataclass

from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.navigation.guide import Guide
from xiao_hei_core.ports import NavState, Robot

NEAR_ENOUGH_M = 0.35  # a base that gives up this near has still brought the camera where it was wanted
# Progress is any real motion, since a detour leads away from the goal and a base may be slow to close in.
STUCK_S, PROGRESS_M, PROGRESS_RAD = 12.0, 0.15, 1.0
PATIENCE_S, PATIENCE_S_PER_M = 45.0, 12.0  # ends a drive that moves but never arrives
# By default Nav2 tries for 40 s before it spins and 45 s more before it backs up, and gives up within 3 minutes.
RECOVERY_STUCK_S, RECOVERY_PATIENCE_S = 60.0, 150.0


@dataclass(frozen=True)
class Waypoint:
    pose: Pose2D
    reason: str  # why go there
    through_m: float = 0.0  # if above 0, it counts as reached this near, and the base does not stop
    beyond: Pose2D | None = None  # where to aim next, if the base counts itself there while still well short


@dataclass(frozen=True)
class Outcome:
    waypoint: Waypoint
    failure: str | None = None


class Supervisor:
    def __init__(self, robot: Robot | Guide) -> None:
        self._robot = robot
        self.waypoint: Waypoint | None = None
        self._sent = False
        self._deadline = self._moved_at = 0.0
        self._moved_to = Pose2D(0, 0)

    def start(self, waypoint: Waypoint, pose: Pose2D) -> None:
        now = self._robot.now()
        self.waypoint, self._sent, self._moved_at, self._moved_to = waypoint, True, now, pose
        self._deadline = now + PATIENCE_S + PATIENCE_S_PER_M * pose.distance_to(waypoint.pose)
        self._robot.navigate(waypoint.pose)

    def pause(self) -> None:
        """Halt the base. The next `check` sends the waypoint again."""
        if self._sent:
            self._sent = False
            self._robot.stop()

    def drop(self) -> None:
        self.pause()
        self.waypoint = None

    def check(self, pose: Pose2D) -> Outcome | None:
        """The waypoint's outcome, once, when it has one."""
        waypoint = self.waypoint
        if waypoint is None:
            return None
        navigation, distance = self._robot.navigation(), pose.distance_to(waypoint.pose)
        failure = self._watchdog(pose, navigation.recovers) if self._sent else None
        if not self._sent or (navigation.state is NavState.CANCELED and failure is None):
            self._send_again(waypoint, pose)
            return None
        if navigation.state is NavState.SUCCEEDED or distance < waypoint.through_m:
            self.waypoint = None
            return Outcome(waypoint)
        if navigation.state is NavState.FAILED:
            failure = navigation.reason or "the base gave up"
        if failure is None:
            return None
        self.drop()
        return Outcome(waypoint, None if distance < NEAR_ENOUGH_M else failure)

    def _send_again(self, waypoint: Waypoint, pose: Pose2D) -> None:
        if self._sent:  # cancelled by someone else, which leaves the watchdog running
            self._robot.navigate(waypoint.pose)
        else:
            self.start(waypoint, pose)

    def _watchdog(self, pose: Pose2D, recovers: bool) -> str | None:
        now = self._robot.now()
        turned = abs(wrap_angle(pose.yaw - self._moved_to.yaw))
        if pose.distance_to(self._moved_to) > PROGRESS_M or turned > PROGRESS_RAD or now < self._moved_at:
            self._moved_at, self._moved_to = now, pose
        stuck_s, extra_s = (RECOVERY_STUCK_S, RECOVERY_PATIENCE_S) if recovers else (STUCK_S, 0.0)
        if now - self._moved_at > stuck_s:
            return f"stuck: no motion for {stuck_s:.0f} s"
        return "took too long" if now > self._deadline + extra_s else None
