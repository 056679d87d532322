"""Sensor readings with units and channel order settled. The map frame has z up and the floor at z = 0."""

from dataclasses import dataclass

from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Panorama, Pinhole


@dataclass(frozen=True, eq=False)
class DepthImage:
    """Depth with its own intrinsics and pose, which need not be the colour image's."""

    metres: Array  # (height, width) float32 along the optical axis; NaN where there is no return
    camera: Pinhole
    pose: Array  # map from optical, at the depth image's stamp


@dataclass(frozen=True, eq=False)
class Frame:
    """An image, the pose at its stamp, and range data: `depth` or lidar `points`."""

    stamp: float  # seconds on the robot's clock
    image: Array  # (height, width, 3) uint8, RGB
    camera: Pinhole | Panorama
    pose: Array  # map from optical
    depth: DepthImage | None = None
    points: Array | None = None  # (n, 3) float32 in the map frame, gathered over recent sweeps


@dataclass(frozen=True, eq=False)
class Scan:
    """One sweep of a planar laser, in the map frame."""

    stamp: float
    origin: Array  # (2,)
    ends: Array  # (n, 2): where each beam stopped
    hit: Array  # (n,) bool: False where the beam ran out of range


@dataclass(frozen=True, eq=False)
class Terrain:
    """Ground samples around the robot, in the map frame."""

    stamp: float
    points: Array  # (n, 2)
    heights: Array  # (n,) above the ground
