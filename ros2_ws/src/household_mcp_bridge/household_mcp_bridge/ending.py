"""How a run of the tools ends, and what they add to the agent's run folder."""

from collections import Counter
from collections.abc import Callable

from household_mcp_bridge import worklist
from household_mcp_bridge.completion import caveats, readiness
from household_mcp_bridge.contract import Refusal
from household_mcp_bridge.session import Session
from household_mcp_bridge.tools.arguments import Ending
from xiao_hei_app.wire import Done
from xiao_hei_core.files import save_all
from xiao_hei_core.user_files import Json

Grader = Callable[[Done], Json | None]  # hears that the run is over; what it returns goes only to the report


def done(session: Session, ending: Ending) -> Json:
    """An id that is not known is refused, and the run goes on."""
    answer = ending.model_dump(include={"object_id", "count"}, exclude_none=True)
    if ending.object_id is not None:
        answer |= session.known(ending.object_id).model_dump(include={"label", "position", "size", "yaw"})
    blockers = readiness(session)["blockers"]
    result = outcome(session, "terminal_incomplete" if blockers else "done", ending.reason)
    if blockers:
        hint = "done was called while the run was blocked. It is over all the same."
        result |= Refusal("terminal_incomplete", hint, blockers=blockers).payload
    return result | ({"answer": answer} if answer else {})


def outcome(session: Session, status: str, reason: str) -> Json:
    budget, folder = session.world.waypoints.budget(), session.agent.run.folder
    return {
        "ok": status == "done",
        "tool": "done",
        "status": status,
        "reason": reason,
        "task_intent": session.goal.intent,
        "detector": session.rig.detector.name,
        "waypoint_count": budget["waypoint_count"],
        "observed_waypoint_count": budget["observed_waypoint_count"],
        "placed_count": sum(entry["state"] in ("placed", "not_verified") for entry in session.outcomes.values()),
        "caveats": caveats(session),
        "run_folder": folder and str(folder),
    }


def for_grading(session: Session, result: Json) -> Done:
    goal, stops = session.goal, session.world.waypoints.stops.values()
    visits = [(stop.pose.x, stop.pose.y, bool(stop.headings)) for stop in stops]
    answer = result.get("answer") or (session.agent.answer.to_json() if session.agent.answer else {})
    return Done(task_intent=goal.intent, waypoints=visits, goal=goal.text if goal.said else None, answer=answer)


def agent_view(session: Session) -> Json:
    held = session.world.held
    view = session.goal.to_json() | session.whereabouts() | {"held_object_id": held and f"object_{held.object_id}"}
    return view | ({"cleanup_worklist": _met(session)} if session.cleaning else {})


def write(session: Session, result: Json, calls: Counter[str], evaluation: Json | None) -> None:
    """It stops the robot too."""
    run, handled = session.agent.run, _met(session)
    tools = {"result": result, "evaluation": evaluation, "handled": handled, "lane": session.goal.lane}
    run.sections |= {"title": session.goal.text, "tools": tools}
    summary = result | {"calls": calls, "objects": handled} | session.world.waypoints.budget()
    save_all(session.agent.close, lambda: run.write("run_result", summary))


def _met(session: Session) -> list[Json]:
    """Everything that the run has had to do with: to do first, then what was dealt with."""
    held = [worklist.candidate(session, each, None, "held") for each in filter(None, [session.world.held])]
    waiting = [worklist.candidate(session, *each) for each in worklist.pending(session)]
    left = worklist.left(session) if session.cleaning else []
    return [*held, *waiting, *left, *reversed(session.outcomes.values())]
