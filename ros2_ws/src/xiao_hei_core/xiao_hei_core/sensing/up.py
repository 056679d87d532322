"""Which way is up in a recording's fixed frame, and which way up its pictures are."""

import math
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from xiao_hei_core.geometry import Array, rigid
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame

# Up in the optical frame, for a picture that needs so many quarter turns to the right.
PICTURE_UPS = np.array([[0, -1, 0], [-1, 0, 0], [0, 1, 0], [1, 0, 0]], float)
QUARTER = rigid(turn=Rotation.from_euler("z", -90, degrees=True).as_matrix().round())
ROLLED_COSINE = 0.5  # pictures are turned anew beyond 60 degrees, so that one held at 45 does not flap
LEVEL_ENOUGH = 0.4  # the sine of a camera's angle from the vertical, below which it has no way up
AXIS_TRIALS, AXIS_COSINE = 60, math.cos(math.radians(10))
REFINE_RAD = np.radians([15, 10, 7, 5])  # how far a normal may be from level or plumb, at each step
ANCHOR = 0.01  # of the normals' weight: one wall alone leaves a turn about its normal open
# A direction is scored by how a camera is carried: its pitch varies little, it hardly rolls, and seldom looks up.
UNSTEADY_COST, ROLL_COST, UPWARD_SINE, STEEP_SINE = 1.5, 2.0, 0.3, -0.85
Z_UP_BONUS, Z_UP_COSINE = 0.4, math.cos(math.radians(25))  # REP-103
UPRIGHT_BONUS = 0.25


def room_axes(normals: Array) -> Array:
    """(6, 3): the directions along the walls and the vertical, in no order."""
    first = _commonest(normals)
    across = normals[np.abs(normals @ first) < 0.2]
    second = _commonest(across) if len(across) else np.eye(3)[np.abs(first).argmin()]
    third = np.cross(first, second) / np.linalg.norm(np.cross(first, second))
    axes = np.array([first, np.cross(third, first), third])
    return np.asarray(np.r_[axes, -axes])


def refined(up: Array, normals: Array) -> Array:
    """The nearby direction along which floors and tops face, and across which walls do."""
    for limit in REFINE_RAD:
        along = np.abs(normals @ up)
        level, plumb = normals[along > math.cos(limit)], normals[along < math.sin(limit)]
        scatter = level.T @ level - plumb.T @ plumb + (ANCHOR * len(normals) + 1) * np.outer(up, up)
        found = np.linalg.eigh(scatter)[1][:, 2]
        up = found * np.sign(found @ up)
    return up


def squareness(up: Array, normals: Array) -> float:
    """The share of the surfaces that are level or plumb."""
    along = np.abs(normals @ up)
    return float(((along > math.cos(REFINE_RAD[-1])) | (along < math.sin(REFINE_RAD[-1]))).mean())


def likelihood(up: Array, turns: Array) -> float:
    """A score for a direction being up, from the camera's orientations (n, 3, 3)."""
    seen = up @ turns  # in each optical frame
    quarters = int(np.argmax(PICTURE_UPS @ seen.mean(axis=0)))
    roll = np.abs(seen @ PICTURE_UPS[(quarters + 1) % 4]).mean()
    pitch = seen[:, 2].mean()
    askew = max(0.0, pitch - UPWARD_SINE) + 3 * max(0.0, STEEP_SINE - pitch)
    cost = UNSTEADY_COST * math.sqrt(seen.var(axis=0).sum()) + ROLL_COST * roll + askew
    return float(Z_UP_BONUS * (up[2] > Z_UP_COSINE) + UPRIGHT_BONUS * (quarters == 0) - cost)


def quarters_for(pose: Array, present: int) -> int:
    """The quarter turns to the right that set a picture upright, for a pose in a level frame."""
    cosines = PICTURE_UPS @ pose[2, :3]
    level = math.hypot(*pose[2, :2])
    return present if level < LEVEL_ENOUGH or cosines[present] > ROLLED_COSINE * level else int(cosines.argmax())


def turned(frame: Frame, quarters: int) -> Frame:
    """The frame as a camera that was rolled so would have taken it."""
    if not quarters or not isinstance(frame.camera, Pinhole):
        return frame
    depth = frame.depth and DepthImage(*_turned(frame.depth.metres, frame.depth.camera, frame.depth.pose, quarters))
    image, camera, pose = _turned(frame.image, frame.camera, frame.pose, quarters)
    return replace(frame, image=image, camera=camera, pose=pose, depth=depth)


def _turned(pixels: Array, camera: Pinhole, pose: Array, quarters: int) -> tuple[Array, Pinhole, Array]:
    for _ in range(quarters):
        camera = Pinhole(camera.height, camera.width, camera.fy, camera.fx, camera.height - 1 - camera.cy, camera.cx)
        pose = pose @ QUARTER
    return np.ascontiguousarray(np.rot90(pixels, -quarters)), camera, pose


def _commonest(normals: Array) -> Array:
    trials = normals[:: len(normals) // AXIS_TRIALS + 1]
    cosines = normals @ trials.T
    cosines = cosines[:, (np.abs(cosines) > AXIS_COSINE).sum(axis=0).argmax()]
    mean = (np.sign(cosines) * (np.abs(cosines) > AXIS_COSINE)) @ normals
    return np.asarray(mean / np.linalg.norm(mean))
