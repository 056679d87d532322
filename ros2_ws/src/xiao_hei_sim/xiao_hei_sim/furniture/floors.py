"""Floor textures. Each tiles, and covers `TILE_M` square."""

import zlib
from collections.abc import Callable
from functools import cache

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_sim.furniture.artwork import Rng, mottle, to_bytes
from xiao_hei_sim.furniture.model import TEXTURE_PX, Rgb

TILE_M = 2.0
_ROWS, _COLUMNS = np.mgrid[:TEXTURE_PX, :TEXTURE_PX]


def _planks(rng: Rng) -> Array:
    row = _ROWS // 16
    along = (_COLUMNS + rng.integers(TEXTURE_PX, size=16)[row]) % TEXTURE_PX
    tone = rng.normal(1, 0.05, (16, 2))[row, along // 128] - 0.16 * ((_ROWS % 16 == 0) | (along % 128 == 0))
    return np.asarray(tone[..., None] + 0.03 * mottle(rng, (0.8, 14.0)))


def _tiles(rng: Rng) -> Array:
    tone = rng.normal(1, 0.02, (4, 4))[_ROWS // 64, _COLUMNS // 64] - 0.22 * ((_ROWS % 64 < 1) | (_COLUMNS % 64 < 1))
    return np.asarray(tone[..., None] + 0.02 * mottle(rng, 4.0))


def _pile(rng: Rng) -> Array:
    return 1 + 0.03 * mottle(rng, 0.6) + 0.012 * mottle(rng, 8.0)


FLOORS: dict[str, tuple[Callable[[Rng], Array], Rgb]] = {
    "oak": (_planks, (190, 150, 104)),
    "walnut": (_planks, (124, 88, 62)),
    "ash": (_planks, (204, 186, 158)),
    "cherry": (_planks, (164, 106, 72)),
    "white tiles": (_tiles, (216, 216, 212)),
    "slate": (_tiles, (112, 116, 122)),
    "terracotta": (_tiles, (180, 118, 88)),
    "sand tiles": (_tiles, (202, 186, 160)),
    "beige carpet": (_pile, (186, 172, 150)),
    "gray carpet": (_pile, (140, 142, 148)),
}


@cache
def floor_texture(name: str) -> Array:
    pattern, color = FLOORS[name]
    return to_bytes(pattern(np.random.default_rng(zlib.crc32(name.encode()))) * color)
