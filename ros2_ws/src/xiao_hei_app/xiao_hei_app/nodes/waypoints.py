"""The CMU challenge's base, which takes waypoints and reports nothing."""

from collections.abc import Callable

from geometry_msgs.msg import Pose2D as Waypoint
from rclpy.duration import Duration
from rclpy.node import Node

from xiao_hei_app.options import WAYPOINT_TOPIC
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.arrival import ArrivalJudge
from xiao_hei_core.ports import Navigation

DELIVERY_S = 0.05


class WaypointBase:
    def __init__(self, node: Node, pose: Callable[[], Pose2D | None], now: Callable[[], float]) -> None:
        self._pose, self._now = pose, now
        self._publisher = node.create_publisher(Waypoint, WAYPOINT_TOPIC, 5)
        self._judge = ArrivalJudge()
        self._last_pose: Pose2D | None = None
        self._under_way = False  # whatever the judge says, the base chases its last waypoint until it is given another

    def navigate(self, goal: Pose2D, frame: str) -> None:
        self._judge.start(goal, self._here(), self._now())
        self._under_way = True
        self._send(goal)

    def navigation(self) -> Navigation:
        return self._judge.update(self._here(), self._now())

    def stop(self) -> None:
        self._judge.cancel()
        if self._under_way and (self._last_pose or self._pose()) and self._publisher.get_subscription_count():
            self._under_way = False
            self._send(self._here())

    def cancel_inherited(self) -> None:
        self._under_way = True

    def at_rest(self) -> bool:
        return bool(self._publisher.wait_for_all_acked(Duration(seconds=DELIVERY_S)))

    def fault(self) -> str | None:
        if self._publisher.get_subscription_count():
            return None
        return f"nothing listens to {self._publisher.topic_name}; is the base system running?"

    def _here(self) -> Pose2D:
        self._last_pose = self._pose() or self._last_pose
        return self._last_pose or Pose2D(0, 0)

    def _send(self, pose: Pose2D) -> None:
        self._publisher.publish(Waypoint(x=float(pose.x), y=float(pose.y), theta=float(pose.yaw)))
