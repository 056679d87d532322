"""A base map from a robot's SLAM, with the room names that its owner gives."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import shapely
from pydantic import Field, model_validator

from household_mcp_bridge.user_files import Record, read_record
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.map_file import load_map
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.scene.model import Room
from xiao_hei_core.scene.rooms import nearest_outlines, room_outlines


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
class SlamMap:
    """A `BaseMap`."""

    grid: OccupancyGrid
    rooms: tuple[Room, ...]


def load_rooms(path: Path | None) -> list[NamedRoom]:
    return [] if path is None else read_record(path.expanduser(), RoomsFile).rooms


def earlier_map(folder: Path | None) -> SlamMap | None:
    """What an earlier run mapped, for a robot that has no other base map."""
    if folder is None or not (folder / "map.yaml").exists():
        return None
    grid = load_map(folder / "map.yaml")
    return SlamMap(grid, load_scene(folder / "scene.json").rooms or with_rooms(grid, []).rooms)


def with_rooms(grid: OccupancyGrid, named: list[NamedRoom]) -> SlamMap:
    """Rooms are cut at the map's doorways, except where the owner has drawn them."""
    shapes = [(room.name, shapely.Polygon(room.outline)) for room in named if room.outline is not None]
    drawn = shapely.union_all([shape for _, shape in shapes])
    cut = [outline for outline in room_outlines(grid) if outline.intersection(drawn).area < outline.area / 2]
    pointed = [room for room in named if room.at is not None]
    names = dict(zip(nearest_outlines(cut, [room.at for room in pointed if room.at]), pointed, strict=True))
    shapes += [(names[index].name if index in names else "room", outline) for index, outline in enumerate(cut)]
    rooms, used = [], Counter[str]()
    for name, shape in shapes:
        used[name] += 1
        room_id = name if used[name] == 1 else f"{name} {used[name]}"
        rooms.append(Room(room_id=room_id, name=name, outline=tuple(shape.exterior.coords)[:-1]))
    return SlamMap(grid, tuple(rooms))
