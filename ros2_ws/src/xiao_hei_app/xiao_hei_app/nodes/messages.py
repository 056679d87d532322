"""Making ROS messages. Bulk data goes in as `array`, which rclpy copies whole; a list it checks by element."""

import math
from array import array

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion, Transform, TransformStamped, Vector3
from nav_msgs.msg import MapMetaData, OccupancyGrid
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from xiao_hei_core.geometry import Array, Pose2D

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def ros_now(node: Node) -> float:
    """Seconds on the ROS clock: 0 until a simulated one has been heard."""
    return float(node.get_clock().now().nanoseconds / 1e9)


def to_time(seconds: float) -> Time:
    sec, nanosec = divmod(round(seconds * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def to_header(stamp: float, frame: str) -> Header:
    return Header(stamp=to_time(stamp), frame_id=frame)


def to_pose(x: float, y: float, yaw: float, z: float = 0.0) -> Pose:
    turn = Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))
    return Pose(position=Point(x=float(x), y=float(y), z=float(z)), orientation=turn)


def to_stamped(pose: Pose2D, stamp: float, frame: str) -> PoseStamped:
    return PoseStamped(header=to_header(stamp, frame), pose=to_pose(*pose))


def to_transform(stamp: float, parent: str, child: str, matrix: Array) -> TransformStamped:
    translation = Vector3(**dict(zip("xyz", matrix[:3, 3].tolist(), strict=True)))
    rotation = Quaternion(**dict(zip("xyzw", Rotation.from_matrix(matrix[:3, :3]).as_quat().tolist(), strict=True)))
    transform = Transform(translation=translation, rotation=rotation)
    return TransformStamped(header=to_header(stamp, parent), child_frame_id=child, transform=transform)


def to_grid(header: Header, cells: Array, corner: Array, resolution: float, z: float = 0.0) -> OccupancyGrid:
    origin = to_pose(corner[0], corner[1], 0.0, z)
    info = MapMetaData(resolution=resolution, width=cells.shape[1], height=cells.shape[0], origin=origin)
    return OccupancyGrid(header=header, info=info, data=to_array(cells, "b"))


def to_array(values: Array, typecode: str) -> "array[int] | array[float]":
    """The bytes of `values`, as elements of an `array` type."""
    return array(typecode, values.tobytes())
