"""Cut an image into the patches that the image tower reads, spending a budget of them where there is detail.

The tower's time grows with the number of patches, and much of a room is plain wall and floor. So the plainest
blocks of four patches are each shown as one, weighted to count as four.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from xiao_hei_core.geometry import Array

GRID, PATCH_PX = 24, 32
_MEAN = np.tile(np.array([122.77, 116.75, 104.09], np.float32), PATCH_PX * PATCH_PX)
_SPREAD = np.tile(np.array([68.50, 66.63, 70.32], np.float32), PATCH_PX * PATCH_PX)


class Patches(NamedTuple):
    patches: Array
    places: Array
    log_weights: Array


def cut(image: Array, budget: int) -> tuple[Patches, Array]:
    """The patches, and the width and height in the image's pixels that a box's 0 to 1 spans."""
    height, width = image.shape[:2]
    rows, columns = (max(2, 2 * round(GRID / 2 * side / max(height, width))) for side in (height, width))
    fitted = Image.fromarray(image).resize((columns * PATCH_PX, rows * PATCH_PX), Image.Resampling.BICUBIC)
    pixels = np.asarray(fitted).reshape(rows, PATCH_PX, columns, PATCH_PX, 3).swapaxes(1, 2)
    weights = _weights(_detail(fitted, rows, columns), budget)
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


def _weights(detail: Array, budget: int) -> Array:
    """For each patch, how many it stands for: 0, 1 or 4."""
    rows, columns = detail.shape
    blocks = detail.reshape(rows // 2, 2, columns // 2, 2).swapaxes(1, 2).reshape(-1, 4)
    plainest = np.argsort(blocks.max(axis=1), kind="stable")[: max(0, -(-(detail.size - budget) // 3))]
    weights = np.ones(blocks.shape, np.float32)
    weights[plainest] = 0
    weights[plainest, blocks[plainest].argmax(axis=1)] = 4
    return weights.reshape(rows // 2, columns // 2, 2, 2).swapaxes(1, 2).reshape(rows, columns)
