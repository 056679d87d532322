"""Rooms, cut from the grid at its doorways and named by what stands in them."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.scene.model import Room
from xiao_hei_core.scene.vocabulary import kind_of

CELL_M = 0.1
WIDEST_DOOR_M, WIDEST_ARCH_M = 1.25, 1.9
SMALLEST_CORE_M2 = 0.15  # of floor that is further than half a door from every wall
NAMING_VOTES, UNNAMED = 2, "room"
ROOM_NAMES = "kitchen", "bathroom", "bedroom", "living room", "office", "dining room"  # the first wins a tie


class Space(NamedTuple):
    """What lies between doorways, and its parts between wider openings."""

    outline: shapely.Polygon
    parts: list[shapely.Polygon]


def room_outlines(grid: OccupancyGrid) -> list[shapely.Polygon]:
    return [space.outline for space in spaces(grid)]


def spaces(grid: OccupancyGrid, indoors: shapely.Geometry | None = None) -> list[Space]:
    """`indoors` is an area that is known to hold no wall."""
    if not grid.layers.size:
        return []
    step = max(1, round(CELL_M / grid.resolution))
    cell = step * grid.resolution
    walls = ndimage.maximum_filter(grid.opaque(), size=step + 1)[::step, ::step]
    if indoors is not None:
        x, y = grid.to_world(np.argwhere(walls) * step).T
        walls[walls.copy()] = ~shapely.contains_xy(indoors, x, y)
    # Furniture is part of its room, and so is the floor that it hides.
    known = ndimage.binary_closing(np.pad(grid.layers["known"][::step, ::step], 3), iterations=3)[3:-3, 3:-3]
    floor = ndimage.binary_fill_holes(known) & ~walls
    pieces = ndimage.label(walls, np.ones((3, 3)))[0]
    floor |= walls & (np.bincount(pieces.ravel())[pieces] * cell**2 < 0.3)  # a floor lamp is no wall
    found = []
    for room in _cut(floor, cell, WIDEST_DOOR_M):
        parts = _cut(room, cell, WIDEST_ARCH_M)
        outlines = [_outline(mask, grid.origin, cell) for mask in (room, *parts * (len(parts) > 1))]
        found.append(Space(outlines[0], outlines[1:]))
    return found


def furnish(found: Sequence[Space], labels: Sequence[str], places: Sequence[Sequence[float]]) -> list[Room]:
    """Named rooms. A space is parted only where its parts have different uses, since furniture makes necks too."""
    outlines = []
    for space in found:
        names = [_name(_within(part, labels, places)) for part in space.parts]
        named = [part for part, name in zip(space.parts, names, strict=True) if name != UNNAMED]
        outlines += named if len(set(names) - {UNNAMED}) > 1 else [space.outline]
    rooms, used = [], Counter[str]()
    for outline in outlines:
        name = _name(_within(outline, labels, places))
        used[name] += 1
        room_id = name.replace(" ", "_") + (f"_{used[name]}" if used[name] > 1 else "")
        rooms.append(Room(room_id=room_id, name=name, outline=np.round(outline.exterior.coords[:-1], 2).tolist()))
    return rooms


def with_name(room: Room, labels: Sequence[str], places: Sequence[Sequence[float]]) -> Room:
    """One that had no name gets it from what stands in it now."""
    if room.name != UNNAMED:
        return room
    return room.model_copy(update={"name": _name(_within(shapely.Polygon(room.outline), labels, places))})


def room_ids(rooms: Sequence[Room], places: Sequence[Sequence[float]]) -> list[str | None]:
    nearest = nearest_outlines([shapely.Polygon(room.outline) for room in rooms], places)
    return [None if index is None else rooms[index].room_id for index in nearest]


def nearest_outlines(outlines: Sequence[shapely.Polygon], positions: Sequence[Sequence[float]]) -> list[int | None]:
    if not outlines or not positions:
        return [None] * len(positions)
    return list(shapely.STRtree(outlines).nearest(shapely.points(np.array(positions)[:, :2])).tolist())


def _cut(floor: Array, cell: float, widest_m: float) -> list[Array]:
    """Masks of the pieces that only openings narrower than `widest_m` join."""
    cores, _ = ndimage.label(ndimage.distance_transform_edt(floor) * cell > widest_m / 2)
    cores[np.bincount(cores.ravel())[cores] * cell**2 < SMALLEST_CORE_M2] = 0
    while (reached := floor & (cores == 0) & ((grown := ndimage.grey_dilation(cores, size=3)) > 0)).any():
        cores[reached] = grown[reached]
    return [cores == piece for piece in np.unique(cores[cores > 0])]


def _within(outline: shapely.Polygon, labels: Sequence[str], places: Sequence[Sequence[float]]) -> set[str]:
    return set(compress(labels, shapely.contains_xy(outline, [xy[0] for xy in places], [xy[1] for xy in places])))


def _name(labels: set[str]) -> str:
    votes = Counter(dict.fromkeys(ROOM_NAMES, 0))
    for label in labels:
        votes.update(dict(kind_of(label).marks))
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= NAMING_VOTES else UNNAMED


def _outline(mask: Array, origin: Array, cell: float) -> shapely.Polygon:
    edges = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(int))
    (rows, starts), (_, ends) = np.nonzero(edges == 1), np.nonzero(edges == -1)
    # Grown by a cell to reach the walls' faces, and with the bites of tall furniture filled in.
    area = shapely.union_all(shapely.box(starts, rows, ends, rows + 1))
    area = area.buffer(7, join_style="mitre").buffer(-6, join_style="mitre")
    ring = max(shapely.get_parts(area), key=lambda part: part.area).exterior.simplify(1.0)
    return shapely.Polygon(np.array(ring.coords) * cell + origin)
