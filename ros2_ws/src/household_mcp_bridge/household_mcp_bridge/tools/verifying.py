"""`verify_object`: whether a thing is where it is said to be, by new pictures alone."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np
import shapely

from household_mcp_bridge.sight import Observation
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from household_mcp_bridge.tools.measuring import check_door, check_standing
from household_mcp_bridge.tools.peering import NEAR_M, gap_to, look, put_on_file
from household_mcp_bridge.tools.reaching import THING_GAP_M
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.perception import evidence
from xiao_hei_core.scene.box import Vector
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.views import View
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.destinations import among

CLOSE_STANCES, APART_M = 4, 0.3  # places to look from, and how far apart they are
FIXED_CAMERA_GAPS_M = (1.2, 1.8)  # nearer, a low thing is under the image
PLAIN_VIEWS = 2  # that miss a thing, before it counts as absent
IN_REACH_M = 0.95
THERE_M = 0.15  # the base stops this far short of a goal
FLOOR_PANS, FLOOR_LOOK_M = (0.0, 1.1, -1.1), 0.55  # three pictures take in the floor ahead and to both sides
FALLEN_M = 1.2  # from the base: as far as a dropped thing gets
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
        reply = check_door(state, thing, wanted.viewpoint, shown)
    elif state.inventory.is_portable(thing):
        reply = _loose(state, thing, wanted.search_floor, shown)
    else:
        reply = check_standing(state, thing, wanted.viewpoint is not None, shown)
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
        thing = thing.model_copy(update={"object_id": remembered.object_id})  # so the base stands where it is seen from
    others = [each for each in state.inventory.scene.objects if state.inventory.is_portable(each)] + [thing]
    rivals = _put_beside(state, thing)
    for _ in _stances(state, thing):
        observation = look(state, thing, shown)
        view = View.of(observation.frame)
        if evidence.shows(view, [each for each in observation.detections if each.label not in rivals], thing.box):
            return {"status": "seen", "object_id": _vouch(state, thing, remembered, observation)}
        if search_floor and (place := _on_the_floor(state, thing, observation, others)):
            return {"status": "absent", "fallen_to": place}
        search_floor, plain_views = False, plain_views + evidence.in_plain_view(view, thing.box)
        if plain_views >= PLAIN_VIEWS:
            break
    return {"status": "absent" if plain_views else "hidden"}


def _put_beside(state: State, thing: SceneObject) -> set[str]:
    """The other kinds that are known to lie so near that their detections would pass for its own."""
    known = (each for each in state.inventory.scene.objects if each.object_id in state.inventory.vouched)
    near = (each for each in known if math.dist(each.position, thing.position) <= max(thing.size[:2]))
    return {each.label for each in near if state.inventory.is_portable(each)} - {thing.label}


def _stances(state: State, thing: SceneObject) -> Iterator[None]:
    """Drives to one place after another. Only from very near does the camera see over the rim of a tub."""
    tried = list[Pose2D]()
    if gap_to(state, thing) <= NEAR_M or not state.approach(thing, THING_GAP_M, tried):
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
            if evidence.could_be_part_of(place, thing.box):  # a glimpse of its corner, and no sign of a fall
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
    thing = put_on_file(state, thing.model_copy(update=details))
    at_its_support = chores.at is not None and chores.at.box.footprint.contains(shapely.Point(thing.position[:2]))
    if state.motion.pose().distance_to(thing.position) <= IN_REACH_M and not at_its_support:
        chores.at = thing
    return f"object_{thing.object_id}"


def _known_at(state: State, thing: SceneObject, only: set[int] | None = None) -> SceneObject | None:
    inventory = state.inventory
    alike = [
        each
        for each in inventory.scene.objects
        if each.label == thing.label or (each.object_id in inventory.vouched and not inventory.is_fixture(each))
        if only is None or each.object_id in only
    ]
    reach = min(SAME_PLACE_M, max(thing.size[:2]) / 2 + evidence.SLACK_M)
    away = {each.object_id: math.dist(each.position, thing.position) for each in alike}
    # The mapper may have renamed it; but a little aside, a thing of another name is another thing.
    there = [each for each in alike if away[each.object_id] <= (reach if each.label == thing.label else reach / 2)]
    return min(there, key=lambda each: away[each.object_id], default=None)
