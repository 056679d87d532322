"""Homes that people drew in Sweet Home 3D."""

import math
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.settings import Settings
from xiao_hei_sim.furniture import prepare
from xiao_hei_sim.furniture.library import program_jar
from xiao_hei_sim.homes.drawn.furnishing import Models, pieces_of
from xiao_hei_sim.homes.drawn.naming import is_door
from xiao_hei_sim.homes.drawn.plan import Plan, color_of, footprint_of, metres, point_of, read_plan
from xiao_hei_sim.homes.drawn.walls import missing_walls, slabs_of
from xiao_hei_sim.homes.home_file import MAX_AREA_M2, MAX_EXTENT_M
from xiao_hei_sim.homes.model import Home, Piece, RoomPlan, Slab

LEAST_ROOM_M2 = 0.5
WALLED = 0.6  # of an area, for it to count as within the walls
BEYOND_DOOR_M = 0.5
START_CLEARANCE_M, PASSAGE_M, HEADROOM_M = 0.45, 0.27, 1.4


def load_drawn(path: Path, seed: int, settings: Settings) -> Home:
    """Its ground floor, with the inner doors taken off. `seed` picks where the robot starts."""
    try:
        plan = read_plan(path)
        rooms = _rooms(plan, slabs_of(plan, (), ()))
        indoors = shapely.union_all([room.interior for room in rooms])
        doors = [each for each in plan.furniture if is_door(each) and _joins_rooms(each, indoors)]
        shut = [each for each in plan.furniture if each.tag == "doorOrWindow" and each not in doors]
        empty = [each for each in shut if "frame" in each.get("catalogId", "").lower()]  # they would lead nowhere
        slabs = slabs_of(plan, doors, [each for each in shut if each not in empty])
        slabs += tuple(missing_walls(indoors, slabs_of(plan, (), ())))
        library = prepare(settings)
        shown = [each for each in plan.furniture if each not in doors + empty]
        pieces = pieces_of(shown, indoors, Models(plan, library, settings))
        start = _start(Home(path.stem, rooms, (), pieces, Pose2D(0, 0), library, slabs), seed)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Home(path.stem, rooms, (), pieces, start, library, slabs)


def examples(settings: Settings) -> dict[str, bytes]:
    """The program's own plans of flats, by their files' names."""
    with zipfile.ZipFile(program_jar(settings)) as jar:
        names = (name for name in jar.namelist() if re.search(r"/examples/\w*(Studio|Apartment)\w*\.xml$", name))
        return {name.rpartition("/")[2]: jar.read(name) for name in sorted(names)}


def _rooms(plan: Plan, slabs: Sequence[Slab]) -> tuple[RoomPlan, ...]:
    """Those that were drawn indoors, the smallest on top; and then whatever else the walls enclose."""
    outlines = {room: [*map(point_of, room.findall("point"))] for room in plan.rooms}
    drawn = {room: shapely.Polygon(corners).buffer(0) for room, corners in outlines.items() if len(corners) > 2}
    walls = shapely.union_all([slab.box.footprint for slab in slabs])
    enclosed = [shapely.Polygon(ring) for part in shapely.get_parts(walls.buffer(0.01)) for ring in part.interiors]
    areas = [*sorted(drawn.items(), key=lambda each: each[1].area), *((Element("room"), each) for each in enclosed)]
    walled, roofed = shapely.union_all(enclosed), sum(area.area for room, area in drawn.items() if _has_ceiling(room))
    rooms, taken, seen = list[RoomPlan](), shapely.Polygon(), Counter[str]()
    for room, area in areas:
        left = area.difference(taken).buffer(-0.1, join_style="mitre").buffer(0.1, join_style="mitre")
        taken = taken.union(area)
        outside = walled.intersection(area).area < WALLED * area.area
        if outside and (walled.area > WALLED * roofed or not _has_ceiling(room)):  # a porch, a terrace or a garden
            continue
        name = re.sub(r"[\s#\d]+$", "", " ".join(room.get("name", "").lower().split())[:60]) or "room"
        for part in (part for part in shapely.get_parts(left) if part.area >= LEAST_ROOM_M2):
            seen[name] += 1
            outline = tuple(map(tuple, np.round(part.exterior.simplify(0.005).coords[:-1], 3).tolist()))
            room_id = name if seen[name] == 1 else f"{name} {seen[name]}"
            rooms.append(RoomPlan(room_id, name, part.bounds, color_of(room, "floorColor") or "oak", outline=outline))
    if not rooms:
        raise InputError("it has no room; draw one, or walls that close round it")
    left, bottom, right, top = shapely.total_bounds([room.interior for room in rooms])
    if sum(room.interior.area for room in rooms) > MAX_AREA_M2 or max(right - left, top - bottom) > 2 * MAX_EXTENT_M:
        raise InputError(f"its rooms cover over {MAX_AREA_M2:g} square metres, or span over {2 * MAX_EXTENT_M:g} m")
    return tuple(rooms)


def _has_ceiling(room: Element) -> bool:
    return room.get("ceilingVisible") != "false"


def _joins_rooms(door: Element, indoors: shapely.Geometry) -> bool:
    box = footprint_of(door)
    step = np.array([math.cos(box.yaw), math.sin(box.yaw)]) * (metres(door, "depth") / 2 + BEYOND_DOOR_M)
    return all(indoors.intersects(shapely.LineString([box.position[:2], box.position[:2] + s])) for s in (step, -step))


def _start(home: Home, seed: int) -> Pose2D:
    """On open floor, in the largest part of the home that a base can drive about."""

    def in_the_way(piece: Piece) -> bool:
        return not piece.is_flat and piece.base[2] < HEADROOM_M

    free = home.floor().difference(shapely.union_all([each.box.footprint for each in filter(in_the_way, home.pieces)]))
    parts = shapely.get_parts(free.buffer(-PASSAGE_M))
    roomy = max(parts, key=lambda part: part.area, default=shapely.Polygon()).buffer(PASSAGE_M - START_CLEARANCE_M)
    if roomy.is_empty:
        raise InputError(f"it has no free floor {2 * START_CLEARANCE_M:g} m across for the robot to start on")
    rng = np.random.default_rng(seed)
    spots = np.r_[rng.uniform(roomy.bounds[:2], roomy.bounds[2:], (2000, 2)), roomy.representative_point().coords]
    x, y = spots[shapely.intersects_xy(roomy, *spots.T)][0].round(3).tolist()
    return Pose2D(x, y, round(rng.uniform(-math.pi, math.pi), 3))
