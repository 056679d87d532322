"""Building the home that a user's file describes, and saying what in it cannot be built."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.geometry import Pose2D, rotation_2d, wrap_angle
from xiao_hei_core.settings import Settings
from xiao_hei_sim.furniture import Library, prepare
from xiao_hei_sim.furniture.catalogue import Entry, choices, entries
from xiao_hei_sim.furniture.floors import FLOORS
from xiao_hei_sim.furniture.library import PAINTS
from xiao_hei_sim.homes.home_file import MAX_AREA_M2, Furnished, ObjectSpec, read_spec
from xiao_hei_sim.homes.model import CEILING_M, Doorway, Home, Piece, RoomPlan
from xiao_hei_sim.homes.surfaces import surface_of

MIN_ROOM_M = 1.0
SHELF_SEARCH_M = 0.1  # a shelf this far above the stated height is still the one meant


def load_written(path: Path, seed: int, settings: Settings) -> Home:
    return build_home(read_spec(path), path.stem, str(path), seed, settings)


def build_home(spec: Furnished, name: str, source: str, seed: int, settings: Settings) -> Home:
    """`source` says, in a refusal, where the description came from."""
    with _located(source):
        rooms = _rooms(spec)
        doorways = tuple(Doorway(door.at, door.width) for door in spec.doorways)
        for number, doorway in enumerate(doorways, start=1):
            if sum(doorway.span(wall) is not None for room in rooms for wall in room.walls) != 2:
                raise InputError(f"doorways #{number}: it does not fit in a wall that two rooms share; move it there")
        start = Pose2D(*spec.start.at, wrap_angle(math.radians(spec.start.facing_deg)))
        if not any(room.holds(start.x, start.y) for room in rooms):
            raise InputError(f"start: {list(spec.start.at)} is in no room; choose a spot on free floor")
    library, rng = prepare(settings), np.random.default_rng(seed)
    pieces: list[Piece] = []
    named: dict[str, Piece] = {}
    for number, wanted in enumerate(spec.objects, start=1):
        with _located(f"{source}: objects #{number}"):
            piece = _piece(number, wanted, _entry(wanted, seed, rng), named, library)
            room = next((room for room in rooms if room.holds(*piece.base[:2])), None)
            if room is None or piece.box.top > CEILING_M:
                raise InputError(f"the {piece.label} is outside every room; check its 'at' and 'height'")
            if wanted.id in named:
                raise InputError(f"the id {wanted.id!r} is taken; choose another")
        pieces.append(piece)
        if wanted.id is not None:
            named[wanted.id] = piece
    return Home(name, rooms, doorways, tuple(pieces), start, library)


@contextmanager
def _located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _rooms(spec: Furnished) -> tuple[RoomPlan, ...]:
    rooms: list[RoomPlan] = []
    seen: Counter[str] = Counter()
    for number, wanted in enumerate(spec.rooms, start=1):
        seen[wanted.name] += 1
        room_id = wanted.name if seen[wanted.name] == 1 else f"{wanted.name} {seen[wanted.name]}"
        room = RoomPlan(room_id, wanted.name, wanted.bounds, wanted.floor.lower(), wanted.wall_color)
        with _located(f"rooms #{number}"):
            if min(np.subtract(room.bounds[2:], room.bounds[:2])) < MIN_ROOM_M:
                raise InputError(f"its bounds span under {MIN_ROOM_M:g} m; give x min, y min, x max, y max")
            if room.floor not in FLOORS:
                raise unknown("floor", wanted.floor, FLOORS)
            if clash := next((other for other in rooms if other.interior.intersects(room.interior)), None):
                raise InputError(f"it overlaps the {clash.name}; rooms may share only an edge")
        rooms.append(room)
    if sum(room.interior.area for room in rooms) > MAX_AREA_M2:
        raise InputError(f"the rooms cover over {MAX_AREA_M2:g} square metres; make them smaller")
    return tuple(rooms)


def _entry(wanted: ObjectSpec, seed: int, rng: np.random.Generator) -> Entry:
    """`kind` is a model's name, a kind, or a label (which means the first kind that has it)."""
    word, catalogue = wanted.kind.lower(), entries()
    if word in catalogue:
        return catalogue[word]
    fitting = sorted((e for e in catalogue.values() if word in (e.kind, e.label)), key=lambda e: e.kind != word)
    if not fitting:
        raise unknown("kind", wanted.kind, sorted({entry.kind for entry in catalogue.values()}))
    models = choices(fitting[0].kind, seed)
    return models[rng.integers(len(models))]


def _piece(number: int, wanted: ObjectSpec, entry: Entry, named: dict[str, Piece], library: Library) -> Piece:
    color = wanted.color and wanted.color.lower().replace("grey", "gray")
    if color is not None and color not in PAINTS:
        raise unknown("color", wanted.color, PAINTS)
    if wanted.on is not None and wanted.on not in named:
        raise InputError(f"no object above it has the id {wanted.on!r}; list a support before what stands on it")
    support = None if wanted.on is None else named[wanted.on]
    at = wanted.at or (support.base[:2] if support else None)
    if at is None:
        raise InputError("it has no place; give 'at', 'on' or both")
    z, yaw = wanted.height or 0.0, math.radians(wanted.facing_deg or 0.0)
    if support is not None:
        z = _resting_height(at, wanted.height, support, library)
        yaw = support.yaw if wanted.facing_deg is None else yaw
    size = library.model(entry.name).size
    return Piece(number, entry.name, (*at, z), size, wrap_angle(yaw), color, support.object_id if support else None)


def _resting_height(at: tuple[float, float], height: float | None, support: Piece, library: Library) -> float:
    surface = surface_of(library.model(support.model))
    below = surface.top if height is None else height + SHELF_SEARCH_M - support.base[2]
    # A few rays, since one alone may drop through the gap between two planks.
    spots = (at - support.pose.xy) @ rotation_2d(support.yaw) + np.array([[0, 0], [0.01, 0.01], [-0.01, -0.01]])
    found = float(surface.heights(spots, below).max())
    if not math.isfinite(found):
        raise InputError(f"the {support.label} has no surface under {list(at)}; move it over its support")
    return support.base[2] + found
