"""Boxes around points, and the parts of them that no camera saw."""

import cmath
import math

import numpy as np

from xiao_hei_core.geometry import Array, rotation_2d
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.vocabulary import Kind

TRIM = 0.015  # of the weight at each end of each axis: stray points
WALL_PULL = 1.0  # a fit that is square to the wall may cost this much more, as a share, and still win
THIN_M = 0.15
LOW_CEILING_M = 2.4
OVERSIZE = 1.15  # of the largest usual size
_YAWS = np.arange(30) * math.pi / 60
_AXES = np.r_[np.c_[np.cos(_YAWS), np.sin(_YAWS)], np.c_[-np.sin(_YAWS), np.cos(_YAWS)]]


def fit_box(points: Array, weights: Array, squareness: complex = 0j) -> Box:
    """The upright box whose sides the points lie closest to. Its first side is the longer.

    `squareness` is the mean of exp(4i yaw) over the walls seen behind it, which most furniture is square to.
    """
    along = _AXES @ points[:, :2].T
    low, high = along.min(axis=1, keepdims=True), along.max(axis=1, keepdims=True)
    to_side = np.minimum(*np.minimum(along - low, high - along).reshape(2, -1, len(points)))
    areas = np.multiply(*(high - low + 0.01).reshape(2, -1))
    # Area alone cannot tell the two faces of a cabinet from their diagonal.
    costs = areas * (to_side @ weights / weights.sum() + 0.01)
    yaw, square = float(_YAWS[costs.argmin()]), cmath.phase(squareness) / 4 % (math.pi / 2)
    if costs[round(square / _YAWS[1]) % len(_YAWS)] < costs.min() * (1 + WALL_PULL * abs(squareness)):
        yaw = square
    local = np.hstack([points[:, :2] @ rotation_2d(yaw), points[:, 2:]])
    order = np.argsort(local, axis=0)
    shares = weights[order].cumsum(axis=0) / weights.sum()
    ordered = np.take_along_axis(local, order, axis=0)
    low, high = (ordered[(shares >= share).argmax(axis=0), [0, 1, 2]] for share in (TRIM, 1 - TRIM))
    middle, size = (low + high) / 2, np.maximum(high - low, 0.005)
    x, y = rotation_2d(yaw) @ middle[:2]
    if size[1] > size[0]:
        size, yaw = size[[1, 0, 2]], yaw - math.pi / 2
    return Box((float(x), float(y), float(middle[2])), (float(size[0]), float(size[1]), float(size[2])), yaw)


def densest_part(seen: Box, points: Array, weights: Array, kind: Kind) -> Array:
    """Which points lie in the weightiest stretch that is no longer and no wider than the kind can be."""
    kept = np.ones(len(points), bool)
    for along, most in zip((points[:, :2] @ rotation_2d(seen.yaw)).T, (kind.long[1], kind.short[1]), strict=True):
        order = np.argsort(along)
        sums = np.r_[0, (weights * kept)[order].cumsum()]
        start = along[order][(sums[np.searchsorted(along[order], along[order] + OVERSIZE * most)] - sums[:-1]).argmax()]
        kept &= (along >= start) & (along < start + OVERSIZE * most)
    return kept


def completed(seen: Box, surface: Array, kind: Kind, facing: Array, support: float | None) -> Box:
    """Extend what was seen to a whole object of its kind: down to what it stands on, and away from the camera.

    `facing` is the mean of the unit directions, seen from above, in which the camera looked at it.
    """
    bottom, top = seen.bottom, seen.top
    if kind.place == "floor" or (kind.place == "any" and bottom < 0.15):
        bottom = 0.0
    elif kind.place != "wall" and support is not None and -0.03 < bottom - support < 0.15:
        bottom = support
    top = max(top, LOW_CEILING_M) if kind.hangs else top
    top = min(max(top, bottom + 0.85 * kind.tall[0]), bottom + OVERSIZE * kind.tall[1])
    looking = facing @ rotation_2d(seen.yaw)
    size, shift = np.array(seen.size[:2]), np.zeros(2)
    # A face that is too short to be the long side is the object's end.
    ranges = (kind.long, kind.short) if size[0] > (kind.long[0] + kind.short[1]) / 2 * 0.6 else (kind.short, kind.long)
    for axis, (least, most) in enumerate(ranges):
        wanted = min(max(size[axis], least), OVERSIZE * most)
        if size[axis] < 0.7 * least:
            wanted = min(least * 1.15, math.sqrt(least * most))
        shift[axis] = max(0.0, wanted - size[axis]) / 2 * min(max(2 * looking[axis], -1), 1)
        size[axis] = wanted
    if kind.place == "wall" and kind.short[1] <= THIN_M:
        # Noise is as thick as a picture, so its face is put where its points are on average.
        size[1] = (kind.short[0] + 3 * kind.short[1]) / 4
        face = float(np.median((surface[:, :2] - seen.position[:2]) @ rotation_2d(seen.yaw)[:, 1]))
        shift[1] = face + math.copysign(0.3 * size[1], looking[1])
    x, y = seen.position[:2] + rotation_2d(seen.yaw) @ shift
    return Box((float(x), float(y), (bottom + top) / 2), (float(size[0]), float(size[1]), top - bottom), seen.yaw)
