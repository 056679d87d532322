"""Camera models. Both work in an optical frame; pixel (0, 0) is the centre of the top left pixel."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from xiao_hei_core.geometry import Array


@dataclass(frozen=True)
class Pinhole:
    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def from_fov(cls, width: int, height: int, horizontal_fov: float) -> "Pinhole":
        focal = width / 2 / math.tan(horizontal_fov / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @property
    def horizontal_fov(self) -> float:
        return 2 * math.atan(self.width / 2 / self.fx)

    def rays(self) -> Array:
        """(height, width, 3), read-only: each pixel's point at depth 1."""
        return _pinhole_rays(self)

    def project(self, points: Array) -> Array:
        """Pixels (..., 2) of points (..., 3); NaN for those behind the camera."""
        depth = np.where(points[..., 2] > 1e-6, points[..., 2], np.nan)
        return np.stack([points[..., 0] / depth * self.fx + self.cx, points[..., 1] / depth * self.fy + self.cy], -1)

    def resized(self, width: int, height: int) -> "Pinhole":
        """The same view at another resolution."""
        across, down = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * across - 0.5, (self.cy + 0.5) * down - 0.5
        return Pinhole(width, height, self.fx * across, self.fy * down, cx, cy)


@dataclass(frozen=True)
class Panorama:
    """Equirectangular, all the way round: the centre column looks ahead and columns grow to the right."""

    width: int = 1920
    height: int = 640
    vertical_fov: float = math.radians(120)
    horizontal_fov: ClassVar[float] = math.tau

    def rays(self) -> Array:
        """(height, width, 3): each pixel's unit direction."""
        right = ((np.arange(self.width) + 0.5) / self.width - 0.5) * math.tau
        down = ((np.arange(self.height)[:, None] + 0.5) / self.height - 0.5) * self.vertical_fov
        parts = np.broadcast_arrays(np.cos(down) * np.sin(right), np.sin(down), np.cos(down) * np.cos(right))
        return np.stack(parts, -1).astype(np.float32)

    def project(self, points: Array) -> Array:
        """Pixels (..., 2) of points (..., 3); rows lie outside the image for what is too high or low."""
        right = np.arctan2(points[..., 0], points[..., 2])
        down = np.arctan2(points[..., 1], np.hypot(points[..., 0], points[..., 2]))
        columns, rows = (right / math.tau + 0.5) * self.width, (down / self.vertical_fov + 0.5) * self.height
        return np.stack([columns, rows], -1) - 0.5


@lru_cache(maxsize=8)
def _pinhole_rays(camera: Pinhole) -> Array:
    rays = np.ones((camera.height, camera.width, 3), np.float32)
    rays[..., 0] = (np.arange(camera.width) - camera.cx) / camera.fx
    rays[..., 1] = (np.arange(camera.height)[:, None] - camera.cy) / camera.fy
    rays.flags.writeable = False
    return rays
