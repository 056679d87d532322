"""The `panorama` robot on the CMU challenge's topics, in the challenge's layouts."""

import copy
import logging
import math
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from geometry_msgs.msg import Pose2D as Waypoint
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import Image, PointCloud2

from xiao_hei_app.nodes.messages import to_header
from xiao_hei_app.options import WAYPOINT_TOPIC
from xiao_hei_core.geometry import Pose2D, invert, transform_points
from xiao_hei_core.sensing.frame import Terrain
from xiao_hei_sim.nodes.deadman import Deadman
from xiao_hei_sim.nodes.messages import to_cloud, to_image, to_odometry
from xiao_hei_sim.nodes.options import DISCOVERY_S, SimOptions
from xiao_hei_sim.nodes.schedule import Every
from xiao_hei_sim.robot import CONTROL_S, TERRAIN_RADIUS_M
from xiao_hei_sim.waypoint_base import WaypointBase
from xiao_hei_sim.world import World

CAMERA_HZ = 1.0  # about what one core renders
WIDE_RADIUS_M, WIDE_HZ = 20.0, 0.5


logger = logging.getLogger(__name__)


class PanoramaRig:
    def __init__(self, node: Node, world: World, options: SimOptions) -> None:
        self._node, self._world, self._base = node, world, WaypointBase(world.body.radius)
        self._command = (0.0, 0.0)
        self._commanded_at: float | None = None
        self._deadman = Deadman(node)
        self._control, self._camera = Every(1 / CONTROL_S), Every(options.camera_hz or CAMERA_HZ)
        self._lidar, self._terrain, self._wide = Every(options.lidar_hz), Every(options.terrain_hz), Every(WIDE_HZ)
        # A panorama takes most of a second, during which odometry must not pause.
        self._renderer = ThreadPoolExecutor(1, "panorama")
        self._rendering: Future[None] | None = None
        world.capture()  # fills the caches that its copies share
        self._image = node.create_publisher(Image, "camera/image", 2)
        self._odometry = node.create_publisher(Odometry, "state_estimation", 50)
        self._clouds = {
            topic: node.create_publisher(PointCloud2, topic, 5)
            for topic in ("registered_scan", "sensor_scan", "terrain_map", "terrain_map_ext")
        }
        self._waypoints = node.create_subscription(Waypoint, WAYPOINT_TOPIC, self._on_waypoint, 5)

    def step(self, dt: float, stamp: float) -> None:
        world = self._world
        if self._control.due(world.time):
            self._halt_if_abandoned()
            self._command = self._base.command(world.pose)
        world.drive(*self._command, dt)
        header = to_header(stamp, "map")
        self._odometry.publish(to_odometry(header, "sensor", world.pose, world.velocity, world.laser_mount[2, 3]))
        if self._lidar.due(world.time):
            sweep = world.lidar()
            self._clouds["registered_scan"].publish(to_cloud(header, sweep))
            if self._clouds["sensor_scan"].get_subscription_count():
                local = transform_points(invert(world.pose.matrix() @ world.laser_mount), sweep)
                self._clouds["sensor_scan"].publish(to_cloud(to_header(stamp, "sensor_at_scan"), local))
        if self._terrain.due(world.time):
            self._base.observe(terrain := world.terrain(TERRAIN_RADIUS_M))
            self._publish_terrain("terrain_map", terrain, stamp)
        if self._wide.due(world.time) and self._clouds["terrain_map_ext"].get_subscription_count():
            self._publish_terrain("terrain_map_ext", world.terrain(WIDE_RADIUS_M), stamp)
        if (self._rendering is None or self._rendering.done()) and self._camera.due(world.time):
            if self._rendering:
                self._rendering.result()  # raises here what went wrong there
            self._rendering = self._renderer.submit(self._publish_image, copy.copy(world), stamp)

    def close(self) -> None:
        self._renderer.shutdown()

    def _publish_image(self, world: World, stamp: float) -> None:
        self._image.publish(to_image(to_header(stamp, "camera"), world.capture().image[..., ::-1], "bgr8"))

    def _publish_terrain(self, topic: str, terrain: Terrain, stamp: float) -> None:
        points = np.c_[terrain.points, terrain.heights]
        self._clouds[topic].publish(to_cloud(to_header(stamp, "map"), points, terrain.heights))

    def _on_waypoint(self, message: Waypoint) -> None:
        if math.isfinite(message.x + message.y):
            self._commanded_at = self._world.time
            self._base.set_waypoint(Pose2D(message.x, message.y, message.theta), self._world.pose)

    def _halt_if_abandoned(self) -> None:
        released = self._deadman.released()
        if self._commanded_at is None:
            return
        discovered = self._world.time - self._commanded_at >= DISCOVERY_S
        if released or (discovered and not self._node.count_publishers(self._waypoints.topic_name)):
            logger.warning("whoever sent the waypoint is gone; the base halts")
            self._commanded_at = None
            self._base.set_waypoint(self._world.pose, self._world.pose)
