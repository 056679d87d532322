"""Where depth shows that the floor is missing, as at the top of a stair. A laser passes over such a place."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import Array

DROP_M, DROP_PER_M = 0.05, 0.025  # the least that counts, growing with range: a camera's pitch is off by a degree or so
RANGE_M = 3.0
FOOT_M = 0.35  # this near to the camera is the floor on which the base stands
_STRIP = np.linspace(1, 0, 60)[:, None]


@dataclass(frozen=True, eq=False)
class Drops:
    below: Array  # the pixels that lie under the floor
    places: Array  # (n, 2): where their rays went through it
    strips: Array  # (m, k, 2): from where a drop runs out of the image's lower edge, back towards the base


def find_drops(points: Array, eye: Array) -> Drops:
    """From a view's points (height, width, 3), which are NaN where depth is unknown."""
    offsets = points - eye.astype(points.dtype)
    ranges = np.hypot(offsets[..., 0], offsets[..., 1])
    below = points[..., 2] < -(DROP_M + DROP_PER_M * ranges)
    if not below.any() or eye[2] <= 0:
        return Drops(below, np.empty((0, 2)), np.empty((0, len(_STRIP), 2)))
    shares = eye[2] / np.maximum(-offsets[..., 2], eye[2])
    # Speckle is noise, or the glint of a polished floor. Pixels with no depth break no patch.
    patches = below & ndimage.binary_opening(ndimage.binary_closing(below) | below, np.ones((3, 3)))
    patches &= ranges * shares < RANGE_M
    through = offsets[..., :2] * shares[..., None]
    lowest, columns = len(points) - 1 - np.isfinite(ranges)[::-1].argmax(axis=0), np.arange(points.shape[1])
    cut_off = through[lowest, columns][patches[lowest, columns]]
    nearest = cut_off * np.minimum(1, FOOT_M / np.linalg.norm(cut_off, axis=1, keepdims=True).clip(min=1e-6))
    strips = nearest[:, None] + (cut_off - nearest)[:, None] * _STRIP
    return Drops(below, eye[:2] + through[patches], eye[:2] + strips)
