"""Poses and rigid transforms. Metres and radians; a transform is a 4x4 matrix from the child frame to the parent."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

# REP-103: a body has x forward, y left, z up; an optical frame has x right, y down, z forward.
BODY_FROM_OPTICAL: Array = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)


class Pose2D(NamedTuple):
    """A place and heading on the floor, in the map frame."""

    x: float
    y: float
    yaw: float = 0.0

    @property
    def xy(self) -> Array:
        return np.array([self.x, self.y])

    def distance_to(self, point: ArrayLike) -> float:
        x, y = np.asarray(point)[:2]
        return math.hypot(x - self.x, y - self.y)

    def bearing_to(self, point: ArrayLike) -> float:
        """The yaw that would face `point` from here."""
        x, y = np.asarray(point)[:2]
        return math.atan2(y - self.y, x - self.x)

    def matrix(self, z: float = 0.0) -> Array:
        matrix = np.eye(4)
        matrix[:2, :2] = rotation_2d(self.yaw)
        matrix[:3, 3] = self.x, self.y, z
        return matrix


def wrap_angle(angle: Any) -> Any:
    """The same angle, or array of angles, in [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi


def yaw_of(x: float, y: float, z: float, w: float) -> float:
    """The heading of a quaternion."""
    return math.atan2(2 * (w * z + x * y), 1 - 2 * (y**2 + z**2))


def rotation_2d(yaw: float) -> Array:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin], [sin, cos]])


def transform_points(transform: Array, points: Array) -> Array:
    """Apply a transform to points of shape (..., 3), keeping their precision."""
    transform = transform.astype(points.dtype, copy=False) if points.dtype == np.float32 else transform
    return points @ transform[:3, :3].T + transform[:3, 3]


def invert(transform: Array) -> Array:
    inverse = np.eye(4)
    inverse[:3, :3] = transform[:3, :3].T
    inverse[:3, 3] = -transform[:3, :3].T @ transform[:3, 3]
    return inverse


def inverted(transforms: Array) -> Array:
    """`invert` for a stack (..., 4, 4)."""
    inverse = np.zeros_like(transforms)
    inverse[..., :3, :3], inverse[..., 3, 3] = transforms[..., :3, :3].swapaxes(-1, -2), 1
    inverse[..., :3, 3:] = -inverse[..., :3, :3] @ transforms[..., :3, 3:]
    return inverse


def rigid(shift: ArrayLike = (0.0, 0.0, 0.0), turn: Array | None = None) -> Array:
    """The transform that turns by a 3x3 matrix, and then shifts."""
    transform = np.eye(4)
    transform[:3, 3] = shift
    if turn is not None:
        transform[:3, :3] = turn
    return transform


def moved_pose(transform: Array, pose: Pose2D) -> Pose2D:
    """A pose at z = 0 as it is seen from above in another frame."""
    moved = transform @ pose.matrix()
    return Pose2D(float(moved[0, 3]), float(moved[1, 3]), math.atan2(moved[1, 0], moved[0, 0]))
