"""A `NavigateToPose` server with the habits of Nav2's. A goal's frame names what is to go wrong with it."""

import os
import time
from collections import Counter

from lifecycle_msgs.msg import State
from lifecycle_msgs.srv import GetState
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future

from xiao_hei_app.nodes.process import run_node

WINDING_DOWN_S = 0.2  # how long a cancellation takes
INACTIVE_ASKS = 2  # how often it says so, which a slow client cannot miss


def fate(handle):
    return handle.request.pose.header.frame_id


class Server:
    def __init__(self, process):
        self._node, self._results, self._seen = process.node, {}, Counter()
        self._current = self._pending = self._cancelling_since = None
        self._inactive_for = 0
        self._node.create_service(GetState, "bt_navigator/get_state", self._state)
        callbacks = {"goal_callback": self._judge, "handle_accepted_callback": self._take}
        ActionServer(
            self._node, NavigateToPose, "navigate_to_pose", self._result, cancel_callback=self._cancel, **callbacks
        )
        process.every(0.02, self._loop)

    def _state(self, _, response):
        active, self._inactive_for = not self._inactive_for, max(0, self._inactive_for - 1)
        response.current_state = State(id=3, label="active") if active else State(id=2, label="inactive")
        return response

    def _judge(self, goal):
        name = goal.pose.header.frame_id
        self._seen[name] += 1
        refused = name == "reject" or (name == "reject once" and self._seen[name] == 1)
        return GoalResponse.REJECT if refused or self._inactive_for else GoalResponse.ACCEPT

    def _cancel(self, handle):
        self._seen["cancel " + fate(handle)] += 1
        refused = fate(handle) == "refuse one cancel" and self._seen["cancel refuse one cancel"] == 1
        return CancelResponse.REJECT if refused or fate(handle) == "never cancel" else CancelResponse.ACCEPT

    def _take(self, handle):
        self._results[id(handle)] = Future(executor=self._node.executor)
        handle.execute()
        self._end(self._pending, "abort")
        self._pending = handle

    async def _result(self, handle):
        return await self._results[id(handle)]

    def _end(self, handle, how, **fields):
        if handle is not None and handle.is_active:
            getattr(handle, "canceled" if handle.is_cancel_requested else how)()
            self._results[id(handle)].set_result(NavigateToPose.Result(**fields))

    def _loop(self):
        if self._current is not None and self._current.is_cancel_requested:
            self._cancelling_since = self._cancelling_since or time.monotonic()
            if time.monotonic() - self._cancelling_since > WINDING_DOWN_S:  # Nav2 ends a goal that came meanwhile too
                self._end(self._current, "canceled")
                self._end(self._pending, "abort")
                self._current = self._pending = self._cancelling_since = None
        elif self._pending is not None:
            self._end(self._current, "abort")
            self._current, self._pending = self._pending, None
            self._current.publish_feedback(NavigateToPose.Feedback())
        elif self._current is not None and self._current.is_active:
            self._drive(self._current, fate(self._current))

    def _drive(self, handle, name):
        if name in ("succeed", "reject once") or (name == "lack a transform once" and self._seen[name] > 1):
            self._end(handle, "succeed")
        elif name == "lack a transform once":
            self._end(handle, "abort", error_code=202)
        elif name.startswith("abort"):
            self._end(handle, "abort", error_code=int(name.removeprefix("abort") or 0))
        elif name == "deactivate":
            self._inactive_for = INACTIVE_ASKS
            self._end(handle, "abort")
        elif name == "die":
            os._exit(1)
        elif name != "fall silent":
            handle.publish_feedback(NavigateToPose.Feedback())


def serve(process):
    Server(process)
    while process.running():
        process.spin(time.monotonic() + 0.2)


if __name__ == "__main__":
    run_node("misbehaving_nav2", serve)
