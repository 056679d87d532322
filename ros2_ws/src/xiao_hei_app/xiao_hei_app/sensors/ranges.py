"""Laser scans and point clouds."""

import numpy as np

from xiao_hei_app.sensors.headers import Message, stamp_of
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.frame import Scan, Terrain

MAX_RANGE_M = 12.0  # of a beam with no return, where the laser claims more
_FIELD_TYPES = dict(enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"], start=1))  # PointField's constants


def decode_scan(message: Message, pose: Array) -> Scan:
    """A `LaserScan` taken from `pose`. By REP-117, infinity is nothing in range and NaN is no reading."""
    ranges = np.asarray(message.ranges, float)
    angles = message.angle_min + message.angle_increment * np.arange(len(ranges))
    valid = (ranges >= message.range_min) & (ranges > 0)
    ranges, angles = ranges[valid], angles[valid]
    hit = ranges < message.range_max
    ranges = np.where(hit, ranges, min(message.range_max, MAX_RANGE_M))
    ends = np.stack([ranges * np.cos(angles), ranges * np.sin(angles)], -1)
    return Scan(stamp_of(message), np.zeros(2), ends, hit).moved(pose)


def decode_cloud(message: Message, names: tuple[str, ...] = ("x", "y", "z")) -> Array:
    """(n, len(names)) float32: those fields of each finite point of a `PointCloud2`."""
    if not message.width * message.height:
        return np.empty((0, len(names)), np.float32)
    points = np.stack(cloud_fields(message, names), -1).reshape(-1, len(names)).astype(np.float32)
    return points[np.isfinite(points).all(axis=1)]


def cloud_fields(message: Message, names: tuple[str, ...]) -> list[Array]:
    """A (height, width) view of each of those fields."""
    fields = {field.name: field for field in message.fields}
    if missing := [name for name in names if name not in fields]:
        raise InputError(f"a point cloud has no field {missing[0]!r}, only {', '.join(fields) or 'none'}")
    order = ">" if message.is_bigendian else "<"
    shape, strides = (message.height, message.width), (message.row_step, message.point_step)
    data = np.frombuffer(message.data, np.uint8)
    try:
        return [
            np.ndarray(shape, order + _FIELD_TYPES[fields[name].datatype], data, fields[name].offset, strides)
            for name in names
        ]
    except (KeyError, TypeError, ValueError):
        raise InputError(f"a point cloud's fields and steps do not fit its {len(data)} bytes") from None


def decode_terrain(message: Message) -> Terrain:
    """The challenge's terrain map, whose `intensity` is height above the ground."""
    points = decode_cloud(message, ("x", "y", "intensity"))
    return Terrain(stamp_of(message), points[:, :2], points[:, 2])
