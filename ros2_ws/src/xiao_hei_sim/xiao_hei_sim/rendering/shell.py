"""Walls, floors and ceilings as grids of quads, fine enough to carry shadows at their vertices."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, rotation_2d
from xiao_hei_sim.furniture.model import Rgb
from xiao_hei_sim.homes.model import (
    CEILING_M,
    DOOR_HEIGHT_M,
    THICKEST_WALL_M,
    WALL_THICKNESS_M,
    Home,
    RoomPlan,
    Slab,
    Wall,
)

FLOOR_CELL_M = 0.1
WALL_CELL_M = 0.15
CEILING_CELL_M = 0.4
TRIM_M = 0.07  # skirting boards and door frames, which are painted on
TRIM_RGB: Rgb = (244, 243, 238)
CEILING_RGB: Rgb = (246, 245, 242)
UNDERLAY_M = 0.0002  # each drawn floor lies this much under the last, so that where two overlap one shows
FINISH, TRIM, OPEN = 0, 1, -1  # what a cell is made of


@dataclass(frozen=True, eq=False)
class Panel:
    points: Array  # (rows, columns, 3)
    normal: Array
    cells: Array  # (rows - 1, columns - 1) of FINISH, TRIM or OPEN
    finish: Rgb | str  # a colour, or the name of a floor
    room: RoomPlan

    def faces(self) -> tuple[Array, Array]:
        """The triangles (m, 3), and which of them are trim."""
        index = np.arange(self.points.size // 3).reshape(self.points.shape[:2])
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        solid = self.cells != OPEN
        return np.stack([a, b, c, a, c, d], -1)[solid].reshape(-1, 3), np.repeat(self.cells[solid] == TRIM, 2)


def panels(home: Home) -> Iterator[Panel]:
    for slab in home.slabs:
        yield from _sides(slab, home)
    for number, room in enumerate(home.rooms):
        if room.outline:
            yield from _floor_and_ceiling(room, home, number * UNDERLAY_M)
            continue
        # Floor and ceiling run on under the walls, so that they meet the next room's in a doorway.
        left, bottom, right, top = room.bounds
        for z, cell, finish in ((0.0, FLOOR_CELL_M, room.floor), (CEILING_M, CEILING_CELL_M, CEILING_RGB)):
            points = np.stack(np.meshgrid(_ticks([left, right], cell), _ticks([bottom, top], cell), z), -1)[:, :, 0]
            cells = np.full(np.subtract(points.shape[:2], 1), FINISH)
            yield Panel(points, np.array([0.0, 0.0, -1.0 if z else 1.0]), cells, finish, room)
        for wall in room.walls:
            spans = [span for doorway in home.doorways if (span := doorway.span(wall))]
            yield _wall(room, wall, spans)
            for span in spans:
                yield from _reveals(room, wall, span)


def _floor_and_ceiling(room: RoomPlan, home: Home, offset: float) -> Iterator[Panel]:
    """Of a drawn room. They run on under its walls, as far as the next room."""
    others = shapely.union_all([other.interior for other in home.rooms if other is not room])
    area = room.interior.buffer(THICKEST_WALL_M).difference(others)
    left, bottom, right, top = area.bounds
    for z, cell, finish in ((-offset, FLOOR_CELL_M, room.floor), (CEILING_M + offset, CEILING_CELL_M, CEILING_RGB)):
        points = np.stack(np.meshgrid(_ticks([left, right], cell), _ticks([bottom, top], cell), z), -1)[:, :, 0]
        middles = (points[1:, 1:, :2] + points[:-1, :-1, :2]) / 2
        own, near, foreign = (
            shapely.contains_xy(each.buffer(0.71 * cell), *np.moveaxis(middles, -1, 0))
            for each in (room.interior, area, others)
        )
        cells = np.where(own | (near & ~foreign), FINISH, OPEN)
        yield Panel(points, np.array([0.0, 0.0, -1.0 if z > 0 else 1.0]), cells, finish, room)


def _sides(slab: Slab, home: Home) -> Iterator[Panel]:
    """Those that are near a room, each lit by the lamp of the room that it faces."""
    box, axes = slab.box, np.eye(3)
    axes[:2, :2] = rotation_2d(box.yaw).T
    for axis, sign in product(range(3), (1, -1)):
        normal, (across, up) = sign * axes[axis], (other for other in range(3) if other != axis)
        middle = box.position + normal * box.size[axis] / 2
        before = shapely.Point((middle + normal * WALL_THICKNESS_M)[:2])
        room = min(home.rooms, key=lambda room: room.interior.distance(before))
        if not 0.001 < middle[2] < CEILING_M - 0.001 or room.interior.distance(box.footprint) > THICKEST_WALL_M:
            continue
        skirting = [TRIM_M - box.position[2]] * (up == 2 and box.bottom < TRIM_M < box.top)
        along = _ticks(np.array([-0.5, 0.5]) * box.size[across], WALL_CELL_M)
        rising = _ticks([*np.array([-0.5, 0.5]) * box.size[up], *skirting], WALL_CELL_M)
        points = middle + along[:, None] * axes[across] + rising[:, None, None] * axes[up]
        cells = np.where(points[1:, 1:, 2] < TRIM_M + 0.001, TRIM, FINISH)
        yield Panel(points, normal, cells, slab.right if (axis, sign) == (1, -1) else slab.left, room)


def _ticks(fixed: Iterable[float], cell: float) -> Array:
    """The fixed values, with more between them so that no step exceeds `cell`."""
    ends = np.unique(np.round(list(fixed), 6))
    steps = [np.linspace(a, b, math.ceil((b - a) / cell), endpoint=False) for a, b in pairwise(ends)]
    return np.concatenate([*steps, ends[-1:]])


def _wall(room: RoomPlan, wall: Wall, spans: list[tuple[float, float]]) -> Panel:
    edges = [edge for low, high in spans for edge in (low - TRIM_M, low, high, high + TRIM_M)]
    # A hair's overlap at the corners keeps rays from slipping between two walls.
    along = _ticks([-0.001, *np.clip(edges, 0, wall.length), wall.length + 0.001], WALL_CELL_M)
    up = _ticks([-0.001, TRIM_M, DOOR_HEIGHT_M, DOOR_HEIGHT_M + TRIM_M, CEILING_M + 0.001], WALL_CELL_M)
    s, z = np.meshgrid((along[1:] + along[:-1]) / 2, (up[1:] + up[:-1]) / 2)
    cells = np.where(z < TRIM_M, TRIM, FINISH)
    for margin, made_of in ((TRIM_M, TRIM), (0.0, OPEN)):
        for low, high in spans:
            cells[(s > low - margin) & (s < high + margin) & (z < DOOR_HEIGHT_M + margin)] = made_of
    points = np.append(wall.start, 0) + along[:, None] * np.append(wall.along, 0) + up[:, None, None] * (0, 0, 1)
    return Panel(points, np.append(wall.inward, 0), cells, room.wall_color, room)


def _reveals(room: RoomPlan, wall: Wall, span: tuple[float, float]) -> Iterator[Panel]:
    """This room's half of a doorway's two sides and its head."""
    low, high = span
    along, half = np.append(wall.along, 0), np.append(wall.inward, 0) * -(WALL_THICKNESS_M / 2 + 0.001)
    path = [
        np.append(wall.pose(s).xy, z) for s, z in ((low, 0), (low, DOOR_HEIGHT_M), (high, DOOR_HEIGHT_M), (high, 0))
    ]
    for start, end, normal in zip(path, path[1:], (along, np.array([0.0, 0.0, -1.0]), -along), strict=False):
        edge = np.linspace(start, end, 6)
        yield Panel(np.stack([edge, edge + half]), normal, np.full((1, 5), TRIM), TRIM_RGB, room)
