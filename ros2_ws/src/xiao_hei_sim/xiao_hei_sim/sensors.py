"""What turns exact pictures and ranges into the readings of real sensors."""

import math
from functools import cache

import numpy as np

from xiao_hei_core.geometry import Array

Rng = np.random.Generator

PIXEL_NOISE = 1.6  # of 255
DEPTH_RANGE_M = (0.3, 8.0)
DROPOUT = 0.005  # of all depth pixels
EDGE_STEP = 0.025  # of the depth, from one pixel to the next: an edge, or a surface seen at over 84 degrees
EDGE_DROPOUT = 0.6

LASER_ANGLES = np.linspace(-math.pi, math.pi, 720, endpoint=False)  # anticlockwise from ahead
LASER_BEAMS = np.c_[np.cos(LASER_ANGLES), np.sin(LASER_ANGLES), 0 * LASER_ANGLES]
LASER_RANGE_M = 12.0
LASER_NOISE_M = 0.01

LIDAR_POINTS = 10_000
LIDAR_RANGE_M = 40.0
LIDAR_NOISE_M = 0.01
LIDAR_LOWEST_DEG = (-32.0, -15.0, 9.0)  # ahead, sideways and behind: the unit is tilted forwards
LIDAR_SPAN_DEG = 59.0
_PLASTIC = 1.324717957244746  # steps of its inverse powers fill a square evenly and never repeat

_BANK = 1 << 21


@cache
def _banks() -> tuple[Array, Array, Array]:
    """Drawing fresh noise for every pixel would cost a third of a frame, so frames take random stretches of these."""
    rng = np.random.default_rng(0)
    normal = rng.standard_normal(_BANK, np.float32)
    return normal, np.rint(normal * PIXEL_NOISE).astype(np.int16), rng.random(_BANK, np.float32)


def _stretch(bank: Array, shape: tuple[int, ...], rng: Rng) -> Array:
    start = rng.integers(_BANK - math.prod(shape))
    return bank[start : start + math.prod(shape)].reshape(shape)


def add_camera_noise(image: Array, rng: Rng) -> Array:
    """Soften an image as a lens does, which also hides its jagged edges, and add the sensor's noise."""
    developed = np.empty(image.shape, np.uint8)
    for channel in range(3):
        plane = np.pad(image[..., channel], 1, mode="edge").astype(np.int16)
        plane = 3 * (plane[:-2] + plane[2:]) + 10 * plane[1:-1] >> 2
        plane = 3 * (plane[:, :-2] + plane[:, 2:]) + 10 * plane[:, 1:-1] + 32 >> 6
        developed[..., channel] = (plane + _stretch(_banks()[1], plane.shape, rng)).clip(0, 255)
    return developed


def measure_depth(depth: Array, rng: Rng) -> Array:
    """As a Kinect would: the noise law is from Nguyen, Izadi and Lovell (2012)."""
    normal, _, uniform = _banks()
    depth = np.minimum(depth, 2 * DEPTH_RANGE_M[1])
    step = np.zeros_like(depth)
    step[:, 1:] = np.abs(np.diff(depth, axis=1))
    step[1:] += np.abs(np.diff(depth, axis=0))
    chance = _stretch(uniform, depth.shape, rng)
    lost = (chance < DROPOUT) | ((chance < EDGE_DROPOUT) & (step > EDGE_STEP * depth))
    measured = depth + (0.0012 + 0.0019 * (depth - 0.4) ** 2) * _stretch(normal, depth.shape, rng)
    measured[lost | (measured < DEPTH_RANGE_M[0]) | (measured > DEPTH_RANGE_M[1])] = np.nan
    return np.asarray(measured)


def lidar_directions(rng: Rng) -> Array:
    """(LIDAR_POINTS, 3) in the base's axes; no two sweeps share a direction."""
    around, up = (rng.random((2, 1)) + np.arange(LIDAR_POINTS) / np.array([[_PLASTIC], [_PLASTIC**2]])) % 1
    azimuth = np.sort(around) * math.tau  # neighbouring rays cast faster
    lowest = np.polyval(np.polyfit([1, 0, -1], LIDAR_LOWEST_DEG, 2), np.cos(azimuth))
    elevation = np.radians(lowest + LIDAR_SPAN_DEG * up[np.argsort(around)])
    return np.c_[np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)]
