"""Colour, depth and intrinsics from `Image`, `CompressedImage` and `CameraInfo`."""

import io
import struct
from typing import Literal

import numpy as np
from PIL import Image

from xiao_hei_app.sensors.headers import Message
from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Pinhole

MAX_PIXELS = 4096 * 4096  # more than any robot's camera; a damaged header must not ask for gigabytes
# Bytes in a pixel, and which of them are red, green and blue. OpenCV's bare types are in its own order.
_COLOR_LAYOUTS = {
    "rgb8": (3, [0, 1, 2]),
    "bgr8": (3, [2, 1, 0]),
    "rgba8": (4, [0, 1, 2]),
    "bgra8": (4, [2, 1, 0]),
    "mono8": (1, [0, 0, 0]),
    "8UC1": (1, [0, 0, 0]),
    "8UC3": (3, [2, 1, 0]),
    "8UC4": (4, [2, 1, 0]),
}
_DEPTH_TYPES = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_DEPTH_HEADER = struct.Struct("<iff")  # compressedDepth: a format code, then the two terms of its inverse depth
_PNG = b"\x89PNG"


def encoding_of(message: Message) -> str:
    return str(message.format if _is_compressed(message) else message.encoding)


def image_kind(message: Message) -> Literal["color", "mono", "depth"]:
    encoding = encoding_of(message)
    if encoding.startswith(tuple(_DEPTH_TYPES)) or "compressedDepth" in encoding:
        return "depth"
    return "mono" if encoding.startswith(("mono", "8UC1")) else "color"


def check_encoding(message: Message, role: Literal["color", "depth"]) -> None:
    """Raise `InputError` if images like this one cannot be read for `role`."""
    encoding = encoding_of(message)
    valid = _COLOR_LAYOUTS if role == "color" else _DEPTH_TYPES
    if not _is_compressed(message):
        if encoding not in valid:
            raise unknown(f"{role} encoding", encoding, valid)
    elif any(codec in encoding.lower() for codec in ("rvl", "zstd", "h264", "h265", "bayer")):
        raise unknown(f"{role} compression", encoding, ["jpeg", "png"] if role == "color" else ["compressedDepth png"])


def decode_color(message: Message) -> Array:
    """(height, width, 3) uint8, RGB."""
    check_encoding(message, "color")
    if _is_compressed(message):
        return np.array(_open(bytes(message.data), message.format).convert("RGB"))
    channels, order = _COLOR_LAYOUTS[message.encoding]
    pixels = _rows(message, channels).reshape(message.height, message.width, channels)
    return pixels.copy() if message.encoding == "rgb8" else np.stack([pixels[..., index] for index in order], -1)


def decode_depth(message: Message, scale: float | None = None) -> Array:
    """(height, width) float32 metres, NaN for no return. `scale`, in metres a unit, overrides REP-118."""
    check_encoding(message, "depth")
    if _is_compressed(message):
        units = _decompress_depth(message)
    else:
        dtype = np.dtype((">" if message.is_bigendian else "<") + _DEPTH_TYPES[message.encoding])
        units = np.ascontiguousarray(_rows(message, dtype.itemsize)).view(dtype)
    whole = units.dtype.kind != "f"
    metres = units.astype(np.float32) / np.float32(1 / scale if scale else 1000 if whole else 1)
    valid = (units > 0) & (units < (np.iinfo(np.uint16).max if whole else np.inf))
    metres[~valid] = np.nan
    return metres


def decode_camera(info: Message, width: int, height: int) -> Pinhole:
    """The intrinsics in `info`, for an image of the given size."""
    fx, fy, cx, cy = (info.k[i] for i in (0, 4, 2, 5)) if info.k[0] else (info.p[i] for i in (0, 5, 2, 6))
    if not (fx > 0 and fy > 0 and np.isfinite(fx + fy + cx + cy)):
        raise InputError("its CameraInfo has no focal length; calibrate the camera")
    camera = Pinhole(info.width or width, info.height or height, float(fx), float(fy), float(cx), float(cy))
    return camera if (camera.width, camera.height) == (width, height) else camera.resized(width, height)


def _is_compressed(message: Message) -> bool:
    return hasattr(message, "format")


def _rows(message: Message, pixel_bytes: int) -> Array:
    """The image's bytes, a row to a row, without padding."""
    data, used = np.frombuffer(message.data, np.uint8), message.width * pixel_bytes
    step = message.step or used
    _check_size(message.width, message.height)
    if step < used or len(data) < step * message.height:
        raise InputError(
            f"a {message.width}x{message.height} {message.encoding} image with step {step} has {len(data)} bytes"
        )
    return data[: step * message.height].reshape(message.height, step)[:, :used]


def _check_size(width: int, height: int) -> None:
    if not 0 < width * height <= MAX_PIXELS:
        raise InputError(f"an image is {width}x{height}; it must have 1 to {MAX_PIXELS} pixels")


def _open(data: bytes, encoding: str) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(data), formats=("JPEG", "PNG"))
        _check_size(*image.size)
        image.load()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise InputError(f"a compressed image ({encoding!r}) is not a whole JPEG or PNG") from None
    return image


def _decompress_depth(message: Message) -> Array:
    data = bytes(message.data)
    if data.startswith(_PNG):  # the plain `compressed` transport, which has no header
        return np.asarray(_open(data, message.format))
    units = np.asarray(_open(data[_DEPTH_HEADER.size :], message.format))
    if not message.format.startswith("32FC1"):
        return units
    _, a, b = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(units > 0, a / (units.astype(np.float32) - b), np.nan)
