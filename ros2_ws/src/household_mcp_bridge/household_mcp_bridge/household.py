"""One run of the household tools, with no transport: a tool's name and arguments go in, and a reply comes out."""

import io
import json
import math
import threading
import time
from collections import Counter
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image
from pydantic import ValidationError

from household_mcp_bridge import ending
from household_mcp_bridge.completion import SCHEMA, readiness
from household_mcp_bridge.contract import WAIT, Goal, Refusal
from household_mcp_bridge.entries import runtime_map
from household_mcp_bridge.session import Rig, Session
from household_mcp_bridge.tools.table import Tool, tools_for
from xiao_hei_core.agent import Agent
from xiao_hei_core.executive.tick import Task
from xiao_hei_core.runs.home import recalling
from xiao_hei_core.settings import Settings
from xiao_hei_core.skills import Arguments
from xiao_hei_core.skills.control import Failure, Halt, Steps
from xiao_hei_core.skills.look import fresh_frame
from xiao_hei_core.skills.pick import feel_hand
from xiao_hei_core.skills.survey import plan_waypoints
from xiao_hei_core.user_files import Json, first_fault
from xiao_hei_core.world.base_map import earlier_map
from xiao_hei_core.world.destinations import Destinations

MAX_REPLY_BYTES, JPEG_QUALITY = 5800, 85
LEASE_S = 30.0  # of wall time: what was handed back as running is stopped if nobody asks after it
REPORT_S = 10.0  # on the robot's clock, between the replies of a call that hands back often
SAVE_S, IDLE_SAVE_S = 10.0, 1.0  # of wall time, between savings of the maps; the second after a call
_TRIMMED = (
    "public_semantic_anchors", "cleanup_worklist", "visible_fixture_detections", "visible_object_detections", "matches",
)  # fmt: skip
_STOPPED = Refusal("cancelled", "The call was stopped, and the robot with it. Call it again to go on.")


@dataclass
class Caller:
    """One call's link to other threads."""

    cancelled: threading.Event = field(default_factory=threading.Event)
    progress: str = "working"
    deadline: float = math.inf  # on the wall clock: then it is handed back as running


class Response(NamedTuple):
    reply: Json
    jpeg: bytes | None = None


@dataclass
class _Running:
    tool: Tool
    arguments: Arguments
    task: Task
    asked_at: float = 0.0
    saving: bool = False  # the last reply had what it is waiting for its caller to save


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
        grader: ending.Grader = lambda _: None,
    ) -> None:
        agent = Agent(
            rig.robot, rig.detector, settings, out, lockstep=rig.lockstep, arm=rig.arm, destinations=destinations
        )
        agent.executive.cancel()  # it would explore, but the base moves only at a call
        agent.may_handle = goal.intent != "map-build" and goal.hands_over("do")
        self.agent, self.session, self.tools = agent, Session(agent, rig, goal, settings), tools_for(goal)
        self.result: Json | None = None  # the reply to `done`
        self._grader, self._lock, self._responses, self._calls = grader, threading.Lock(), 0, Counter[str]()
        self._running: _Running | None = None
        self._save_s = SAVE_S
        self._readiness = readiness(self.session)
        agent.executive.sparing, agent.world.perception.closely = rig.lockstep, self.session.cleaning
        if goal.lane == "camera-raw-fpv":
            agent.world.perception.keeps = destinations.is_fixture
        agent.world.look_for(destinations.nouns())
        agent.run.with_map = lambda: agent.run.write("runtime_metric_map", runtime_map(self.session))
        policy = destinations.model_dump(mode="json", include={"groups", "place_inside", "opens"})
        agent.run.write("goal_contract", goal.to_json() | {"detector": rig.detector.name} | policy)

    def call(self, name: str, arguments: Mapping[str, Any], caller: Caller | None = None) -> Response:
        if self.result is not None:
            ended = Refusal("run_done", "The run is over. Start the server again for another.")
            return Response(self.result) if name == "done" else self.refuse(name, ended)
        session, logged = self.session, {"given": repr(dict(arguments))[:300]}
        try:
            parsed = _parse(tool := self._tool(name), arguments)
            logged = parsed.model_dump(mode="json", exclude_unset=True, exclude={"memory"})
            self._begin(tool, parsed)
            if name == "done":
                return Response(self._finish(parsed, logged))
            payload, step = self._go_on(caller or Caller()), session.follow_up
        except Refusal as refusal:
            payload, step = refused(name, refusal), refusal.step
        if payload["status"] != "running" or session.meanwhile is None:
            self._readiness = readiness(session, WAIT if self._running else step)
        reply = self._complete(payload)
        self._record(reply, logged)
        picture = reply.get("raw_fpv_observation")
        return Response(
            reply, picture and _jpeg(session.observations[picture["observation_id"]].picture.view.frame.image)
        )

    def refuse(self, name: str, refusal: Refusal) -> Response:
        """A reply that touches nothing of the run's, so any thread may ask for it."""
        reply = self._complete(refused(name, refusal), refusal.step and {"next_actions": [refusal.step.to_json()]})
        self.agent.run.trace.add("call", tool=reply["tool"], arguments={}, reply=reply)
        return Response(reply)

    def idle(self) -> None:
        """For the host to call between calls. Where time passes meanwhile, so does the world's and a running call's."""
        running, rig = self._running, self.session.rig
        if self.result is None and not rig.lockstep:
            if running and not running.task.done and (time.monotonic() - running.asked_at > LEASE_S or rig.held()):
                self._cancel()
            self._tick()
        if self.result is None and self.agent.run.save_if_older(self._save_s):
            self._save_s = SAVE_S

    def close(self) -> None:
        """Stop the robot. A run that never got its `done` is written out as abandoned, and is not graded."""
        if self.result is None:
            self.result = ending.outcome(self.session, "abandoned", "The server stopped before done was called.")
            ending.write(self.session, self.result, self._calls, None)

    def _tool(self, name: str) -> Tool:
        if name not in self.tools:
            listed = [each.name for each in self.tools.values() if each.listed]
            close = ", ".join(get_close_matches(name[:80], listed, n=2) or listed)
            raise Refusal("unknown_tool", f"There is no such tool in this run. Use: {close}.")
        return self.tools[name]

    def _begin(self, tool: Tool, arguments: Arguments) -> None:
        """Unless the call is for the one that was handed back."""
        running, session = self._running, self.session
        if running and (tool.name == "wait" or (tool, arguments) == (running.tool, running.arguments)):
            session.unsaved, running.saving = session.unsaved and not running.saving, False
            return
        if running and not running.task.done and tool.name != "stop":
            raise Refusal("busy", f"{running.tool.name} is still running. Wait for it, or stop it.", WAIT)
        if tool.effect in ("moves", "drives", "handles", "asks") and tool.name != "stop" and session.rig.held():
            raise Refusal("robot_unavailable", "An operator has stopped the robot, and only they can let it resume.")
        if tool.name in ("stop", "done"):
            self._cancel()
        feel_hand(session.control)
        session.follow_up, session.meanwhile, session.unsaved = None, None, False
        steps = self._steps(tool, arguments)
        runs_itself = tool.effect == "asks" or tool.name in ("stop", "done")
        self._running = _Running(tool, arguments, Task(steps) if runs_itself else self.agent.executive.start(steps))

    def _steps(self, tool: Tool, arguments: Arguments) -> Steps[Json]:
        session, was_at, moves = self.session, self.session.at, self.session.control.moves
        session.at = None if tool.effect in ("drives", "asks") else was_at
        try:
            if tool.name != "stop" and not session.world.waypoints.stops:
                yield from fresh_frame(session.control)
                base = session.rig.base_map() or earlier_map(recalling(session.settings).start_from)
                yield from plan_waypoints(
                    session.control, base, session.cleaning and session.goal.lane != "world-public-labels"
                )
            payload = tool.run(session, arguments)
            if isinstance(payload, Generator):
                payload = yield from payload
            return {"ok": True, "tool": tool.name, "status": "ok"} | payload
        except Halt as halt:
            refusal = Refusal("robot_unavailable", f"{str(halt).capitalize()}. Mend that and call again.")
        except Failure as failure:
            refusal = Refusal.of(failure)
        except Refusal as raised:
            refusal = raised
        session.follow_up, session.at = refusal.step, was_at if session.control.moves == moves else session.at
        return refused(tool.name, refusal)

    def _go_on(self, caller: Caller) -> Json:
        """Until the running call is over, or must be handed back."""
        running, session = self._running, self.session
        assert running is not None
        report_at = session.rig.robot.now() + REPORT_S
        if running.tool.name == "stop":
            running.task.step()
        while not running.task.done:
            if caller.cancelled.is_set():
                self._cancel()
                break
            self._tick()
            caller.progress = self.agent.problem or (
                self.agent.phase if running.tool.effect == "asks" else session.control.doing
            )
            due = session.meanwhile is not None and (session.unsaved or session.rig.robot.now() >= report_at)
            if not running.task.done:
                session.rig.wait()
                if due or time.monotonic() >= caller.deadline:
                    running.asked_at, running.saving = time.monotonic(), session.unsaved
                    reply = {"ok": True, "tool": running.tool.name, "status": "running", "progress": caller.progress}
                    return reply | (session.meanwhile() if session.meanwhile else {})
        self._running = None
        return running.task.result or refused(running.tool.name, _STOPPED)

    def _tick(self) -> None:
        self.agent.tick()
        if self._running is not None and self._running.tool.effect == "asks":
            self._running.task.step()

    def _cancel(self) -> None:
        if self._running is not None:
            self._running.task.cancel()
        self.agent.cancel()

    def _complete(self, payload: Json, instead: Json | None = None) -> Json:
        with self._lock:
            self._responses += 1
            stamp = {"schema": SCHEMA, "response_id": self._responses, "source_tool": payload["tool"]}
        completion = stamp | self._readiness | (instead or {})
        return _fitted(
            payload | {"required_next_tool": completion["next_actions"][0]["required_tool"], "completion": completion}
        )

    def _record(self, reply: Json, arguments: Json) -> None:
        run, session = self.agent.run, self.session
        self._calls[reply["tool"]] += 1
        self._save_s = IDLE_SAVE_S
        run.trace.add(
            "call",
            tool=reply["tool"],
            arguments=arguments,
            reply=reply | {"memory": None} if "memory" in reply else reply,
        )
        if run.folder is not None:
            run.write("agent_view", ending.agent_view(session) | {"readiness": {"completion": reply["completion"]}})
            run.trace.check()
            run.save_if_older(SAVE_S)

    def _finish(self, arguments: Any, logged: Json) -> Json:
        self._running = None
        result = ending.done(self.session, arguments)
        self.agent.run.trace.add("call", tool="done", arguments=logged, reply=result)
        evaluation = self._grader(ending.for_grading(self.session, result))
        self.result = result  # only now, so that `close` writes the folder if the grading is cut short
        ending.write(self.session, result, self._calls, evaluation)
        return result


def _parse(tool: Tool, arguments: Mapping[str, Any]) -> Arguments:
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


def _jpeg(image: Any) -> bytes:
    file = io.BytesIO()
    Image.fromarray(image).save(file, "JPEG", quality=JPEG_QUALITY)
    return file.getvalue()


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
