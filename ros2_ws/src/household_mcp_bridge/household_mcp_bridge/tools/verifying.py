"""`verify_object`: whether a thing is where it is said to be, by new pictures alone."""

import math

import shapely

from household_mcp_bridge import evidence
from household_mcp_bridge.contract import Json
from household_mcp_bridge.destinations import among
from household_mcp_bridge.inventory import FLOOR_M, Source
from household_mcp_bridge.sight import Observation
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools.reaching import THING_GAP_M
from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.scene.lift import lift
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.views import View

STANCE_GAPS_M = (THING_GAP_M, 0.35, 0.35, 0.35)  # only from very near does the camera see over the rim of a tub
PLAIN_VIEWS = 2  # that miss a thing, before it counts as absent
NEAR_M, FURNITURE_NEAR_M = 1.1, 1.6  # from a footprint: no need to drive before the first look
IN_REACH_M, THERE_M = 0.95, 0.15
MAX_PAN = math.radians(75)
FLOOR_PANS, FLOOR_LOOK_M, FALLEN_M = (0.0, 1.1, -1.1), 0.55, 1.2
SAME_PLACE_M = 0.15


def verify_object(state: State, wanted: given.Expected) -> Json:
    fields = wanted.model_dump(include={"position", "size", "yaw"})
    thing = SceneObject(object_id=-2, label=wanted.category.lower(), confidence=1.0, **fields)
    if wanted.viewpoint is not None and state.motion.pose().distance_to(wanted.viewpoint) > THERE_M:
        there = Pose2D(*wanted.viewpoint)
        state.sweep.leave()
        state.drive(there._replace(yaw=there.bearing_to(thing.position)), f"driving to the {thing.label}")
    shown: set[int] = set()
    if among(thing.label, state.destinations.opens):
        reply = _door(state, thing, wanted.viewpoint, shown)
    elif state.inventory.is_portable(thing):
        reply = _loose(state, thing, wanted.search_floor, shown)
    else:
        reply = _standing(state, thing, shown)
    around = [each for each in state.inventory.scene.objects if each.object_id in shown]
    around.sort(key=lambda each: (each.label != thing.label, math.dist(each.position, thing.position)))
    entries = [
        state.inventory.entry(each)
        | each.model_dump(include={"color", "position", "size", "yaw"})
        | {"room_id": each.room}
        for each in around
    ]
    return state.whereabouts() | reply | {"visible_object_detections": entries}


def _loose(state: State, thing: SceneObject, search_floor: bool, shown: set[int]) -> Json:
    """What is remembered there is set aside first, or a neighbour's detection could be taken for it."""
    remembered, tried, plain_views = _known_at(state, thing), [state.motion.pose()], 0
    if remembered is not None:
        state.perception.mapper.forget(remembered.object_id)
    for gap in (0.0, *STANCE_GAPS_M) if _gap(state, thing) <= NEAR_M else STANCE_GAPS_M:
        if gap and state.approach(thing, gap, tried):
            continue
        observation = _look(state, thing, shown)
        view = View.of(observation.frame)
        if any(evidence.fills(sighting, thing.box) for sighting in lift(view, observation.detections)):
            return {"status": "seen", "object_id": _vouch(state, thing, remembered, observation)}
        plain_views += evidence.in_plain_view(view, thing.box)
        if plain_views >= PLAIN_VIEWS or (search_floor and _has_fallen(state, thing, shown)):
            return {"status": "absent"}
        search_floor = False
    return {"status": "absent" if plain_views else "hidden"}


def _has_fallen(state: State, thing: SceneObject, shown: set[int]) -> bool:
    """Look before the base moves, since it cannot sense a flat thing in its way."""
    pose = state.motion.pose()
    for pan in FLOOR_PANS if state.motion.can("aim") else ():
        ahead = (pose.x + FLOOR_LOOK_M * math.cos(pose.yaw + pan), pose.y + FLOOR_LOOK_M * math.sin(pose.yaw + pan), 0)
        shown |= (found := state.look_at(ahead).shown)
        state.inventory.confirmed |= found
        state.inventory.refresh()
        lying = (
            each for each in state.inventory.scene.objects if each.object_id in found and each.label == thing.label
        )
        if any(each.box.bottom <= FLOOR_M and pose.distance_to(each.position) <= FALLEN_M for each in lying):
            return True
    return False


def _vouch(state: State, thing: SceneObject, remembered: SceneObject | None, observation: Observation) -> str:
    """File it as given, in the place of what the mapper has just made of it, and let `pick` follow."""
    fresh, mapper, chores = _known_at(state, thing, observation.shown), state.perception.mapper, state.chores
    if fresh is not None:
        mapper.forget(fresh.object_id)
    like = remembered or fresh
    details = (
        {"object_id": like.object_id, "color_rgb": like.color_rgb} if like else {"object_id": mapper.tracks.next_id}
    )
    mapper.remember(thing := thing.model_copy(update=details))
    state.inventory.vouched.add(thing.object_id)
    state.inventory.note([thing.object_id], Source(None, state.motion.pose()))
    state.inventory.refresh()
    at_its_support = chores.at is not None and chores.at.box.footprint.contains(shapely.Point(thing.position[:2]))
    if state.motion.pose().distance_to(thing.position) <= IN_REACH_M and not at_its_support:
        chores.at = thing
    return f"object_{thing.object_id}"


def _standing(state: State, thing: SceneObject, shown: set[int]) -> Json:
    if _gap(state, thing) > FURNITURE_NEAR_M:
        state.approach(thing, NEAR_M, [])
    view = View.of(_look(state, thing, shown).frame)
    known = _overlapping(state, thing)
    if known is not None and (known.object_id in shown or evidence.is_taken(view, thing.box)):
        return {"status": "seen", "object_id": state.inventory.public_id(known)}
    return {"status": "absent" if evidence.in_plain_view(view, thing.box) else "hidden"}


def _door(state: State, thing: SceneObject, viewpoint: list[float] | None, shown: set[int]) -> Json:
    """From the side an open refrigerator looks shut. So with no viewpoint, each side that is free gets a look."""
    grid, room = state.grid(), state.inventory.room_at(thing.position)
    sides = [
        front
        for front in sorted(evidence.fronts(thing.box), key=lambda front: front.distance_to(state.motion.pose().xy))
        if grid.sample(grid.clearance(), front.xy) > state.settings.robot_radius_m
        if state.inventory.room_at(front[:2]) == room
    ]
    at_viewpoint = viewpoint is not None and state.motion.pose().distance_to(viewpoint) <= 2 * THERE_M
    is_open, seen, known = False, False, _overlapping(state, thing)
    for front in [None] if at_viewpoint else sides:
        if front is not None and state.drive(front, f"driving to the {thing.label}"):
            continue
        view = View.of(_look(state, thing, shown).frame)
        seen |= evidence.is_taken(view, thing.box)
        if is_open := evidence.shows_inside(view, thing.box):
            break
    if not seen or (known := known or _overlapping(state, thing)) is None:
        return {"status": "hidden"}
    state.chores.opened.pop(known.object_id, None)
    if is_open:
        state.chores.opened[known.object_id] = thing.model_copy(update={"object_id": known.object_id})
    return {"status": "seen", "object_id": state.inventory.public_id(known), "open": is_open}


def _look(state: State, thing: SceneObject, shown: set[int]) -> Observation:
    pose, at = state.motion.pose(), state.chores.at
    bearing = pose.bearing_to(thing.position)
    if abs(wrap_angle(bearing - pose.yaw)) > (MAX_PAN if state.motion.can("aim") else MAX_PAN / 4):
        state.drive(pose._replace(yaw=bearing), "turning")
        state.chores.at = at
    observation = state.look_at(thing.position)
    shown |= observation.shown
    return observation


def _gap(state: State, thing: SceneObject) -> float:
    """Infinite through a wall."""
    here = state.motion.pose().xy.tolist()
    apart = state.sweep.base and state.inventory.room_at(here) != state.inventory.room_at(thing.position)
    return math.inf if apart else float(thing.box.footprint.distance(shapely.Point(here)))


def _known_at(state: State, thing: SceneObject, only: set[int] | None = None) -> SceneObject | None:
    inventory = state.inventory
    alike = [
        each
        for each in inventory.scene.objects
        if (each.label == thing.label or each.object_id in inventory.vouched)
        and (only is None or each.object_id in only)
    ]
    nearest = min(alike, key=lambda each: math.dist(each.position, thing.position), default=None)
    reach = min(SAME_PLACE_M, max(thing.size[:2]) / 2 + evidence.SLACK_M)
    return nearest if nearest is not None and math.dist(nearest.position, thing.position) <= reach else None


def _overlapping(state: State, thing: SceneObject) -> SceneObject | None:
    known = (*state.chores.opened.values(), *state.inventory.scene.objects)
    alike = [each for each in known if each.label == thing.label and each.box.iou(thing.box)]
    return max(alike, key=lambda each: each.box.iou(thing.box), default=None)
