"""The state of Nav2's navigator. Its action server appears when it is configured, but takes goals only once active."""

import math
import time

from lifecycle_msgs.msg import State
from lifecycle_msgs.srv import GetState
from rclpy.node import Node
from rclpy.task import Future

ASK_EVERY_S = 1.0


class Lifecycle:
    def __init__(self, node: Node, action: str) -> None:
        namespace = node.resolve_topic_name(action).rpartition("/")[0]
        self._name = f"{namespace}/bt_navigator"
        self._client = node.create_client(GetState, f"{self._name}/get_state")
        self._asked: Future | None = None
        self._asked_at = -math.inf
        self._state: State | None = None

    def ask(self) -> None:
        if self._asked is not None:
            self._client.remove_pending_request(self._asked)
        self._asked_at = time.monotonic()
        if self._client.service_is_ready():
            self._asked = self._client.call_async(GetState.Request())
        else:  # another project's server, which has no lifecycle
            self._asked = self._state = None

    def fault(self) -> str | None:
        if self._asked is not None and self._asked.done():
            self._state, self._asked = self._asked.result().current_state, None
        if time.monotonic() - self._asked_at >= ASK_EVERY_S:
            self.ask()
        if self._state is None and self._asked is not None:  # it does not answer while it is being configured
            return f"Nav2's {self._name} has yet to say whether it is active"
        if self._state is None or self._state.id == State.PRIMARY_STATE_ACTIVE:
            return None
        return f"Nav2's {self._name} is {self._state.label}, not active; give it an initial pose, or see its log"
