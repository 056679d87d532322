"""A folder of `rgb/`, `depth/`, `poses.txt` and `camera.json`."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from xiao_hei_app.recordings.shots import Shot
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.settings import Settings


def holds(path: Path) -> bool:
    return (path / "poses.txt").exists()


def shots(folder: Path, settings: Settings) -> Iterator[Shot]:
    camera = Pinhole(**json.loads((folder / "camera.json").read_text()))
    colors, depths = (sorted((folder / name).iterdir()) for name in ("rgb", "depth"))
    for row, color, depth in zip(np.loadtxt(folder / "poses.txt", ndmin=2), colors, depths, strict=False):
        pose = np.full((4, 4), np.nan)
        if np.isfinite(row).all():
            pose = np.eye(4)
            pose[:3, :3], pose[:3, 3] = Rotation.from_quat(row[4:]).as_matrix(), row[1:4]
        yield Shot(float(row[0]), pose, camera, partial(_color, color), partial(_metres, depth, settings.depth_scale))


def _color(path: Path) -> Array:
    return np.array(Image.open(path).convert("RGB"))


def _metres(path: Path, scale: float | None) -> Array:
    units = np.array(Image.open(path))
    return np.where(units > 0, units * (scale or 0.001), np.nan).astype(np.float32)
