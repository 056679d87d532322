"""A frame as the mapper wants it: a pinhole image, and a depth image that lines up with it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import ndimage

from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Array, Pose2D, invert, transform_points
from xiao_hei_core.sensing.camera import Panorama, Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame

DEPTH_WIDTH_PX = 320  # a cup at 2 m is still 9 pixels wide
OBSTACLE_WIDTH_PX = 160
LIDAR_WIDTH_PX = 160  # a few sweeps put about one point in each pixel
PANORAMA_VIEW = Pinhole.from_fov(640, 480, math.radians(90))
# Not a divisor of the circle, so that each round of views has its seams in new places.
PANORAMA_STEP = math.radians(79)


@dataclass(frozen=True, eq=False)
class View:
    frame: Frame
    camera: Pinhole  # the frame's camera, at the resolution of `depth`
    depth: Array  # metres along the optical axis; NaN where unknown

    @classmethod
    def of(cls, frame: Frame) -> "View":
        assert isinstance(frame.camera, Pinhole), "panoramas are cut into views first"
        wanted = DEPTH_WIDTH_PX if frame.depth is not None else LIDAR_WIDTH_PX
        step = max(1, round(frame.camera.width / wanted))
        camera = frame.camera.resized(frame.camera.width // step, frame.camera.height // step)
        if frame.depth is not None and np.allclose(frame.depth.pose, frame.pose, atol=1e-4):
            return cls(frame, camera, _resampled(frame.depth, camera))
        points = _points_of(frame.depth) if frame.depth is not None else frame.points
        local = transform_points(invert(frame.pose), np.empty((0, 3), np.float32) if points is None else points)
        return cls(frame, camera, splatted(local, camera))

    @classmethod
    def of_depth(cls, frame: Frame) -> "View":
        """Coarse, and from the depth camera's own place: quick to make, and only for obstacles."""
        assert frame.depth is not None
        own = frame.depth.camera
        step = max(1, round(own.width / OBSTACLE_WIDTH_PX))
        camera = own.resized(own.width // step, own.height // step)
        return cls(replace(frame, camera=own, pose=frame.depth.pose), camera, _resampled(frame.depth, camera))

    @property
    def eye(self) -> Array:
        return self.frame.pose[:3, 3]

    @property
    def yaw(self) -> float:
        return math.atan2(self.frame.pose[1, 2], self.frame.pose[0, 2])

    @cached_property
    def points(self) -> Array:
        """(height, width, 3) in the map frame; NaN where depth is unknown."""
        # Worked out a plane at a time, which is three times as fast as by rows of three.
        pose = self.frame.pose.astype(np.float32)
        planes = pose[:3, :3] @ self.camera.rays().reshape(-1, 3).T
        planes *= self.depth.ravel()
        planes += pose[:3, 3:]
        return np.moveaxis(planes.reshape(3, *self.depth.shape), 0, -1)

    def points_in(self, box: Sequence[float], share: float = 1.0) -> Array:
        """The measured points in the middle `share`, across and down, of a box in the frame's image."""
        low, high = np.reshape(box, (2, 2)) * self.camera.width / self.frame.camera.width
        inset = (high - low) * (1 - share) / 2
        (left, top), (right, bottom) = np.floor(low + inset).clip(0).astype(int), np.ceil(high - inset).astype(int)
        points = self.points[top:bottom, left:right].reshape(-1, 3)
        return np.asarray(points[np.isfinite(points[:, 2])])

    def asks_about(self, box: Array) -> bool:
        """Whether all that shows of a box, in this view's pixels, lies in the frame's `region`."""
        low, high = (box.reshape(2, 2) / (self.camera.width, self.camera.height)).clip(0, 1)
        return bool((low >= self.frame.region[:2]).all() and (high <= self.frame.region[2:]).all())

    def look_up(self, points: Array) -> tuple[Array, Array]:
        """Pixels of map points (n, 3), and how far beyond each point the surface seen there lies (NaN: no telling)."""
        local = transform_points(invert(self.frame.pose), points)
        pixels = self.camera.project(local)
        inside, rows, columns = _in_image(pixels, self.camera)
        beyond = np.full(len(points), np.nan)
        beyond[inside] = self.depth[rows, columns] - local[inside, 2]
        return pixels, beyond


def cut_view(frame: Frame, yaw: float) -> Frame:
    """The level pinhole view from a panorama that faces `yaw` in the map."""
    assert isinstance(frame.camera, Panorama)
    x, y, z = frame.pose[:3, 3]
    pose = Pose2D(x, y, yaw).matrix(z) @ BODY_FROM_OPTICAL
    turn = (frame.pose[:3, :3].T @ pose[:3, :3]).astype(np.float32)
    pixels = frame.camera.project(PANORAMA_VIEW.rays() @ turn.T)
    corner = np.floor(pixels)
    across, down = np.moveaxis((pixels - corner)[..., None], 2, 0)
    left, top = np.moveaxis(corner.astype(int), 2, 0)
    height, width = frame.image.shape[:2]
    colours = frame.image.reshape(-1, 3)
    upper, lower = (
        colours.take(row + left % width, axis=0) * (1 - across)
        + colours.take(row + (left + 1) % width, axis=0) * across
        for row in (top.clip(0, height - 1) * width, (top + 1).clip(0, height - 1) * width)
    )
    image = (upper * (1 - down) + lower * down + 0.5).astype(np.uint8)
    return replace(frame, image=image, camera=PANORAMA_VIEW, pose=pose)


def _in_image(pixels: Array, camera: Pinhole) -> tuple[Array, Array, Array]:
    """Which pixels fall in the image, and the rows and columns of those."""
    columns, rows = (pixels + 0.5).T
    inside = (columns >= 0) & (columns < camera.width) & (rows >= 0) & (rows < camera.height)
    return inside, rows[inside].astype(int), columns[inside].astype(int)


def _resampled(depth: DepthImage, camera: Pinhole) -> Array:
    """Depth taken from the same place, under other intrinsics."""
    own = depth.camera
    columns = np.floor((np.arange(camera.width) - camera.cx) / camera.fx * own.fx + own.cx + 0.501).astype(int)
    rows = np.floor((np.arange(camera.height) - camera.cy) / camera.fy * own.fy + own.cy + 0.501).astype(int)
    metres = depth.metres.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
    metres[(rows < 0) | (rows >= own.height)] = np.nan
    metres[:, (columns < 0) | (columns >= own.width)] = np.nan
    return metres


def _points_of(depth: DepthImage) -> Array:
    known = np.isfinite(depth.metres)
    return transform_points(depth.pose, depth.camera.rays()[known] * depth.metres[known, None])


def splatted(local: Array, camera: Pinhole) -> Array:
    """The nearest of the points in each pixel, with small holes closed."""
    inside, rows, columns = _in_image(camera.project(local), camera)
    nearest = np.full(camera.height * camera.width, np.inf, np.float32)
    np.minimum.at(nearest, rows * camera.width + columns, local[inside, 2].astype(np.float32))
    sparse = nearest.reshape(camera.height, camera.width)
    # Points taken from another place show through the gaps of what is in front; closing covers them.
    closed = ndimage.grey_opening(sparse, size=(3, 3))
    return np.where(np.isfinite(closed), closed, np.nan).astype(np.float32)
