"""The executive: at each tick the world takes in what the robot senses, and the one running task takes a step."""

from typing import Any

from xiao_hei_core.geometry import wrap_angle
from xiao_hei_core.language import Query
from xiao_hei_core.skills.control import Control, Steps
from xiao_hei_core.skills.pick import feel_hand
from xiao_hei_core.world.situation import Situation

NEW_VIEW_M, NEW_VIEW_RAD, STALE_VIEW_S = 1.5, 1.0, 300.0
ARRIVING_M = 0.6  # the picture from the goal itself will show as much


class Task:
    """A running skill. Whatever it raises comes out of the tick, or of `step`."""

    def __init__(self, steps: Steps[Any]) -> None:
        self.done = False
        self.result: Any = None
        self._steps = steps

    def step(self) -> None:
        """Other threads read `done` meanwhile."""
        if not self.done:
            try:
                next(self._steps)
            except StopIteration as end:
                self.result, self.done = end.value, True
            except BaseException:
                self.done = True
                raise

    def cancel(self) -> None:
        self.done = True
        self._steps.close()


class Executive:
    """It alone sends the base goals, through the task that it runs."""

    def __init__(self, control: Control) -> None:
        self.control = control
        self.task: Task | None = None
        self.query: Query | None = None  # that the task is about
        self.held = False  # by an operator
        self.sparing = False  # only frames from a drive that show a new view go to the detector unasked

    def start(self, steps: Steps[Any], query: Query | None = None) -> Task:
        """In place of what is running."""
        self.cancel()
        feel_hand(self.control)
        self.task, self.query = Task(steps), query
        return self.task

    def cancel(self) -> None:
        if self.task is not None:
            self.task.cancel()

    def tick(self, waiting_for: str | None = None) -> None:
        """While `waiting_for` something, the task stands by."""
        control, world, robot = self.control, self.control.world, self.control.robot
        for reading in robot.ranges():
            world.perception.atlas.add_ranges(reading)
        pose, spared = robot.pose(), self.sparing and self.query is None
        frame = robot.frame() if not spared or self._is_new_view() else None
        world.take_in(pose, frame)
        if spared and frame is not None:
            world.perception.insist(frame)
            world.take_in(None, None)
        frame = world.frame = (world.frame or robot.frame()) if spared else frame
        ready = frame is not None and pose is not None and not world.perception.atlas.moving
        control.situation = Situation(robot.now(), pose, frame, world, self.query) if frame and pose and ready else None
        self._check_health(waiting_for)
        if control.problem is not None:
            control.base.pause()
        if self.task is not None and waiting_for is None:
            self.task.step()

    def _is_new_view(self) -> bool:
        control, pose, waypoint = self.control, self.control.robot.pose(), self.control.base.waypoint
        if pose is None or waypoint is None or pose.distance_to(waypoint.pose) < ARRIVING_M:
            return False
        recent = (eye for stamp, eye in control.world.coverage.eyes if control.robot.now() - stamp < STALE_VIEW_S)
        return all(
            eye.distance_to(pose) > NEW_VIEW_M or abs(wrap_angle(eye.yaw - pose.yaw)) > NEW_VIEW_RAD for eye in recent
        )

    def _check_health(self, waiting_for: str | None) -> None:
        control, perception = self.control, self.control.world.perception
        moving = "moving the map to where the frames now put it" if perception.atlas.moving else None
        blind = "waiting for the camera and the pose" if control.situation is None and not moving else None
        fault = ("stopped on request" if self.held else None) or control.robot.fault()
        recalling = "looking through earlier frames for a new word" if perception.recalling else None
        behind = (
            "pausing to look, until the detector catches up" if perception.behind and control.base.waypoint else None
        )
        problem = fault or waiting_for or moving or blind or perception.problem or recalling or behind
        if (problem is None) != (control.problem is None):
            control.trace.add("waiting" if problem else "resumed", reason=problem or control.problem)
        control.problem, control.fault = problem, fault or blind or perception.problem
