"""From an answer to the waypoints that carry it out."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.language import Answer, Leg
from xiao_hei_core.language.areas import Area, areas_named
from xiao_hei_core.navigation import follower
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.navigation.supervisor import Waypoint
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import Scene

STAND_OFF_M = 0.5  # from an object's footprint to the base's centre
COST_PER_M_OFF = 12.0  # metres of driving that it is worth to stand a metre nearer
MAX_BEYOND_M = 0.9
BESIDE_M = 2.0  # from an object: a base that gets no nearer has not reached it
GATE_DEPTH_M = 0.6  # a gap counts as passed only once the base is well beyond it
# A base plans its own way between waypoints, so they are set close enough that it keeps to ours.
SPACING_M, THROUGH_M, TIGHT_THROUGH_M = 0.9, 0.5, 0.25
AVOID_NEAR_M, AVOID_GAP_M = (0.9, 1.2), (0.15, 0.4)  # two rings, so that where one must be grazed it is the outer


def avoid_zones(avoid: Sequence[Leg], scene: Scene) -> list[shapely.Geometry]:
    zones = []
    for leg in avoid:
        boxes = [scene.by_id[object_id].box for object_id in leg.object_ids]
        if leg.room:
            zones += [area.shape for area in areas_named(leg.room, scene)]
        elif leg.action == "pass_between" and len(boxes) == 2:
            gap = shapely.shortest_line(boxes[0].footprint, boxes[1].footprint)
            span = shapely.union(gap, shapely.LineString([box.position[:2] for box in boxes]))
            zones += [span.buffer(margin) for margin in AVOID_GAP_M]
        else:
            zones += [box.footprint.buffer(margin) for box in boxes for margin in AVOID_NEAR_M]
    return zones


def plan_drive(answer: Answer, scene: Scene, grid: OccupancyGrid, start: Pose2D, radius: float) -> list[Waypoint]:
    """To the object of a reference, along the legs of a route, and nowhere for a count."""
    if answer.box is not None:
        paths = Paths(grid, start, radius)
        if not len(paths.points):
            return []
        there = Pose2D(*paths.points[_beside(answer.box, _room_of(answer.object_id, scene), paths, grid)].tolist())
        return [Waypoint(there._replace(yaw=there.bearing_to(answer.box.position)), f"go to the {answer.label}")]
    zones, waypoints = avoid_zones(answer.avoid, scene), list[Waypoint]()
    for leg in (leg for leg in answer.legs if leg.object_ids or leg.room):
        things = [scene.by_id[object_id] for object_id in leg.object_ids]
        reason = f"{leg.action.replace('_', ' ')} the {leg.room or ' and the '.join(thing.label for thing in things)}"
        paths = Paths(grid, start, radius, zones)
        if not len(paths.points):
            break
        if leg.room:
            area, index = _within(areas_named(leg.room, scene), paths)
            waypoints += _along(paths.path_to(index), start.yaw, reason)
            if area.yaw is not None:
                waypoints[-1] = replace(waypoints[-1], pose=waypoints[-1].pose._replace(yaw=area.yaw))
            start = waypoints[-1].pose
            continue
        if leg.action == "pass_between" and len(things) == 2:
            stops = _gate(things[0].box, things[1].box, paths)
        else:
            stops = [paths.points[_beside(things[0].box, _room_of(things[0].object_id, scene), paths, grid)]]
        for number, stop in enumerate(stops):
            paths = Paths(grid, start, radius, zones) if number else paths
            waypoints += _along(paths.path_to(paths.nearest(stop) or 0), start.yaw, reason)
            start = waypoints[-1].pose
        if len(stops) == 1:
            waypoints[-1] = replace(waypoints[-1], beyond=_short_of(things[0].box, start))
    return waypoints and [*waypoints[:-1], replace(waypoints[-1], through_m=0.0)]


def out_of_reach(answer: Answer, scene: Scene, paths: Paths) -> Leg | None:
    """The first leg, or the object of a reference, that no way leads to."""
    points = shapely.points(paths.points)
    for leg in answer.legs or [Leg(action="go_near", object_ids=answer.named)] * (answer.box is not None):
        if leg.room:
            there = shapely.union_all([area.shape for area in areas_named(leg.room, scene)])
        else:
            there = shapely.union_all([scene.by_id[number].box.footprint for number in leg.object_ids]).buffer(BESIDE_M)
            room = _room_of(leg.object_ids[0], scene) if leg.object_ids else None
            there = there.intersection(room.buffer(0)) if room else there
        if not shapely.intersects(there, points).any():
            return leg
    return None


def _within(areas: Sequence[Area], paths: Paths) -> tuple[Area, int]:
    """Of the nearest such area, a place to stand: in the open, towards its middle."""
    best = []
    for area in areas:
        off = np.linalg.norm(paths.points - shapely.get_coordinates(area.shape.centroid)[0], axis=1)
        off += COST_PER_M_OFF * ~shapely.contains_xy(area.shape, *paths.points.T)
        off -= 2 * paths.clearances.clip(max=STAND_OFF_M) * (area.yaw is None)
        best.append((COST_PER_M_OFF * off.min() + paths.costs[off.argmin()], area, int(off.argmin())))
    return min(best, key=lambda each: each[0])[1:]


def _short_of(box: Box, stand: Pose2D) -> Pose2D:
    """Nearly at an object's centre, but plainly on this side of any wall that it hangs on."""
    bearing, metres = stand.bearing_to(box.position), min(MAX_BEYOND_M, stand.distance_to(box.position) - 0.15)
    return Pose2D(stand.x + metres * math.cos(bearing), stand.y + metres * math.sin(bearing), bearing)


def _room_of(object_id: int | None, scene: Scene) -> shapely.Polygon | None:
    room_id = next((thing.room for thing in scene.objects if thing.object_id == object_id), None)
    return next((shapely.Polygon(room.outline) for room in scene.rooms if room.room_id == room_id), None)


def _beside(box: Box, room: shapely.Polygon | None, paths: Paths, grid: OccupancyGrid) -> int:
    """The best place to stand by an object: near it, on its side of any wall."""
    gaps = shapely.distance(box.footprint, shapely.points(paths.points))
    close = np.argsort(gaps, kind="stable")[:3000]
    offsets = box.position[:2] - paths.points[close]
    reach = (gaps[close] - 0.12) / np.linalg.norm(offsets, axis=1).clip(min=0.01)
    hidden = ~grid.in_sight(paths.points[close], offsets * reach.clip(min=0)[:, None])
    cramped = np.maximum(0, 0.35 - paths.clearances[close])
    off = np.abs(gaps[close] - STAND_OFF_M) + cramped + 2 * hidden
    if room is not None:
        off += 4 * ~shapely.contains_xy(room, *paths.points[close].T)
    return int(close[(COST_PER_M_OFF * off + paths.costs[close].clip(max=30)).argmin()])


def _gate(first: Box, second: Box, paths: Paths) -> list[Array]:
    """Points before, in and beyond the gap between two boxes."""
    gap = shapely.shortest_line(first.footprint, second.footprint)
    centres = shapely.LineString([first.position[:2], second.position[:2]])
    ends = np.array((gap if gap.length > 0.05 else centres).coords)
    across = np.diff(ends, axis=0)[0, ::-1] * [-1, 1] / max(0.01, math.dist(*ends))
    # Between parallel faces the shortest line may join two corners; the line of centres is well inside the gap.
    inner = centres.difference(first.footprint).difference(second.footprint)
    line = gap if inner.is_empty else inner
    off_line = shapely.distance(line, shapely.points(paths.points))
    middle = paths.points[(4 * off_line - paths.clearances.clip(max=0.6)).argmin()]
    sides = [paths.nearest(middle + sign * GATE_DEPTH_M * across) or 0 for sign in (-1, 1)]
    before, beyond = sorted(sides, key=lambda index: paths.costs[index])
    return [paths.points[before], middle, paths.points[beyond]]


def _along(path: Array, yaw: float, reason: str) -> list[Waypoint]:
    travelled = follower.along(path)
    marks = np.linspace(0, travelled[-1], max(1, round(travelled[-1] / SPACING_M)) + 1)[1:]
    waypoints = []
    for index in np.searchsorted(travelled, marks).clip(max=len(path) - 1):
        dx, dy = path[index] - path[max(0, index - 4)]
        pose = Pose2D(*path[index].tolist(), yaw=math.atan2(dy, dx) if index else yaw)  # type: ignore[misc]
        waypoints.append(Waypoint(pose, reason, TIGHT_THROUGH_M if index == len(path) - 1 else THROUGH_M))
    return waypoints
