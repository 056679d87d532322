"""Cut an image into the patches that the image tower reads, spending a budget of them where there is detail.

The tower's time grows with the number of patches, and much of a room is plain wall and floor. So the plainest
blocks of four patches are each shown as one, weighted to count as four. So are those far from the region that is
asked about; left out altogether, they would cost about half of the things in it.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.frame import WHOLE, Region

GRID, PATCH_PX = 24, 32
SURROUND = 0.12  # of the image, around a region: with less, things on a cluttered table lose much of their score
_MEAN = np.tile(np.array([122.77, 116.75, 104.09], np.float32), PATCH_PX * PATCH_PX)
_SPREAD = np.tile(np.array([68.50, 66.63, 70.32], np.float32), PATCH_PX * PATCH_PX)


class Patches(NamedTuple):
    patches: Array
    places: Array
    log_weights: Array


def cut(image: Array, budget: int, region: Region = WHOLE) -> tuple[Patches, Array]:
    """The patches, and the width and height in the image's pixels that a box's 0 to 1 spans."""
    height, width = image.shape[:2]
    rows, columns = (max(2, 2 * round(GRID / 2 * side / max(height, width))) for side in (height, width))
    fitted = Image.fromarray(image).resize((columns * PATCH_PX, rows * PATCH_PX), Image.Resampling.BICUBIC)
    pixels = np.asarray(fitted).reshape(rows, PATCH_PX, columns, PATCH_PX, 3).swapaxes(1, 2)
    weights = _weights(_detail(fitted, rows, columns), budget, region)
    row, column = np.nonzero(weights)
    patches = (pixels[row, column].reshape(len(row), -1).astype(np.float32) - _MEAN) / _SPREAD
    span = np.array([width * GRID / columns, height * GRID / rows])
    return Patches(patches, row * GRID + column, np.log(weights[row, column])), span


def _detail(image: Image.Image, rows: int, columns: int) -> Array:
    """How far each patch is from being plain, or from holding only an upright or level edge."""
    coarse = np.asarray(image.reduce(4), np.float32).reshape(rows, PATCH_PX // 4, columns, PATCH_PX // 4, 3)
    centred = coarse - coarse.mean(axis=(1, 3), keepdims=True)
    rest = centred - centred.mean(axis=1, keepdims=True) - centred.mean(axis=3, keepdims=True)
    return np.asarray(rest.std(axis=(1, 3, 4)) + 0.25 * centred.std(axis=(1, 3, 4)))


def _weights(detail: Array, budget: int, region: Region) -> Array:
    """For each patch, how many it stands for: 0, 1 or 4."""
    rows, columns = detail.shape
    blocks = detail.reshape(rows // 2, 2, columns // 2, 2).swapaxes(1, 2).reshape(-1, 4)
    plainest = np.argsort(blocks.max(axis=1), kind="stable")[: max(0, -(-(detail.size - budget) // 3))]
    low, high = np.add(np.reshape(region, (2, 2)), [[-SURROUND], [SURROUND]]).clip(0, 1) * (columns // 2, rows // 2)
    (left, top), (right, bottom) = np.floor(low).astype(int), np.ceil(high).astype(int)
    outside = np.ones((rows // 2, columns // 2), bool)
    outside[top:bottom, left:right] = False
    merged, weights = np.union1d(plainest, np.flatnonzero(outside)), np.ones(blocks.shape, np.float32)
    weights[merged] = 0
    weights[merged, blocks[merged].argmax(axis=1)] = 4
    return weights.reshape(rows // 2, columns // 2, 2, 2).swapaxes(1, 2).reshape(rows, columns)
