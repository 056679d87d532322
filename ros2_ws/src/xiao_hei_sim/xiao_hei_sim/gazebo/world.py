"""A `World` whose motion, contacts and sensors' readings are Gazebo's."""

import math
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from xiao_hei_core.geometry import Array, Pose2D, transform_points, wrap_angle
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame, Scan
from xiao_hei_sim.bodies import aimed, floor_frame
from xiao_hei_sim.gazebo.export import COLOR, DEPTH, FLOOR, ROBOT, SCAN, STEP_S, Export
from xiao_hei_sim.gazebo.install import find_gazebo
from xiao_hei_sim.gazebo.server import POLL_S, START_S, Server
from xiao_hei_sim.gazebo.things import HAND_INPUTS, Things, to_place
from xiao_hei_sim.rendering.stage import Stage
from xiao_hei_sim.robot import RANGE_S
from xiao_hei_sim.sensors import LASER_BEAMS, LASER_RANGE_M
from xiao_hei_sim.world import World

POSES_KEPT = 100  # steps: longer than any sensor but a very slow camera waits between readings
AT_REST = 1e-3  # m/s and rad/s
_TRUTH, _ODOMETRY, _JOINTS = "/truth", "/odom", "/joint_states"
_SENSORS = {COLOR: "image.Image", DEPTH: "image.Image", SCAN: "laserscan.LaserScan", FLOOR: "image.Image"}
_HEAD_INPUTS = {"/pan": "double.Double", "/tilt": "double.Double"}


@contextmanager
def in_gazebo(
    prepared: World, camera_hz: float, log: Path | None = None, *, floor_camera: bool = False
) -> Iterator["GazeboWorld"]:
    """Start Gazebo with a world as it now is. Only the manipulator has its floor camera on unasked."""
    gazebo = find_gazebo()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="xiao_hei_gazebo_")))
        export = Export(folder, replace(prepared.home, start=prepared.true_pose), prepared.body.name, camera_hz)
        server = Server(gazebo, export.write(stepped=True), log or folder / "gazebo.log", stack)
        yield GazeboWorld(prepared, server, export, floor_camera or prepared.body.has_arm)


class GazeboWorld(World):
    """The arm's checks of reach, sight and room, and `sim-labels`, cast rays in `home`, which mirrors Gazebo's."""

    simulator = "gazebo"

    def __init__(self, prepared: World, server: Server, export: Export, floor_camera: bool) -> None:
        vars(self).update(vars(prepared))
        self.server, self._things, self._rates = server, Things(server, export), export.rates
        self._epoch, self._steps = self.time, 0
        self._aim = (0.0, 0.0)
        self._newest: dict[str, Any] = {}
        self._poses = deque[tuple[int, Pose2D]](maxlen=POSES_KEPT)  # as believed, each with its step
        self._mounts = deque[tuple[int, Array]](maxlen=POSES_KEPT)  # of the camera
        self._every_step = dict.fromkeys((_TRUTH, _ODOMETRY), "odometry.Odometry")
        self._every_step |= {_JOINTS: "model.Model"} if self.body.has_arm else {}
        sensors = {topic: kind for topic, kind in _SENSORS.items() if topic != FLOOR or floor_camera}
        outputs = {topic: (kind, partial(self._keep, topic)) for topic, kind in (self._every_step | sensors).items()}
        handlers = {
            "/bumper": ("contacts.Contacts", lambda _: self._bump()),
            "/hand/state": ("stringmsg.StringMsg", self._things.on_hand),
        }
        inputs = {"/cmd_vel": "twist.Twist"} | (_HEAD_INPUTS | HAND_INPUTS if self.body.has_arm else {})
        server.connect(inputs, outputs | handlers)
        for _ in server.polling("render", START_S):
            self._run(RANGE_S)
            if server.hear(lambda: all(map(self._is_fresh, outputs)), 4 * POLL_S):
                break
        if self.body.has_arm:
            self._things.try_hand()
        self.time = round(self._epoch + self._steps * STEP_S, 9)

    def refresh(self) -> None:
        self._show()
        pieces, holding = self._things.read()
        self.held = self.held if holding else None
        if pieces is not self.home.pieces:
            self.home = replace(self.home, pieces=pieces)
            self._stage = Stage(self.home, self._threads, self._stage)

    def teleport(self, pose: Pose2D) -> None:
        super().teleport(pose)
        turn = {"z": math.sin(pose.yaw / 2), "w": math.cos(pose.yaw / 2)}
        self.server.command("set_pose", "pose.Pose", name=ROBOT, position={"x": pose.x, "y": pose.y}, orientation=turn)

    def aim(self, pan: float, tilt: float) -> None:
        """The head turns during the next tenth of a second."""
        self._aim = float(pan), float(tilt)

    def capture(self) -> Frame:
        """The camera's newest picture, which is older than `time` between two of its turns."""
        assert isinstance(self.camera, Pinhole)
        color, depth = self._reading(COLOR), self._reading(DEPTH)
        stamp, base, mount = self._when(color)
        image, pose = np.frombuffer(color.data, np.uint8).reshape(color.height, color.width, 3), base @ mount
        return Frame(stamp, image, self.camera, pose, DepthImage(_metres(depth), self.camera, pose))

    def floor_depth(self) -> Frame:
        depth = self._reading(FLOOR)
        stamp, base, _ = self._when(depth)
        return floor_frame(stamp, base, _metres(depth))

    def scan(self) -> Scan:
        scan = self._reading(SCAN)
        stamp, base, _ = self._when(scan)
        ranges = np.nan_to_num(scan.ranges, nan=LASER_RANGE_M, posinf=LASER_RANGE_M, neginf=LASER_RANGE_M)
        ends = transform_points(base @ self.laser_mount, LASER_BEAMS * ranges[:, None])
        return Scan(stamp, base[:2, 3], ends[:, :2], ranges < LASER_RANGE_M)

    def _roll(self, v: float, w: float, dt: float) -> tuple[float, float]:
        assert math.isclose(dt / STEP_S, round(dt / STEP_S)), "Gazebo takes whole steps"
        self._show()
        self.server.publish("/cmd_vel", linear={"x": float(v)}, angular={"z": float(w)})
        if self.body.has_arm:
            for topic, angle in zip(_HEAD_INPUTS, self._aim, strict=True):
                self.server.publish(topic, data=angle)
        self._run(dt)
        odometry = {topic: self._reading(topic) for topic in self._every_step}[_ODOMETRY]
        self._localisation.odometry = _to_pose(odometry)
        speed, turn = odometry.twist.linear.x, odometry.twist.angular.z
        return speed * (abs(speed) > AT_REST), turn * (abs(turn) > AT_REST)

    def _show(self) -> None:
        self._things.show(self.home.pieces, self.held, self.true_pose)

    def _run(self, seconds: float) -> None:
        self._steps += round(seconds / STEP_S)
        self.server.step(seconds)

    def _keep(self, topic: str, message: Any) -> None:
        self._newest[topic] = message
        if topic == _TRUTH:
            before, pose = self.true_pose, _to_pose(message)
            self._arrive(pose, before.distance_to(pose.xy), wrap_angle(pose.yaw - before.yaw))
            self._poses.append((_step_of(message), self.pose))
        elif topic == _JOINTS:
            angles = {joint.name: joint.axis1.position for joint in message.joint}
            self.camera_mount = aimed(self.body.camera_mount, angles["pan"], angles["tilt"])
            self._mounts.append((_step_of(message), self.camera_mount))

    def _is_fresh(self, topic: str) -> bool:
        if topic not in self._newest:
            return False
        step, period = _step_of(self._newest[topic]), 1 / self._rates.get(topic, 1 / STEP_S) / STEP_S
        turn = 0 if step == 1 and topic in self._rates else step  # the reading due at time 0 comes with the first step
        return self._steps - turn < period - 1e-6

    def _reading(self, topic: str) -> Any:
        """The last message that is due by now."""
        for _ in self.server.polling(f"publish {topic}"):
            if self.server.hear(partial(self._is_fresh, topic), POLL_S):
                return self._newest[topic]

    def _when(self, message: Any) -> tuple[float, Array, Array]:
        """The time of a reading, and the base's believed pose and the camera's mount at that time."""
        step = _step_of(message)
        pose, mount = dict(self._poses).get(step, self.pose), dict(self._mounts).get(step, self.camera_mount)
        return round(self._epoch + step * STEP_S, 9), pose.matrix(), mount


def _step_of(message: Any) -> int:
    stamp = message.header.stamp
    return round(float(stamp.sec + stamp.nsec / 1e9) / STEP_S)


def _to_pose(odometry: Any) -> Pose2D:
    (x, y, _), yaw = to_place(odometry.pose)
    return Pose2D(x, y, yaw)


def _metres(image: Any) -> Array:
    depth = np.frombuffer(image.data, np.float32).reshape(image.height, image.width)
    return np.where(np.isfinite(depth), depth, np.nan)
