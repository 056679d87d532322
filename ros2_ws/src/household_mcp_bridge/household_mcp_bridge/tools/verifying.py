"""`verify_object`: whether a thing is where it is said to be, by new pictures alone."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import shapely

from household_mcp_bridge import evidence
from household_mcp_bridge.contract import Json
from household_mcp_bridge.destinations import among
from household_mcp_bridge.inventory import Source
from household_mcp_bridge.sight import Observation
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools.placing import STILL_LIKELY
from household_mcp_bridge.tools.reaching import THING_GAP_M
from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.scene.box import Vector
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.views import View

CLOSE_STANCES, APART_M = 4, 0.3
FIXED_CAMERA_GAPS_M = (1.2, 1.8)
MEASURINGS, MEASURING_GAP_M, CENTRED_M = 3, 1.0, 0.25
UNIT_M, AGREEING_IOU = 1.1, 0.7  # what is longer is no unit of a row, and one picture shows only a part of it
PLAIN_VIEWS = 2  # that miss a thing, before it counts as absent
NEAR_M = 1.1  # from a footprint: no need to drive before the first look
IN_REACH_M, THERE_M = 0.95, 0.15
MAX_PAN = math.radians(75)
FLOOR_PANS, FLOOR_LOOK_M, FALLEN_M = (0.0, 1.1, -1.1), 0.55, 1.2
SAME_PLACE_M, ASIDE_M = 0.15, 0.5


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
        reply = _standing(state, thing, wanted.viewpoint is not None, shown)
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
    remembered, plain_views = _known_at(state, thing), 0
    if remembered is not None:
        state.perception.mapper.forget(remembered.object_id)
    others = [each for each in state.inventory.scene.objects if state.inventory.is_portable(each)] + [thing]
    for _ in _stances(state, thing):
        observation = _look(state, thing, shown)
        view = View.of(observation.frame)
        if evidence.shows(view, observation.detections, thing.box):
            return {"status": "seen", "object_id": _vouch(state, thing, remembered, observation)}
        if search_floor and (place := _on_the_floor(state, thing, observation, others)):
            return {"status": "absent", "fallen_to": place}
        search_floor, plain_views = False, plain_views + evidence.in_plain_view(view, thing.box)
        if plain_views >= PLAIN_VIEWS:
            break
    return {"status": "absent" if plain_views else "hidden"}


def _stances(state: State, thing: SceneObject) -> Iterator[None]:
    """Drives to one place after another. Only from very near does the camera see over the rim of a tub."""
    tried = list[Pose2D]()
    if _gap(state, thing) <= NEAR_M or not state.approach(thing, THING_GAP_M, tried):
        yield
    if not state.motion.can("aim"):
        yield from (None for gap in FIXED_CAMERA_GAPS_M if not state.approach(thing, gap, tried))
        return
    points = Paths(state.grid(), state.motion.pose(), state.settings.robot_radius_m).points
    away = np.linalg.norm(points - thing.position[:2], axis=1)
    points, room = points[np.argsort(away)][np.sort(away) <= NEAR_M], state.inventory.room_at(thing.position)
    # The place where it would lie is no place to stand.
    points = points[np.linalg.norm(points - thing.position[:2], axis=1) > max(thing.size[:2]) / 2 + APART_M]
    if room is not None and state.sweep.base is not None:
        points = points[shapely.contains_xy(shapely.Polygon(room.outline), *points.T)]
    for _ in range(CLOSE_STANCES):
        if not len(points):
            return
        stance, points = Pose2D(*points[0].tolist()), points[np.linalg.norm(points - points[0], axis=1) > APART_M]
        state.sweep.leave()
        if not state.drive(stance._replace(yaw=stance.bearing_to(thing.position)), f"driving to the {thing.label}"):
            yield


def _on_the_floor(state: State, thing: SceneObject, first: Observation, others: list[SceneObject]) -> Vector | None:
    """Look before the base moves, since it cannot sense a flat thing in its way. `others` lay there already."""
    pose, misnamed = state.motion.pose(), None
    turns = (pose.yaw + pan for pan in FLOOR_PANS if state.motion.can("aim"))
    ahead = ((pose.x + FLOOR_LOOK_M * math.cos(turn), pose.y + FLOOR_LOOK_M * math.sin(turn), 0) for turn in turns)
    for observation in chain([first], map(state.look_at, ahead)):
        view = View.of(observation.frame)
        for detection in sorted(observation.detections, key=lambda each: -each.strength):
            place = evidence.fallen_to(view, detection, thing.size)
            if place is None or pose.distance_to(place) > FALLEN_M or _is_at_an_edge(observation, detection):
                continue
            if all(math.dist(place, each.position) > max(SAME_PLACE_M, *np.divide(each.size, 2)) for each in others):
                if thing.label in detection.scores:
                    return place
                misnamed = misnamed or (None if state.inventory.names_fixture(detection.label) else place)
    return misnamed


def _is_at_an_edge(observation: Observation, detection: Detection) -> bool:
    left, top, right, bottom = detection.box
    return min(left, top, observation.frame.camera.width - right, observation.frame.camera.height - bottom) < 1


def _vouch(state: State, thing: SceneObject, remembered: SceneObject | None, observation: Observation) -> str:
    """File it as given, in the place of what the mapper has just made of it, and let `pick` follow."""
    fresh, mapper, chores = _known_at(state, thing, observation.shown), state.perception.mapper, state.chores
    if fresh is not None:
        mapper.forget(fresh.object_id)
    like = remembered or fresh
    details = (
        {"object_id": like.object_id, "color_rgb": like.color_rgb} if like else {"object_id": mapper.tracks.next_id}
    )
    thing = _file(state, thing.model_copy(update=details))
    at_its_support = chores.at is not None and chores.at.box.footprint.contains(shapely.Point(thing.position[:2]))
    if state.motion.pose().distance_to(thing.position) <= IN_REACH_M and not at_its_support:
        chores.at = thing
    return f"object_{thing.object_id}"


def _standing(state: State, thing: SceneObject, from_here: bool, shown: set[int]) -> Json:
    """With no viewpoint it is measured anew from in front, since views from aside run a unit into its neighbours."""
    if from_here:
        view, known = View.of(_look(state, thing, shown).frame), _overlapping(state, thing)
        if evidence.is_taken(view, thing.box) and (known := known or _overlapping(state, thing)):
            return {"status": "seen", "object_id": state.inventory.public_id(known)}
    measured = _measured(state, thing, shown)
    if measured is None:
        return {"status": "absent"}
    box = measured.model_dump(include={"position", "size", "yaw"})
    return {"status": "seen", "object_id": state.inventory.public_id(measured)} | box


def _measured(state: State, thing: SceneObject, shown: set[int]) -> SceneObject | None:
    known, best, tried = _overlapping(state, thing), None, list[Pose2D]()
    for _ in range(MEASURINGS):
        state.approach(best or thing, MEASURING_GAP_M, [] if best else tried)
        observation = _look(state, best or thing, shown)
        found = evidence.afresh(View.of(observation.frame), observation.detections)
        alike = [each for each in found if _may_be(each, thing)]
        if not alike:
            continue
        fresh = min(alike, key=lambda each: math.dist(each.position, thing.position))
        if known is not None and (known.box.iou(fresh.box) >= AGREEING_IOU or max(fresh.size[:2]) > UNIT_M):
            best = _overlapping(state, thing) or known
            break
        shift, best = math.dist(fresh.position[:2], (best or thing).position[:2]), fresh
        best = best.model_copy(update={"object_id": thing.object_id, "label": thing.label, "label_scores": {}})
        if shift <= CENTRED_M:
            break
    if best is None:
        return None
    if best.object_id == thing.object_id or best.object_id not in state.inventory.scene.by_id:
        number = known.object_id if known else state.perception.mapper.tracks.next_id
        best = _file(state, best.model_copy(update={"object_id": number, "confidence": 1.0}))
    state.chores.checked.add(best.object_id)
    return best


def _may_be(found: SceneObject, thing: SceneObject) -> bool:
    named = found.label_scores.get(thing.label, 0) >= STILL_LIKELY
    return named and found.box.footprint.distance(thing.box.footprint) <= CENTRED_M


def _file(state: State, thing: SceneObject) -> SceneObject:
    state.perception.mapper.remember(thing)
    state.inventory.vouched.add(thing.object_id)
    state.inventory.note([thing.object_id], Source(None, state.motion.pose()))
    state.inventory.refresh()
    return thing


def _door(state: State, thing: SceneObject, viewpoint: list[float] | None, shown: set[int]) -> Json:
    """From the side an open refrigerator looks shut. So with no viewpoint, each side that is free gets a look."""
    known, is_open = _overlapping(state, thing), False
    if viewpoint is None:
        if (known := _measured(state, thing, shown)) is None:
            return {"status": "absent"}
        thing, is_seen, stances = known, True, _before_its_sides(state, known)
    else:
        is_seen, stances = False, [None] if _gap(state, thing) <= NEAR_M else _before_its_sides(state, thing)
    for stance in stances:
        if stance is None or not state.drive(stance, f"driving to the {thing.label}"):
            view = View.of(_look(state, thing, shown).frame)
            is_seen |= evidence.is_taken(view, thing.box)
            if is_open := evidence.shows_inside(view, thing.box):
                break
    if not is_seen:
        return {"status": "hidden"}
    # Pictures from so near run its box into the next unit's, so it is filed as it was measured.
    number = known.object_id if known else state.perception.mapper.tracks.next_id
    thing = _file(state, thing.model_copy(update={"object_id": number, "confidence": 1.0}))
    state.chores.opened.pop(number, None)
    if is_open:
        state.chores.opened[number] = thing
    box = thing.model_dump(include={"position", "size", "yaw"})
    return {"status": "seen", "object_id": state.inventory.public_id(thing), "open": is_open} | box


def _before_its_sides(state: State, thing: SceneObject) -> Sequence[Pose2D | None]:
    """For each side that has any, the free floor nearest to the place before it."""
    paths = Paths(state.grid(), state.motion.pose(), state.settings.robot_radius_m)
    room, stances = state.inventory.room_at(thing.position), []
    for front in evidence.fronts(thing.box):
        if (nearest := paths.nearest(front.xy)) is not None and front.distance_to(paths.points[nearest]) <= ASIDE_M:
            stance = Pose2D(*paths.points[nearest].tolist())
            stances += [stance._replace(yaw=stance.bearing_to(thing.position))] * (
                state.inventory.room_at(stance[:2]) == room
            )
    return sorted(stances, key=lambda stance: stance.distance_to(state.motion.pose().xy))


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
