"""The planes that an object stands on or against, found from what surrounds its box in the image."""

import math

import numpy as np

from xiao_hei_core.geometry import Array

MIN_RING_POINTS, MAX_WALL_POINTS = 12, 200
SUPPORT_SHARE = 0.2  # of the ring around a box: a cup near a table's edge has little table beside it
WALL_SHARE = 0.3
FLOOR_ERROR_M, FLOOR_TOLERANCES_M, FLOOR_SHARE, MIN_FLOOR_POINTS = 0.15, (0.05, 0.03, 0.02), 0.5, 40
WALL_HYPOTHESES = 24
# Spread by two irrational strides: as good as random pairs, and the same on every run.
_PAIRS = (np.outer((0.618034, 0.414214), np.arange(WALL_HYPOTHESES)) + 0.3) % 1


def floor_plane(points: Array) -> Array:
    """Weights of x, y and 1 for the floor's height in one view, which a real pose has wrong by a few centimetres."""
    low = points[np.abs(points[:, 2]) < FLOOR_ERROR_M].astype(float)
    if len(low) < MIN_FLOOR_POINTS:
        return np.zeros(3)
    middle = np.median(low, axis=0)
    inputs, plane = np.c_[low[:, :2] - middle[:2], np.ones(len(low))], np.array([0, 0, middle[2]])
    for tolerance in FLOOR_TOLERANCES_M:
        on_it = np.abs(low[:, 2] - inputs @ plane) < tolerance
        plane = np.linalg.solve(inputs[on_it].T @ inputs[on_it] + np.eye(3), low[on_it, 2] @ inputs[on_it])
    # The feet of walls and furniture are as low, but they are spread over all those heights.
    if np.count_nonzero(on_it) < FLOOR_SHARE * len(low):
        return np.zeros(3)
    return np.array([*plane[:2], plane[2] - plane[:2] @ middle[:2]])


def support_height(ring: Array, tolerance: float) -> float | None:
    """The height of the level surface that much of the ring lies on, if there is one."""
    if len(ring) < MIN_RING_POINTS:
        return None
    heights = np.sort(ring[:, 2])
    ends = np.searchsorted(heights, heights + 1.5 * tolerance)
    first = int((ends - np.arange(len(heights))).argmax())
    if ends[first] - first < SUPPORT_SHARE * len(ring):
        return None
    height = float(heights[(first + ends[first]) // 2])
    (xx, xy), (_, yy) = _moments(ring[np.abs(ring[:, 2] - height) < tolerance, :2])[1]
    # One row of pixels on a wall is also at one height, but it covers a line and not an area.
    least_variance = (xx + yy) / 2 - math.hypot((xx - yy) / 2, xy)
    return height if least_variance > tolerance**2 else None


def wall_plane(ring: Array, eye: Array, tolerance: float) -> tuple[Array, float] | None:
    """The upright plane that much of the ring lies on, as `xy @ normal - offset`, positive towards the eye."""
    if len(ring) < MIN_RING_POINTS:
        return None
    ring = ring[:: len(ring) // MAX_WALL_POINTS + 1]
    xy = ring[:, :2].astype(float)
    first, second = xy[(_PAIRS * len(xy)).astype(int)]
    along = second - first
    lengths = np.hypot(*along.T)
    normals = along[:, ::-1] * (-1, 1) / np.maximum(lengths, 1e-9)[:, None]
    on_plane = np.abs(xy @ normals.T - (first * normals).sum(axis=1)) < tolerance
    on_plane &= lengths > 2 * tolerance
    best = on_plane[:, on_plane.sum(axis=0).argmax()]
    if np.count_nonzero(best) < WALL_SHARE * len(ring):
        return None
    middle, ((xx, xy_, _), (_, yy, _), (_, _, zz)) = _moments(ring[best])
    if zz < (1.5 * tolerance) ** 2:
        return None
    yaw = math.atan2(2 * xy_, xx - yy) / 2
    normal = np.array([-math.sin(yaw), math.cos(yaw)])
    normal = normal if normal @ (eye[:2] - middle[:2]) > 0 else -normal
    return normal, float(normal @ middle[:2])


def _moments(points: Array) -> tuple[Array, list[list[float]]]:
    """The mean and the covariance."""
    mean = np.full(len(points), 1 / len(points)) @ points
    spread = points - mean
    return mean, (spread.T @ spread / len(points)).tolist()
