"""Stamps, frame names and transforms, read from messages."""

from dataclasses import replace
from typing import Any

from xiao_hei_core.sensing.transforms import TransformBuffer

Message = Any  # from rclpy or from rosbags


def stamp_of(message: Message) -> float:
    stamp = message.header.stamp
    return float(stamp.sec + stamp.nanosec / 1e9)


def frame_of(message: Message) -> str:
    return str(message.header.frame_id).lstrip("/")


def restamped(message: Message, stamp: float) -> Message:
    sec, nanosec = divmod(round(stamp * 1e9), 10**9)
    time = replace(message.header.stamp, sec=sec, nanosec=nanosec)
    return replace(message, header=replace(message.header, stamp=time))


def placement_of(message: Message) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The position and quaternion in a stamped transform or pose, with or without a covariance."""
    if hasattr(message, "transform"):
        position, rotation = message.transform.translation, message.transform.rotation
    else:
        pose = getattr(message.pose, "pose", message.pose)
        position, rotation = pose.position, pose.orientation
    return (position.x, position.y, position.z), (rotation.x, rotation.y, rotation.z, rotation.w)


def add_transforms(buffer: TransformBuffer, message: Message, static: bool = False) -> None:
    """Take in a `TFMessage`."""
    for item in message.transforms:
        buffer.add(frame_of(item), item.child_frame_id, stamp_of(item), *placement_of(item), static)


def add_odometry(buffer: TransformBuffer, message: Message, parent: str, child: str) -> None:
    buffer.add(parent, child, stamp_of(message), *placement_of(message))
