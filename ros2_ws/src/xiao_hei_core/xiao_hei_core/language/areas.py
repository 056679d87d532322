"""The floor that the name of a room, or of a taught place, stands for."""

from typing import NamedTuple

import shapely

from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.scene.model import Scene

PLACE_M = 0.5  # a place's radius


class Area(NamedTuple):
    name: str  # as the scene has it
    shape: shapely.Geometry
    yaw: float | None = None  # only a place has one


def areas_named(name: str, scene: Scene) -> list[Area]:
    """A room that has been renamed still answers to the name in its id, unless another has taken that."""
    wanted = room_name(name)
    places = [each for each in scene.places if room_name(each.name) == wanted]
    rooms = [each for each in scene.rooms if room_name(each.name) == wanted]
    rooms = rooms or [each for each in scene.rooms if room_name(each.room_id.rstrip("_0123456789")) == wanted]
    found = [Area(each.name, shapely.Point(each.position[:2]).buffer(PLACE_M), each.yaw) for each in places]
    return found or [Area(each.name, shapely.Polygon(each.outline).buffer(0)) for each in rooms]
