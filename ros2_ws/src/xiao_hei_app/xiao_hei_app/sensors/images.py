"""Colour and depth from an `Image` or a `CompressedImage`."""

from typing import Literal

import numpy as np

from xiao_hei_app.sensors.headers import Message
from xiao_hei_app.sensors.pixels import COLOR_LAYOUTS, DEPTH_TYPES, Raw, rgb_of, samples_of
from xiao_hei_app.sensors.transports import is_depth_png, open_picture, unpack_depth, unpack_zstd, zstd_encoding
from xiao_hei_app.sensors.video import Picture, decoder_for, is_video
from xiao_hei_core.errors import unknown
from xiao_hei_core.geometry import Array


def image_kind(message: Message) -> Literal["color", "mono", "depth"]:
    encoding = _encoding(message)
    if encoding.startswith(tuple(DEPTH_TYPES)) or "compressedDepth" in encoding:
        return "depth"
    if encoding.lower() == "png" and is_depth_png(message):
        return "depth"
    return "mono" if encoding.startswith(("mono", "8UC1")) else "color"


def check_encoding(message: Message, role: Literal["color", "depth"]) -> None:
    """Raise `InputError` if images like this one cannot be read for `role`."""
    valid = COLOR_LAYOUTS if role == "color" else DEPTH_TYPES
    if is_video(message):
        decoder_for(message)
    elif not _is_picture_file(message) and _encoding(message) not in valid:
        raise unknown(f"{role} encoding", _encoding(message), valid)


def decode_color(message: Message) -> Array:
    """(height, width, 3) uint8, RGB."""
    if isinstance(message, Picture):
        return np.ascontiguousarray(message.frame.to_ndarray(format="rgb24"))
    check_encoding(message, "color")
    if not _is_picture_file(message):
        return rgb_of(_raw(message))
    picture = open_picture(bytes(message.data), f"a compressed image ({message.format!r})")
    source = message.format.partition(";")[0]
    if source.startswith("bayer") and source in COLOR_LAYOUTS and len(picture.getbands()) == 1:
        return rgb_of(Raw(picture.height, picture.width, source, 0, 0, picture.tobytes()))
    return np.array(picture.convert("RGB"))


def decode_depth(message: Message, scale: float | None = None) -> Array:
    """(height, width) float32 metres, NaN for no return. `scale`, in metres a unit, overrides REP-118."""
    check_encoding(message, "depth")
    if _is_picture_file(message):
        return to_metres(unpack_depth(message), scale)
    return to_metres(samples_of(_raw(message), DEPTH_TYPES[_encoding(message)])[..., 0], scale)


def to_metres(units: Array, scale: float | None = None) -> Array:
    """Whole numbers are millimetres and floats are metres, unless there is a `scale`."""
    whole = units.dtype.kind != "f"
    with np.errstate(over="ignore", invalid="ignore"):
        metres = units.astype(np.float32) / np.float32(1 / scale if scale else 1000 if whole else 1)
    valid = (units > 0) & (units < (np.iinfo(np.uint16).max if whole else np.inf))
    metres[~valid] = np.nan
    return metres


def _is_zstd(message: Message) -> bool:
    return "zstd" in getattr(message, "format", "")


def _is_picture_file(message: Message) -> bool:
    return hasattr(message, "format") and not _is_zstd(message)


def _encoding(message: Message) -> str:
    if _is_zstd(message):
        return zstd_encoding(message)
    return str(message.format if _is_picture_file(message) else message.encoding)


def _raw(message: Message) -> Message:
    return unpack_zstd(message) if _is_zstd(message) else message
