"""What a skill works with.

A skill is a generator. It never waits: it yields until the next tick, and ends by returning or by raising a `Failure`.
It is closed when it is called off, so its `finally` is where it stops what it has started.
"""

import time
from collections.abc import Callable, Generator, Sequence
from typing import Literal, TypeVar

import shapely

from xiao_hei_core.explorers.frontier import FrontierExplorer
from xiao_hei_core.navigation.guide import Guide
from xiao_hei_core.navigation.keep_out import KeepOut
from xiao_hei_core.navigation.supervisor import Supervisor
from xiao_hei_core.ports import Arm, ArmAction, ArmCommand, ArmFailure, ArmResult, Robot
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.trace import Trace
from xiao_hei_core.world.situation import Situation
from xiao_hei_core.world.world import World

SENSES_S = 20.0  # of wall time, for a silent sensor or a missing transform to come back
ARM_S = 120.0  # of wall time, for one command

_Result = TypeVar("_Result")
Steps = Generator[None, None, _Result]
Code = Literal[ArmFailure, "unreachable", "not_there", "not_found", "unmet"]


class Failure(Exception):
    """If `final`, another try would fail in the same way. `thing` will not do, though another of its kind may."""

    def __init__(
        self, reason: str, code: Code = "unmet", final: bool = False, thing: SceneObject | None = None
    ) -> None:
        super().__init__(reason)
        self.code, self.final, self.thing = code, final, thing


class Halt(Exception):
    """The robot is not ours to move: someone has stopped it, a sensor is silent, or the bridge is gone."""


class Control:
    def __init__(self, world: World, robot: Robot, arm: Arm | None, trace: Trace) -> None:
        self.world, self.robot, self.arm, self.trace = world, robot, arm, trace
        self._barred: list[shapely.Geometry] = []
        self._guide = guide = Guide(
            robot, world.grid.keep_out, world.radius, world.grids, lambda: world.grid.personal_space
        )
        self.base = Supervisor(guide)
        self.scout = FrontierExplorer()  # for waypoints where there is no base map
        # The executive sets these three at each tick.
        self.situation: Situation | None = None
        self.problem: str | None = None  # why the base is being kept still
        self.fault: str | None = None  # the same, where that is no work of ours that will end by itself
        self.doing = "working"  # in words
        self.actions = 0  # drives, pictures and acts of the arm so far
        self.moves = 0  # those that were no pictures: what was seen since the last is still fresh
        self.aimed = (0.0, 0.0)  # the camera's pan and tilt from its rest
        self.handled: list[Box] = []  # what the arm has been sent to, until a caller takes the list
        self.reaching_for: SceneObject | None = None  # what the hand was last sent to take

    @property
    def is_barred(self) -> bool:
        """From some rooms, for the present task."""
        return bool(self._barred)

    def can(self, action: ArmAction) -> bool:
        return self.arm is not None and action in self.arm.actions()

    def until(self, done: Callable[[], object] = lambda: True, lack: str = "") -> Steps[None]:
        """Go on once the robot is well and `done`. A fault or a `lack` that lasts is a `Halt`."""
        deadline = time.monotonic() + SENSES_S
        while self.problem or not done():
            if not (cause := self.fault or ("" if self.problem else lack)):
                deadline = time.monotonic() + SENSES_S
            elif time.monotonic() > deadline:
                raise Halt(f"the robot is not ready: {cause[:400]}")
            yield

    def act(self, command: ArmCommand) -> Steps[ArmResult]:
        """A command that a fault of the robot's cuts short is given again when that has cleared."""
        arm, deadline, faulted = self.arm, time.monotonic() + ARM_S, True
        assert arm is not None
        if command.target is not None:
            self.doing, self.actions, self.moves = command.action.replace("_", " "), self.actions + 1, self.moves + 1
            self.handled.append(command.target)
        result: ArmResult | None = ArmResult("stopped")
        while faulted and result and result.failure == "stopped":
            yield from self.until()
            arm.start(command)
            faulted = False
            try:
                while (result := arm.result()) is None:
                    if time.monotonic() > deadline or not arm.actions():
                        raise Halt("the arm has stopped answering")
                    yield
                    if self.fault and not faulted:
                        faulted = True
                        arm.stop()
            finally:
                arm.stop()
        assert result is not None
        return result

    def aim(self, pan: float, tilt: float) -> Steps[None]:
        """Does nothing on a robot whose camera is fixed."""
        if (pan, tilt) != self.aimed and self.can("aim"):
            result = yield from self.act(ArmCommand("aim", None, pan, tilt))
            self.aimed = self.aimed if result.failure else (pan, tilt)

    def bar(self, areas: Sequence[shapely.Geometry]) -> None:
        """Keep the base out of these, as out of a keep-out zone, in place of those that were barred before."""
        if [*areas] != self._barred:
            self._barred = [*areas]
            self.fence()

    def fence(self) -> None:
        """Put the world's zones and what is barred in force."""
        world, parts = self.world, shapely.get_parts(self._barred)
        outlines = [shapely.get_coordinates(part.exterior) for part in parts if part.area]
        keep_out = KeepOut(world.zones, outlines) if world.zones or outlines else None
        if keep_out is not None:
            keep_out.place(world.perception.atlas.settled.placement.from_goal_frame)
        self._guide.keep_out = world.grid.keep_out = keep_out
        if world.base_map is not None:
            world.base_map.grid.keep_out = keep_out
        self.base.pause()  # so that the way is planned anew

    def halt(self) -> None:
        self.base.drop()
        self.robot.stop()
        if self.arm is not None:
            self.arm.stop()


def attempted(steps: Steps[object]) -> Steps[Failure | None]:
    """How a skill failed, if it did."""
    try:
        yield from steps
    except Failure as failure:
        return failure
    return None
