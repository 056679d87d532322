"""Sensor readings with units and channel order settled.

The brain takes them in a map frame that has z up and the floor at z = 0; `settling` makes them so.
"""

from dataclasses import dataclass, replace

import numpy as np

from xiao_hei_core.geometry import Array, transform_points
from xiao_hei_core.sensing.camera import Panorama, Pinhole
from xiao_hei_core.sensing.placement import Placement
from xiao_hei_core.sensing.trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class DepthImage:
    """Depth with its own intrinsics and pose, which need not be the colour image's."""

    metres: Array  # (height, width) float32 along the optical axis; NaN where there is no return
    camera: Pinhole
    pose: Array  # map from optical, at the depth image's stamp


@dataclass(frozen=True, eq=False)
class PoseSource:
    """What the transform tree knew of a frame's pose, beside the pose itself."""

    fixed_frame: str
    camera_frame: str
    trajectory: Trajectory  # of the camera, from before the previous frame until as late as was known
    odometry: Array | None  # map from odom, where a localiser stands above the odometry


@dataclass(frozen=True, eq=False)
class Settled:
    """How a frame came into the working frame. Frames share one, until something in it changes."""

    placement: Placement
    corrections: Array  # the product of the localiser's jumps so far, in the fixed frame
    calibration: int  # counts the changes of depth unit, axes or lag; frames from before one are wrong


@dataclass(frozen=True, eq=False)
class Frame:
    """An image, the pose at its stamp, and range data: `depth` or lidar `points`."""

    stamp: float  # seconds on the robot's clock
    image: Array  # (height, width, 3) uint8, RGB
    camera: Pinhole | Panorama
    pose: Array  # map from optical
    depth: DepthImage | None = None
    points: Array | None = None  # (n, 3) float32 in the map frame, gathered over recent sweeps
    source: PoseSource | None = None
    settled: Settled | None = None

    def moved(self, transform: Array) -> "Frame":
        """The same frame in another map frame."""
        depth = self.depth and replace(self.depth, pose=transform @ self.depth.pose)
        points = self.points
        if points is not None:
            points = (points @ transform[:3, :3].T + transform[:3, 3]).astype(points.dtype)
        return replace(self, pose=transform @ self.pose, depth=depth, points=points)


@dataclass(frozen=True, eq=False)
class Scan:
    """One sweep of a planar laser, in the map frame."""

    stamp: float
    origin: Array  # (2,)
    ends: Array  # (n, 2): where each beam stopped
    hit: Array  # (n,) bool: False where the beam ran out of range
    z: Array | None = None  # (n + 1,) of the ends and then the origin, which matters where the map frame is not level

    def moved(self, transform: Array) -> "Scan":
        xy = np.r_[self.ends, self.origin[None]]
        points = transform_points(transform, np.c_[xy, np.zeros(len(xy)) if self.z is None else self.z])
        return Scan(self.stamp, points[-1, :2], points[:-1, :2], self.hit, points[:, 2])


@dataclass(frozen=True, eq=False)
class Terrain:
    """Ground samples around the robot, in the map frame."""

    stamp: float
    points: Array  # (n, 2)
    heights: Array  # (n,) above the ground

    def moved(self, transform: Array) -> "Terrain":
        return replace(self, points=self.points @ transform[:2, :2].T + transform[:2, 3])
