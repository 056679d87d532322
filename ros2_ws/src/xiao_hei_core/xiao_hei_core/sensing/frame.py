"""Sensor readings with units and channel order settled.

The brain takes them in a frame that has z up and the floor at z = 0. `settling` brings a robot's own into one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from xiao_hei_core.geometry import Array, invert, transform_points
from xiao_hei_core.sensing.camera import Panorama, Pinhole
from xiao_hei_core.sensing.placement import Settled

if TYPE_CHECKING:  # it brings scipy, which a saved scene has no use for
    from xiao_hei_core.sensing.trajectory import Trajectory

Region = tuple[float, float, float, float]  # left, top, right and bottom, as shares of an image's width and height
WHOLE: Region = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True, eq=False)
class DepthImage:
    """Depth with its own intrinsics and pose, which need not be the colour camera's."""

    metres: Array  # (height, width) float32 along the optical axis; NaN where there is no reading
    camera: Pinhole
    pose: Array  # map from optical, at the depth image's stamp


@dataclass(frozen=True, eq=False)
class PoseSource:
    """What the transform tree knew of a frame's pose, beside the pose itself."""

    fixed_frame: str
    camera_frame: str
    trajectory: "Trajectory"  # of the camera, over the time since the previous frame
    odometry: Array | None  # map from odom, where a localiser stands above the odometry


@dataclass(frozen=True, eq=False)
class Frame:
    """An image, the pose at its stamp, and range data: `depth` or lidar `points`."""

    stamp: float
    image: Array  # (height, width, 3) uint8 RGB
    camera: Pinhole | Panorama
    pose: Array  # map from optical
    depth: DepthImage | None = None
    points: Array | None = None  # (n, 3) float32 in the map frame, gathered over recent sweeps
    source: PoseSource | None = None
    settled: Settled | None = None
    region: Region = WHOLE  # the part of the image that the detector is asked about

    def asks_about(self, box: Sequence[float]) -> bool:
        """Whether the middle of a box in the image lies in `region`."""
        middle = (np.reshape(box, (2, 2)).mean(axis=0) / self.image.shape[1::-1]).clip(0, 1)
        return bool(((middle >= self.region[:2]) & (middle <= self.region[2:])).all())

    def outline_of(self, corners: Array) -> Array:
        """Left, top, right and bottom of map points (n, 3) in the image, cut to its borders."""
        corners = transform_points(invert(self.pose), corners)
        corners[:, 2] = corners[:, 2].clip(min=0.05)
        pixels = self.camera.project(corners).clip(0, (self.camera.width, self.camera.height))
        return np.asarray(np.r_[pixels.min(axis=0), pixels.max(axis=0)])

    def moved(self, transform: Array) -> "Frame":
        """The same frame in another map frame."""
        depth = self.depth and replace(self.depth, pose=transform @ self.depth.pose)
        points = self.points
        if points is not None:
            points = transform_points(transform, points.astype(float)).astype(np.float32)
        return replace(self, pose=transform @ self.pose, depth=depth, points=points)


@dataclass(frozen=True, eq=False)
class Scan:
    """A planar laser sweep, in the map frame. Beams with no valid reading are left out."""

    stamp: float
    origin: Array  # (2,)
    ends: Array  # (n, 2): where each beam stopped
    hit: Array  # (n,) bool: False where nothing came back, and the end only gives the beam's direction
    z: Array | None = None  # (n + 1,) of the ends and then the origin, which matters where the map frame is not level
    settled: Settled | None = None

    def moved(self, transform: Array) -> "Scan":
        xy = np.r_[self.ends, self.origin[None]]
        points = transform_points(transform, np.c_[xy, np.zeros(len(xy)) if self.z is None else self.z])
        return replace(self, origin=points[-1, :2], ends=points[:-1, :2], z=points[:, 2])


@dataclass(frozen=True, eq=False)
class Terrain:
    """Samples of the ground and of what stands on it, in the map frame."""

    stamp: float
    points: Array  # (n, 2)
    heights: Array  # (n,) above the ground
    settled: Settled | None = None

    def moved(self, transform: Array) -> "Terrain":
        return replace(self, points=self.points @ transform[:2, :2].T + transform[:2, 3])
