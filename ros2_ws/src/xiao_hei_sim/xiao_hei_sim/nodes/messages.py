"""The simulated sensors' readings as ROS messages."""

import math

import numpy as np
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image, LaserScan, PointCloud2, PointField
from std_msgs.msg import Header

from xiao_hei_app.nodes.messages import to_array, to_pose
from xiao_hei_core.geometry import Array, Pose2D
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import Scan
from xiao_hei_sim.sensors import LASER_ANGLES, LASER_RANGE_M

LASER_NEAREST_M = 0.05


def to_image(header: Header, pixels: Array, encoding: str) -> Image:
    height, width = pixels.shape[:2]
    step = pixels.nbytes // height
    return Image(header=header, height=height, width=width, encoding=encoding, step=step, data=to_array(pixels, "B"))


def to_depth_image(header: Header, metres: Array) -> Image:
    return to_image(header, np.where(metres > 0, metres * 1000 + 0.5, 0).astype("<u2"), "16UC1")


def to_camera_info(header: Header, camera: Pinhole) -> CameraInfo:
    k = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]], float)
    matrices = {"k": k.ravel(), "r": np.eye(3).ravel(), "p": np.c_[k, np.zeros(3)].ravel()}
    size = {"height": camera.height, "width": camera.width}
    return CameraInfo(header=header, distortion_model="plumb_bob", d=[0.0] * 5, **size, **matrices)


def to_laser_scan(header: Header, scan: Scan) -> LaserScan:
    ranges = np.where(scan.hit, np.linalg.norm(scan.ends - scan.origin, axis=1), math.inf)
    return LaserScan(
        header=header,
        angle_min=float(LASER_ANGLES[0]),
        angle_max=float(LASER_ANGLES[-1]),
        angle_increment=math.tau / len(LASER_ANGLES),
        range_min=LASER_NEAREST_M,
        range_max=LASER_RANGE_M,
        ranges=to_array(ranges.astype(np.float32), "f"),
    )


def to_cloud(header: Header, points: Array, intensity: Array | None = None) -> PointCloud2:
    """Laid out as PCL does: 16 bytes for x, y and z, or 32 with `intensity` at 16."""
    offsets = {"x": 0, "y": 4, "z": 8} | ({} if intensity is None else {"intensity": 16})
    table = np.zeros((len(points), 4 if intensity is None else 8), "<f4")
    table[:, :3] = points
    if intensity is not None:
        table[:, 4] = intensity
    return PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=[PointField(name=name, offset=at, datatype=PointField.FLOAT32, count=1) for name, at in offsets.items()],
        point_step=4 * table.shape[1],
        row_step=table.nbytes,
        data=to_array(table, "B"),
        is_dense=True,
    )


def to_odometry(header: Header, child: str, pose: Pose2D, velocity: tuple[float, float], z: float = 0.0) -> Odometry:
    message = Odometry(header=header, child_frame_id=child)
    message.pose.pose = to_pose(*pose, z)
    message.twist.twist.linear.x, message.twist.twist.angular.z = map(float, velocity)
    return message
