"""Upright boxes, turned about z."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from shapely import Point, Polygon

from xiao_hei_core.geometry import Array, rotation_2d

Vector = tuple[float, float, float]
_CORNER_SIGNS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


@dataclass(frozen=True)
class Box:
    position: Vector  # the centre
    size: Vector  # the full extent, before `yaw`
    yaw: float = 0.0

    @property
    def bottom(self) -> float:
        return self.position[2] - self.size[2] / 2

    @property
    def top(self) -> float:
        return self.position[2] + self.size[2] / 2

    @property
    def volume(self) -> float:
        return math.prod(self.size)

    @cached_property
    def outline(self) -> Array:
        """(4, 2): the corners seen from above, anticlockwise."""
        return (_CORNER_SIGNS * self.size[:2]) @ rotation_2d(self.yaw).T + self.position[:2]

    @cached_property
    def footprint(self) -> Polygon:
        return Polygon(self.outline)

    def gap_to(self, place: Sequence[float]) -> float:
        """From its footprint, seen from above."""
        return float(self.footprint.distance(Point(place[0], place[1])))

    def corners(self) -> Array:
        """(8, 3): the bottom four, then the top four."""
        return np.c_[np.tile(self.outline, (2, 1)), np.repeat([self.bottom, self.top], 4)]

    def contains(self, points: Array, margin: float = 0.0) -> Array:
        """Which of the points (n, 3) lie inside, or within `margin` of a face."""
        offsets = points - self.position
        offsets[:, :2] = offsets[:, :2] @ rotation_2d(self.yaw)
        return np.asarray((np.abs(offsets) <= np.divide(self.size, 2) + margin).all(axis=1))

    def shared_volume(self, other: "Box") -> float:
        height = min(self.top, other.top) - max(self.bottom, other.bottom)
        reach = (math.hypot(*self.size[:2]) + math.hypot(*other.size[:2])) / 2
        if height <= 0 or math.dist(self.position[:2], other.position[:2]) >= reach:
            return 0.0
        return float(self.footprint.intersection(other.footprint).area) * height

    def iou(self, other: "Box") -> float:
        shared = self.shared_volume(other)
        return shared / (self.volume + other.volume - shared) if shared else 0.0
