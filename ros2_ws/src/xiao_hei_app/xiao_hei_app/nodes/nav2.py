"""A base behind Nav2's `NavigateToPose` action. docs/my-robot.md lists what is assumed of the server, and why."""

import math
import time
import uuid
from dataclasses import dataclass
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient, get_action_names_and_types
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default
from rclpy.task import Future
from unique_identifier_msgs.msg import UUID

from xiao_hei_app.nodes.lifecycle import Lifecycle
from xiao_hei_app.nodes.messages import ros_now, to_stamped
from xiao_hei_app.options import GOAL_MARK
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.ports import Navigation, NavState

REPLY_S = 5.0  # a server that has said nothing of a goal for this long has lost it
RETRY_S, TRIES = 1.0, 3  # of a goal that was refused for a cause that may pass
CANCEL_AGAIN_S = 0.5
CANCEL_WAIT_S = 1.0  # Nav2 aborts a goal that comes while it is still cancelling the last
VERDICT_S = 0.3  # a result may overtake the status list, which tells a pre-emption from a failure
_ENDED = (GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_CANCELED, GoalStatus.STATUS_ABORTED)
_TF_ERRORS = (102, 202)  # the controller's and the planner's
# Jazzy leaves `error_msg` empty. These are the codes of FollowPath and ComputePathToPose.
_ERRORS = {
    102: "the controller lacks a transform", 103: "the path is invalid", 104: "the controller lost patience",
    105: "the base made no progress", 106: "no safe command was found", 107: "the controller timed out",
    202: "the planner lacks a transform", 203: "the base is outside the map", 204: "the goal is outside the map",
    205: "the base is in an obstacle", 206: "the goal is in an obstacle", 207: "the planner timed out",
    208: "no path leads there",
}  # fmt: skip


@dataclass(eq=False)
class _Goal:
    request: Any
    due: float  # when it may be sent
    tries: int = 1
    sent_at: float = math.inf
    handle: Any = None  # once it is accepted
    feedback_at: float | None = None  # on the ROS clock
    dropped_at: float | None = None  # when we first wanted it cancelled
    cancel_due: float = 0.0
    aborted: tuple[float, str] | None = None  # when and why, while the verdict is open


class Nav2Base:
    """Only a rejected or aborted goal has FAILED. One lost in any other way is CANCELED, and may be sent again.

    `navigation` and `fault` also do what has fallen due, so call one of them a few times a second.
    """

    def __init__(self, node: Node, action: str) -> None:
        self._node, self._action = node, action
        self._client, self._lifecycle = ActionClient(node, NavigateToPose, action), Lifecycle(node, action)
        self._canceller = node.create_client(CancelGoal, f"{action}/_action/cancel_goal")
        self._navigation = Navigation()
        self._wanted: _Goal | None = None  # the goal of which `navigation` speaks, while that is active
        self._open: list[_Goal] = []  # sent, and not known to have ended
        self._statuses: list[GoalStatus] = []
        self._cancelling_inherited = False
        self._complaint = (-math.inf, "")  # until when it stands, and what
        node.create_subscription(
            GoalStatusArray, f"{action}/_action/status", self._on_statuses, qos_profile_action_status_default
        )

    def navigate(self, goal: Pose2D, frame: str) -> None:
        # A stamp of zero asks for the newest transform, so that a long drive does not outlive the server's buffer.
        self._wanted = _Goal(NavigateToPose.Goal(pose=to_stamped(goal, 0.0, frame)), time.monotonic())
        self._navigation = Navigation(NavState.ACTIVE, recovers=True)
        self._update()

    def navigation(self) -> Navigation:
        self._update()
        return self._navigation

    def stop(self) -> None:
        if self._wanted is not None or self._open:
            self._end(NavState.CANCELED, "stopped")

    def cancel_inherited(self) -> None:
        self._cancelling_inherited = True

    def at_rest(self) -> bool:
        self._update()
        return not (self._open and self._client.server_is_ready())

    def fault(self) -> str | None:
        self._update()
        if self._client.server_is_ready():
            return self._complaint[1] if time.monotonic() < self._complaint[0] else self._lifecycle.fault()
        others = [
            name
            for name, _ in get_action_names_and_types(self._node)
            if self._node.count_services(f"{name}/_action/send_goal")
        ]
        name = self._node.resolve_topic_name(self._action)
        return f"no NavigateToPose server at {name}; is Nav2 running? Action servers: {', '.join(others) or 'none'}"

    def _update(self) -> None:
        now = time.monotonic()
        if not self._client.server_is_ready():
            for goal in self._open:  # if only the link is down they drive on, and must be cancelled when it is back
                goal.dropped_at = goal.cancel_due = now
            if self._wanted is not None:
                self._navigation, self._wanted = Navigation(NavState.CANCELED, "there is no action server"), None
            return
        if self._cancelling_inherited and self._canceller.service_is_ready():
            self._cancelling_inherited, self._complaint = (
                False,
                (now + CANCEL_WAIT_S, "cancelling the goal of a crashed node"),
            )
            self._canceller.call_async(CancelGoal.Request())  # with no id and no stamp, it means every goal
        for goal in list(self._open):
            self._cancel(goal, now)
        if self._wanted is not None:
            self._pursue(self._wanted, now)

    def _pursue(self, goal: _Goal, now: float) -> None:
        if goal.aborted is not None:
            if self._has_successor(goal):
                self._end(NavState.CANCELED, "another goal took its place")
            elif inactive := self._lifecycle.fault():
                self._end(NavState.CANCELED, inactive)
            elif now - goal.aborted[0] >= VERDICT_S:
                self._end(NavState.FAILED, goal.aborted[1])
        elif goal not in self._open:
            if now >= goal.due and all(now - (each.dropped_at or -math.inf) > CANCEL_WAIT_S for each in self._open):
                goal.sent_at = now
                self._open.append(goal)
                marked = UUID(uuid=list(GOAL_MARK + uuid.uuid4().bytes[len(GOAL_MARK) :]))
                reply = self._client.send_goal_async(goal.request, partial(self._on_feedback, goal), marked)
                reply.add_done_callback(partial(self._on_reply, goal))
        elif (goal.handle is None and now - goal.sent_at > REPLY_S) or (
            goal.feedback_at is not None and ros_now(self._node) - goal.feedback_at > REPLY_S
        ):
            self._complaint = now + RETRY_S, f"the action server has said nothing of the goal for {REPLY_S:.0f} s"
            self._end(NavState.CANCELED, self._complaint[1])

    def _end(self, state: NavState, reason: str = "") -> None:
        """An earlier goal may still be driving, as when its successor was refused."""
        self._navigation, self._wanted, now = Navigation(state, reason, recovers=True), None, time.monotonic()
        for goal in list(self._open):
            goal.dropped_at = goal.dropped_at or now
            self._cancel(goal, now)

    def _cancel(self, goal: _Goal, now: float) -> None:
        """Again and again, since a request may be lost or refused, until the goal ends or the server seems deaf."""
        if goal.dropped_at is None or not self._client.server_is_ready():
            return
        if goal.handle is not None and goal.handle.status in _ENDED:  # its result was lost on the way
            self._close(goal)
        elif now - goal.dropped_at > REPLY_S:
            self._close(goal)
            if goal.handle is not None:
                self._complaint = now + REPLY_S, "the action server does not cancel its goal; stop the robot by hand"
        elif goal.handle is not None and now >= goal.cancel_due:
            goal.cancel_due = now + CANCEL_AGAIN_S
            goal.handle.cancel_goal_async().add_done_callback(partial(self._on_cancel_reply, goal))

    def _retry(self, goal: _Goal, reason: str) -> None:
        self._lifecycle.ask()
        if goal.tries >= TRIES:
            self._end(NavState.FAILED, reason)
            return
        self._end(NavState.ACTIVE)
        self._wanted = _Goal(goal.request, time.monotonic() + RETRY_S, goal.tries + 1)

    def _close(self, goal: _Goal) -> None:
        self._open = [each for each in self._open if each is not goal]

    def _on_reply(self, goal: _Goal, reply: Future) -> None:
        if not reply.result().accepted:
            self._close(goal)
            if goal is self._wanted:
                self._retry(goal, "the goal was rejected")
            return
        goal.handle = reply.result()
        goal.handle.get_result_async().add_done_callback(partial(self._on_result, goal))
        if goal.dropped_at is not None:  # however long ago that was
            self._close(goal)
            self._open.append(goal)
            goal.dropped_at = time.monotonic()
            self._cancel(goal, goal.dropped_at)

    def _on_result(self, goal: _Goal, reply: Future) -> None:
        self._close(goal)
        if goal is not self._wanted:
            return
        status, result = reply.result().status, reply.result().result
        code, text = getattr(result, "error_code", 0), getattr(result, "error_msg", "")  # older Nav2 has neither
        reason = text or _ERRORS.get(code) or f"the goal was aborted{f' with error {code}' if code else ''}"
        if status == GoalStatus.STATUS_SUCCEEDED:
            self._end(NavState.SUCCEEDED)
        elif status != GoalStatus.STATUS_ABORTED:
            self._end(NavState.CANCELED, "the goal was cancelled")
        elif code in _TF_ERRORS:
            self._retry(goal, reason)
        elif code:
            self._end(NavState.FAILED, reason)
        else:
            goal.aborted = time.monotonic(), reason
            self._lifecycle.ask()

    def _on_cancel_reply(self, goal: _Goal, reply: Future) -> None:
        if reply.result().return_code == CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID:  # a restarted server's
            self._close(goal)

    def _on_feedback(self, goal: _Goal, _: object) -> None:
        goal.feedback_at = ros_now(self._node)

    def _on_statuses(self, message: GoalStatusArray) -> None:
        self._statuses = message.status_list

    def _has_successor(self, goal: _Goal) -> bool:
        """Nav2 reports a goal that someone else's has pre-empted as aborted, with no error code."""
        ours, taken = bytes(goal.handle.goal_id.uuid), {}
        for status in self._statuses:
            taken[bytes(status.goal_info.goal_id.uuid)] = status.goal_info.stamp.sec, status.goal_info.stamp.nanosec
        return ours in taken and any(stamp > taken[ours] for stamp in taken.values())
