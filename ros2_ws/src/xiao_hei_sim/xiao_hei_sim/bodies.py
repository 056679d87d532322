"""The simulated robots' shapes, and where their sensors sit. A mount is the transform base from sensor."""

import math
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import EntryPoint

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_core.errors import unknown
from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Array, rigid
from xiao_hei_core.plugins import ROBOTS
from xiao_hei_core.sensing.camera import Panorama, Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame


@dataclass(frozen=True, eq=False)
class Body:
    """A cylinder on the floor, as tall as its camera. The base frame is at the middle of its underside."""

    name: str
    camera: Pinhole | Panorama
    camera_mount: Array  # of the optical frame
    laser_mount: Array  # of the planar laser, or the lidar
    radius: float = 0.2
    has_arm: bool = False  # and a camera that pans and tilts

    @property
    def height(self) -> float:
        return float(self.camera_mount[2, 3])


def _mount(height: float, degrees_down: float = 0.0) -> Array:
    return rigid((0, 0, height), Rotation.from_euler("y", math.radians(degrees_down)).as_matrix())


def camera_mount(height: float, degrees_down: float = 0.0) -> Array:
    """Of a camera that looks ahead."""
    return np.asarray(_mount(height, degrees_down) @ BODY_FROM_OPTICAL)


def aimed(mount: Array, pan: float, tilt: float) -> Array:
    """A forward camera's mount after it has tilted upwards and panned to the left."""
    turned = mount.copy()
    turned[:3, :3] = Rotation.from_euler("yz", [-tilt, pan]).as_matrix() @ mount[:3, :3]
    return turned


_RGBD = Pinhole(640, 480, 420, 420, 319.5, 239.5)
# The manipulator's camera looks wherever the arm works, so its base has a coarse depth camera of its own.
FLOOR_CAMERA, FLOOR_CAMERA_MOUNT = Pinhole.from_fov(160, 120, math.radians(95)), camera_mount(1.2, 38)
RGBD = Body("rgbd", _RGBD, camera_mount(1.25, 10), _mount(0.2))
PANORAMA = Body("panorama", Panorama(), camera_mount(0.85), _mount(0.75))
MANIPULATOR = Body("manipulator", _RGBD, camera_mount(1.25, 20), _mount(0.2), has_arm=True)


def load_body(entry: EntryPoint) -> Body:
    if not isinstance(body := ROBOTS.member_of(ROBOTS.load_entry(entry)), Body):
        raise ROBOTS.broken(entry, f"{entry.value} is no Body")
    return body if body.name == entry.name else replace(body, name=entry.name)


@cache
def body_named(name: str) -> Body:
    for entry in (each for each in ROBOTS.entries() if each.name == name):
        return load_body(entry)
    raise unknown("robot", name, ROBOTS.names())


def floor_frame(stamp: float, base: Array, metres: Array) -> Frame:
    """A reading of the floor camera, which has no picture."""
    pose, blank = base @ FLOOR_CAMERA_MOUNT, np.zeros((*metres.shape, 3), np.uint8)
    return Frame(stamp, blank, FLOOR_CAMERA, pose, DepthImage(metres, FLOOR_CAMERA, pose))
