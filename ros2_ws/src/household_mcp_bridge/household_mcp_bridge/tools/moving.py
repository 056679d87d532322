"""Tools that move the base or the camera."""

import math
from difflib import get_close_matches

from household_mcp_bridge.contract import Refusal, Step
from household_mcp_bridge.state import State
from household_mcp_bridge.tools import arguments as given
from xiao_hei_core.geometry import Pose2D, rotation_2d, wrap_angle
from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.navigation.planner import Paths
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.waypoints import Stop

SHIFT_M = 0.6  # from a waypoint that proves to be taken, the view is still much the same
_READ_MAP = Step("metric_map", {})


def navigate_to_waypoint(state: State, wanted: given.ToWaypoint) -> Json:
    if wanted.waypoint_id not in state.sweep.stops:
        hint = f"There is no waypoint {wanted.waypoint_id!r}; they run from wp_1 to wp_{len(state.sweep.stops)}."
        raise Refusal("missing_waypoint", hint, _READ_MAP)
    return _visit(state, state.sweep.stops[wanted.waypoint_id])


def navigate_to_room(state: State, wanted: given.ToRoom) -> Json:
    rooms = {room.room_id: stops_in(state, room.room_id) for room in state.inventory.scene.rooms}
    for room_id, stops in rooms.items():
        if stops and room_name(room_id) == room_name(wanted.room_id):
            best = min(stops, key=lambda stop: (stop.given_up, bool(stop.headings), not stop.all_round))
            return _visit(state, best) | {"room_id": room_id}
    valid = [room_id for room_id, stops in rooms.items() if stops]
    close = ", ".join(get_close_matches(wanted.room_id, valid, n=1) or valid) or "none is known yet"
    raise Refusal("missing_waypoint", f"No waypoint is in a room {wanted.room_id!r}. Rooms: {close}.", _READ_MAP)


def stops_in(state: State, room_id: str) -> list[Stop]:
    if state.sweep.base is not None:
        return [stop for stop in state.sweep.stops.values() if stop.room_id == room_id]
    rooms = ((stop, state.inventory.room_at(stop.pose)) for stop in state.sweep.stops.values())
    return [stop for stop, room in rooms if room is not None and room.room_id == room_id]


def navigate_to_pose(state: State, wanted: given.ToPose) -> Json:
    state.sweep.leave()
    onwards = state.motion.pose().bearing_to((wanted.x, wanted.y))
    goal = Pose2D(wanted.x, wanted.y, onwards if wanted.yaw_deg is None else wrap_angle(math.radians(wanted.yaw_deg)))
    if failure := state.drive(goal, "driving"):
        raise Refusal("navigation_failed", f"The base did not get there: {failure}.", **state.whereabouts())
    return state.whereabouts()


def navigate_to_relative_pose(state: State, step: given.Relative) -> Json:
    if not (step.forward_m or step.lateral_m or step.yaw_delta_deg):
        raise Refusal("relative_pose_delta_out_of_bounds", "Give forward_m, lateral_m or yaw_delta_deg other than 0.")
    pose, stop = state.motion.pose(), state.here()
    x, y = (pose.xy + rotation_2d(pose.yaw) @ (step.forward_m, step.lateral_m)).tolist()
    if failure := state.drive(Pose2D(x, y, wrap_angle(pose.yaw + math.radians(step.yaw_delta_deg))), "moving"):
        if stop is not None and not (step.forward_m or step.lateral_m):
            stop.failures += 1
        raise Refusal("navigation_failed", f"The base did not get there: {failure}.", **state.whereabouts())
    return state.whereabouts() | {"moved_m": round(pose.distance_to(state.motion.pose()), 2)}


def adjust_camera(state: State, turn: given.Camera) -> Json:
    if not state.motion.can("aim"):
        hint = "This robot's camera is fixed. Turn the base instead."
        raise Refusal("blocked_capability", hint, Step("navigate_to_relative_pose", {"yaw_delta_deg": 30}))
    wanted = [
        math.degrees(was) + more for was, more in zip(state.motion.aimed, turn.model_dump().values(), strict=True)
    ]
    limits = given.MAX_CAMERA_YAW_DEG, given.MAX_CAMERA_PITCH_DEG
    held = [max(-limit, min(limit, angle)) for angle, limit in zip(wanted, limits, strict=True)]
    state.motion.aim(*map(math.radians, held))
    state.adjustments += 1
    return camera_offset(state) | {"clamped": held != wanted, "required_next_tool": "observe"}


def camera_offset(state: State) -> Json:
    yaw, pitch = (round(math.degrees(angle), 1) for angle in state.motion.aimed)
    return {"camera_offset": {"yaw_deg": yaw, "pitch_deg": pitch}}


def stop(state: State, _: given.Nothing) -> Json:
    state.motion.halt()
    return state.whereabouts() | {"status": "stopped"}


def _visit(state: State, stop: Stop) -> Json:
    state.sweep.leave()
    failure = state.drive(stop.pose, doing := f"driving to {stop.waypoint_id}")
    if failure and (beside := _beside(state, stop.pose)):
        failure = state.drive(beside, doing)
    if failure:
        stop.failures += 1
        state.explore()
        advice = "It is given up: go on with the next." if stop.given_up else "Try it once more."
        raise Refusal("navigation_failed", f"{stop.waypoint_id} was not reached: {failure}. {advice}")
    state.sweep.arrive(stop, state.motion.pose())
    return state.whereabouts() | {"required_next_tool": "observe"}


def _beside(state: State, pose: Pose2D) -> Pose2D | None:
    """The nearest place that the base can get to, since the mess itself may lie on a waypoint."""
    grid = state.grid()
    if not grid.layers.size:
        return None
    paths = Paths(grid, state.motion.pose(), state.settings.robot_radius_m)
    if (nearest := paths.nearest(pose.xy)) is None or pose.distance_to(paths.points[nearest]) > SHIFT_M:
        return None
    x, y = paths.points[nearest].tolist()
    return Pose2D(x, y, pose.yaw)
