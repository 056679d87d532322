"""A driven path against a route's legs, and against what it is to avoid."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.tolerances import DOORWAY_M, FORBIDDEN_M, NEAR_M

_STEP_M = 0.05

Path = Sequence[Sequence[float]] | Array  # rows that begin with x and y


class Leg(Protocol):
    @property
    def action(self) -> str: ...

    @property
    def object_ids(self) -> tuple[int, ...]: ...


class Route(Protocol):
    """A generated question, or the solver's answer."""

    @property
    def legs(self) -> Sequence[Leg]: ...

    @property
    def avoid(self) -> Sequence[Leg]: ...


def route_fault(route: Route, driven_path: Path, truth: Scene) -> str | None:
    """The first way in which the path fails the route; None if it follows it."""
    if not len(driven_path):
        return "nothing was driven"
    xy = np.array([row[:2] for row in driven_path], float)
    if (xy != xy[0]).any():
        xy = shapely.get_coordinates(shapely.segmentize(shapely.LineString(xy), _STEP_M))
    for number, region in enumerate(route.avoid, start=1):
        inside = meets(region, xy, truth, FORBIDDEN_M)
        # A robot that is asked while it stands in the region may leave it, but not come back.
        if inside.all() or inside[inside.argmin() :].any():
            return f"entered avoided region {number}"
    reached = 0
    for number, leg in enumerate(route.legs, start=1):
        met = meets(leg, xy, truth, NEAR_M)[reached:]
        if not met.any():
            return f"missed leg {number}"
        if number == len(route.legs) and leg.action != "pass_between" and not met[-1]:
            return f"did not end at leg {number}"
        reached += int(met.argmax())
    return None


def gate(first: SceneObject, second: SceneObject) -> shapely.LineString:
    """The line that any path between two objects has to cross."""
    return shapely.LineString([first.position[:2], second.position[:2]])


def meets(leg: Leg, xy: Array, truth: Scene, reach: float) -> Array:
    """For each point of a path, whether it is near the leg's object, or the step to it crosses the leg's gap."""
    things = [truth.by_id[object_id] for object_id in leg.object_ids]
    if leg.action != "pass_between":
        return near(things[0], xy, truth, reach)
    steps = shapely.linestrings(np.stack([xy[:-1], xy[1:]], axis=1))
    return np.r_[False, shapely.intersects(gate(*things), steps)]


def near(thing: SceneObject, xy: Array, truth: Scene, reach: float) -> Array:
    """For each point, whether it is within `reach` of an object and in its room."""
    points = shapely.points(xy)
    close = shapely.dwithin(thing.box.footprint, points, reach)
    for room in truth.rooms:
        if room.room_id == thing.room:
            close &= shapely.dwithin(shapely.Polygon(room.outline), points, DOORWAY_M)
    return np.asarray(close)
