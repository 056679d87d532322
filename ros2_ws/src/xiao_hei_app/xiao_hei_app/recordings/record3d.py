"""A scan by the Record3D app: an `.r3d` archive, packed or not, or its export as EXR and JPEG."""

import io
import math
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from typing import Annotated

import lzfse
import numpy as np
import OpenEXR
from pydantic import BaseModel, Field, PositiveFloat, PositiveInt

from xiao_hei_app.recordings.files import Place, read_bytes, read_color, read_json
from xiao_hei_app.recordings.shots import Z_UP_FROM_Y_UP, Shot, pinhole, scaled
from xiao_hei_app.recordings.tables import poses_of
from xiao_hei_app.sensors.images import to_metres
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.settings import Settings

NAME, MARKS = "Record3D", ("metadata", "metadata.json")
OPENGL_FROM_OPTICAL = np.diag([1.0, -1.0, -1.0, 1.0])


class Metadata(BaseModel):
    w: PositiveInt
    h: PositiveInt
    k: list[float] = Field(alias="K", min_length=9, max_length=9)  # column by column
    poses: list[Annotated[list[float], Field(min_length=7, max_length=7)]] = []  # qx, qy, qz, qw, x, y, z
    fps: PositiveFloat = 30.0
    dw: PositiveInt | None = None
    stamps: list[Annotated[float, Field(allow_inf_nan=False)]] = Field([], alias="frameTimestamps")
    lenses: list[tuple[float, float, float, float]] = Field([], alias="perFrameIntrinsicCoeffs")  # fx, fy, cx, cy


def shots(folder: Place, settings: Settings) -> Iterator[Shot]:
    file = next(folder / name for name in MARKS if (folder / name).exists())
    scan = read_json(file, Metadata)
    values = np.reshape(scan.poses, (-1, 7))
    if not len(values) or (len(values) > 1 and (values == values[0]).all()):
        raise InputError(f"{file} has no camera motion, as from the front camera; scan with the LiDAR on the back")
    poses = Z_UP_FROM_Y_UP @ poses_of(values[:, 4:], values[:, :4], file) @ OPENGL_FROM_OPTICAL
    packed = (folder / "rgbd").is_dir()
    for number, pose in enumerate(poses):
        lens = scan.lenses[number] if len(scan.lenses) == len(poses) else (scan.k[0], scan.k[4], scan.k[6], scan.k[7])
        stamp = scan.stamps[number] if len(scan.stamps) == len(poses) else number / scan.fps
        color = folder / f"{'rgbd' if packed else 'rgb'}/{number}.jpg"
        metres = (
            partial(_packed_depth, folder, number, scan) if packed else partial(_exr, folder / f"depth/{number}.exr")
        )
        camera = scaled(pinhole(scan.w, scan.h, *lens, file), file)
        yield Shot(stamp, pose, camera, partial(read_color, color), partial(_in_metres, metres, settings.depth_scale))


def _in_metres(read: partial[Array], scale: float | None) -> Array:
    return to_metres(read(), scale)


def _packed_depth(folder: Place, number: int, scan: Metadata) -> Array:
    file, sureness = folder / f"rgbd/{number}.depth", folder / f"rgbd/{number}.conf"
    data = _unpacked(file)
    width = scan.dw or round(math.sqrt(len(data) / 4 * scan.w / scan.h))  # early scans do not state it
    if not (data and width) or len(data) % (4 * width):
        raise InputError(f"{file} holds {len(data)} bytes, which are no rows of {width} floats; export it again")
    depth = np.frombuffer(data, "<f4").reshape(-1, width)
    if sureness.is_file() and len(levels := _unpacked(sureness)) == depth.size:
        return np.where(np.frombuffer(levels, np.uint8).reshape(depth.shape), depth, np.nan)
    return depth


def _unpacked(file: Place) -> bytes:
    try:
        return lzfse.decompress(read_bytes(file))
    except (lzfse.error, MemoryError):  # for a damaged length, it asks for ever more room
        raise InputError(f"{file} is not whole LZFSE data; export it again") from None


def _exr(file: Place) -> Array:
    try:
        with redirect_stdout(io.StringIO()):  # where the library reports damage
            channels = OpenEXR.File(io.BytesIO(read_bytes(file)), separate_channels=True).channels()
        return (channels.get("R") or next(iter(channels.values()))).pixels.astype(np.float32)
    except InputError:
        raise
    except (RuntimeError, ValueError, LookupError, StopIteration):
        raise InputError(f"{file} is not a whole EXR image; export it again") from None
