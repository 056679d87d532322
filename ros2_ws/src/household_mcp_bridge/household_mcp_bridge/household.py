"""One run of the household tools, with no transport: a tool's name and arguments go in, and a reply comes out."""

import json
import threading
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, cast

from pydantic import ValidationError

from household_mcp_bridge.artifacts import Artifacts
from household_mcp_bridge.completion import SCHEMA, readiness
from household_mcp_bridge.contract import Goal, Refusal
from household_mcp_bridge.motion import Control, Rig
from household_mcp_bridge.state import State
from household_mcp_bridge.tools.arguments import Ending, Nothing
from household_mcp_bridge.tools.table import Tool, tools_for
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json, first_fault
from xiao_hei_core.world.destinations import Destinations

MAX_REPLY_BYTES = 5800
_TRIMMED = (
    "public_semantic_anchors", "cleanup_worklist", "visible_fixture_detections", "visible_object_detections", "matches",
)  # fmt: skip

Visits = list[tuple[float, float, bool]]
Grader = Callable[[str, Visits], Json | None]  # hears that the run is over; what it returns goes only to the report


class Response(NamedTuple):
    reply: Json
    jpeg: bytes | None = None


def as_text(reply: Json) -> str:
    return json.dumps(reply, separators=(",", ":"))


class Household:
    """For one thread, but for `refuse`."""

    def __init__(
        self,
        rig: Rig,
        goal: Goal,
        settings: Settings,
        destinations: Destinations,
        out: Path | None = None,
        grader: Grader = lambda *_: None,
    ) -> None:
        self.state, self.tools = State(rig, goal, settings, destinations), tools_for(goal)
        self.artifacts = Artifacts(out, self.state)
        self.result: Json | None = None  # the reply to `done`
        self._grader, self._lock, self._responses = grader, threading.Lock(), 0
        self._readiness = readiness(self.state)

    def call(
        self, name: str, arguments: Mapping[str, Any], control: Control | None = None, tool: Tool | None = None
    ) -> Response:
        """`tool` is a profile's, where the name is not one of the household's own."""
        if self.result is not None:
            ended = Refusal("run_done", "The run is over. Start the server again for another.")
            return Response(self.result) if name == "done" else self.refuse(name, ended)
        state, scene, pose = self.state, self.state.inventory.scene, self.state.motion.pose()
        state.motion.control = control or Control()
        try:
            tool = tool or self._tool(name)
            parsed = _parse(tool, arguments)
            state.sync_hand()
            if tool.run is None:
                return Response(self._finish(cast(Ending, parsed)))
            if name != "stop":
                state.prepare()
            payload = {"ok": True, "tool": name, "status": "ok"} | tool.run(state, parsed)
            logged = parsed.model_dump(exclude_unset=True)
        except Refusal as refusal:
            payload, logged = refused(name, refusal), {"given": repr(dict(arguments))[:300]}
        self._readiness = readiness(state)
        reply = self._complete(payload)
        self.artifacts.record(reply, logged, changed=state.inventory.scene is not scene or state.motion.pose() != pose)
        picture = reply.get("raw_fpv_observation")
        return Response(reply, picture and state.sight.recent[picture["observation_id"]].jpeg())

    def refuse(self, name: str, refusal: Refusal) -> Response:
        """A reply that touches nothing of the run's, so any thread may ask for it."""
        reply = self._complete(refused(name, refusal))
        self.artifacts.trace_call(reply, {})
        return Response(reply)

    def close(self) -> None:
        """Stop the robot. A run that never got its `done` is written out as abandoned, and is not graded."""
        self.state.motion.halt()
        if self.result is None:
            self.result = self._outcome("abandoned", "The server stopped before done was called.")
            self.artifacts.finish(self.result, None)

    def _tool(self, name: str) -> Tool:
        if name not in self.tools:
            close = ", ".join(get_close_matches(name[:80], self.tools, n=2) or self.tools)
            raise Refusal("unknown_tool", f"There is no such tool in this run. Use: {close}.")
        return self.tools[name]

    def _complete(self, payload: Json) -> Json:
        with self._lock:
            self._responses += 1
            stamp = {"schema": SCHEMA, "response_id": self._responses, "source_tool": payload["tool"]}
        return _fitted(payload | {"completion": stamp | self._readiness})

    def _finish(self, ending: Ending) -> Json:
        answer = self._answer(ending)
        self.state.motion.halt()
        self._readiness = readiness(self.state)
        blockers = self._readiness["blockers"]
        result = self._outcome("terminal_incomplete" if blockers else "done", ending.reason)
        if answer:
            result["answer"] = answer
        if blockers:
            hint = "done was called while the run was blocked. It is over all the same."
            result |= Refusal("terminal_incomplete", hint, blockers=blockers).payload
        visits = [(stop.pose.x, stop.pose.y, bool(stop.headings)) for stop in self.state.sweep.stops.values()]
        self.artifacts.trace_call(result, ending.model_dump(exclude_none=True))
        evaluation = self._grader(self.state.goal.intent, visits)
        self.result = result  # only now, so that `close` writes the folder if the grading is cut short
        self.artifacts.finish(result, evaluation)
        return result

    def _answer(self, ending: Ending) -> Json:
        """An id that is not known is refused, and the run goes on."""
        answer = ending.model_dump(include={"object_id", "count"}, exclude_none=True)
        if ending.object_id is None:
            return answer
        return answer | self.state.known(ending.object_id).model_dump(include={"label", "position", "size", "yaw"})

    def _outcome(self, status: str, reason: str) -> Json:
        state, budget = self.state, self.state.sweep.budget()
        return {
            "ok": status == "done",
            "tool": "done",
            "status": status,
            "reason": reason,
            "task_intent": state.goal.intent,
            "detector": state.rig.detector.name,
            "waypoint_count": budget["waypoint_count"],
            "observed_waypoint_count": budget["observed_waypoint_count"],
            "placed_count": sum(entry["state"] == "placed" for entry in state.chores.settled.values()),
            "run_folder": self.artifacts.folder and str(self.artifacts.folder),
        }


def _parse(tool: Tool, arguments: Mapping[str, Any]) -> Nothing:
    try:
        return tool.arguments.model_validate(arguments)
    except ValidationError as error:
        valid = ", ".join(tool.arguments.model_fields) or "no arguments"
        misnamed = any(fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1 for fault in error.errors())
        reason = "invalid_arguments" if misnamed else tool.bad_value
        raise Refusal(reason, f"{first_fault(error, tool.arguments)}. {tool.name} takes {valid}.") from None


def refused(name: str, refusal: Refusal) -> Json:
    status = "blocked_capability" if refusal.reason == "blocked_capability" else "error"
    return {"ok": False, "tool": name[:80], "status": status} | refusal.payload


def _fitted(reply: Json) -> Json:
    """Drop entries from the ends of the longest lists, which are in order of importance, until the reply is short."""
    holders = [
        (holder, key) for holder in (reply, reply.get("runtime_metric_map", {})) for key in _TRIMMED if key in holder
    ]
    excess = len(as_text(reply)) - MAX_REPLY_BYTES
    while excess > 0 and any(holder[key] for holder, key in holders):
        holder, key = max(holders, key=lambda each: len(each[0][each[1]]))
        excess -= len(as_text(holder[key].pop())) + 1
        reply.setdefault("omitted", {})[key] = reply.get("omitted", {}).get(key, 0) + 1
    return reply
