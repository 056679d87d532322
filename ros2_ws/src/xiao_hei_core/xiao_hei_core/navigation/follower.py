"""Pure pursuit of a path, for a differential drive."""

import math

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.navigation.grid import OccupancyGrid

LOOK_AHEAD_M = 0.35  # short enough not to cut a door frame's corner
BUMPER_M = 0.04  # beyond the radius: the base never drives nearer to anything that it knows of
TURN_ON_SPOT = 0.7  # rad; with the path further off than this, the base turns before it drives
TURN_GAIN = 3.0  # 1/s


def remaining(path: Array, pose: Pose2D) -> Array:
    """The part of the path that is still ahead."""
    return path[np.linalg.norm(path - pose.xy, axis=1).argmin() :]


def length(path: Array) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def along(path: Array) -> Array:
    """Metres from the path's start to each of its points."""
    return np.asarray(np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()])


def turn_rate(error: float, max_turn: float) -> float:
    return float(np.clip(TURN_GAIN * wrap_angle(error), -max_turn, max_turn))


def pursue(path: Array, pose: Pose2D, max_speed: float, max_turn: float, look_ahead: float) -> tuple[float, float]:
    """Speed and turn rate along what remains of a path."""
    far = np.flatnonzero(np.linalg.norm(path - pose.xy, axis=1) >= look_ahead)
    error = wrap_angle(pose.bearing_to(path[far[0] if len(far) else -1]) - pose.yaw)
    straightness = max(0.0, math.cos(error / TURN_ON_SPOT * math.pi / 2)) if abs(error) < TURN_ON_SPOT else 0.0
    return min(max_speed, 0.1 + 1.5 * pose.distance_to(path[-1])) * straightness, turn_rate(error, max_turn)


def check_clearance(grid: OccupancyGrid, pose: Pose2D, radius: float) -> tuple[float, bool]:
    """The share of its speed that the room round a base allows, and whether driving on would bring it too near."""
    probes = pose.xy + np.outer([0, 0.06, 0.12], [math.cos(pose.yaw), math.sin(pose.yaw)])
    here, *ahead = grid.sample(grid.clearance(), probes)
    return float(np.clip((here - radius) / 0.2, 0.4, 1)), bool(min(ahead) < min(here, radius + BUMPER_M))
