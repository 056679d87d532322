"""Messages that hold colour, depth and intrinsics together: RTAB-Map's `RGBDImage` and RealSense's `RGBD`."""

from dataclasses import replace
from typing import NamedTuple

from xiao_hei_app.sensors.headers import Message, frame_of, stamp_of

_SAME_CLOCK_S = 0.5


class Bundle(NamedTuple):
    color: Message
    color_info: Message
    depth: Message
    depth_info: Message


def unbundle(message: Message) -> Bundle:
    """What a part leaves empty is taken from the whole, or from the colour camera."""
    color_info = message.rgb_camera_info
    depth_info = message.depth_camera_info
    has_own = depth_info.k[0] or depth_info.p[0]
    return Bundle(_image(message, "rgb"), color_info, _image(message, "depth"), depth_info if has_own else color_info)


def _image(message: Message, name: str) -> Message:
    image = getattr(message, name)
    if not len(image.data):
        image = getattr(message, f"{name}_compressed", image)
    # The whole may have been put on the poses' clock, or its parts left unstamped.
    stamp = (image if abs(stamp_of(image) - stamp_of(message)) <= _SAME_CLOCK_S else message).header.stamp
    return replace(image, header=replace(image.header, stamp=stamp, frame_id=frame_of(image) or frame_of(message)))
