"""The simulated robots' shapes, and where their sensors sit. A mount is the transform base from sensor."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Array
from xiao_hei_core.sensing.camera import Panorama, Pinhole


@dataclass(frozen=True, eq=False)
class Body:
    """A cylinder on the floor, as tall as its camera. The base frame is at the middle of its underside."""

    name: str
    camera: Pinhole | Panorama
    camera_mount: Array  # of the optical frame
    laser_mount: Array  # of the planar laser, or the lidar
    radius: float = 0.2

    @property
    def height(self) -> float:
        return float(self.camera_mount[2, 3])


def _mount(height: float, degrees_down: float = 0.0) -> Array:
    mount = np.eye(4)
    mount[:3, :3] = Rotation.from_euler("y", math.radians(degrees_down)).as_matrix()
    mount[2, 3] = height
    return mount


BODIES = {
    "rgbd": Body("rgbd", Pinhole(640, 480, 420, 420, 319.5, 239.5), _mount(1.25, 10) @ BODY_FROM_OPTICAL, _mount(0.2)),
    "panorama": Body("panorama", Panorama(), _mount(0.85) @ BODY_FROM_OPTICAL, _mount(0.75)),
}
