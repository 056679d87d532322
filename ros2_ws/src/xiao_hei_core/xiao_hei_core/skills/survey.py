"""Visit the inspection waypoints. Where there is no base map, or beyond a partial one, exploring adds them."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from xiao_hei_core.geometry import rotation_2d
from xiao_hei_core.navigation.grid import FREE, UNKNOWN, OccupancyGrid
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.navigation.supervisor import Outcome, Waypoint
from xiao_hei_core.perception.pipeline import Picture
from xiao_hei_core.skills.control import Control, Failure, Steps, attempted
from xiao_hei_core.skills.drive import drive_near
from xiao_hei_core.skills.look import fresh_frame, look
from xiao_hei_core.world.base_map import BaseMap
from xiao_hei_core.world.coverage import SMALL_THINGS_M, THINGS_M, patches
from xiao_hei_core.world.situation import Situation
from xiao_hei_core.world.targets import frontier_cells
from xiao_hei_core.world.waypoints import Stop
from xiao_hei_core.world.world import World

MAX_EXPLORED = 150
SWEEP_M = (1.95, THINGS_M[1])  # further than a search for small things stands, since the drives between show more
DOWN, UNSEEN_PATCHES = math.radians(-35), 4
UNDERFOOT = np.mgrid[0.4:1.05:0.1, -0.4:0.45:0.1].reshape(2, -1).T  # ahead of the base, and to its left
BORDER_CELLS = 4  # SLAM crops its map to what it knows
OPEN_EDGE_M = 0.2  # what is left of a narrow doorway, when the base keeps clear of its sides


def plan_waypoints(control: Control, base: BaseMap | None, for_small_things: bool) -> Steps[None]:
    """It takes the robot's pose and its camera's shape."""
    world = control.world
    yield from fresh_frame(control)
    assert world.lens is not None
    if base is not None:
        world.use_base_map(base)
        assert world.base_map is not None
        lens = replace(world.lens, ranges=SWEEP_M if for_small_things else THINGS_M)
        world.waypoints.plan(world.base_map, world.pose, lens, world.radius)
    if not world.waypoints.stops:
        world.base_map = None
        world.waypoints.add(world.pose)


def visit(control: Control, stop: Stop) -> Steps[None]:
    waypoints = control.world.waypoints
    waypoints.leave()
    if failure := (yield from attempted(drive_near(control, stop.pose, f"driving to {stop.waypoint_id}"))):
        stop.failures += 1
        extend(control)
        raise failure
    waypoints.arrive(stop, control.world.pose)
    if control.world.perception.closely and control.can("aim") and _is_unseen_underfoot(control.world):
        yield from control.aim(0.0, DOWN)
        yield from look(control)
        yield from control.aim(0.0, 0.0)


def _is_unseen_underfoot(world: World) -> bool:
    """A camera at rest sees over the floor just ahead, which in a small room is all of it."""
    ahead = world.pose.xy + UNDERFOOT @ rotation_2d(world.pose.yaw).T
    grid = world.base_map.grid if world.base_map else world.grid
    floor = ahead[grid.sample(grid.cells() == FREE, ahead)]
    keys = np.unique(patches(floor, np.zeros(len(floor), bool)))
    return bool((~world.coverage.marked(SMALL_THINGS_M, keys, 0.0)).sum() >= UNSEEN_PATCHES)


def observe(control: Control) -> Steps[Picture]:
    """A picture from here, which counts for the waypoint that the base is at."""
    world, picture = control.world, (yield from look(control))
    if (stop := world.waypoints.here(world.pose)) is not None:
        stop.headings.add(stop.quarter(world.pose.yaw + control.aimed[0]))
        extend(control)
    return picture


def extend(control: Control) -> None:
    """Once every waypoint is dealt with, add the next place that is worth a look, unless the base map is whole."""
    world, stops = control.world, list(control.world.waypoints.stops.values())
    if world.waypoints.unvisited() or len(stops) >= MAX_EXPLORED or world.frame is None or not world.grid.has_floor:
        return
    if world.base_map is not None:
        if not is_partial(world):
            return
        world.base_map = None
        world.objects.changed()
    situation = Situation(control.robot.now(), world.pose, world.frame, world, None)
    control.scout.report(
        Outcome(Waypoint(stops[-1].pose, ""), None if stops[-1].headings else "unreachable"), situation
    )
    if isinstance(proposal := control.scout.propose(situation), Waypoint):
        world.waypoints.add(proposal.pose)


def is_partial(world: World) -> bool:
    """Whether the base could drive off the base map's floor, as off the first few square metres that SLAM draws."""
    if world.base_map is None:
        return True
    grid = world.base_map.grid
    cells = np.pad(grid.cells(), BORDER_CELLS, constant_values=UNKNOWN)
    wider = OccupancyGrid.from_cells(cells, grid.origin - BORDER_CELLS * grid.resolution, grid.resolution)
    wider.keep_out = grid.keep_out
    edge = wider.sample(frontier_cells(wider), Paths(wider, world.pose, world.radius).points)
    return bool(edge.sum() * grid.resolution >= OPEN_EDGE_M)


def explore_until(control: Control, enough: Callable[[], object]) -> Steps[bool]:
    """Observe at the waypoints not yet visited. False if they ran out first."""
    world = control.world
    while not enough():
        if not (stops := world.waypoints.unvisited()):
            return False
        if not (yield from attempted(visit(control, world.waypoints.nearest(stops, world.pose, None)))):
            yield from observe(control)
    return True


def stops_in(world: World, room_id: str) -> list[Stop]:
    """Those that come from exploring were found before their rooms were."""
    stops = world.waypoints.stops.values()
    if world.base_map is not None:
        return [stop for stop in stops if stop.room_id == room_id]
    return [stop for stop in stops if getattr(world.room_at(stop.pose), "room_id", None) == room_id]


def enter(control: Control, room_id: str) -> Steps[None]:
    """Drive to a waypoint in a room, one not yet observed if there is any."""
    if not (stops := stops_in(control.world, room_id)):
        raise Failure(f"no waypoint is in the {room_id}", "unreachable", final=True)
    yield from visit(control, min(stops, key=lambda stop: (stop.given_up, bool(stop.headings), not stop.all_round)))
