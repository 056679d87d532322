"""Open3D's ray caster, behind numpy arrays."""

import sys
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array

LIBRARIES = "libgl1, libx11-6, libudev1, libgomp1 and libusb-1.0-0"
NO_OPEN3D = (
    "the simulator needs Open3D, which is not installed; add it with `pip install 'xiao-hei[sim]'`, "
    "or in a clone with `.venv/bin/pip install -e '.[sim]'`"
)


@dataclass(frozen=True, eq=False)
class Hits:
    distance: Array  # in lengths of the ray's direction; infinite for a miss
    face: Array  # int32; -1 for a miss
    weights: Array  # (..., 2): those of the face's second and third corner


def has_open3d() -> bool:
    return find_spec("open3d") is not None


def require_open3d() -> None:
    if not has_open3d():
        raise InputError(NO_OPEN3D)


@cache
def load_open3d() -> Any:
    """Imported late, so that commands which render nothing do not wait for it."""
    require_open3d()
    # Open3D imports its machine-learning half, and scikit-learn with it, unasked: two seconds that a blank saves.
    blank = ModuleType("open3d.ml")
    sys.modules.setdefault(blank.__name__, blank)
    try:
        import open3d
    except (ImportError, OSError) as error:
        raise InputError(f"Open3D does not load ({error}); install {LIBRARIES}") from error
    finally:
        if sys.modules[blank.__name__] is blank:
            del sys.modules[blank.__name__]
    return open3d


class Caster:
    """Rays against one triangle mesh. One thread by default, since the detector needs the cores more."""

    def __init__(self, vertices: Array, faces: Array, threads: int = 1) -> None:
        open3d = load_open3d()
        self._tensor = open3d.core.Tensor.from_numpy
        self._threads = threads
        self._scene = open3d.t.geometry.RaycastingScene(threads)
        self._scene.add_triangles(
            self._tensor(np.ascontiguousarray(vertices, np.float32)),
            self._tensor(np.ascontiguousarray(faces, np.uint32)),
        )

    def cast(self, rays: Array) -> Hits:
        """The first hits of rays (..., 6): origin, then direction."""
        found = self._scene.cast_rays(self._tensor(rays), self._threads)
        return Hits(
            found["t_hit"].numpy(), found["primitive_ids"].numpy().view(np.int32), found["primitive_uvs"].numpy()
        )

    def distances(self, origins: Array, directions: Array) -> Array:
        return self.cast(make_rays(origins, directions)).distance

    def blocked(self, origins: Array, directions: Array) -> Array:
        """Whether anything lies between each origin and origin + direction."""
        rays = self._tensor(make_rays(origins, directions))
        return np.asarray(self._scene.test_occlusions(rays, 0.0, 1.0, self._threads).numpy())

    def nearest_faces(self, points: Array) -> Array:
        found = self._scene.compute_closest_points(self._tensor(points.astype(np.float32)), self._threads)
        return np.asarray(found["primitive_ids"].numpy())


def make_rays(origins: Array, directions: Array) -> Array:
    rays = np.empty((*np.broadcast_shapes(origins.shape, directions.shape)[:-1], 6), np.float32)
    rays[..., :3], rays[..., 3:] = origins, directions
    return rays


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20))


def sky_directions(normals: Array, count: int) -> Array:
    """(n, count, 3): for each normal, directions spread over its hemisphere as diffuse light is."""
    order = np.arange(count) + 0.5
    height, turn = 1 - 2 * order / count, order * np.pi * (3 - np.sqrt(5))
    ring = np.sqrt(1 - height**2)
    sphere = np.stack([ring * np.cos(turn), ring * np.sin(turn), height], -1).astype(np.float32)
    return unit(normals[:, None] + 0.98 * sphere)
