"""A subtask on an outside policy's MCP server."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from xiao_hei_core.executive.attempts import timed_out
from xiao_hei_core.executive.plan import Rollout
from xiao_hei_core.skills.control import Failure, Halt, Steps
from xiao_hei_core.user_files import Json

if TYPE_CHECKING:
    from xiao_hei_core.remote.client import Connection

TOOLS = ("set_evaluate_params", "get_status", "stop_task", "reset_task")
CALL_S, RESET_S = 15.0, 120.0  # a reset moves the arm home
NOTICE_S = 0.05  # how soon a stop is noticed between two polls
MAX_STATUS = 300
_FAILED = r"fail(ed|ure)?|error|aborted|cancell?ed|timeout|timed_out|stopped"
_SUCCEEDED = r"succe(ss|ssful|eded)|done|completed?|finished"
_RUNNING = r"running|busy|executing|starting|pending"


@contextmanager
def open_policy(rollout: Rollout) -> Iterator["PolicyServer"]:
    from xiao_hei_core.remote.client import connect

    assert rollout.policy is not None
    host = f"[{rollout.policy.host}]" if ":" in rollout.policy.host else rollout.policy.host
    url = f"http://{host}:{rollout.policy.port}/mcp"
    with ExitStack() as stack:
        try:
            connection = stack.enter_context(connect(url, deadline_s=CALL_S))
        except ConnectionError:
            raise Halt(f"no policy answers at {url}") from None
        if lacking := [tool for tool in TOOLS if tool not in connection.tools]:
            raise Halt(f"the policy at {url} lacks {', '.join(lacking)}")
        server = PolicyServer(rollout, connection)
        try:
            yield server
        finally:
            with suppress(Failure):
                if server.running:  # Ctrl-C, or a call that was stopped: make no further move
                    server.stop()


class PolicyServer:
    def __init__(self, rollout: Rollout, connection: "Connection") -> None:
        self.text, self.running = "not started", False
        self._rollout, self._connection = rollout, connection

    def run(self) -> Steps[str]:
        """Of the parameters, the server gets those that its tool declares."""
        offered = self._rollout.model_dump(include={"prompt", "policy", "step_interval"}, exclude_none=True)
        declared = self._connection.parameters.get("set_evaluate_params") or offered
        spellings, has_run = offered | offered["policy"] | {"evaluate_params": offered, "params": offered}, False
        self.running, deadline = True, time.monotonic() + (self._rollout.timeout_s or 0)
        self._call("set_evaluate_params", {name: value for name, value in spellings.items() if name in declared})
        while True:
            due = min(time.monotonic() + self._rollout.poll_interval_s, deadline)
            while (left := due - time.monotonic()) > 0:
                time.sleep(min(left, NOTICE_S))
                yield
            state = _state(reply := self._call("get_status", {}))
            self.text = str(reply["text"] if reply.keys() == {"text"} else json.dumps(reply))[:MAX_STATUS]
            word = re.search(rf"\b(?:({_FAILED})|({_SUCCEEDED})|({_RUNNING})|(idle))\b", state)
            if word and word[1]:
                raise Failure(f"the policy reported {state[:MAX_STATUS]!r}")
            has_run |= bool(word and word[3])
            if word and (word[2] or (word[4] and has_run)):
                self.running = False
                return self.text
            if time.monotonic() >= deadline:
                raise timed_out(self._rollout)

    def stop(self) -> None:
        self.running = False
        self._call("stop_task", {})

    def reset(self, stop: bool) -> None:
        if stop:
            self.stop()
        self._call("reset_task", {}, RESET_S)

    def _call(self, tool: str, arguments: Json, deadline_s: float | None = None) -> Json:
        try:
            reply = self._connection.call(tool, arguments, deadline_s or CALL_S)
        except ConnectionError as error:
            raise Failure(f"the policy did not answer {tool}: {error}") from None
        if reply.get("ok") is False and tool != "get_status":
            raise Failure(f"the policy refused {tool}: {json.dumps(reply)[:MAX_STATUS]}")
        return reply


def _state(reply: Json) -> str:
    """The word for how things stand, wherever a server puts it."""
    for key in ("status", "state", "result", "text"):
        if isinstance(value := reply.get(key), dict):
            return _state(value)
        if isinstance(value, str):
            return "error" if reply.get("ok") is False else value.lower()
    return ("running" if reply["running"] else "finished") if "running" in reply else ""
