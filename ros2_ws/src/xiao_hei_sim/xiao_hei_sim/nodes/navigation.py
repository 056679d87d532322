"""A `NavigateToPose` server in front of the simulated base."""

import logging
import math
import time
from dataclasses import dataclass, field

from nav2_msgs.action import NavigateToPose
from nav2_msgs.msg import SpeedLimit
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.task import Future

from xiao_hei_app.nodes.messages import to_stamped
from xiao_hei_core.geometry import Pose2D, yaw_of
from xiao_hei_core.navigation.navigator import MAX_SPEED
from xiao_hei_core.ports import NavState
from xiao_hei_sim.nodes.deadman import Deadman
from xiao_hei_sim.nodes.options import DISCOVERY_S
from xiao_hei_sim.nodes.schedule import Every
from xiao_hei_sim.robot import SimRobot

ACTION = "navigate_to_pose"
FEEDBACK_HZ = 1.0
RESULT_KEPT_S = 30

logger = logging.getLogger(__name__)


@dataclass
class _Drive:
    handle: ServerGoalHandle
    began: float  # on the simulation's clock
    taken_at: float = field(default_factory=time.monotonic)


class NavigationServer:
    """As in Nav2, a new goal pre-empts the one under way, which is reported as aborted."""

    def __init__(self, node: Node, robot: SimRobot) -> None:
        self._node, self._robot = node, robot
        self._drive: _Drive | None = None
        self._results: dict[bytes, Future] = {}
        self._deadman = Deadman(node)
        self._feedback = Every(FEEDBACK_HZ)
        self._feedback_topic = node.resolve_topic_name(f"{ACTION}/_action/feedback")
        node.create_subscription(SpeedLimit, "speed_limit", self._on_limit, 10)
        self._server = ActionServer(
            node,
            NavigateToPose,
            ACTION,
            self._result,
            goal_callback=self._judge,
            handle_accepted_callback=self._begin,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=RESULT_KEPT_S,
        )

    def update(self, stamp: float) -> None:
        """Call it before each step of the simulation."""
        drive, navigation = self._drive, self._robot.navigation()
        abandoned = self._deadman.released()
        if drive is None:
            return
        if drive.handle.is_cancel_requested:
            self._end(NavState.CANCELED)
        elif navigation.state is not NavState.ACTIVE:
            self._end(navigation.state, navigation.reason)
        elif abandoned or self._client_is_gone(drive):
            logger.warning("the goal's client is gone; the base halts")
            self._end(NavState.FAILED, "the client is gone")
        elif self._feedback.due(self._robot.now()):
            feedback = NavigateToPose.Feedback(
                current_pose=to_stamped(self._robot.pose(), stamp, "map"),
                navigation_time=Duration(seconds=self._robot.now() - drive.began).to_msg(),
                distance_remaining=float(self._robot.remaining_m),
            )
            drive.handle.publish_feedback(feedback)

    def _client_is_gone(self, drive: _Drive) -> bool:
        return time.monotonic() - drive.taken_at > DISCOVERY_S and not self._node.count_subscribers(
            self._feedback_topic
        )

    def _on_limit(self, limit: SpeedLimit) -> None:
        metres_a_second = limit.speed_limit * (MAX_SPEED / 100 if limit.percentage else 1)
        self._robot.limit_speed(metres_a_second if metres_a_second > 0 else math.inf)

    def _judge(self, request: NavigateToPose.Goal) -> GoalResponse:
        if request.pose.header.frame_id.lstrip("/") == "map" and all(map(math.isfinite, _goal(request))):
            return GoalResponse.ACCEPT
        logger.warning("a goal must be finite and in the frame map, not %r", request.pose.header.frame_id)
        return GoalResponse.REJECT

    def _begin(self, handle: ServerGoalHandle) -> None:
        self._results[bytes(handle.goal_id.uuid)] = Future(executor=self._node.executor)
        handle.execute()
        self._end(NavState.FAILED, "another goal took its place")
        self._drive = _Drive(handle, self._robot.now())
        self._robot.navigate(_goal(handle.request))

    async def _result(self, handle: ServerGoalHandle) -> NavigateToPose.Result:
        result = await self._results[bytes(handle.goal_id.uuid)]
        del self._results[bytes(handle.goal_id.uuid)]
        return result

    def _end(self, state: NavState, reason: str = "") -> None:
        if self._drive is None:
            return
        handle, self._drive = self._drive.handle, None
        self._robot.stop()
        {NavState.SUCCEEDED: handle.succeed, NavState.CANCELED: handle.canceled}.get(state, handle.abort)()
        result = NavigateToPose.Result()
        if hasattr(result, "error_msg"):  # older nav2_msgs lack it
            result.error_msg = reason
        self._results[bytes(handle.goal_id.uuid)].set_result(result)


def _goal(request: NavigateToPose.Goal) -> Pose2D:
    position, q = request.pose.pose.position, request.pose.pose.orientation
    return Pose2D(position.x, position.y, yaw_of(q.x, q.y, q.z, q.w))
