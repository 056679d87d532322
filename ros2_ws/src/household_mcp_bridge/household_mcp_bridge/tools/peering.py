"""What the checks of `verify_object` share: an aimed picture, and filing what it bears out."""

import math

import shapely

from household_mcp_bridge.inventory import Source
from household_mcp_bridge.sight import Observation
from household_mcp_bridge.state import State
from xiao_hei_core.geometry import wrap_angle
from xiao_hei_core.scene.model import SceneObject

NEAR_M = 1.1  # from a footprint: no need to drive before the first look
MAX_PAN = math.radians(75)  # further round, the base turns instead of the camera


def look(state: State, thing: SceneObject, shown: set[int]) -> Observation:
    pose, at = state.motion.pose(), state.chores.at
    bearing = pose.bearing_to(thing.position)
    if abs(wrap_angle(bearing - pose.yaw)) > (MAX_PAN if state.motion.can("aim") else MAX_PAN / 4):
        state.drive(pose._replace(yaw=bearing), "turning")
        state.chores.at = at
    observation = state.look_at(thing.position)
    shown |= observation.shown
    return observation


def gap_to(state: State, thing: SceneObject) -> float:
    """Infinite through a wall."""
    here = state.motion.pose().xy.tolist()
    apart = state.sweep.base and state.inventory.room_at(here) != state.inventory.room_at(thing.position)
    return math.inf if apart else float(thing.box.footprint.distance(shapely.Point(here)))


def put_on_file(state: State, thing: SceneObject) -> SceneObject:
    state.perception.mapper.remember(thing)
    state.inventory.vouched.add(thing.object_id)
    state.inventory.note([thing.object_id], Source(None, state.motion.pose()))
    state.inventory.refresh()
    return thing
