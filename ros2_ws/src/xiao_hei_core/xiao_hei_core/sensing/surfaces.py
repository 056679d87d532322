"""A frame's depth, cut down to a few smooth surface points: enough to find the floor and to compare two frames."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xiao_hei_core.geometry import Array, invert, transform_points
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame
from xiao_hei_core.sensing.views import splatted

SIDE_PX = 80  # along the longer side
NORMAL_REACH_PX = 2  # 10 cm across at 2 m, which is ten times a Kinect's noise
SMOOTH = 0.03  # of the depth: a pixel that bends further from its neighbours lies on an edge
LEAST_POINTS = 60  # with fewer smooth points, a frame says nothing
PROBES = 200  # points that are looked up in another frame
LIDAR_CAMERA = Pinhole.from_fov(40, 40, np.radians(100))  # a lidar's points are taken as such a camera would see them
LIDAR_POINTS = 60_000


@dataclass(frozen=True, eq=False)
class Surface:
    camera: Pinhole
    pose: Array  # map from optical
    points: Array  # (height, width, 3) float32 in the optical frame; NaN where depth is unknown or rough
    normals: Array  # the same shape, towards the camera

    @classmethod
    def of(cls, frame: Frame) -> "Surface":
        if frame.depth is not None:
            return cls.of_depth(frame.depth)
        points = np.empty((0, 3)) if frame.points is None else frame.points
        local = transform_points(invert(frame.pose), points[:: len(points) // LIDAR_POINTS + 1].astype(float))
        return cls.of_depth(DepthImage(splatted(local, LIDAR_CAMERA), LIDAR_CAMERA, frame.pose))

    @classmethod
    def of_depth(cls, depth: DepthImage) -> "Surface":
        own, step = depth.camera, max(1, round(max(depth.metres.shape) / SIDE_PX))
        metres = depth.metres[step // 2 :: step, step // 2 :: step].astype(np.float32)
        lens = np.array([own.fx, own.fy, own.cx - step // 2, own.cy - step // 2]) / step
        camera = Pinhole(metres.shape[1], metres.shape[0], *lens.tolist())
        metres[~(np.isfinite(metres) & (metres > 0))] = np.nan
        points, n = camera.rays() * metres[..., None], NORMAL_REACH_PX
        padded = np.pad(points, ((n, n), (n, n), (0, 0)), constant_values=np.nan)
        sides = (padded[n:-n, : -2 * n], padded[n:-n, 2 * n :]), (padded[: -2 * n, n:-n], padded[2 * n :, n:-n])
        # On a plane, inverse depth is linear in the pixel.
        bends = [np.abs(metres / one[..., 2] + metres / other[..., 2] - 2) for one, other in sides]
        normals = np.cross(sides[1][1] - sides[1][0], sides[0][1] - sides[0][0])
        normals /= np.linalg.norm(normals, axis=-1, keepdims=True).clip(min=1e-20)
        rough = ~(np.maximum(*bends) < SMOOTH)
        points[rough | ((~rough).sum() < LEAST_POINTS)] = np.nan
        return cls(camera, depth.pose, points, normals)

    @property
    def eye(self) -> Array:
        return self.pose[:3, 3]

    @cached_property
    def smooth(self) -> tuple[Array, Array]:
        """The points (n, 3) that are known, and their normals."""
        known = np.isfinite(self.points[..., 2])
        return self.points[known], self.normals[known]

    @property
    def empty(self) -> bool:
        return not len(self.smooth[0])

    @cached_property
    def probes(self) -> Array:
        """(PROBES, 3), spread over a surface that is not empty."""
        points = self.smooth[0]
        return np.asarray(points[np.linspace(0, len(points) - 1, PROBES).astype(int)])

    @cached_property
    def typical_range(self) -> float:
        return float(np.median(self.probes[:, 2]))

    def moved(self, transform: Array) -> "Surface":
        return replace(self, pose=transform @ self.pose)
