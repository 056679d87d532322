"""The completion snapshot: what stands between the run and `done`, and the call that comes next."""

from household_mcp_bridge.contract import Step
from household_mcp_bridge.state import State
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.waypoints import Stop

SCHEMA = "household_completion_snapshot_v1"
MAX_LISTED = 6
_HEADING_BLOCKERS = {
    "camera-grounded-labels": "insufficient_camera_grounded_heading_coverage",
    "camera-raw-fpv": "insufficient_raw_fpv_heading_coverage",
}
Blocker = tuple[Json, Step]


def readiness(state: State) -> Json:
    """The part of a snapshot that does not depend on the reply that carries it."""
    looking = [] if state.goal.intent == "open-ended" else [*_sweep(state), *_headings(state)]
    blockers = [*_handling(state, looking[0][1] if looking else None), *looking]
    step = blockers[0][1] if blockers else Step("done", {"reason": "The completion snapshot is ready."})
    return {
        "task_intent": state.goal.intent,
        "status": "blocked" if blockers else "ready",
        "blockers": [blocker | {"required_tool": step.tool} for blocker, step in blockers],
        "next_actions": [step.to_json()],
    }


def candidate(state: State, thing: SceneObject) -> Json:
    chores = state.chores
    entry: Json = {"object_id": f"object_{thing.object_id}", "category": thing.label}
    held = thing is chores.held
    options = chores.options(thing) if held else chores.fitting(thing) if chores.ready(thing) else []
    entry |= {"source_waypoint_id": state.waypoint_for(thing), "state": "held" if held else "pending"}
    return entry | chores.option(options[0]) if options else entry


def worklist(state: State) -> list[Json]:
    """Everything that a cleanup has met: to do first, then what was dealt with."""
    chores = state.chores
    pending = [*filter(None, [chores.held]), *chores.pending()]
    left = "no_destination" if state.motion.can("pick") else "blocked_capability"
    stuck = [candidate(state, thing) | {"state": left} for thing in chores.mess() if thing not in pending]
    return [*(candidate(state, thing) for thing in pending), *stuck, *reversed(chores.settled.values())]


def _handling(state: State, look_further: Step | None) -> list[Blocker]:
    chores = state.chores
    cleanup = state.goal.intent == "cleanup"
    things = [*filter(None, [chores.held]), *sorted(chores.pending(), key=lambda thing: not chores.ready(thing))]
    if not things and not (cleanup and chores.opened):
        return []
    step = chores.next_step()
    hint = "Finish this chain of calls first." if step else "No destination is known yet: go on with the sweep."
    step = step or look_further
    assert step is not None, "once nothing is left to look at, every held or pending thing has somewhere to go"
    if not cleanup:
        held = candidate(state, things[0])
        return [({"type": "held_object", "recovery_hint": "Put down what the hand holds.", "held_object": held}, step)]
    listed = [candidate(state, thing) for thing in things[:MAX_LISTED]]
    blocker = {"type": "pending_cleanup_candidates", "recovery_hint": hint, "pending_cleanup_candidates": listed}
    return [(blocker | {"count": len(things)}, step)]


def _sweep(state: State) -> list[Blocker]:
    blocker: Json = {"type": "insufficient_sweep_coverage"}
    if not state.sweep.stops:
        return [(blocker | {"recovery_hint": "Read the map.", "next_waypoint_id": None}, Step("metric_map", {}))]
    if not (unvisited := state.sweep.unvisited()):
        return []
    stop, there = _next(state, unvisited)
    blocker |= {"recovery_hint": "Go to the waypoint and observe.", "next_waypoint_id": stop.waypoint_id}
    return [(blocker | {"count": len(unvisited)}, _look(state) if there else _go(stop))]


def _headings(state: State) -> list[Blocker]:
    lacking = state.sweep.lacking_headings()
    if state.goal.lane not in _HEADING_BLOCKERS or not lacking or state.sweep.unvisited():
        return []
    stop, there = _next(state, lacking)
    seen = stop.quarter(state.motion.pose().yaw + state.motion.aimed[0]) in stop.headings
    step = Step("navigate_to_relative_pose", {"yaw_delta_deg": 90}) if seen else _look(state)
    blocker = {
        "type": _HEADING_BLOCKERS[state.goal.lane],
        "recovery_hint": "At the waypoint, observe; then three times turn 90 degrees and observe.",
        "next_waypoint_id": stop.waypoint_id,
        "count": len(lacking),
    }
    return [(blocker, step if there else _go(stop))]


def _next(state: State, stops: list[Stop]) -> tuple[Stop, bool]:
    pose = state.motion.pose()
    stop = state.sweep.nearest(stops, pose, state.inventory.room_at(pose.xy.tolist()))
    return stop, stop is state.here()


def _go(stop: Stop) -> Step:
    return Step("navigate_to_waypoint", {"waypoint_id": stop.waypoint_id})


def _look(state: State) -> Step:
    return Step("observe_camera_grounded_candidates" if state.goal.lane == "camera-grounded-labels" else "observe", {})
