"""A subtask on an outside policy's MCP server."""

import json
import re
import time
from contextlib import ExitStack
from typing import Any

from household_mcp_bridge.horizon.monitor import Status
from household_mcp_bridge.horizon.robot import Failure, Halt, Link
from xiao_hei_core.executive.plan import Rollout
from xiao_hei_core.user_files import Json

TOOLS = ("set_evaluate_params", "get_status", "stop_task", "reset_task")
CALL_S, RESET_S = 15.0, 120.0  # a reset moves the arm home
NOTICE_S = 0.2  # how soon a stop is noticed between two polls
MAX_STATUS = 300
_FAILED = r"fail(ed|ure)?|error|aborted|cancell?ed|timeout|timed_out|stopped"
_SUCCEEDED = r"succe(ss|ssful|eded)|done|completed?|finished"
_RUNNING = r"running|busy|executing|starting|pending"


class PolicyRollout:
    """Close it when the attempt is over."""

    def __init__(self, rollout: Rollout, link: Link) -> None:
        assert rollout.policy is not None
        host = f"[{rollout.policy.host}]" if ":" in rollout.policy.host else rollout.policy.host
        self._url, self._rollout, self._link = f"http://{host}:{rollout.policy.port}/mcp", rollout, link
        self._stack = ExitStack()
        self._connection: Any = None
        self._has_run = False

    def check(self) -> None:
        if lacking := [tool for tool in TOOLS if tool not in self._connected().tools]:
            raise Halt(f"the policy at {self._url} lacks {', '.join(lacking)}")

    def start(self) -> None:
        """Of the parameters, the server gets those that its tool declares."""
        offered = self._rollout.model_dump(include={"prompt", "policy", "step_interval"}, exclude_none=True)
        declared = self._connected().parameters.get("set_evaluate_params") or offered
        spellings = offered | offered["policy"] | {"evaluate_params": offered, "params": offered}
        self._call("set_evaluate_params", {name: value for name, value in spellings.items() if name in declared})

    def status(self, after_s: float) -> Status:
        due = time.monotonic() + after_s
        while (left := due - time.monotonic()) > 0:
            if self._link.stopped():
                raise Halt("the subtask was stopped")
            time.sleep(min(left, NOTICE_S))
        reply = self._call("get_status", {})
        state = _state(reply)
        text = str(reply["text"] if reply.keys() == {"text"} else json.dumps(reply))[:MAX_STATUS]
        word = re.search(rf"\b(?:({_FAILED})|({_SUCCEEDED})|({_RUNNING})|(idle))\b", state)
        if word and word[1]:
            return Status(False, text, Failure(f"the policy reported {state[:MAX_STATUS]!r}"))
        self._has_run |= bool(word and word[3])
        return Status(not (word and (word[2] or (word[4] and self._has_run))), text)

    def stop(self) -> None:
        self._call("stop_task", {})

    def reset(self) -> None:
        self._call("reset_task", {}, RESET_S)

    def close(self) -> None:
        self._stack.close()

    def _connected(self) -> Any:
        from household_mcp_bridge.serving.client import connect

        if self._connection is None:
            try:
                self._connection = self._stack.enter_context(connect(self._url, deadline_s=CALL_S))
            except ConnectionError:
                raise Halt(f"no policy answers at {self._url}") from None
        return self._connection

    def _call(self, tool: str, arguments: Json, deadline_s: float | None = None) -> Json:
        try:
            reply: Json = self._connected().call(tool, arguments, deadline_s or CALL_S)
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
