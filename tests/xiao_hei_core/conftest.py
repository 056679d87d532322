"""A room of boxes, filmed by a hand-held camera: exact, quick to render, and drawn without the project's renderer."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, rigid
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.sensing.frame import DepthImage, Frame, PoseSource
from xiao_hei_core.sensing.trajectory import Trajectory

CAMERA = Pinhole.from_fov(80, 60, math.radians(75))
WALLS = np.array([[-3, -2.5, 0], [3, 2.5, 2.6]])
THINGS = {  # the lowest and the highest corner
    "sofa": np.array([[2.1, -1, 0], [3, 1, 0.8]]),
    "refrigerator": np.array([[0.6, 1.8, 0], [1.3, 2.5, 1.8]]),
    "armchair": np.array([[-1.9, 1.5, 0], [-1.1, 2.3, 0.85]]),
    "dresser": np.array([[-3, -0.9, 0], [-2.5, 0.3, 0.9]]),
    "washing machine": np.array([[-0.7, -2.5, 0], [-0.1, -1.9, 0.85]]),
}
SHADE = 40  # a picture's red is this many times the number of the thing that it shows


class Room:
    """It is also a detector, which reads each thing's box off the picture."""

    name, things = "shades", THINGS

    def shot(self, stamp, pose, rng):
        eye, rays = pose[:3, 3], CAMERA.rays() @ pose[:3, :3].T + 1e-12
        depth, shown = ((WALLS[:, None, None] - eye) / rays).max(axis=0).min(axis=-1), np.zeros(rays.shape[:2])
        for number, corners in enumerate(THINGS.values(), 1):
            ends = (corners[:, None, None] - eye) / rays
            near, far = ends.min(axis=0).max(axis=-1), ends.max(axis=0).min(axis=-1)
            hit = (near > 0) & (near < far) & (near < depth)
            depth[hit], shown[hit] = near[hit], number
        paint = 127 + 127 * np.sin((eye + rays * depth[..., None]) @ [[3.1, -1.3], [1.9, 4.3], [2.3, 2.9]])
        image = np.dstack([SHADE * shown, paint]).astype(np.uint8)
        metres = (depth * rng.normal(1, 0.002, depth.shape)).astype(np.float32)
        return Frame(stamp, image, CAMERA, pose, DepthImage(metres, CAMERA, pose))

    @cache  # noqa: B019
    def walk(self, seed=0, count=30, lap=30):
        """Round the middle of the room at 2 Hz, looking outwards and down."""
        rng, frames = np.random.default_rng(seed), []
        start, height, pitch = rng.uniform(0, math.tau), rng.uniform(1.0, 1.5), rng.uniform(0.25, 0.45)
        for index in range(count):
            angle = start + math.tau * index / lap + rng.normal(0, 0.04)
            turn = Rotation.from_euler("ZYX", rng.normal([angle, pitch, 0], 0.04)).as_matrix()
            eye = rng.normal([0.7 * math.sin(angle), -0.7 * math.cos(angle), height], 0.03)
            frames.append(self.shot(100 + index / 2, rigid(eye, turn) @ BODY_FROM_OPTICAL, rng))
        return tuple(frames)

    def detect(self, frame, classes):
        found = []
        for number, label in enumerate(THINGS, 1):
            rows, columns = np.nonzero(frame.image[..., 0] == SHADE * number)
            if len(rows) > 30:
                found.append(Detection((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1), {label: 0.8}))
        return found

    def motion(self, shift=(0, 0, 0), **degrees):
        return rigid(shift, Rotation.from_euler("xyz", [degrees.get(axis, 0) for axis in "xyz"], True).as_matrix())

    def posed(self, frame, pose):
        return replace(frame, pose=pose, depth=replace(frame.depth, pose=pose))

    def scaled(self, frame, factor):
        return replace(frame, depth=replace(frame.depth, metres=frame.depth.metres * np.float32(factor)))

    def localised(self, frame, map_from_odom):
        """As a transform tree gives it."""
        path = Trajectory.of(np.array([frame.stamp]), frame.pose[None])
        return replace(frame, source=PoseSource("map", "camera_optical", path, map_from_odom))


@pytest.fixture(scope="session")
def room():
    return Room()
