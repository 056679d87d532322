"""`verify_object` for furniture: its box as a view from in front gives it, and whether its door is open."""

import math
from collections.abc import Sequence

from household_mcp_bridge.state import State
from household_mcp_bridge.tools.peering import NEAR_M, gap_to, look, put_on_file
from household_mcp_bridge.tools.placing import STILL_LIKELY
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.perception import evidence
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.sensing.views import View
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.destinations import among

MEASURINGS, MEASURING_GAP_M = 3, 1.0  # pictures at most, and the distance from which a unit shows whole
CENTRED_M = 0.25  # a box that moves less than this was seen from in front
UNIT_M = 1.1  # what is longer is no unit of a row, and one picture shows only a part of it
BEHIND_CHAIRS = ("dining table", "desk")  # one picture may give the chair in front for the whole
AGREEING_IOU = 0.7
PROUD_M = 0.15  # a shut door may stand this far out of the mapped box, and then hides all of it
ASIDE_M = 0.5  # from before the middle of a door, the camera still sees in


def check_standing(state: State, thing: SceneObject, from_here: bool, shown: set[int]) -> Json:
    """With no viewpoint it is measured anew from in front, since views from aside run a unit into its neighbours."""
    if from_here:
        view, known = View.of(look(state, thing, shown).frame), _overlapping(state, thing)
        if evidence.is_taken(view, thing.box) and (known := known or _overlapping(state, thing)):
            return {"status": "seen", "object_id": state.inventory.public_id(known)}
    measured = _measured(state, thing, shown)
    if measured is None:
        return {"status": "absent"}
    box = measured.model_dump(include={"position", "size", "yaw"})
    return {"status": "seen", "object_id": state.inventory.public_id(measured)} | box


def check_door(state: State, thing: SceneObject, viewpoint: list[float] | None, shown: set[int]) -> Json:
    """From the side an open refrigerator looks shut. So each free side gets a look, unless one is known to do."""
    known, is_open = _overlapping(state, thing), False
    if viewpoint is None:
        if (known := _measured(state, thing, shown)) is None:
            return {"status": "absent"}
        thing, is_seen, stances = known, True, _before_its_sides(state, known)
    else:
        near, was_open = gap_to(state, thing) <= NEAR_M, known is not None and known.object_id in state.chores.opened
        is_seen, stances = False, [*[None] * near, *(_before_its_sides(state, thing) if was_open or not near else ())]
    for stance in stances:
        if stance is None or not state.drive(stance, f"driving to the {thing.label}"):
            view = View.of(look(state, thing, shown).frame)
            is_seen |= evidence.is_taken(view, thing.box, PROUD_M)
            if is_open := evidence.shows_inside(view, thing.box):
                break
    if not is_seen:
        return {"status": "hidden"}
    # Pictures from so near run its box into the next unit's, so it is filed as it was measured.
    number = known.object_id if known else state.perception.mapper.tracks.next_id
    thing = put_on_file(state, thing.model_copy(update={"object_id": number, "confidence": 1.0}))
    state.chores.opened.pop(number, None)
    if is_open:
        state.chores.opened[number] = thing
    box = thing.model_dump(include={"position", "size", "yaw"})
    return {"status": "seen", "object_id": state.inventory.public_id(thing), "open": is_open} | box


def _measured(state: State, thing: SceneObject, shown: set[int]) -> SceneObject | None:
    known, best, tried = _overlapping(state, thing), None, list[Pose2D]()
    for _ in range(MEASURINGS):
        state.approach(best or thing, MEASURING_GAP_M, [] if best else tried)
        observation = look(state, best or thing, shown)
        found = evidence.afresh(View.of(observation.frame), observation.detections)
        alike = [each for each in found if _may_be(each, thing)]
        if not alike:
            continue
        fresh = min(alike, key=lambda each: math.dist(each.position, thing.position))
        is_long = max(fresh.size[:2]) > UNIT_M or among(thing.label, BEHIND_CHAIRS)
        if known is not None and (known.box.iou(fresh.box) >= AGREEING_IOU or is_long):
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
        best = put_on_file(state, best.model_copy(update={"object_id": number, "confidence": 1.0}))
    state.chores.checked.add(best.object_id)
    return best


def _may_be(found: SceneObject, thing: SceneObject) -> bool:
    named = found.label_scores.get(thing.label, 0) >= STILL_LIKELY
    return named and found.box.footprint.distance(thing.box.footprint) <= CENTRED_M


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


def _overlapping(state: State, thing: SceneObject) -> SceneObject | None:
    known = (*state.chores.opened.values(), *state.inventory.scene.objects)
    alike = [each for each in known if each.label == thing.label and each.box.iou(thing.box)]
    return max(alike, key=lambda each: each.box.iou(thing.box), default=None)
