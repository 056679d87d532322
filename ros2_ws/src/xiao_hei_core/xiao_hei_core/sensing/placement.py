"""Where the working frame lies in a recording's fixed frame, and so in which frame results are reported."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D, invert, moved_pose, rigid, transform_points

LEVEL_SUFFIX = "_level"
STEEP_RAD = math.radians(30)  # in a frame tilted further, x and y no longer name a place on the floor


@dataclass(frozen=True, eq=False)
class Placement:
    """The working frame is level, has the floor at z = 0, and lies near enough for float32.

    Results are reported in the fixed frame if its z is up, and else in the working frame, under a name of its own.
    """

    matrix: Array = field(default_factory=rigid)  # working from fixed
    fixed_frame: str = "map"

    @cached_property
    def tilt(self) -> float:
        """The angle between the fixed frame's z and up."""
        return math.acos(np.clip(self.matrix[2, 2], -1, 1))

    @property
    def levelled(self) -> bool:
        return self.tilt > 1e-6

    @cached_property
    def plain(self) -> bool:
        """Whether the working frame is the fixed frame."""
        return bool(np.array_equal(self.matrix, np.eye(4)))

    @property
    def reported_frame(self) -> str:
        return self.fixed_frame + LEVEL_SUFFIX * self.levelled

    @property
    def offset(self) -> tuple[float, ...]:
        """What is added to a working position to report it."""
        return (0.0, 0.0, 0.0) if self.levelled else tuple((0.0 - self.matrix[:3, 3]).tolist())

    @property
    def goal_frame(self) -> str:
        """The frame of what has only x and y: goals, keep-out zones and base maps."""
        return self.fixed_frame if self.tilt < STEEP_RAD else self.reported_frame

    def to_goal_frame(self, pose: Pose2D) -> Pose2D:
        return pose if self.plain or self.tilt >= STEEP_RAD else moved_pose(invert(self.matrix), pose)

    def floor_to_goal_frame(self, xy: Array) -> Array:
        """`to_goal_frame` for places (n, 2)."""
        if self.plain or self.tilt >= STEEP_RAD:
            return xy
        return transform_points(invert(self.matrix), np.c_[xy, np.zeros(len(xy))])[:, :2]

    def from_goal_frame(self, xy: Array) -> Array:
        """The working x and y of the points on the floor that have these (n, 2) in the goal frame."""
        if self.tilt >= STEEP_RAD:
            return xy
        z = -(xy @ self.matrix[2, :2] + self.matrix[2, 3]) / self.matrix[2, 2]
        return transform_points(self.matrix, np.c_[xy, z])[:, :2]

    def notice(self) -> str | None:
        """What a user is to be told of it."""
        if self.levelled:
            return (
                f"the z axis of {self.fixed_frame} is {math.degrees(self.tilt):.0f} degrees from up, "
                f"so objects are reported in the levelled frame {self.reported_frame}"
            )
        return f"the floor is at z = {self.offset[2]:.2f} m in {self.fixed_frame}" if self.offset[2] else None


@dataclass(frozen=True, eq=False)
class Settled:
    """How a reading came into the working frame. Readings share one, until something in it changes.

    The first frame is the fixed frame as it was before a localiser made it jump: the camera's path is unbroken in it.
    """

    placement: Placement = field(default_factory=Placement)
    jumps: Array = field(default_factory=rigid)  # fixed from first
    undo: Array | None = None  # in the first frame: takes a place to where the fixed frame had it before the last jump
    number: int = 0  # later ones have higher numbers
    epoch: int = 0  # readings of an earlier one were wrong in their unit, axes or time

    @cached_property
    def matrix(self) -> Array:
        """Working from first."""
        return np.asarray(self.placement.matrix @ self.jumps)
