"""The protocols through which the brain meets the world."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, Protocol

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.scene.box import Box, Vector
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain


class NavState(str, Enum):
    IDLE = "idle"
    ACTIVE = "active"
    SUCCEEDED = "succeeded"
    FAILED = "failed"  # rejected, aborted or unreachable
    CANCELED = "canceled"  # stopped or pre-empted, which says nothing about the goal


@dataclass(frozen=True)
class Navigation:
    """How the latest goal stands."""

    state: NavState = NavState.IDLE
    reason: str = ""
    recovers: bool = field(default=False, compare=False)  # the base has recoveries of its own, which take their time


class Robot(Protocol):
    """A mobile base with a camera. No method blocks.

    A base that cannot be left to find its own way has an attribute `planner_range_m`: to a goal that is further off
    than that, it is led in straight hops.
    """

    def now(self) -> float:
        """Seconds on the robot's clock."""

    def pose(self) -> Pose2D | None:
        """Where the base is; None until that is known."""

    def frame(self) -> Frame | None:
        """The newest whole frame, which may be the one given last time; None until there is one."""

    def ranges(self) -> Sequence[Scan | Terrain]:
        """The readings that came since the last call."""

    def navigate(self, goal: Pose2D) -> None:
        """Head for `goal`, in place of any earlier goal. `navigation` speaks of this goal from now on."""

    def navigation(self) -> Navigation: ...

    def stop(self) -> None:
        """Cancel the goal and halt the base."""

    def fault(self) -> str | None:
        """Why the robot cannot be trusted to move just now (a silent topic, a missing transform), if so."""


ArmAction = Literal["aim", "pick", "place", "place_inside", "open", "close"]
ArmFailure = Literal[
    "out_of_reach", "no_line_of_sight", "nothing_there", "not_graspable", "hand_full", "hand_empty",
    "no_space", "no_door", "door_closed", "stopped", "failed",
]  # fmt: skip


@dataclass(frozen=True)
class ArmCommand:
    """It names a place as the robot has mapped it, never an object: the arm finds what is there."""

    action: ArmAction
    target: Box | None = None  # the thing to pick, or the furniture to place on, open or close
    pan: float = 0.0  # for "aim": the camera's angle from its rest, to the left...
    tilt: float = 0.0  # ...and upwards


@dataclass(frozen=True)
class ArmResult:
    failure: ArmFailure | None = None
    position: Vector | None = None  # the centre of a thing that was put down


class Arm(Protocol):
    """An arm with one hand, and the camera's pan and tilt. No method blocks."""

    def actions(self) -> frozenset[ArmAction]:
        """What it can do just now; nothing where no arm answers."""

    def holding(self) -> bool: ...

    def start(self, command: ArmCommand) -> None: ...

    def result(self) -> ArmResult | None:
        """How the latest command ended; None while it runs."""

    def stop(self) -> None:
        """Abandon the command. The hand keeps what it holds."""


class Detector(Protocol):
    """One that has a second model sets `examines`. Of a crop, `examine(image, classes)` then gives their shares, and
    `embed(image)` a unit vector. One that can read several frames at a time says how many by `at_once`. If the order
    of its frames matters to it, `in_turn(frame, classes)` takes a place and gives a `detect` that any thread may call.
    """

    @property
    def name(self) -> str:
        """Which detector this is, for every output that rests on it."""

    def detect(self, frame: Frame, classes: Sequence[str]) -> list[Detection]:
        """Boxes in a pinhole frame that show one of `classes`. Only `frame.region` need be read.

        May raise `DetectorUnavailable`.
        """
