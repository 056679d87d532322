"""What Nav2 is told beside its goals: what to plan round, how fast to go, and where the base starts."""

import math
import time

import numpy as np
from geometry_msgs.msg import PoseWithCovariance, PoseWithCovarianceStamped
from nav2_msgs.msg import SpeedLimit
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from xiao_hei_app.nodes.messages import LATCHED, ros_now, to_grid, to_header, to_pose
from xiao_hei_app.options import OBSTACLES_TOPIC, AppOptions
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.collision_monitor import CollisionMonitor
from xiao_hei_core.navigation.grid import RESOLUTION_M
from xiao_hei_core.navigation.mask import draw_mask
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.drawn_zones import zones_in_force

MASK_S, POSE_S = 0.45, 1.0
OURS = to_header(0.0, "xiao_hei")  # marks our speed limits
POSE_ERROR_M, POSE_ERROR_RAD = 0.3, 0.25  # of a pose that a person gives


class Advice:
    def __init__(self, node: Node, options: AppOptions, settings: Settings) -> None:
        self._initial_pose = options.initial_pose  # until a localiser has taken it
        self._node, self._settings, self.zones = node, settings, zones_in_force(settings)
        self._masks = node.create_publisher(OccupancyGrid, OBSTACLES_TOPIC, LATCHED)
        self._limits = node.create_publisher(SpeedLimit, "speed_limit", 10)
        self._poses = node.create_publisher(PoseWithCovarianceStamped, "initialpose", 1)
        node.create_subscription(PoseWithCovarianceStamped, "amcl_pose", lambda _: self._localised(), 1)
        node.create_subscription(SpeedLimit, "speed_limit", self._on_limit, 10)
        self._limit: float | None = None
        self._owners_limit = SpeedLimit()
        self._mask_due = 0.0
        self._posed_at = -math.inf

    def give(self, monitor: CollisionMonitor, pose: Pose2D | None, placement: Placement) -> None:
        """Call it ten times a second. The pose and the monitor's places are in the working frame."""
        self.limit_speed(monitor.speed_limit)
        now = time.monotonic()
        if now >= self._mask_due:
            self._mask_due = now + MASK_S
            places = placement.floor_to_goal_frame(np.r_[monitor.hazards.obstacles, monitor.hazards.drops])
            base = pose and placement.to_goal_frame(pose).xy
            zones, radius = self.zones, self._settings.robot_radius_m
            cells, corner = draw_mask(places, placement.floor_to_goal_frame(monitor.people), zones, base, radius)
            self._masks.publish(
                to_grid(to_header(ros_now(self._node), placement.goal_frame), cells, corner, RESOLUTION_M)
            )
        if pose is not None:
            self._localised()
        if self._initial_pose and now >= self._posed_at + POSE_S and self._poses.get_subscription_count():
            self._posed_at = now
            self._localise(Pose2D(*self._initial_pose), placement.fixed_frame)

    def limit_speed(self, limit: float | None) -> None:
        """Nav2 obeys the latest limit, whoever sent it. So a lower one of the owner's stands, and is put back after."""
        if limit != self._limit and self._limits.get_subscription_count() > 1:  # beside our own
            self._limit, owners = limit, self._owners_limit
            if limit is None or (not owners.percentage and 0 < owners.speed_limit < limit):
                self._limits.publish(
                    SpeedLimit(header=OURS, percentage=owners.percentage, speed_limit=owners.speed_limit)
                )
            else:
                self._limits.publish(SpeedLimit(header=OURS, speed_limit=limit))

    def take_over(self) -> None:
        """After a crash the base is no longer where it started, and a speed limit may have been left behind."""
        self._initial_pose, self._limit = None, math.nan

    def _on_limit(self, limit: SpeedLimit) -> None:
        if limit.header != OURS:
            self._owners_limit, self._limit = limit, None  # ours is sent again, if someone is still near

    def _localised(self) -> None:
        """Sent again, the pose would undo whatever way the base has made since."""
        if self._posed_at > -math.inf:
            self._initial_pose = None

    def _localise(self, pose: Pose2D, frame: str) -> None:
        spread = np.diag([POSE_ERROR_M, POSE_ERROR_M, 0, 0, 0, POSE_ERROR_RAD]).ravel() ** 2
        estimate = PoseWithCovariance(pose=to_pose(*pose), covariance=spread)
        self._poses.publish(PoseWithCovarianceStamped(header=to_header(ros_now(self._node), frame), pose=estimate))
