"""The `rgbd` and `manipulator` robots on the topics of the `nav2` profile."""

from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from tf2_msgs.msg import TFMessage

from xiao_hei_app.nodes.messages import LATCHED, to_header, to_transform
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import Scan
from xiao_hei_sim.nodes.household import ArmServer
from xiao_hei_sim.nodes.messages import to_camera_info, to_depth_image, to_image, to_laser_scan, to_odometry
from xiao_hei_sim.nodes.navigation import NavigationServer
from xiao_hei_sim.nodes.options import SimOptions
from xiao_hei_sim.nodes.schedule import Every
from xiao_hei_sim.nodes.velocity import VelocityInput
from xiao_hei_sim.robot import SimRobot
from xiao_hei_sim.topics import COLOR_TOPIC, DEPTH_TOPIC, SCAN_TOPIC
from xiao_hei_sim.world import World

BASE, OPTICAL, LASER = "base_link", "camera_optical_frame", "laser"


class RgbdRig:
    def __init__(self, node: Node, world: World, camera_hz: float, options: SimOptions) -> None:
        self._world, self._robot = world, SimRobot(world, mapped=options.mode == "mcp")
        self._server = None if options.nav2 else NavigationServer(node, self._robot)
        self._velocity = VelocityInput(node, self._robot.now) if options.nav2 else None
        self._arm = ArmServer(node, world) if world.body.has_arm else None
        self._camera, self._pictured_at = Every(camera_hz), world.time  # an earlier picture would have no transform
        self._color, self._depth = (node.create_publisher(Image, topic, 2) for topic in (COLOR_TOPIC, DEPTH_TOPIC))
        self._infos = [
            node.create_publisher(CameraInfo, f"{topic.rpartition('/')[0]}/camera_info", LATCHED)
            for topic in (COLOR_TOPIC, DEPTH_TOPIC)
        ]
        self._scan = node.create_publisher(LaserScan, SCAN_TOPIC, 5)
        self._odometry = node.create_publisher(Odometry, "odom", 10)
        self._tf = node.create_publisher(TFMessage, "tf", 100)
        mounts = [(LASER, world.laser_mount), *([] if self._arm else [(OPTICAL, world.camera_mount)])]
        static = TFMessage(transforms=[to_transform(0.0, BASE, *mount) for mount in mounts])
        node.create_publisher(TFMessage, "tf_static", LATCHED).publish(static)
        self._robot.ranges()  # the one from before the first transform

    def step(self, dt: float, stamp: float) -> None:
        world = self._world
        if self._server is not None:
            self._server.update(stamp - dt)
        arm_state = self._arm.act() if self._arm else None
        self._robot.advance(dt, self._velocity.command() if self._velocity else None)
        ahead = stamp - world.time  # Gazebo's readings may be from within the step
        edges = [("map", "odom", world.map_from_odom), ("odom", BASE, world.odometry.matrix())]
        if self._arm and arm_state:
            self._arm.report(arm_state)
            edges.append((BASE, OPTICAL, world.camera_mount))
        self._tf.publish(TFMessage(transforms=[to_transform(stamp, *edge) for edge in edges]))
        if self._odometry.get_subscription_count():
            self._odometry.publish(to_odometry(to_header(stamp, "odom"), BASE, world.odometry, world.velocity))
        for scan in self._robot.ranges():
            assert isinstance(scan, Scan)
            self._scan.publish(to_laser_scan(to_header(scan.stamp + ahead, LASER), scan))
        if self._camera.due(world.time) and (frame := self._robot.frame()).stamp > self._pictured_at:
            self._pictured_at = frame.stamp
            header = to_header(frame.stamp + ahead, OPTICAL)
            assert frame.depth is not None and isinstance(frame.camera, Pinhole)
            info = to_camera_info(header, frame.camera)
            for publisher in self._infos:
                publisher.publish(info)
            self._depth.publish(to_depth_image(header, frame.depth.metres))
            self._color.publish(to_image(header, frame.image, "rgb8"))

    def close(self) -> None:
        self._robot.stop()
