"""A robot with a sidecar, for faults to be injected into. As in Nav2, a goal outlives its client."""

import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import rclpy
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import qos_profile_sensor_data
from rclpy.task import Future
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from tf2_msgs.msg import TFMessage

from perception_sidecar.server import bind, serve_in_thread
from xiao_hei_app.nodes.messages import LATCHED, to_header, to_transform
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels
from xiao_hei_sim.nodes.messages import to_camera_info, to_depth_image, to_image, to_laser_scan

STEP_S, STEPS_A_FRAME = 0.1, 5
SHRINK = 4  # so that an image fits Fast DDS's default shared memory


class Puppet:
    """It never arrives. What is named in `broken` is not published, or for "stamps" is stamped as before."""

    def __init__(self, node, world):
        self.broken, self.behind_s, self.goals, self.cancelled_at = set(), 0.0, [], None
        self._node, self._world, self._frame, self._scan = node, world, world.capture(), world.scan()
        self._results, self._steps, self._stamp, self._reached = {}, 0, 0.0, None
        self._empty_scan, self._sidecar, self._port = self._scan, ExitStack(), 0
        self.start_sidecar()
        kinds = {
            "colour": (Image, "eye/color/image", 2),
            "depth": (Image, "eye/depth/image", 2),
            "tf": (TFMessage, "tf", 10),
        }
        kinds |= {
            "info": (CameraInfo, "eye/color/camera_info", 2),
            "laser": (LaserScan, "scan", qos_profile_sensor_data),
        }
        self._out = {name: node.create_publisher(*kind) for name, kind in kinds.items()}
        mounts = (("eye", world.camera_mount), ("laser", world.laser_mount))
        static = TFMessage(transforms=[to_transform(0.0, "base_link", *mount) for mount in mounts])
        node.create_publisher(TFMessage, "tf_static", LATCHED).publish(static)
        callbacks = {"handle_accepted_callback": self._take, "cancel_callback": self._cancel}
        self.server = ActionServer(node, NavigateToPose, "navigate_to_pose", self._result, **callbacks)
        node.create_timer(STEP_S, self._step)

    def driving(self):
        return any(goal.is_active for goal in self.goals)

    def setting_off(self):
        """Whether its goal is some way ahead. It claims to have reached any other."""
        goal, pose = self.goals[-1], self._world.pose
        place = goal.request.pose.pose.position
        ahead = pose.distance_to((place.x, place.y)) > 0.6 and abs(pose.bearing_to((place.x, place.y)) - pose.yaw) < 1
        self._reached = None if ahead else goal
        return ahead and goal.is_active

    def surround(self, metres):
        """People gather all round it, as far as its laser can tell; or with None, they leave."""
        scan = self._empty_scan
        offsets = scan.ends - scan.origin
        ranges = np.linalg.norm(offsets, axis=1, keepdims=True)
        self._scan = replace(scan, ends=scan.origin + offsets * np.minimum(1, (metres or np.inf) / ranges))

    def start_sidecar(self):
        self._sidecar.close()
        self.url = self._sidecar.enter_context(serve_in_thread(SimLabels(self._world), self._port))
        self._port = urlsplit(self.url).port

    def end_sidecar(self, hanging=False):
        self._sidecar.close()
        if hanging:
            self._sidecar.enter_context(bind("127.0.0.1", self._port)).listen()

    def _take(self, handle):
        for earlier in self.goals:
            self._end(earlier, earlier.abort)
        self._results[id(handle)] = Future(executor=self._node.executor)
        handle.execute()
        self.goals.append(handle)

    def _cancel(self, _):
        self.cancelled_at = time.monotonic()
        return CancelResponse.ACCEPT

    async def _result(self, handle):
        return await self._results[id(handle)]

    def _end(self, handle, how):
        if handle.is_active:
            how()
            self._results[id(handle)].set_result(NavigateToPose.Result())

    def _step(self):
        for goal in (goal for goal in self.goals if goal.is_cancel_requested):
            self._end(goal, goal.canceled)
        if (reached := self._reached) is not None:
            self._end(reached, reached.succeed)
        now, self._steps = time.time() - self.behind_s, self._steps + 1
        edges = {"localiser": ("map", "odom", np.eye(4)), "odometry": ("odom", "base_link", self._world.pose.matrix())}
        working = [to_transform(now, *edge) for name, edge in edges.items() if name not in self.broken]
        messages = {"tf": TFMessage(transforms=working), "laser": to_laser_scan(to_header(now, "laser"), self._scan)}
        if self._steps % STEPS_A_FRAME == 0:
            self._stamp = self._stamp if "stamps" in self.broken else now
            header, image = to_header(self._stamp, "eye"), self._frame.image[::SHRINK, ::SHRINK]
            messages["info"] = to_camera_info(header, self._frame.camera.resized(image.shape[1], image.shape[0]))
            messages["depth"] = to_depth_image(header, self._frame.depth.metres[::SHRINK, ::SHRINK])
            messages["colour"] = to_image(header, image, "rgb8")
        for name in (name for name in messages if name not in self.broken):
            self._out[name].publish(messages[name])


@contextmanager
def open_puppet(room, settings, namespace):
    context, ended = rclpy.Context(), threading.Event()
    context.init()
    node, executor = (
        rclpy.create_node("puppet", namespace=namespace, context=context),
        SingleThreadedExecutor(context=context),
    )
    executor.add_node(node)
    puppet = Puppet(node, open_world(str(room), 0, "rgbd", settings))

    def spin():
        while not ended.is_set():
            executor.spin_once()

    thread = threading.Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield puppet
    finally:
        ended.set()
        thread.join(60)
        puppet.end_sidecar()
        puppet.server.destroy()
        node.destroy_node()
        context.shutdown()
