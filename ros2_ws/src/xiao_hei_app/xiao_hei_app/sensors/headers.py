"""Stamps, frame names and transforms, read from messages."""

from typing import Any

from xiao_hei_core.sensing.transforms import TransformBuffer

Message = Any  # from rclpy or from rosbags


def stamp_of(message: Message) -> float:
    stamp = message.header.stamp
    return float(stamp.sec + stamp.nanosec / 1e9)


def frame_of(message: Message) -> str:
    return str(message.header.frame_id).lstrip("/")


def add_transforms(buffer: TransformBuffer, message: Message, static: bool = False) -> None:
    """Take in a `TFMessage`."""
    for item in message.transforms:
        position, rotation = _numbers(item.transform.translation, item.transform.rotation)
        buffer.add(frame_of(item), item.child_frame_id, stamp_of(item), position, rotation, static)


def add_odometry(buffer: TransformBuffer, message: Message, parent: str, child: str) -> None:
    position, rotation = _numbers(message.pose.pose.position, message.pose.pose.orientation)
    buffer.add(parent, child, stamp_of(message), position, rotation)


def _numbers(position: Message, rotation: Message) -> tuple[tuple[float, ...], tuple[float, ...]]:
    return (position.x, position.y, position.z), (rotation.x, rotation.y, rotation.z, rotation.w)
