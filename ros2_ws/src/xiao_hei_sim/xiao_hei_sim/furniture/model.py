"""A prepared model: x out of its front, z up, the origin under the middle of its box."""

import io
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from xiao_hei_core.files import write_atomically
from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.box import Vector

Rgb = tuple[int, int, int]
TEXTURE_BITS = 8
TEXTURE_PX = 1 << TEXTURE_BITS  # every texture has one size, so that a lookup is a shift and a mask


@dataclass(frozen=True, eq=False)
class Part:
    """Triangles of one material, as they come from a file or a generator."""

    vertices: Array  # (n, 3)
    faces: Array  # (m, 3)
    color: Rgb = (200, 200, 200)
    texture: Array | None = None  # (height, width, 3) uint8, in place of `color`
    uv: Array | None = None  # (n, 2), v upwards


@dataclass(frozen=True, eq=False)
class Model:
    vertices: Array  # (n, 3) float32
    normals: Array  # (n, 3) float32
    uv: Array  # (n, 2) float32
    openness: Array  # (n,) from 0 to 1: how much of a vertex's sky the model itself leaves free
    faces: Array  # (m, 3) int32
    face_materials: Array  # (m,)
    colors: Array  # (k, 3) uint8: each material's colour, or its texture's mean
    shares: Array  # (k,): each material's share of the surface that can be seen
    texture_slots: Array  # (k,): a material's place in `textures`, or -1
    textures: Array  # (t, TEXTURE_PX, TEXTURE_PX, 3) uint8, row 0 at v = 0
    paintable: Array  # () bool

    @cached_property
    def size(self) -> Vector:
        x, y, z = (round(float(extent), 4) for extent in np.ptp(self.vertices, axis=0))
        return x, y, z

    @property
    def color(self) -> Rgb:
        """The colour of the material that shows most."""
        red, green, blue = self.colors[self.shares.argmax()].tolist()
        return red, green, blue

    def painted(self, color: Rgb) -> "Model":
        """With the main material in `color`; a texture keeps its grain."""
        main = self.shares.argmax()
        colors, textures = self.colors.copy(), self.textures.copy()
        colors[main] = color
        if (slot := self.texture_slots[main]) >= 0:
            grain = textures[slot].mean(axis=-1, keepdims=True) + 40  # the offset tames the grain of a dark texture
            textures[slot] = np.clip(grain / grain.mean() * color, 0, 255)
        return replace(self, colors=colors, textures=textures)

    def save(self, path: Path) -> None:
        np.savez(file := io.BytesIO(), **{field.name: getattr(self, field.name) for field in fields(self)})
        write_atomically(path, file.getvalue())

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path) as arrays:
            return cls(**arrays)
