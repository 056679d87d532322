"""The robot's base and arm as calls that return when the motion is over, or has been cancelled."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from household_mcp_bridge.contract import Refusal
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.guide import Guide
from xiao_hei_core.navigation.supervisor import Supervisor, Waypoint
from xiao_hei_core.perception.pipeline import Perception
from xiao_hei_core.ports import Arm, ArmAction, ArmCommand, ArmResult, BaseMap, Detector, Robot
from xiao_hei_core.runs.folder import TRAIL_POINTS, TRAIL_STEP_M
from xiao_hei_core.sensing.frame import Frame
from xiao_hei_core.sensing.views import View

STEP_S = 0.1
SENSES_S = 20.0  # of wall time, for a silent sensor or a missing transform to come back
ARM_S = 120.0  # of wall time, for one command
MAP_EVERY_S = 1.0  # the bridge's grid only helps to choose goals, so one scan a second will do


@dataclass(frozen=True)
class Rig:
    """What a host hands to the tools."""

    robot: Robot
    detector: Detector
    wait: Callable[[float], None]  # lets so many seconds pass on the robot's clock
    arm: Arm | None = None
    base_map: Callable[[], BaseMap | None] = lambda: None  # asked once, when the robot is first ready
    lockstep: bool = False  # whether time stands still outside `wait`
    frame_id: Callable[[], str] = lambda: "map"
    held: Callable[[], bool] = lambda: False  # whether an operator has ordered the robot to keep still


@dataclass
class Control:
    """One call's link to other threads."""

    cancelled: threading.Event = field(default_factory=threading.Event)
    progress: str = "working"


class Motion:
    def __init__(self, rig: Rig, perception: Perception, guide: Guide) -> None:
        self.control = Control()
        self.trail: deque[Pose2D] = deque(maxlen=TRAIL_POINTS)
        self.aimed = (0.0, 0.0)  # the camera's pan and tilt from its rest
        self._rig, self._robot, self._perception, self._guide = rig, rig.robot, perception, guide
        self._mapped_at = -MAP_EVERY_S
        self._viewed: Frame | None = None

    def can(self, action: ArmAction) -> bool:
        return self._rig.arm is not None and action in self._rig.arm.actions()

    def pose(self) -> Pose2D:
        """Where the base is, or was last known to be."""
        return self._robot.pose() or (self.trail[-1] if self.trail else Pose2D(0.0, 0.0))

    def fresh_frame(self) -> Frame:
        """A picture taken from now on."""
        asked = self._robot.now()
        self._await(lambda: (frame := self._robot.frame()) is not None and frame.stamp >= asked, "no picture comes")
        frame = self._robot.frame()
        assert frame is not None
        return frame

    def drive(self, goal: Pose2D, doing: str) -> str | None:
        """Why the goal was not reached, if so."""
        self.check_free()
        self.aim(0.0, 0.0)
        self.await_health()
        supervisor = Supervisor(self._guide)
        supervisor.start(Waypoint(goal, doing), self.pose())
        try:
            while (outcome := supervisor.check(self.pose())) is None:
                self.control.progress = f"{doing}: {self.pose().distance_to(goal):.1f} m to go"
                self.wait(STEP_S)
                if self._robot.fault():
                    supervisor.pause()
                    self.await_health()
        finally:
            supervisor.drop()
        return outcome.failure

    def aim(self, pan: float, tilt: float) -> None:
        """Does nothing on a robot whose camera is fixed."""
        if (pan, tilt) != self.aimed and self.can("aim") and not self.act(ArmCommand("aim", None, pan, tilt)).failure:
            self.aimed = pan, tilt

    def act(self, command: ArmCommand) -> ArmResult:
        """A command that a fault of the robot's cut short is given again when that has cleared."""
        deadline = time.monotonic() + ARM_S
        while (result := self._try(command, deadline)) is None:
            pass
        return result

    def _try(self, command: ArmCommand, deadline: float) -> ArmResult | None:
        arm, faulted = self._rig.arm, False
        assert arm is not None
        self.check_free()
        self.await_health()
        self.control.progress = command.action.replace("_", " ")
        arm.start(command)
        try:
            while (result := arm.result()) is None:
                if time.monotonic() > deadline or not arm.actions():
                    raise Refusal("robot_unavailable", "The arm has stopped answering. Check it, then call again.")
                self.wait(STEP_S)
                if not faulted and self._robot.fault():
                    faulted = True
                    arm.stop()
        finally:
            arm.stop()
        return None if faulted and result.failure == "stopped" else result

    def wait(self, seconds: float) -> None:
        self.check_cancelled()
        self._rig.wait(seconds)
        self._take_in()

    def check_cancelled(self) -> None:
        if self.control.cancelled.is_set():
            raise Refusal("cancelled", "The call was stopped, and the robot with it. Call it again to go on.")

    def check_free(self) -> None:
        """Before any motion starts."""
        self.check_cancelled()
        if self._rig.held():
            raise Refusal("robot_unavailable", "An operator has stopped the robot, and only they can let it resume.")

    def note_pose(self) -> None:
        pose = self._robot.pose()
        if pose is not None and (not self.trail or pose.distance_to(self.trail[-1]) >= TRAIL_STEP_M):
            self.trail.append(pose)

    def halt(self) -> None:
        self._robot.stop()
        if self._rig.arm is not None:
            self._rig.arm.stop()

    def _take_in(self) -> None:
        self.note_pose()
        if not 0 <= self._robot.now() - self._mapped_at < MAP_EVERY_S:
            for reading in self._robot.ranges()[-1:]:
                self._perception.atlas.add_ranges(reading)
                self._mapped_at = self._robot.now()
        # A path that leads a base must know what depth shows. A simulator in lockstep would have to render it first.
        if not self._rig.lockstep and (frame := self._robot.frame()) is not self._viewed and frame is not None:
            self._viewed, atlas = frame, self._perception.atlas
            if frame.depth is not None and (frame.settled is None or atlas.follow(frame.settled)):
                atlas.grid.add_view(View.of_depth(atlas.current(frame)), searched=False)

    def await_health(self) -> None:
        self._await(lambda: not self._robot.fault() and self._robot.pose() is not None, "its pose is unknown")

    def _await(self, done: Callable[[], bool], lack: str) -> None:
        deadline = time.monotonic() + SENSES_S
        self._take_in()
        while not done():
            cause = self._robot.fault() or lack
            self.control.progress = f"waiting: {cause}"
            if time.monotonic() > deadline:
                raise Refusal("robot_unavailable", f"The robot is not ready: {cause[:400]}. Mend that and call again.")
            self.wait(STEP_S)
