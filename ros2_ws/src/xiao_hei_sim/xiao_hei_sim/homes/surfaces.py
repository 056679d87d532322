"""Where on a model's real surface another thing can rest. All in the support's own frame."""

from functools import lru_cache

import numpy as np

from xiao_hei_core.geometry import Array, rotation_2d
from xiao_hei_core.scene.box import Vector
from xiao_hei_sim.furniture.model import Model
from xiao_hei_sim.raycast import Caster

UP = np.array([0.0, 0.0, 1.0])
FLAT_M = 0.012  # the grooves between a table's planks
SOFT_M = 0.07  # the swell of a cushion or a duvet
SOFT_LABELS = {"sofa", "armchair", "bed"}
_FEET = np.array([(0, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]) / 2


class Surface:
    def __init__(self, model: Model) -> None:
        self._caster = Caster(model.vertices, model.faces)
        self.top = model.size[2] + 0.01
        grid = np.mgrid[-0.45:0.45:15j, -0.45:0.45:15j].reshape(2, -1).T * model.size[:2]
        heights = self.heights(grid, self.top)
        heights = heights[np.isfinite(heights)]
        votes = (np.abs(heights[:, None] - heights) < 0.04).sum(axis=1)
        self.level = float(heights[votes.argmax()]) if len(heights) else self.top  # the table top, seat or mattress

    def heights(self, xy: Array, below: float | Array) -> Array:
        """The first surface under `below` at each point (..., 2); minus infinity where there is none."""
        origins = np.concatenate([xy, np.broadcast_to(below, xy.shape[:-1])[..., None]], axis=-1)
        return np.asarray(origins[..., 2] - self._caster.distances(origins, -UP))

    def open_ahead(self, xy: Array, z: Array) -> Array:
        """Whether each point can be seen from the front, and is not behind a cupboard's door."""
        origins = np.c_[xy, np.nan_to_num(z)][:, None] + np.outer([-0.03, 0, 0.03], (0, 1, 1))
        return np.asarray(~self._caster.blocked(origins, np.array([2.0, 0, 0])).any(axis=1))

    def rests(self, xy: Array, yaw: float, size: Vector, below: Array, tolerance: float) -> Array:
        """For each spot (n, 2), the height at which a box would rest, or NaN where it would tip or not fit."""
        feet = xy[:, None] + (_FEET * np.add(size[:2], 0.02)) @ rotation_2d(yaw).T
        heights = np.maximum(self.heights(feet, below[:, None]), -1)
        level = (heights[:, 0] > 0) & (np.abs(heights - heights[:, :1]).max(axis=1) < tolerance)
        above = np.dstack([feet, np.broadcast_to(heights[:, :1] + tolerance, heights.shape)])
        roofed = self._caster.blocked(above, UP * size[2]).any(axis=1)
        crossed = self._caster.blocked(above[:, 1:], np.roll(above[:, 1:], 1, axis=1) - above[:, 1:]).any(axis=1)
        return np.where(level & ~roofed & ~crossed, heights[:, 0], np.nan)


@lru_cache(maxsize=8)
def surface_of(model: Model) -> Surface:
    return Surface(model)
