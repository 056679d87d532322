"""The completion snapshot: what stands between the run and `done`, and the one call that comes next."""

from household_mcp_bridge import worklist
from household_mcp_bridge.contract import WAIT, Step
from household_mcp_bridge.session import Session
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.waypoints import Stop

SCHEMA = "household_completion_snapshot_v1"
MAX_LISTED = 2
DONE = Step("done", {"reason": "The completion snapshot is ready."})
OBSERVE = Step("observe", {})
_HEADING_BLOCKERS = {
    "camera-grounded-labels": "insufficient_camera_grounded_heading_coverage",
    "camera-raw-fpv": "insufficient_raw_fpv_heading_coverage",
}

Blocker = tuple[Json, Step]


def readiness(session: Session, follow_up: Step | None = None) -> Json:
    """`follow_up` is the call that the last one leads to, which comes before any other."""
    looking = [] if session.goal.intent == "open-ended" else _sweep(session) or _headings(session)
    blockers = [*_handling(session, looking[0][1] if looking else Step("put_down", {})), *looking]
    steps = [blockers[0][1]] if blockers else _towards_the_goal(session)
    if follow_up is not None:
        steps = [follow_up, *(each for each in steps if each == DONE and follow_up != WAIT)]
        blockers = [(blocker, steps[0]) for blocker, _ in blockers[:1]] + blockers[1:]
    return {
        "task_intent": session.goal.intent,
        "status": "blocked" if blockers else "ready",
        "blockers": [blocker | {"required_tool": step.tool} for blocker, step in blockers],
        "next_actions": [step.to_json() for step in steps],
    }


def caveats(session: Session) -> list[str]:
    """What could not be done or seen, in words."""
    outcomes = [*session.outcomes.values(), *worklist.left(session) * session.cleaning]
    undone = [each for each in outcomes if each["state"] not in ("placed", "not_there", "in_place")]
    unreachable = session.world.waypoints.budget()["unreachable_waypoint_ids"]
    return [
        *(f"the {o['category']} ({o['object_id']}): {o.get('cause', o['state'].replace('_', ' '))}" for o in undone),
        *(caveat for each in session.undone.values() for caveat in each),
        *(f"object_{each.object_id}, on the floor, could not be named" for each in worklist.unnamed(session)),
        *(f"the {door.label} is open" for door in session.world.open_doors.values()),
        *[f"nothing was seen from {', '.join(unreachable)}, which could not be reached"] * bool(unreachable),
    ]


def _towards_the_goal(session: Session) -> list[Step]:
    """Nothing blocks an open-ended run, but until something has come of it `done` is not what comes next."""
    goal = session.goal
    if goal.intent != "open-ended" or session.answered:
        return [DONE]
    if goal.request and goal.hands_over(goal.request):
        return [Step(goal.request, {"question" if goal.request == "ask" else "goal": goal.text}), DONE]
    return [*(step for _, step in _sweep(session)), DONE]


def _handling(session: Session, look_further: Step) -> list[Blocker]:
    held, things = session.world.held, worklist.pending(session)
    listed = [worklist.candidate(session, *each) for each in things[:1]]
    if held is not None:
        place = next(iter(worklist.options(session, held)), None)
        if not session.cleaning and session.at is not None and session.at.label != held.label:
            place = session.at if (held.object_id, session.at.object_id) not in session.refused_by else place
        step = worklist.step_at(session, place) if place else look_further
        listed = [worklist.candidate(session, held, place, "held")]
        if not session.cleaning:
            return [({"type": "held_object", "recovery_hint": "Put it down.", "held_object": listed[0]}, step)]
    elif session.cleaning and (doors := worklist.doors_to_shut(session)):
        step = worklist.step_at(session, doors[0])
    elif things and things[0][1] is not None:
        thing = things[0][0]
        step = Step(
            "pick" if session.is_at(thing) else "navigate_to_object", {"object_id": f"object_{thing.object_id}"}
        )
    elif in_view := [each for each in things if each[0].object_id in session.just_shown()]:
        # Out of view, what has no destination yet is only on the worklist, and waits for the sweep.
        step, listed = look_further, [worklist.candidate(session, *each) for each in in_view[:MAX_LISTED]]
    else:
        return []
    hint = "Look for a destination." if step == look_further else "Finish this first."
    blocker = {"type": "pending_cleanup_candidates", "recovery_hint": hint}
    return [(blocker | {"pending_cleanup_candidates": listed, "count": len(things) + bool(held)}, step)]


def _sweep(session: Session) -> list[Blocker]:
    blocker, waypoints = {"type": "insufficient_sweep_coverage"}, session.world.waypoints
    if not waypoints.stops:
        return [(blocker | {"recovery_hint": "Read the map.", "next_waypoint_id": None}, Step("metric_map", {}))]
    if not (unvisited := waypoints.unvisited()):
        return []
    stop, step = _next(session, unvisited)
    blocker |= {"recovery_hint": "Observe there.", "next_waypoint_id": stop.waypoint_id}
    return [(blocker | {"count": len(unvisited)}, step)]


def _headings(session: Session) -> list[Blocker]:
    if session.goal.lane not in _HEADING_BLOCKERS or not (lacking := session.world.waypoints.lacking_headings()):
        return []
    stop, step = _next(session, lacking)
    if step == OBSERVE and stop.quarter(session.world.pose.yaw + session.control.aimed[0]) in stop.headings:
        step = Step("navigate_to_relative_pose", {"yaw_delta_deg": 90})
    blocker = {"type": _HEADING_BLOCKERS[session.goal.lane], "recovery_hint": "Observe there at four headings."}
    return [(blocker | {"next_waypoint_id": stop.waypoint_id, "count": len(lacking)}, step)]


def _next(session: Session, stops: list[Stop]) -> tuple[Stop, Step]:
    world = session.world
    stop = world.waypoints.nearest(stops, world.pose, world.room_at(world.pose))
    there = stop is world.waypoints.here(world.pose)
    return stop, OBSERVE if there else Step("navigate_to_waypoint", {"waypoint_id": stop.waypoint_id})
