"""Models of the things that the furniture libraries lack. Each is fixed by its kind and number."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.box import Vector
from xiao_hei_sim.furniture import artwork
from xiao_hei_sim.furniture.artwork import Rng
from xiao_hei_sim.furniture.catalogue import Entry
from xiao_hei_sim.furniture.model import Part, Rgb

BLACK, SILVER, OAK, WALNUT = (28, 28, 30), (185, 187, 192), (178, 136, 88), (84, 54, 34)
FRAMES = (BLACK, OAK, WALNUT, (190, 155, 70), (235, 233, 228))
PAINTABLE = {"pillow", "book", "upright book", "ottoman", "bowl"}


def generate(entry: Entry) -> list[Part]:
    if entry.size is not None:
        return _SIZED_MAKERS[entry.kind](entry.size, entry.number)
    # Numbers come in pairs that share a style, so that both halves of the catalogue get every style.
    return _MAKERS[entry.kind](np.random.default_rng(zlib.crc32(entry.name.encode())), (entry.number - 1) // 2)


def _box(size: Vector, centre: Vector, color: Rgb) -> Part:
    box = trimesh.creation.box(size)
    return Part(box.vertices + centre, np.asarray(box.faces), color)


def _sheet(points: Array, color: Rgb = BLACK, texture: Array | None = None) -> Part:
    """The surface through a grid of points (rows, columns, 3); a texture's u runs along the columns."""
    index = np.arange(points.size // 3).reshape(points.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    uv = np.stack(np.meshgrid(*(np.linspace(0.002, 0.998, count) for count in points.shape[1::-1])), -1)
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    return Part(points.reshape(-1, 3), faces, color, texture, None if texture is None else uv.reshape(-1, 2))


def _panel(x: float, width: float, height: float, texture: Array) -> Part:
    """An image that faces forwards."""
    return _sheet(np.array([[[x, y * width, z * height] for y in (-0.5, 0.5)] for z in (-0.5, 0.5)]), texture=texture)


def _lathe(profile: Sequence[tuple[float, float]] | Array, color: Rgb = BLACK, texture: Array | None = None) -> Part:
    """A profile of (radius, z), spun about z."""
    radius, z = np.transpose(profile)[..., None]
    turn = np.linspace(0, 2 * np.pi, 29)
    return _sheet(np.stack(np.broadcast_arrays(radius * np.cos(turn), radius * np.sin(turn), z), -1), color, texture)


def _turned(parts: list[Part], axes: str, degrees: float | list[float]) -> list[Part]:
    matrix = Rotation.from_euler(axes, degrees, degrees=True).as_matrix()
    return [replace(part, vertices=part.vertices @ matrix.T) for part in parts]


def _framed(rng: Rng, width: float, height: float, image: Array) -> list[Part]:
    color, bar = FRAMES[rng.integers(len(FRAMES))], rng.uniform(0.02, 0.045)
    sides = [_box((0.035, bar, height), (0, side * (width - bar) / 2, 0), color) for side in (-1, 1)]
    ends = [_box((0.035, width - 2 * bar, bar), (0, 0, side * (height - bar) / 2), color) for side in (-1, 1)]
    back = _box((0.004, width - bar, height - bar), (-0.014, 0, 0), color)
    return [*sides, *ends, back, _panel(0.005, width - 2 * bar, height - 2 * bar, image)]


def _picture(rng: Rng, style: int) -> list[Part]:
    width = rng.uniform(0.45, 0.95)
    image = artwork.painting(rng, style)
    if rng.random() < 0.4:
        image = np.pad(image, ((28, 28), (28, 28), (0, 0)), constant_values=238)
    return _framed(rng, width, width * (1.3 if width < 0.58 else rng.uniform(0.62, 0.8)), image)


def _mirror(rng: Rng, style: int) -> list[Part]:
    rows, columns = np.mgrid[0:1:256j, 0:1:256j][..., None]
    glints = sum(np.exp(-(((0.6 * rows + columns - at) / width) ** 2)) for at, width in ((0.55, 0.1), (0.8, 0.03)))
    glass = np.array([186, 200, 208]) - 45 * rows + 38 * glints + 5 * artwork.mottle(rng, 25.0)
    return _framed(rng, rng.uniform(0.45, 0.6), 0.7 + 0.12 * style, artwork.to_bytes(glass))


def _wall_clock(rng: Rng, style: int) -> list[Part]:
    radius = rng.uniform(0.15, 0.19)
    inner = radius - 0.018
    rim = _lathe([(0, 0), (radius, 0), (radius, 0.04), (inner, 0.04), (inner, 0.025)], FRAMES[rng.integers(3)])
    face = _lathe([(0, 0.025), (inner, 0.025)])
    face = replace(face, texture=artwork.dial(rng), uv=face.vertices[:, :2] / inner * 0.499 + 0.5)
    return _turned([rim, face], "xz", [90, 90])


def _pillow(rng: Rng, style: int) -> list[Part]:
    """A cushion on its edge, leaning back."""
    width, height, thickness = rng.uniform([0.4, 0.36, 0.065], [0.48, 0.42, 0.08])
    up, across = np.sin(np.mgrid[-1:1:17j, -1:1:17j] * np.pi / 2)
    bulge = thickness * ((1 - up**2) * (1 - across**2)) ** 0.42
    y, z = across * width / 2 * (0.92 + 0.08 * up**2), up * height / 2 * (0.92 + 0.08 * across**2)
    front, back = (np.stack([side * bulge, y, z], -1) for side in (1, -1))
    return _turned([_sheet(np.concatenate([front, back[::-1]]), texture=artwork.cloth(rng, style))], "y", -20)


def _upright_book(rng: Rng, style: int) -> list[Part]:
    """Its cover faces forwards."""
    thickness, width, height = rng.uniform([0.03, 0.15, 0.22], [0.05, 0.19, 0.27])
    x, y = thickness / 2, width / 2
    outline = [(-x, y), (-x, -y), (x, -y), (x, y)]
    cover = _sheet(
        np.array([[(*at, z * height) for at in outline] for z in (-0.5, 0.5)]), BLACK, artwork.book_cover(rng)
    )
    assert cover.uv is not None
    cover = replace(cover, uv=np.c_[np.tile([0.1, 0.05, 0.01, 0.99], 2), cover.uv[:, 1]])
    return [cover, _box((thickness - 0.006, width - 0.008, height - 0.008), (0, 0, 0), (238, 232, 214))]


def _book(rng: Rng, style: int) -> list[Part]:
    return _turned(_upright_book(rng, style), "y", -90)


def _round_fruit(rng: Rng, radius: float, dimple: float, skin: Array) -> Part:
    angle = np.linspace(np.pi, 0, 17)
    dents = dimple * (np.exp(-((angle / 0.4) ** 2)) + 0.5 * np.exp(-(((np.pi - angle) / 0.4) ** 2)))
    profile = np.c_[np.sin(angle) * (1 + 0.3 * dimple * np.cos(angle)), np.cos(angle) * (1 - dents)]
    return _lathe(profile * radius * rng.uniform(0.95, 1.05), texture=artwork.to_bytes(skin))


def _apple(rng: Rng, style: int) -> list[Part]:
    skin = np.array([(180, 30, 30), (130, 175, 50)][style % 2]) + artwork.mottle(rng, (30.0, 5.0)) * (10, 14, 3)
    return [_round_fruit(rng, 0.043, 0.28, skin), _lathe([(0.0015, 0.028), (0.0025, 0.052), (0, 0.052)], WALNUT)]


def _orange(rng: Rng, style: int) -> list[Part]:
    skin = np.array([240, 135, 20]) + 5 * artwork.mottle(rng, 2.0)
    return [_round_fruit(rng, 0.042, 0.05, skin), _lathe([(0.004, 0.038), (0, 0.043)], (90, 100, 40))]


def _banana(rng: Rng, style: int) -> list[Part]:
    along = np.linspace(-1, 1, 21)
    girth = np.interp(along, [-1, -0.95, -0.65, 0, 0.55, 0.8, 0.98, 1], [0, 6, 16, 19, 16, 6, 5, 0]) / 1000
    tips = np.abs(np.linspace(-1, 1, 256))[:, None, None] ** 30
    skin = (1 - tips) * (np.array([236, 202, 56]) + 5 * artwork.mottle(rng, 6.0)) + tips * WALNUT
    straight = _lathe(np.c_[girth, along * rng.uniform(0.8, 0.95)], texture=artwork.to_bytes(skin))
    out, up, bend = straight.vertices.T
    return [replace(straight, vertices=np.c_[(0.12 + out) * np.cos(bend), (0.12 + out) * np.sin(bend), up])]


def _floor_lamp(rng: Rng, style: int) -> list[Part]:
    height, wide, tall = rng.uniform([1.45, 0.18, 0.24], [1.7, 0.23, 0.32])
    stem = [(0.15, 0), (0.15, 0.02), (0.03, 0.04), (0.014, 0.08), (0.014, height - 0.1), (0, height - 0.1)]
    shade = [(wide, height - tall), (wide * (0.55, 1.0, 0.75)[style % 3], height)]
    cloth = ((250, 238, 205), (245, 243, 238), (228, 200, 150))[rng.integers(3)]
    return [_lathe(stem, (BLACK, SILVER, WALNUT)[rng.integers(3)]), _lathe(shade, cloth)]


def _ottoman(rng: Rng, style: int) -> list[Part]:
    radius, top = rng.uniform([0.24, 0.38], [0.3, 0.44])
    profile = [(0, 0.08), (0.96, 0.08), (1, 0.1), (1, top - 0.13), (0.96, top - 0.12), (1, top - 0.1), (1, top - 0.04)]
    profile += [(0.97, top - 0.015), (0.9, top), (0.5, top), (0, top)]
    body = _lathe(np.array(profile) * (radius, 1), texture=artwork.cloth(rng, 0))
    if style % 2:
        xy = body.vertices[:, :2]
        squared = np.linalg.norm(xy, axis=1) / np.maximum(np.linalg.norm(xy, ord=8, axis=1), 1e-9)
        body = replace(body, vertices=np.c_[xy * squared[:, None] * (0.9, 1.15), body.vertices[:, 2]])
    legs = [_box((0.04, 0.04, 0.08), (x * radius, y * radius, 0.04), WALNUT) for x in (-0.6, 0.6) for y in (-0.6, 0.6)]
    return [body, *legs]


def _bowl(rng: Rng, style: int) -> list[Part]:
    radius, height = rng.uniform([0.085, 0.07], [0.13, 0.095])
    angle = np.linspace(0.45, (1.5, 1.15)[style % 2], 7)
    side = np.c_[np.sin(angle), np.cos(angle[0]) - np.cos(angle)]
    side *= (radius, height) / side[-1]
    return [_lathe(np.concatenate([[(0, 0)], side, side[::-1] * (0.94, 0.92) + (0, 0.006), [(0, 0.006)]]))]


def _kettle(rng: Rng, style: int) -> list[Part]:
    """A jug kettle, or one for the stove with its handle on top."""
    color, arc = (SILVER, (238, 238, 234), (170, 40, 36))[rng.integers(3)], np.linspace(0, np.pi, 9)
    if style % 2:
        body = [(0, 0), (0.098, 0), (0.102, 0.03), (0.095, 0.07), (0.075, 0.11), (0.045, 0.13), (0, 0.136)]
        handle, spout = np.c_[0.07 * np.cos(arc), 0.11 + 0.11 * np.sin(arc) ** 0.6], [(0.08, 0.05), (0.15, 0.125)]
    else:
        body = [(0, 0), (0.082, 0), (0.082, 0.03), (0.076, 0.11), (0.062, 0.195), (0.05, 0.208), (0, 0.215)]
        handle, spout = (
            np.c_[-0.06 - 0.07 * np.sin(arc) ** 0.6, 0.115 + 0.075 * np.cos(arc)],
            [(0.05, 0.15), (0.1, 0.2)],
        )
    top = body[-1][1]
    knob = _lathe([(0.007, top - 0.002), (0.016, top + 0.016), (0, top + 0.02)])
    return [_lathe(body, color), knob, _tube(handle, 0.01, BLACK), _tube(np.array(spout), 0.016, color)]


def _tube(path: Array, radius: float, color: Rgb) -> Part:
    """Along a path of (y, z)."""
    ahead = np.gradient(path, axis=0)
    out = (ahead[:, ::-1] * (-1, 1) / np.linalg.norm(ahead, axis=1, keepdims=True))[:, None]
    turn = np.linspace(0, 2 * np.pi, 11)[:, None]
    ring = path[:, None] + radius * np.cos(turn) * out
    return _sheet(np.dstack([np.broadcast_to(radius * np.sin(turn.T), ring.shape[:2]), ring]), color)


def _monitor(rng: Rng, style: int) -> list[Part]:
    width, case = rng.uniform(0.5, 0.6), (BLACK, SILVER)[style % 2]
    height = width * 0.6
    screen = np.array([22, 26, 34]) + np.linspace(26, 0, 256)[:, None, None] + 3 * artwork.mottle(rng, 40.0)
    return [
        _box((0.025, width, height), (0, 0, 0), case),
        _panel(0.0135, width - 0.03, height - 0.035, artwork.to_bytes(screen)),
        _box((0.025, 0.06, 0.26), (-0.025, 0, -height / 2 + 0.02), case),
        _box((0.18, 0.24, 0.012), (0, 0, -height / 2 - 0.11), case),
    ]


def _keyboard(rng: Rng, style: int) -> list[Part]:
    case, caps = (((18, 18, 20), (72, 72, 76)), ((150, 152, 156), (240, 240, 240)))[style % 2]
    width, depth = rng.uniform([0.4, 0.13], [0.45, 0.16])
    standing = [_box((0.022, width, depth), (0, 0, 0), case), _panel(0.012, width, depth, artwork.keys(case, caps))]
    return _turned(standing, "y", -90)


def _open_refrigerator(size: Vector, number: int) -> list[Part]:
    """Its door has slid back along one side, so it needs no room to swing."""
    (depth, width, height), wall, white = size, 0.05, (238, 240, 242)
    sides = [_box((depth, wall, height), (0, side * (width - wall) / 2, height / 2), SILVER) for side in (-1, 1)]
    back = _box((wall, width - 2 * wall, height), ((wall - depth) / 2, 0, height / 2), white)
    levels = (0.05, 0.45, 0.8, 1.15, height - 0.015)
    return [*sides, back, *(_box((depth - wall, width - 2 * wall, 0.03), (wall / 2, 0, z), white) for z in levels)]


def _toy_bin(size: Vector, number: int) -> list[Part]:
    """An open plastic tub with a rim, and coloured squares on its sides."""
    (depth, width, height), wall = size, 0.012
    plastic, prints = ((40, 110, 200), (215, 50, 45))[number % 2], ((245, 205, 40), (60, 170, 80), (245, 245, 240))
    parts = [_box((depth - 0.04, width - 0.04, wall), (0, 0, wall / 2), plastic)]
    for side in (-1, 1):
        x, y = side * (depth / 2 - 0.02), side * (width / 2 - 0.02)
        parts += [_box((wall, 2 * abs(y), height), (x, 0, height / 2), plastic)]
        parts += [_box((2 * abs(x), wall, height), (0, y, height / 2), plastic)]
        parts += [_box((0.04, width, 0.03), (x, 0, height - 0.015), prints[0])]
        parts += [_box((depth, 0.04, 0.03), (0, y, height - 0.015), prints[0])]
        parts += [_box((0.016, 0.1, 0.1), (x, 0.14 * (n - 1), height / 2), color) for n, color in enumerate(prints)]
    return parts


def _person(size: Vector, number: int) -> list[Part]:
    """Standing, with the arms down."""
    (depth, width, height), skin, shirt, trousers = size, (214, 168, 134), (45, 120, 125), (48, 54, 78)
    turn = np.linspace(0, np.pi, 11)
    parts = [_lathe(np.c_[0.095 * np.sin(turn), height - 0.12 - 0.12 * np.cos(turn)], skin)]
    parts += [_box((0.7 * depth, 0.66 * width, 0.5 * height - 0.23), (0, 0, 0.75 * height - 0.115), shirt)]
    for side in (-1, 1):
        leg, arm = side * 0.175 * width, side * (width / 2 - 0.04)
        parts += [_box((depth, 0.11, 0.07), (0, leg, 0.035), BLACK)]
        parts += [_box((0.55 * depth, 0.3 * width, 0.5 * height), (0, leg, 0.25 * height), trousers)]
        parts += [_box((0.09, 0.08, 0.55), (0, arm, height - 0.52), shirt)]
        parts += [_box((0.08, 0.04, 0.15), (0, arm, height - 0.87), skin)]
    return parts


def _bank_card(size: Vector, number: int) -> list[Part]:
    """Upright in a little stand, with its chip and a slip of paper stuck on."""
    depth, width, height = size
    return [
        _box((depth, width / 2, 0.012), (0, 0, 0.006), WALNUT),
        _box((0.002, width, height - 0.008), (0, 0, height / 2 + 0.004), (30, 70, 160)),
        _box((0.003, 0.012, 0.01), (0, -0.3 * width, 0.65 * height), (205, 170, 70)),
        _box((0.003, 0.04, 0.022), (0, 0.18 * width, 0.55 * height), (250, 235, 120)),
    ]


_SIZED_MAKERS: dict[str, Callable[[Vector, int], list[Part]]] = {
    "bank card": _bank_card,
    "person": _person,
    "open refrigerator": _open_refrigerator,
    "toy bin": _toy_bin,
}
_MAKERS: dict[str, Callable[[Rng, int], list[Part]]] = {
    "apple": _apple,
    "banana": _banana,
    "book": _book,
    "bowl": _bowl,
    "floor lamp": _floor_lamp,
    "kettle": _kettle,
    "keyboard": _keyboard,
    "mirror": _mirror,
    "monitor": _monitor,
    "orange": _orange,
    "ottoman": _ottoman,
    "picture": _picture,
    "pillow": _pillow,
    "upright book": _upright_book,
    "wall clock": _wall_clock,
}
