"""The guard: a small process that stops the base when the node which commands it is killed or hangs."""

import logging
import time
from functools import partial
from typing import Protocol

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import Pose2D as Waypoint
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default, qos_profile_sensor_data
from rclpy.subscription import Subscription
from rclpy.task import Future
from std_msgs.msg import Bool

from xiao_hei_app.nodes.process import Process, run_node
from xiao_hei_app.options import GOAL_MARK, HALTED_TOPIC, SILENCE_HALTS_S, WAYPOINT_TOPIC, GuardOptions
from xiao_hei_core.geometry import yaw_of

CHECK_S, AGAIN_S = 0.05, 0.25
FIRST_BEAT_S = 2.0  # for a node that is running already to be discovered
LAST_WATCH_S = 3.0  # when the launch ends, the guard stays until the base has stopped, for at most this long
_DRIVING = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING)

logger = logging.getLogger(__name__)


class Brake(Protocol):
    def driving(self) -> bool:
        """Whether the base may be under way at our command."""

    def apply(self) -> None: ...


class GoalBrake:
    """It cancels only the goals that bear our mark, so an owner may drive the robot by other means."""

    def __init__(self, node: Node, action: str) -> None:
        self._goals: list[GoalStatus] = []
        self._canceller = node.create_client(CancelGoal, f"{action}/_action/cancel_goal")
        qos = qos_profile_action_status_default
        node.create_subscription(GoalStatusArray, f"{action}/_action/status", self._on_statuses, qos)

    def driving(self) -> bool:
        return bool(self._goals) and self._canceller.service_is_ready()

    def apply(self) -> None:
        for goal in self._goals:
            request = CancelGoal.Request()
            request.goal_info.goal_id = goal.goal_info.goal_id  # with its stamp, all earlier goals would go too
            self._canceller.call_async(request).add_done_callback(partial(self._on_reply, goal))

    def _on_reply(self, goal: GoalStatus, reply: Future) -> None:
        if reply.result().return_code == CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID:  # a restarted server's
            self._goals = [each for each in self._goals if each is not goal]

    def _on_statuses(self, message: GoalStatusArray) -> None:
        driving = (goal for goal in message.status_list if goal.status in _DRIVING)
        self._goals = [goal for goal in driving if bytes(goal.goal_info.goal_id.uuid).startswith(GOAL_MARK)]


class WaypointBrake:
    """The challenge's base stops when it is sent its own pose. That comes at 200 Hz, so it is heard only at need."""

    def __init__(self, node: Node) -> None:
        self._node, self._under_way = node, False
        self._stop: Waypoint | None = None
        self._odometry: Subscription | None = None
        self._waypoints = node.create_publisher(Waypoint, WAYPOINT_TOPIC, 5)
        node.create_subscription(Waypoint, WAYPOINT_TOPIC, self._on_waypoint, 5)

    def driving(self) -> bool:
        return self._under_way

    def apply(self) -> None:
        self._odometry = self._odometry or self._node.create_subscription(
            Odometry, "state_estimation", self._on_odometry, qos_profile_sensor_data
        )

    def _on_waypoint(self, waypoint: Waypoint) -> None:
        self._under_way = waypoint != self._stop

    def _on_odometry(self, message: Odometry) -> None:
        if self._odometry is not None:
            place, turn = message.pose.pose.position, message.pose.pose.orientation
            self._stop = Waypoint(x=place.x, y=place.y, theta=yaw_of(turn.x, turn.y, turn.z, turn.w))
            self._waypoints.publish(self._stop)
            self._node.destroy_subscription(self._odometry)
            self._odometry = None


class Guard:
    def __init__(self, process: Process, brake: Brake) -> None:
        self._process, self._brake = process, brake
        self._due = time.monotonic() + FIRST_BEAT_S  # when the brake is applied, unless a beat comes first
        self._told = False
        process.node.create_subscription(Bool, HALTED_TOPIC, self._on_beat, 1)

    def run(self) -> None:
        while self._process.running():
            self._watch()
        until = time.monotonic() + LAST_WATCH_S
        self._process.spin(time.monotonic() + AGAIN_S)  # a goal may be on its way
        while self._brake.driving() and time.monotonic() < until:
            self._watch()

    def _watch(self) -> None:
        self._process.spin(time.monotonic() + CHECK_S)
        self._process.catch_up(CHECK_S)  # after a pause of its own, a beat may be waiting
        if time.monotonic() >= self._due and self._brake.driving():
            self._due = time.monotonic() + AGAIN_S
            self._brake.apply()
            if not self._told:
                self._told = True
                logger.warning("the node that commands the base has fallen silent; stopping the base")

    def _on_beat(self, _: Bool) -> None:
        self._due, self._told = time.monotonic() + SILENCE_HALTS_S, False


def main() -> None:
    run_node("xiao_hei_guard", _work, GuardOptions)


def _work(process: Process) -> None:
    options, node = process.options(GuardOptions), process.node
    brake = WaypointBrake(node) if options.profile == "challenge" else GoalBrake(node, options.navigate_action)
    Guard(process, brake).run()


if __name__ == "__main__":
    main()
