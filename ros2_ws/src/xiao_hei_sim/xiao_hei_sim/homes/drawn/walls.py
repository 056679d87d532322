"""A plan's walls as solid blocks, around its doors and windows."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, rotation_2d
from xiao_hei_core.scene.box import Box
from xiao_hei_sim.homes.drawn.plan import Plan, color_of, footprint_of, metres, number, point_of
from xiao_hei_sim.homes.model import CEILING_M, THICKEST_WALL_M, WALL_RGB, Slab

ARC_STEP_RAD = 0.12
FULL_HEIGHT_M = 2.0  # a wall this high goes up to the ceiling
DOOR_FRAME_M = 0.04  # of a door's width, on each side
THINNEST_M = 0.005
APART_M = 0.0001  # no two walls are quite as thick, so that where they were drawn over each other one shows
ADDED_M = 0.1  # the thickness of a wall that was not drawn
PARALLEL = 0.85  # a cosine: a door beside a corner does not open the other wall


def slabs_of(plan: Plan, doors: Sequence[Element], shut: Sequence[Element]) -> tuple[Slab, ...]:
    """The `doors` are left open. What is `shut`, such as a window, fills its own hole."""
    holes = [(footprint_of(each), DOOR_FRAME_M, True) for each in doors]
    holes += [(footprint_of(each), THINNEST_M, False) for each in shut]
    slabs, thicknesses = [], {wall.get("id", ""): metres(wall, "thickness") for wall in plan.walls}
    for index, wall in enumerate(plan.walls):
        thickness = max(THINNEST_M, metres(wall, "thickness")) + APART_M * (index % 13)
        height = metres(wall, "height", 100 * plan.wall_height)
        height = CEILING_M if max(height, metres(wall, "heightAtEnd", 0)) >= FULL_HEIGHT_M else height
        colors = color_of(wall, "leftSideColor") or WALL_RGB, color_of(wall, "rightSideColor") or WALL_RGB
        joins = [max(0.0, thicknesses.get(wall.get(end, "none"), 0) / 2) for end in ("wallAtStart", "wallAtEnd")]
        for start, end in _segments(wall, thickness, joins):
            slabs += [Slab(box, *colors) for box in _blocks(start, end, thickness, height, holes)]
    return tuple(slabs)


def missing_walls(indoors: shapely.Geometry, slabs: Sequence[Slab]) -> Iterator[Slab]:
    """Where a room ends in the open, so that the base cannot leave the floor."""
    joined = indoors.buffer(THICKEST_WALL_M / 2, join_style="mitre").buffer(
        ADDED_M - THICKEST_WALL_M / 2, join_style="mitre"
    )
    walls = shapely.union_all([slab.box.footprint for slab in slabs]).buffer(2 * ADDED_M)
    for line in shapely.get_parts(joined.boundary.difference(walls)):
        for start, end in pairwise(shapely.get_coordinates(line)):
            run_on = (end - start) / max(math.dist(start, end), THINNEST_M) * ADDED_M
            for box in _blocks(start - run_on, end + run_on, ADDED_M, CEILING_M, ()) if run_on.any() else ():
                yield Slab(box, WALL_RGB, WALL_RGB)


def _segments(wall: Element, thickness: float, joins: Sequence[float]) -> Iterator[tuple[Array, Array]]:
    """Its middle line in straight parts, each run on far enough to close the corner with the next."""
    start, end = np.array(point_of(wall, "Start")), np.array(point_of(wall, "End"))
    if math.dist(start, end) < THINNEST_M:
        return
    extent, line = float(np.clip(number(wall, "arcExtent", 0), -6, 6)), [start, end]
    if abs(extent) > ARC_STEP_RAD:  # a positive one bulges to the left
        centre = (start + end) / 2 + rotation_2d(-math.pi / 2) @ (end - start) / 2 / math.tan(extent / 2)
        turns = np.linspace(0, -extent, math.ceil(abs(extent) / ARC_STEP_RAD) + 1)
        line = [centre + rotation_2d(turn) @ (start - centre) for turn in turns]
    overruns = [ARC_STEP_RAD * thickness / 2] * len(line)
    overruns[0], overruns[-1] = (each - THINNEST_M for each in joins)  # so that no end shows through the other face
    for (first, before), (second, after) in pairwise(zip(line, overruns, strict=True)):
        along = (second - first) / math.dist(first, second)
        yield first - before * along, second + after * along


def _blocks(
    start: Array, end: Array, thickness: float, height: float, holes: Sequence[tuple[Box, float, bool]]
) -> Iterator[Box]:
    length = math.dist(start, end)
    along, outline = (end - start) / length, shapely.LineString([start, end]).buffer(thickness / 2, cap_style="flat")
    yaw, spans = math.atan2(along[1], along[0]), []
    for box, frame, to_the_floor in holes:
        if abs(math.sin(box.yaw - yaw)) > PARALLEL and box.footprint.intersects(outline):
            middle, half = (box.position[:2] - start) @ along, box.size[1] / 2 - frame
            spans.append((middle - half, middle + half, 0.0 if to_the_floor else box.bottom, box.top - frame))
    for low, high in pairwise(np.unique(np.clip([0, length, *(at for each in spans for at in each[:2])], 0, length))):
        x, y = (start + along * (low + high) / 2).tolist()
        bottom = 0.0
        for under, over in [*sorted(each[2:] for each in spans if each[0] < (low + high) / 2 < each[1]), (height,) * 2]:
            top = min(under, height)
            if min(top - bottom, high - low) > THINNEST_M / 10:
                yield Box((x, y, (bottom + top) / 2), (float(high - low), thickness, top - bottom), yaw)
            bottom = max(bottom, over)
