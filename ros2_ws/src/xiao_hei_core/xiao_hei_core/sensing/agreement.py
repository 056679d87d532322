"""Whether two frames show one room, under the poses that they have or might have."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import Array, inverted, rigid
from xiao_hei_core.sensing.surfaces import Surface

TOLERANCE = 0.02  # of the range: a depth camera's noise, and a degree of error in a pose
LEAST_OVERLAP = 0.1  # of the points: frames that share less say nothing of each other
ALIGN_TOLERANCES = np.repeat([0.2, 0.1, 0.05, 0.02], 4)  # one for each step of an alignment
ALIGN_DAMPING = 0.2  # in points: a direction that no surface holds, as along a wall, keeps its guess


class Agreement(NamedTuple):
    """Shares of both frames' points, for each relative pose that was tried. What is hidden is in neither."""

    met: Array  # they lie on a surface of the other frame
    contradicted: Array  # the other frame sees through them

    @property
    def overlap(self) -> Array:
        return np.asarray(self.met + self.contradicted)

    @property
    def mismatch(self) -> Array:
        """From 0 to 1; NaN where the frames share too little."""
        return np.asarray(self.contradicted / np.where(self.overlap >= LEAST_OVERLAP, self.overlap, np.nan))


def agreement(one: Surface, other: Surface, other_from_one: Array, tolerance: float = TOLERANCE) -> Agreement:
    """For transforms (..., 4, 4) between the optical frames. One that is NaN gives no overlap."""
    met = contradicted = np.zeros(other_from_one.shape[:-2])
    if one.empty or other.empty:
        return Agreement(met, contradicted)
    for source, target, transform in ((one, other, other_from_one), (other, one, inverted(other_from_one))):
        points, _, gaps = _look_up(source.probes, target, transform)
        fit = np.exp(-0.5 * np.square(np.minimum(np.abs(gaps / points[..., 2]), 1) / tolerance))
        met = met + np.nan_to_num(fit).mean(axis=-1) / 2
        contradicted = contradicted + np.where(gaps > 0, 1 - fit, 0).mean(axis=-1) / 2
    return Agreement(met, contradicted)


def relative(one: Array, other: Array) -> Array:
    """From the optical frame at one pose to that at the other, for poses (..., 4, 4)."""
    return np.asarray(inverted(other) @ one)


def align(one: Surface, other: Surface, guess: Array) -> Array:
    """The transform from one optical frame to the other that depth suggests: point-to-plane ICP."""
    for tolerance in ALIGN_TOLERANCES:
        points, normals, gaps = _look_up(one.smooth[0][::4], other, guess)
        known = np.isfinite(gaps)
        points, normals, gaps = points[known], normals[known], gaps[known]
        weights = 1 / (1 + np.square(gaps / points[:, 2] / tolerance)) ** 2
        slopes = np.c_[np.cross(points, normals), normals].astype(float)
        step = -np.linalg.solve((slopes.T * weights) @ slopes + ALIGN_DAMPING * np.eye(6), slopes.T @ (weights * gaps))
        guess = rigid(step[3:], Rotation.from_rotvec(step[:3]).as_matrix()) @ guess
    return guess


def _look_up(probes: Array, target: Surface, transform: Array) -> tuple[Array, Array, Array]:
    """The points in the target's frame, the normals that it saw there, and how far in front of those they lie."""
    camera, transform = target.camera, transform.astype(np.float32)
    points = probes @ transform[..., :3, :3].swapaxes(-1, -2) + transform[..., None, :3, 3]
    columns, rows = np.moveaxis(camera.project(points) + 0.5, -1, 0)
    inside = (columns >= 0) & (columns < camera.width) & (rows >= 0) & (rows < camera.height)
    index = np.where(inside, np.floor(rows) * camera.width + columns // 1, 0).astype(int)
    seen, normals = (each.reshape(-1, 3).take(index, axis=0) for each in (target.points, target.normals))
    return points, normals, np.where(inside, np.einsum("...i,...i", points - seen, normals), np.nan)
