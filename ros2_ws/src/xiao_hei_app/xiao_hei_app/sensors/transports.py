"""What the `compressed`, `compressedDepth` and `zstd` image transports put in a `CompressedImage`."""

import gzip
import io
import struct
import zlib

import numpy as np
import zstandard
from PIL import Image

from xiao_hei_app.sensors.headers import Message
from xiao_hei_app.sensors.pixels import Raw, check_size
from xiao_hei_app.sensors.rvl import decode_rvl
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array

_DEPTH_HEADER = struct.Struct("<iff")  # compressedDepth: a format code, then the two terms of its inverse depth
_ZSTD_HEADER = struct.Struct("<IIBII")  # height, width, byte order, step, and the length of the encoding's name
_PNG, _GZIP, _RTABMAP_RVL = b"\x89PNG", b"\x1f\x8b", b"DEPTHRVL"
_PNG_LAYOUT, _GREY_16 = slice(24, 26), b"\x10\x00"  # bit depth and colour type
_WIDEST_PIXEL = 8  # bytes


def open_picture(data: bytes, what: str) -> Image.Image:
    try:
        image = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "TIFF"))
        check_size(*image.size)
        image.load()
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise InputError(f"{what} is not a whole JPEG, PNG or TIFF; copy or record it again") from None
    return image


def is_depth_png(message: Message) -> bool:
    start = bytes(message.data[: _PNG_LAYOUT.stop])
    return start.startswith(_PNG) and start[_PNG_LAYOUT] == _GREY_16


def zstd_encoding(message: Message) -> str:
    """Of the image inside; empty if there is none."""
    start = bytes(message.data[: _ZSTD_HEADER.size + 32]).ljust(_ZSTD_HEADER.size, b"\0")
    return start[_ZSTD_HEADER.size :][: _ZSTD_HEADER.unpack_from(start)[-1]].decode("ascii", "replace")


def unpack_zstd(message: Message) -> Raw:
    data, encoding = bytes(message.data), zstd_encoding(message)
    height, width, big, step, _ = _ZSTD_HEADER.unpack_from(data)
    check_size(width, height)
    packed = data[_ZSTD_HEADER.size + len(encoding) :]
    # In spite of its name, the transport's first releases use gzip.
    unpack = gzip.open if packed.startswith(_GZIP) else zstandard.open
    try:
        with unpack(io.BytesIO(packed), "rb") as stream:
            return Raw(height, width, encoding, big, step, stream.read(2 * _WIDEST_PIXEL * width * height))
    except (zstandard.ZstdError, zlib.error, OSError, EOFError):
        raise InputError("a zstd image is damaged or cut short; record it again") from None


def unpack_depth(message: Message) -> Array:
    """(height, width), whole units or metres as floats."""
    data, what = bytes(message.data), f"a compressed image ({message.format!r})"
    if data.startswith(_RTABMAP_RVL):
        return decode_rvl(data[len(_RTABMAP_RVL) :])
    if data.startswith(_PNG) or "compressedDepth" not in message.format:  # these have no header
        return _depth_in(open_picture(data, what), what)
    packed = data[_DEPTH_HEADER.size :]
    units = decode_rvl(packed) if "rvl" in message.format else _depth_in(open_picture(packed, what), what)
    if not message.format.startswith("32FC1"):
        return units
    _, a, b = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(all="ignore"):
        return np.where(units > 0, a / (units.astype(np.float32) - b), np.nan)


def _depth_in(image: Image.Image, what: str) -> Array:
    if image.mode == "RGBA":  # RTAB-Map keeps a float's four bytes as blue, green, red and alpha
        return np.ascontiguousarray(np.asarray(image)[..., [2, 1, 0, 3]]).view("<f4")[..., 0]
    if not image.mode.startswith(("I", "F")):
        raise InputError(f"{what} has 8 bits a pixel, too few for depth; use the compressedDepth transport")
    return np.asarray(image)
