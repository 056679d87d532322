"""The household tools as the executor calls them, in process or over MCP."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from xiao_hei_core.user_files import Json

Call = Callable[[str, Json], Json]
_OUT_OF_OUR_HANDS = ("cancelled", "robot_unavailable", "busy", "run_done", "unknown_tool")
_STILL = ("metric_map", "observe", "resolve_target_query", "inspect_visible_object", "adjust_camera", "stop")


class Failure(Exception):
    """An attempt has failed. If `final`, another would fail in the same way."""

    def __init__(self, reason: str, final: bool = False) -> None:
        super().__init__(reason)
        self.final = final


class Halt(Exception):
    """The robot is not ours to move: someone has stopped it, a sensor is silent, or the bridge is gone."""


@dataclass(frozen=True)
class Link:
    """A way to call the tools. `call` raises `ConnectionError` if the bridge is gone."""

    call: Call
    interrupt: Callable[[], object] = lambda: None  # from another thread: cut short the call that is running
    stopped: Callable[[], bool] = lambda: False  # whether whoever asked for the work has called it off


class Robot:
    """Keeps what the replies say of the base and the hand."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.called_off = threading.Event()  # by the monitor: calls fail until it is cleared
        self.held: Json | None = None  # its object_id and category
        self.xy: tuple[float, float] = (0.0, 0.0)
        self.room: str | None = None
        self.doing = "nothing"  # the latest tool
        self.changes = 0  # calls that may have moved something; what was seen since the last is still fresh

    def call(self, tool: str, **arguments: Any) -> Json:
        """A refusal is returned like any reply, unless it means that the robot is out of our hands."""
        self._check_called_off()
        self.doing = tool
        try:
            reply = self.link.call(tool, {name: value for name, value in arguments.items() if value is not None})
        except ConnectionError as error:
            raise Halt(str(error)) from None
        self._take_in(tool, reply)
        if reply.get("error_reason") in _OUT_OF_OUR_HANDS:
            self._check_called_off()
            raise Halt(refusal(reply))
        return reply

    def must(self, tool: str, **arguments: Any) -> Json:
        return succeeded(self.call(tool, **arguments))

    def _check_called_off(self) -> None:
        if self.called_off.is_set():
            raise Failure("it was called off")

    def _take_in(self, tool: str, reply: Json) -> None:
        self.changes += tool not in _STILL
        if pose := reply.get("robot_pose"):
            self.xy, self.room = (pose["x"], pose["y"]), reply.get("current_room_id", self.room)
        if "completion" in reply:
            blockers = reply["completion"]["blockers"]
            things = (
                each for one in blockers for each in one.get("pending_cleanup_candidates", [one.get("held_object")])
            )
            self.held = next((each for each in things if each and each["state"] == "held"), None)


def succeeded(reply: Json) -> Json:
    if not reply["ok"]:
        raise Failure(refusal(reply), final=reply["error_reason"] == "blocked_capability")
    return reply


def refusal(reply: Json) -> str:
    """Without the advice that follows the first sentence, which is meant for an agent."""
    return f"{reply['tool']} gave {reply['error_reason']}: {reply['recovery_hint'].partition('. ')[0].rstrip('.')}"
