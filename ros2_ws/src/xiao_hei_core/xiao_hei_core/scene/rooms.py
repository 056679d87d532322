"""Rooms, cut from the grid at its doorways and named by what stands in them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage

from xiao_hei_core.geometry import Array
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.scene.model import Room, SceneObject

CELL_M = 0.1
WIDEST_DOOR_M = 1.25
SMALLEST_CORE_M2 = 0.15  # of floor that is further than half a door from every wall
NAMING_VOTES = 2
_TELLTALES = {
    "kitchen": {"refrigerator": 3, "stove": 3, "dishwasher": 2, "microwave": 1, "kitchen cabinet": 1, "toaster": 1},
    "bathroom": {"toilet": 4, "bathtub": 4, "washing machine": 1, "towel": 1, "sink": 1},
    "bedroom": {"bed": 5, "wardrobe": 1, "nightstand": 1, "dresser": 1},
    "living room": {"sofa": 4, "coffee table": 2, "tv": 1, "tv stand": 1, "armchair": 1},
    "office": {"desk": 2, "office chair": 2, "monitor": 1, "keyboard": 1},
    "dining room": {"dining table": 2},
}


def room_outlines(grid: OccupancyGrid) -> list[shapely.Polygon]:
    if not grid.layers.size:
        return []
    step = max(1, round(CELL_M / grid.resolution))
    cell = step * grid.resolution
    walls = ndimage.maximum_filter(grid.opaque(), size=step + 1)[::step, ::step]
    # Furniture is part of its room, and so is the floor that it hides.
    known = ndimage.binary_closing(np.pad(grid.layers["known"][::step, ::step], 3), iterations=3)[3:-3, 3:-3]
    floor = ndimage.binary_fill_holes(known) & ~walls
    pieces = ndimage.label(walls, np.ones((3, 3)))[0]
    floor |= walls & (np.bincount(pieces.ravel())[pieces] * cell**2 < 0.3)  # a floor lamp is no wall
    cores, _ = ndimage.label(ndimage.distance_transform_edt(floor) * cell > WIDEST_DOOR_M / 2)
    cores[np.bincount(cores.ravel())[cores] * cell**2 < SMALLEST_CORE_M2] = 0
    while (reached := floor & (cores == 0) & ((grown := ndimage.grey_dilation(cores, size=3)) > 0)).any():
        cores[reached] = grown[reached]
    return [_outline(cores == room, grid.origin, cell) for room in np.unique(cores[cores > 0])]


def furnish(outlines: Sequence[shapely.Polygon], objects: Sequence[SceneObject]) -> tuple[list[Room], list[str | None]]:
    """The named rooms, and the id of each object's room."""
    homes = nearest_outlines(outlines, [thing.position for thing in objects])
    rooms, used = [], Counter[str]()
    for index, outline in enumerate(outlines):
        name = _name({thing.label for thing, home in zip(objects, homes, strict=True) if home == index})
        used[name] += 1
        room_id = name.replace(" ", "_") + (f"_{used[name]}" if used[name] > 1 else "")
        rooms.append(Room(room_id=room_id, name=name, outline=np.round(outline.exterior.coords[:-1], 2).tolist()))
    return rooms, [None if home is None else rooms[home].room_id for home in homes]


def nearest_outlines(outlines: Sequence[shapely.Polygon], positions: Sequence[Sequence[float]]) -> list[int | None]:
    if not outlines or not positions:
        return [None] * len(positions)
    return list(shapely.STRtree(outlines).nearest(shapely.points(np.array(positions)[:, :2])).tolist())


def _name(labels: set[str]) -> str:
    votes = {name: sum(weights.get(label, 0) for label in labels) for name, weights in _TELLTALES.items()}
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= NAMING_VOTES else "room"


def _outline(mask: Array, origin: Array, cell: float) -> shapely.Polygon:
    edges = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(int))
    (rows, starts), (_, ends) = np.nonzero(edges == 1), np.nonzero(edges == -1)
    # Grown by a cell to reach the walls' faces, and with the bites of tall furniture filled in.
    area = shapely.union_all(shapely.box(starts, rows, ends, rows + 1))
    area = area.buffer(7, join_style="mitre").buffer(-6, join_style="mitre")
    ring = max(shapely.get_parts(area), key=lambda part: part.area).exterior.simplify(1.5)
    return shapely.Polygon(np.array(ring.coords) * cell + origin)
