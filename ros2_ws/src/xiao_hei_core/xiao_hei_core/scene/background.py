"""The planes that an object stands on or against, found from what surrounds its box in the image."""

import numpy as np

from xiao_hei_core.geometry import Array

MIN_RING_POINTS, MAX_WALL_POINTS = 12, 200
SUPPORT_SHARE = 0.2  # of the ring around a box: a cup near a table's edge has little table beside it
WALL_SHARE = 0.3
WALL_HYPOTHESES = 24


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
    level = ring[np.abs(ring[:, 2] - height) < tolerance, :2]
    level = level - level.mean(axis=0)
    # One row of pixels on a wall is also at one height, but it covers a line and not an area.
    breadth = np.sqrt(max(0.0, np.linalg.eigvalsh(level.T @ level / len(level))[0]))
    return height if breadth > tolerance else None


def wall_plane(ring: Array, eye: Array, tolerance: float) -> tuple[Array, float] | None:
    """The upright plane that much of the ring lies on, as `xy @ normal - offset`, positive towards the eye."""
    if len(ring) < MIN_RING_POINTS:
        return None
    ring = ring[:: len(ring) // MAX_WALL_POINTS + 1]
    xy = ring[:, :2].astype(float)
    picks = np.arange(WALL_HYPOTHESES)
    # Pairs spread by two irrational strides: as good as random ones, and the same on every run.
    first, second = (xy[((picks * stride + 0.3) % 1 * len(xy)).astype(int)] for stride in (0.618034, 0.414214))
    along = second - first
    normals = np.c_[-along[:, 1], along[:, 0]] / np.hypot(*along.T).clip(min=1e-9)[:, None]
    on_plane = np.abs(xy @ normals.T - (first * normals).sum(axis=1)) < tolerance
    on_plane &= np.hypot(*along.T) > 2 * tolerance
    best = on_plane[:, on_plane.sum(axis=0).argmax()]
    if best.sum() < WALL_SHARE * len(ring) or ring[best, 2].std() < 1.5 * tolerance:
        return None
    middle = xy[best].mean(axis=0)
    spread = xy[best] - middle
    normal = np.linalg.eigh(spread.T @ spread)[1][:, 0]
    normal = normal if normal @ (eye[:2] - middle) > 0 else -normal
    return normal, float(normal @ middle)
