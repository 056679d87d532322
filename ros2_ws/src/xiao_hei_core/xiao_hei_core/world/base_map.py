"""A base map from a robot's SLAM, with the room names that its owner gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Literal

import numpy as np
import shapely
from pydantic import Field, model_validator

from xiao_hei_core.navigation.grid import OCCUPIED, OccupancyGrid
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.perception.rooms import UNNAMED, nearest_outlines, room_outlines
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.scene.model import Room
from xiao_hei_core.user_files import Record, read_record

NEAR_M, SPOT_M = 1.0, 0.1  # a room whose point is further from the map stays a spot, until the robot has found it


class NamedRoom(Record):
    name: str = Field(min_length=1, max_length=60)
    at: tuple[float, float] | None = None  # any point in it...
    outline: list[tuple[float, float]] | None = Field(None, min_length=3, max_length=100)  # ...or its corners

    @model_validator(mode="after")
    def _is_placed(self) -> "NamedRoom":
        if (self.at is None) == (self.outline is None):
            raise ValueError(f"give the {self.name} either 'at' or 'outline'")
        if self.outline is not None and not shapely.Polygon(self.outline).is_valid:
            raise ValueError(f"the {self.name}'s outline crosses itself; list its corners in order")
        return self


class RoomsFile(Record):
    format: Literal["xiao_hei.rooms"]
    version: Literal["1", 1]
    rooms: list[NamedRoom] = Field(max_length=60)


@dataclass(frozen=True, eq=False)
class BaseMap:
    """What SLAM and an owner would supply: where the floor is free, and the rooms' names. It holds no objects."""

    grid: OccupancyGrid
    rooms: tuple[Room, ...]


def planning_grid(seen: OccupancyGrid, base: OccupancyGrid) -> OccupancyGrid:
    """The base map with all that the robot has found standing on its free floor."""
    cells = base.cells()
    rows, columns = base.to_cell(seen.to_world(np.argwhere(seen.occupied()))).clip(0, np.subtract(cells.shape, 1)).T
    cells[rows, columns] = OCCUPIED
    grid = OccupancyGrid.from_cells(cells, base.origin, base.resolution)
    grid.keep_out, grid.personal_space = base.keep_out, seen.personal_space
    return grid


def load_rooms(path: Path | None) -> list[NamedRoom]:
    return [] if path is None else read_record(path.expanduser(), RoomsFile).rooms


def earlier_map(folder: Path | None) -> BaseMap | None:
    """What an earlier run mapped, for a robot that has no other base map."""
    if folder is None or not (folder / "map.yaml").exists():
        return None
    grid = load_map(folder / "map.yaml")
    return BaseMap(grid, load_scene(folder / "scene.json").rooms or with_rooms(grid, []).rooms)


def joined_rooms(named: Sequence[Room], found: Sequence[Room]) -> tuple[Room, ...]:
    """The rooms that the robot has found, each under the name of the partial base map's room that it grew from."""
    given = [room for room in named if room.name != UNNAMED]
    shapes = [shapely.Polygon(room.outline) for room in found]
    own = {n: given[at] for n, at in _outlines_at(shapes, [shapely.Polygon(each.outline) for each in given]).items()}
    rooms = [room for room in given if room not in own.values()]
    rooms += [own[n].model_copy(update={"outline": room.outline}) for n, room in enumerate(found) if n in own]
    for room in (room for n, room in enumerate(found) if n not in own):
        ids = chain([room.room_id], (f"{room.name} {number}" for number in count(2)))
        taken = {each.room_id for each in rooms}
        rooms.append(room.model_copy(update={"room_id": next(each for each in ids if each not in taken)}))
    return tuple(rooms)


def with_rooms(grid: OccupancyGrid, named: list[NamedRoom]) -> BaseMap:
    """Rooms are cut at the map's doorways, except where the owner has drawn them."""
    shapes = [(room.name, shapely.Polygon(room.outline)) for room in named if room.outline is not None]
    drawn = shapely.union_all([shape for _, shape in shapes])
    cut = [outline for outline in room_outlines(grid) if outline.intersection(drawn).area < outline.area / 2]
    spots = [(room.name, shapely.Point(room.at).buffer(SPOT_M, quad_segs=1)) for room in named if room.at is not None]
    names = _outlines_at(cut, [spot for _, spot in spots])
    shapes += [(spots[names[n]][0] if n in names else UNNAMED, outline) for n, outline in enumerate(cut)]
    shapes += [(name, spot) for name, spot in spots if all(spot.distance(each) > NEAR_M for each in cut)]
    rooms, used = [], Counter[str]()
    for name, shape in shapes:
        used[name] += 1
        room_id = name if used[name] == 1 else f"{name} {used[name]}"
        rooms.append(Room(room_id=room_id, name=name, outline=tuple(shape.exterior.coords)[:-1]))
    return BaseMap(grid, tuple(rooms))


def _outlines_at(outlines: Sequence[shapely.Polygon], places: Sequence[shapely.Polygon]) -> dict[int, int]:
    """For each outline that is the nearest to one of the places, and near it, the index of that place."""
    middles = [place.representative_point() for place in places]
    nearest = nearest_outlines(outlines, [middle.coords[0] for middle in middles])
    return {n: at for at, n in enumerate(nearest) if n is not None and outlines[n].distance(places[at]) <= NEAR_M}
