"""Tools that move the base or the camera."""

import math
from difflib import get_close_matches

from household_mcp_bridge.completion import OBSERVE
from household_mcp_bridge.contract import Refusal, Step
from household_mcp_bridge.session import Session
from household_mcp_bridge.tools import arguments as given
from xiao_hei_core.geometry import Pose2D, rotation_2d, wrap_angle
from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.skills import Arguments
from xiao_hei_core.skills.control import Steps, attempted
from xiao_hei_core.skills.drive import drive
from xiao_hei_core.skills.survey import enter, stops_in, visit
from xiao_hei_core.user_files import Json

_READ_MAP = Step("metric_map", {})


def navigate_to_waypoint(session: Session, wanted: given.ToWaypoint) -> Steps[Json]:
    stops = session.world.waypoints.stops
    if (stop := stops.get(wanted.waypoint_id)) is None:
        hint = f"There is no waypoint {wanted.waypoint_id!r}; they run from wp_1 to wp_{len(stops)}."
        raise Refusal("missing_waypoint", hint, _READ_MAP)
    if failure := (yield from attempted(visit(session.control, stop))):
        advice = "It is given up: go on with the next." if stop.given_up else "Try it once more."
        raise Refusal("navigation_failed", f"{stop.waypoint_id} was not reached: {failure}. {advice}")
    session.follow_up = OBSERVE
    return session.whereabouts()


def navigate_to_room(session: Session, wanted: given.ToRoom) -> Steps[Json]:
    valid = [room.room_id for room in session.world.rooms() if stops_in(session.world, room.room_id)]
    for room_id in (each for each in valid if room_name(each) == room_name(wanted.room_id)):
        yield from enter(session.control, room_id)
        session.follow_up = OBSERVE
        return session.whereabouts() | {"room_id": room_id}
    close = ", ".join(get_close_matches(wanted.room_id, valid, n=1) or valid) or "none is known yet"
    raise Refusal("missing_waypoint", f"No waypoint is in a room {wanted.room_id!r}. Rooms: {close}.", _READ_MAP)


def navigate_to_pose(session: Session, wanted: given.ToPose) -> Steps[Json]:
    session.world.waypoints.leave()
    onwards = session.world.pose.bearing_to((wanted.x, wanted.y))
    yaw = onwards if wanted.yaw_deg is None else wrap_angle(math.radians(wanted.yaw_deg))
    return (yield from _drive(session, Pose2D(wanted.x, wanted.y, yaw), "driving"))


def navigate_to_relative_pose(session: Session, step: given.Relative) -> Steps[Json]:
    if not (step.forward_m or step.lateral_m or step.yaw_delta_deg):
        raise Refusal("relative_pose_delta_out_of_bounds", "Give forward_m, lateral_m or yaw_delta_deg other than 0.")
    world, pose = session.world, session.world.pose
    x, y = (pose.xy + rotation_2d(pose.yaw) @ (step.forward_m, step.lateral_m)).tolist()
    try:
        reply = yield from _drive(
            session, Pose2D(x, y, wrap_angle(pose.yaw + math.radians(step.yaw_delta_deg))), "moving"
        )
    except Refusal:
        if (stop := world.waypoints.here(pose)) is not None and not (step.forward_m or step.lateral_m):
            stop.failures += 1
        raise
    return reply | {"moved_m": round(pose.distance_to(world.pose), 2)}


def adjust_camera(session: Session, turn: given.Camera) -> Steps[Json]:
    control = session.control
    if not control.can("aim"):
        hint = "This robot's camera is fixed. Turn the base instead."
        raise Refusal("blocked_capability", hint, Step("navigate_to_relative_pose", {"yaw_delta_deg": 30}))
    wanted = [math.degrees(was) + more for was, more in zip(control.aimed, turn.model_dump().values(), strict=True)]
    limits = given.MAX_CAMERA_YAW_DEG, given.MAX_CAMERA_PITCH_DEG
    held = [max(-limit, min(limit, angle)) for angle, limit in zip(wanted, limits, strict=True)]
    yield from control.aim(*map(math.radians, held))
    session.adjustments, session.follow_up = session.adjustments + 1, OBSERVE
    return camera_offset(session) | {"clamped": held != wanted}


def camera_offset(session: Session) -> Json:
    yaw, pitch = (round(math.degrees(angle), 1) for angle in session.control.aimed)
    return {"camera_offset": {"yaw_deg": yaw, "pitch_deg": pitch}}


def stop(session: Session, _: Arguments) -> Json:
    return session.whereabouts() | {"status": "stopped"}


def wait(session: Session, _: Arguments) -> Json:
    """With nothing running."""
    return session.whereabouts() | {"status": "idle"}


def _drive(session: Session, goal: Pose2D, doing: str) -> Steps[Json]:
    if failure := (yield from attempted(drive(session.control, goal, doing))):
        raise Refusal("navigation_failed", f"The base did not get there: {failure}.", **session.whereabouts())
    return session.whereabouts()
