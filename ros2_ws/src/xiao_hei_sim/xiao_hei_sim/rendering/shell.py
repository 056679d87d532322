"""Walls, floors and ceilings as grids of quads, fine enough to carry shadows at their vertices."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_sim.furniture.model import Rgb
from xiao_hei_sim.homes.model import CEILING_M, DOOR_HEIGHT_M, WALL_THICKNESS_M, Home, RoomPlan, Wall

FLOOR_CELL_M = 0.1
WALL_CELL_M = 0.15
CEILING_CELL_M = 0.4
TRIM_M = 0.07  # skirting boards and door frames, which are painted on
TRIM_RGB: Rgb = (244, 243, 238)
CEILING_RGB: Rgb = (246, 245, 242)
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
    for room in home.rooms:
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
