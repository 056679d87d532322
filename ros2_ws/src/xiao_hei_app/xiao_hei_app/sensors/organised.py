"""An organised point cloud as a depth image. Its own points give its intrinsics."""

from collections.abc import Iterable

import numpy as np

from xiao_hei_app.sensors.headers import Message
from xiao_hei_app.sensors.images import to_metres
from xiao_hei_app.sensors.ranges import cloud_fields
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array, invert
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import DepthImage

_FITTED_POINTS, _LEAST_POINTS = 2000, 20
_RESIDUAL_SHARE = 0.01  # of the width: an ordinary lens's distortion stays under it, and a lidar's rings do not


def depth_of_cloud(message: Message, pose: Array, opticals: Iterable[Array], scale: float | None = None) -> DepthImage:
    """`pose` is of the cloud's frame. `opticals` are where its camera's optical frame may lie in that frame."""
    fields = cloud_fields(message, ("x", "y", "z"))
    finite = np.isfinite(fields[0]) & np.isfinite(fields[1]) & np.isfinite(fields[2])
    known = np.flatnonzero(finite & ((fields[0] != 0) | (fields[1] != 0) | (fields[2] != 0)))
    if len(known) < _LEAST_POINTS:
        raise InputError("a point cloud has next to no points; check that nothing covers the camera")
    rows, columns = np.divmod(known[np.linspace(0, len(known) - 1, _FITTED_POINTS).astype(int)], message.width)
    sample = np.stack([field[rows, columns] for field in fields], -1).astype(float)
    for optical in opticals:
        inverse = invert(optical)
        camera = _fit(sample @ inverse[:3, :3].T + inverse[:3, 3], columns, rows, message.width, message.height)
        if camera:
            with np.errstate(invalid="ignore"):
                x, y, z, shift = inverse[2].tolist()
                along = fields[0] * x + fields[1] * y + fields[2] * z + shift
            return DepthImage(to_metres(along, scale), camera, pose @ optical)
    raise InputError("a point cloud's rows and columns are not those of a camera; give a depth image")


def _fit(points: Array, columns: Array, rows: Array, width: int, height: int) -> Pinhole | None:
    if (points[:, 2] <= 0).any():
        return None
    lines = []
    for axis, pixels in enumerate((columns, rows)):
        slopes = np.c_[points[:, axis] / points[:, 2], np.ones(len(points))]
        line = np.linalg.lstsq(slopes, pixels, rcond=None)[0]
        if line[0] <= 0 or not np.ptp(pixels) or np.std(slopes @ line - pixels) > _RESIDUAL_SHARE * width:
            return None
        lines.append(line.round(3).tolist())  # so that one camera's clouds give one pinhole, whose rays are cached
    (fx, cx), (fy, cy) = lines
    return Pinhole(width, height, fx, fy, cx, cy)
