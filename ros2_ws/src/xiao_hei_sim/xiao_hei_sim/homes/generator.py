"""A furnished home from a name and a seed."""

import math
import zlib
from dataclasses import replace

import numpy as np
from shapely.ops import polylabel

from xiao_hei_core.geometry import Pose2D
from xiao_hei_sim.furniture import Library
from xiao_hei_sim.homes.clutter import decorate
from xiao_hei_sim.homes.layout import Layout
from xiao_hei_sim.homes.mess import make_untidy
from xiao_hei_sim.homes.model import Doorway, Home, Piece, RoomPlan
from xiao_hei_sim.homes.plans import floor_plan
from xiao_hei_sim.homes.recipes import RECIPES

ROOM_TRIES = 12  # after this many the fault is the plan's, and another is drawn
PLAN_TRIES = 50
MIN_OBJECTS = {"studio": 35, "apartment": 60, "house": 90}
MIN_LABELS = 25


def generate(name: str, seed: int, library: Library, untidy: bool = False) -> Home:
    rng = np.random.default_rng([zlib.crc32(name.encode()), seed])
    for _ in range(PLAN_TRIES):
        rooms, doorways = floor_plan(name, rng)
        layouts = []
        for room in rooms:
            if (layout := _furnish(room, doorways, library, seed, rng)) is None:
                break
            layouts.append(layout)
        else:
            if untidy and not make_untidy(layouts, rng):
                continue
            pieces = _numbered(layouts)
            if len(pieces) >= MIN_OBJECTS[name] and len({piece.label for piece in pieces}) >= MIN_LABELS:
                return Home(name, rooms, doorways, pieces, _start(layouts, rng), library)
    raise RuntimeError(f"no {name} could be furnished from seed {seed}")


def _furnish(
    room: RoomPlan, doorways: tuple[Doorway, ...], library: Library, seed: int, rng: np.random.Generator
) -> Layout | None:
    for _ in range(ROOM_TRIES):
        layout = Layout(room, doorways, library, seed, rng)
        if RECIPES[room.name](layout):
            decorate(layout)
            return layout
    return None


def _numbered(layouts: list[Layout]) -> tuple[Piece, ...]:
    """Each room counts its pieces from 1; the home counts through."""
    pieces: list[Piece] = []
    for layout in layouts:
        ids = {piece.object_id: number for number, piece in enumerate(layout.pieces, start=len(pieces) + 1)}
        pieces += [replace(each, object_id=ids[each.object_id], on=each.on and ids[each.on]) for each in layout.pieces]
    return tuple(pieces)


def _start(layouts: list[Layout], rng: np.random.Generator) -> Pose2D:
    """The most open spot of any room but the bathroom, facing anywhere."""
    rooms = [layout for layout in layouts if layout.room.name != "bathroom"]
    x, y = polylabel(rooms[rng.integers(len(rooms))].walkable, 0.02).coords[0]
    return Pose2D(round(x, 2), round(y, 2), round(rng.uniform(-math.pi, math.pi), 2))
