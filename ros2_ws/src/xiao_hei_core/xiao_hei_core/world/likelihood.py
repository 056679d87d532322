"""Where in a home a thing is likely to be: by its room, its size, and what it usually stands on."""

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.language import Description
from xiao_hei_core.language.things import kinds_meant
from xiao_hei_core.perception.rooms import UNNAMED
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.vocabulary import Kind, kind_of
from xiao_hei_core.world.targets import FLOOR, FRONTIER, SURFACE, WALL, Targets
from xiao_hei_core.world.wanting import likely_room

ITS_ROOM, A_LIKELY_ROOM, ANOTHER_ROOM, THE_WRONG_ROOM = 6.0, 2.0, 0.3, 0.03
ITS_SUPPORT, ANOTHER_SUPPORT, BESIDE, BESIDE_M = 4.0, 0.3, 3.0, 1.2
# By where a kind stands. An opening counts for the whole room behind it, and what has not been seen passes for a wall.
_BY_PLACE = {
    "surface": {SURFACE.name: 1.0, WALL.name: 0.5, FLOOR.name: 0.5, FRONTIER.name: 3.0},
    "floor": {SURFACE.name: 0.1, WALL.name: 1.0, FLOOR.name: 1.0, FRONTIER.name: 3.0},
    "wall": {SURFACE.name: 0.05, WALL.name: 1.0, FLOOR.name: 0.3, FRONTIER.name: 3.0},
    "any": {SURFACE.name: 0.7, WALL.name: 0.7, FLOOR.name: 1.0, FRONTIER.name: 3.0},
}


def odds_of(description: Description, targets: Targets, scene: Scene) -> Array:
    """For each target, against 1 for a place of which nothing is known."""
    points, room = shapely.points(targets.xy), likely_room(description)
    kinds = kinds_meant(description.noun) or [Kind(description.noun)]
    return np.asarray(np.mean([_of_kind(kind, room, targets, points, scene) for kind in kinds], axis=0))


def _of_kind(kind: Kind, its_room: str | None, targets: Targets, points: Array, scene: Scene) -> Array:
    odds = np.array([_BY_PLACE[kind.place].get(name, 1.0) for name in targets.names])
    likely = {kind_of(label).room for label in (*kind.found_on, *kind.beside)} | {room for room, _ in kind.marks}
    certain = np.where(targets.names == FRONTIER.name, 0.5, 1)  # which may lead out of its room
    for room in (room for room in scene.rooms if room.name != UNNAMED):
        by_kind = A_LIKELY_ROOM if room.name in likely else ANOTHER_ROOM if kind.found_on or kind.marks else 1.0
        share = by_kind if its_room is None else ITS_ROOM if room.name == its_room else THE_WRONG_ROOM
        odds *= share ** (certain * shapely.contains_xy(shapely.Polygon(room.outline), *targets.xy.T))
    on_top = targets.names == SURFACE.name
    for thing in scene.objects:
        if kind.found_on and kind_of(thing.label).is_furniture:
            share = ITS_SUPPORT if thing.label in kind.found_on else ANOTHER_SUPPORT
            odds[on_top & shapely.dwithin(thing.box.footprint, points, 0.1)] *= share
    beside = [thing.box.footprint for thing in scene.objects if thing.label in kind.beside]
    return np.asarray(odds * np.where(shapely.dwithin(shapely.union_all(beside), points, BESIDE_M), BESIDE, 1))
