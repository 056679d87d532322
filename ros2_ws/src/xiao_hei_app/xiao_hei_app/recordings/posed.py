"""A folder of `rgb/`, `depth/`, `poses.txt` and `camera.json`."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import partial

import numpy as np

from xiao_hei_app.recordings.files import Place, files_in, numbered, read_color, read_depth, read_json
from xiao_hei_app.recordings.shots import Camera, Shot, pinhole, scaled
from xiao_hei_app.recordings.tables import read_poses
from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.settings import Settings

NAME, MARKS = "posed images", ("poses.txt",)


def shots(folder: Place, settings: Settings) -> Iterator[Shot]:
    camera = read_camera(folder / "camera.json")
    stamps, poses = read_poses(folder / "poses.txt")
    colors, depths = (_by_row(folder / name, len(poses)) for name in ("rgb", "depth"))
    for row in np.argsort(stamps, kind="stable"):
        color, metres = partial(read_color, colors[row]), partial(read_depth, depths[row], settings.depth_scale)
        yield Shot(float(stamps[row]), poses[row], camera, color, metres)


def read_camera(file: Place) -> Camera:
    return scaled(pinhole(*astuple(read_json(file, Pinhole)), file=file), file)  # type: ignore[misc]


def _by_row(folder: Place, rows: int) -> list[Place]:
    """One image for each pose. Where some are missing, the others' numbers must say which rows they belong to."""
    files = files_in(folder)
    if len(files) == rows:
        return files
    numbers = numbered(files)
    if len(numbers) < len(files) or 0 not in numbers or max(numbers) >= rows:
        raise InputError(f"{folder} holds {len(files)} images for {rows} lines of poses.txt; give one line for each")
    return [numbers.get(row, folder / f"number {row}") for row in range(rows)]
