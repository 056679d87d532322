"""A base behind Nav2's `NavigateToPose` action."""

import time
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient, get_action_names_and_types
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default
from rclpy.task import Future

from xiao_hei_app.nodes.messages import to_stamped
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import Navigation, NavState

REPLY_S = 5.0  # a server that has neither taken nor refused a goal by now has lost it
_UNDER_WAY = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING)


class Nav2Base:
    """Only a rejected or aborted goal has FAILED. One lost in any other way is CANCELED, and may be sent again."""

    def __init__(self, node: Node, action: str) -> None:
        self._node, self._action = node, action
        self._client = ActionClient(node, NavigateToPose, action)
        self._navigation = Navigation()
        self._sent = 0  # goals so far: a reply to any but the last says nothing about `navigation`
        self._unanswered: dict[int, float] = {}  # when each was sent
        self._handles: dict[int, Any] = {}  # of the goals that were taken and have not ended
        self._statuses: list[GoalStatus] = []
        node.create_subscription(
            GoalStatusArray, f"{action}/_action/status", self._on_statuses, qos_profile_action_status_default
        )

    def navigate(self, goal: Pose2D, frame: str) -> None:
        self._sent += 1
        if not self._client.server_is_ready():
            self._navigation = Navigation(NavState.CANCELED, "there is no action server")
            return
        self._navigation, self._unanswered[self._sent] = Navigation(NavState.ACTIVE), time.monotonic()
        # A stamp of zero asks for the newest transform, so that a long drive does not outlive the server's buffer.
        request = NavigateToPose.Goal(pose=to_stamped(goal, 0.0, frame))
        self._client.send_goal_async(request).add_done_callback(partial(self._on_reply, self._sent))

    def navigation(self) -> Navigation:
        if self._navigation.state is NavState.ACTIVE:
            if not self._client.server_is_ready():
                self._give_up(NavState.CANCELED, "the action server went away")
                self._handles.clear()
                self._unanswered.clear()
            elif time.monotonic() - self._unanswered.get(self._sent, float("inf")) > REPLY_S:
                self._give_up(NavState.CANCELED, f"the action server did not reply in {REPLY_S:.0f} s")
                self._unanswered.clear()
        return self._navigation

    def stop(self) -> None:
        if self._navigation.state is NavState.ACTIVE or self._handles:
            self._give_up(NavState.CANCELED, "stopped")

    def at_rest(self) -> bool:
        return not ((self._handles or self._unanswered) and self._client.server_is_ready())

    def fault(self) -> str | None:
        if self._client.server_is_ready():
            return None
        others = [
            name
            for name, _ in get_action_names_and_types(self._node)
            if self._node.count_services(f"{name}/_action/send_goal")
        ]
        name = self._node.resolve_topic_name(self._action)
        return f"no NavigateToPose server at {name}; is Nav2 running? Action servers: {', '.join(others) or 'none'}"

    def _give_up(self, state: NavState, reason: str) -> None:
        """An earlier goal may still be driving, as when its successor was refused."""
        self._navigation = Navigation(state, reason)
        for handle in self._handles.values():
            handle.cancel_goal_async()

    def _on_reply(self, number: int, reply: Future) -> None:
        self._unanswered.pop(number, None)
        handle, wanted = reply.result(), self._navigation.state is NavState.ACTIVE
        if handle.accepted:
            self._handles[number] = handle
            handle.get_result_async().add_done_callback(partial(self._on_result, number, handle))
            if not wanted:
                handle.cancel_goal_async()
        elif wanted and number == self._sent:
            self._give_up(NavState.FAILED, "the goal was rejected")

    def _on_result(self, number: int, handle: Any, reply: Future) -> None:
        self._handles.pop(number, None)
        if number != self._sent or self._navigation.state is not NavState.ACTIVE:
            return
        status, result = reply.result().status, reply.result().result
        code, text = getattr(result, "error_code", 0), getattr(result, "error_msg", "")  # older Nav2 has neither
        if status == GoalStatus.STATUS_SUCCEEDED:
            self._navigation = Navigation(NavState.SUCCEEDED)
        elif status != GoalStatus.STATUS_ABORTED:
            self._give_up(NavState.CANCELED, "the goal was cancelled")
        elif not code and self._has_successor(handle):
            self._give_up(NavState.CANCELED, "another goal took its place")
        else:
            self._give_up(NavState.FAILED, text or f"the goal was aborted{f' with error {code}' if code else ''}")

    def _on_statuses(self, message: GoalStatusArray) -> None:
        self._statuses = message.status_list

    def _has_successor(self, handle: Any) -> bool:
        """Nav2 reports a goal that someone else's has pre-empted as aborted."""
        ours = {bytes(one.goal_id.uuid) for one in (handle, *self._handles.values())}
        return any(one.status in _UNDER_WAY and bytes(one.goal_info.goal_id.uuid) not in ours for one in self._statuses)
