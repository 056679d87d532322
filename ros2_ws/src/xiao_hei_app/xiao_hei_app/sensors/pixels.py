"""The pixels of an uncompressed image, in any of the encodings that ROS names."""

from dataclasses import dataclass

import cv2
import numpy as np

from xiao_hei_app.sensors.headers import Message
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array

MAX_PIXELS = 4096 * 4096  # more than any robot's camera; a damaged header must not ask for gigabytes
DEPTH_TYPES = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4", "64FC1": "f8"}
# OpenCV names a Bayer pattern by its second row's second and third pixels.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
_ORDERS = {"rgb": (3, None), "bgr": (3, cv2.COLOR_BGR2RGB), "rgba": (4, cv2.COLOR_RGBA2RGB)}
_ORDERS |= {"bgra": (4, cv2.COLOR_BGRA2RGB), **{f"bayer_{name}": (1, code) for name, code in _BAYER.items()}}
_PLANAR = {"nv12": cv2.COLOR_YUV2RGB_NV12, "nv21": cv2.COLOR_YUV2RGB_NV21}
_PACKED = {
    **dict.fromkeys(("yuv422", "uyvy"), cv2.COLOR_YUV2RGB_UYVY),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), cv2.COLOR_YUV2RGB_YUY2),
}
# A sample's type, the samples in a pixel, and the conversion to RGB. OpenCV's bare types are in its own order.
COLOR_LAYOUTS: dict[str, tuple[str, int, int | None]] = {
    **{f"{name}{bits}": (f"u{bits // 8}", *rest) for bits in (8, 16) for name, rest in _ORDERS.items()},
    **dict.fromkeys(("mono8", "8UC1"), ("u1", 1, cv2.COLOR_GRAY2RGB)),
    "8UC3": ("u1", *_ORDERS["bgr"]),
    "8UC4": ("u1", *_ORDERS["bgra"]),
    **{name: ("u1", 2, code) for name, code in _PACKED.items()},
    **{name: ("u1", 1, code) for name, code in _PLANAR.items()},
}


@dataclass(frozen=True)
class Raw:
    """The fields of an `Image` that describe its pixels."""

    height: int
    width: int
    encoding: str
    is_bigendian: int
    step: int
    data: bytes


def check_size(width: int, height: int) -> None:
    if not (width > 0 and 0 < width * height <= MAX_PIXELS):
        raise InputError(f"an image is {width}x{height}; it must have 1 to {MAX_PIXELS} pixels")


def rgb_of(image: Message) -> Array:
    """(height, width, 3) uint8."""
    kind, channels, code = COLOR_LAYOUTS[image.encoding]
    pixels = _planes(image) if image.encoding in _PLANAR else samples_of(image, kind, channels)
    if image.encoding in (*_PLANAR, *_PACKED) and image.width % 2:
        raise InputError(f"a {image.encoding} image is {image.width} wide; its driver must give an even width")
    if kind == "u2":  # sensors of 10 and 12 bits fill only the low ones
        bits = next(bits for bits in (8, 10, 12, 14, 16) if pixels.max() < 2**bits)
        pixels = (pixels >> (bits - 8)).astype(np.uint8)
    return pixels.copy() if code is None else cv2.cvtColor(pixels, code)


def samples_of(image: Message, kind: str, channels: int = 1) -> Array:
    """(height, width, channels), without the rows' padding."""
    dtype = np.dtype((">" if image.is_bigendian else "<") + kind)
    rows = _rows(image, image.height, image.width * channels * dtype.itemsize, image.step)
    return np.ascontiguousarray(rows).view(dtype).reshape(image.height, image.width, channels)


def _planes(image: Message) -> Array:
    """Brightness, then half as many rows of colour, which some drivers count in `height` or `step`."""
    height, step, size = image.height, image.step, len(image.data)
    if size == step * height and 2 * step >= 3 * image.width:
        step = step * 2 // 3
    elif size == step * height and height % 3 == 0:
        height = height * 2 // 3
    if height % 2:
        raise InputError(f"a {image.encoding} image is {height} high; its driver must give an even height")
    return np.ascontiguousarray(_rows(image, height * 3 // 2, image.width, step))


def _rows(image: Message, count: int, used: int, step: int) -> Array:
    data, step = np.frombuffer(image.data, np.uint8), step or used
    check_size(image.width, image.height)
    if step < used or len(data) < step * count:
        raise InputError(
            f"a {image.width}x{image.height} {image.encoding} image with step {step} has {len(data)} bytes; "
            "check its driver"
        )
    return data[: step * count].reshape(count, step)[:, :used]
