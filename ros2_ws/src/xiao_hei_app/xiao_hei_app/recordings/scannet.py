"""A ScanNet scan as its SensReader exports it, or as MMDetection3D's `posed_images` keeps it in one folder."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from xiao_hei_app.recordings.files import Place, files_in, numbered, read_color, read_depth
from xiao_hei_app.recordings.shots import Camera, Shot, pinhole
from xiao_hei_app.recordings.tables import read_matrix, read_pose_matrix
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.settings import Settings

NAME, MARKS = "ScanNet", ("pose", "intrinsic", "intrinsic.txt")
FRAME_S, THINNED_FRAME_S = 1 / 30, 0.5
BRISKEST_M, BRISKEST_RAD = 0.025, np.radians(2)  # a scanning hand's usual motion in `FRAME_S` is well under these
SENSOR_SIZES = ((1296, 968), (640, 480))


def shots(folder: Place, settings: Settings) -> Iterator[Shot]:
    flat = not (folder / "color").is_dir() and (folder / "intrinsic.txt").is_file()
    colors = numbered(files_in(folder, (".jpg",)) if flat else files_in(folder / "color"))
    depths = numbered(files_in(folder if flat else folder / "depth", (".png",)))
    files = numbered(files_in(folder if flat else folder / "pose", (".txt",)))
    camera, depth_camera = (_camera(folder, sensor) for sensor in ("color", "depth"))
    if camera is None:
        raise InputError(f"{folder / 'intrinsic/intrinsic_color.txt'} is missing; export with --export_intrinsics")
    numbers = sorted(colors)
    poses = np.array([read_pose_matrix(files[n]) if n in files else np.full((4, 4), np.nan) for n in numbers])
    period = _period(np.array(numbers), poses.reshape(-1, 4, 4))
    for number, pose in zip(numbers, poses, strict=True):
        metres = partial(read_depth, depths.get(number, folder / f"depth/{number}.png"), settings.depth_scale)
        yield Shot(number * period, pose, camera, partial(read_color, colors[number]), metres, depth_camera)


def _camera(folder: Place, sensor: str) -> Camera | None:
    names = [f"intrinsic/intrinsic_{sensor}.txt", f"intrinsic_{sensor}.txt", f"intrinsics_{sensor}.txt"]
    file = next(
        (folder / name for name in names + ["intrinsic.txt"] * (sensor == "color") if (folder / name).is_file()), None
    )
    if file is None:
        return None
    k = read_matrix(file)

    def at(width: int, height: int) -> Pinhole:
        # An export may shrink the images and not the intrinsics, whose centre then tells the size that they are for.
        sizes = ((width, height), *SENSOR_SIZES)
        size = min(sizes, key=lambda size: np.hypot(size[0] / 2 - k[0, 2], size[1] / 2 - k[1, 2]))
        return pinhole(*size, k[0, 0], k[1, 1], k[0, 2], k[1, 2], file).resized(width, height)

    return at


def _period(numbers: Array, poses: Array) -> float:
    """Seconds from one number to the next. An export has no times, and one that was thinned may be numbered afresh."""
    known = np.isfinite(poses).all(axis=(1, 2))
    poses, steps = poses[known], np.diff(numbers[known])
    if not len(steps):
        return FRAME_S
    moves = np.linalg.norm(np.diff(poses[:, :3, 3], axis=0), axis=1)
    turns = np.arccos((((poses[1:, :3, :3] * poses[:-1, :3, :3]).sum(axis=(1, 2)) - 1) / 2).clip(-1, 1))
    brisk = np.median(np.maximum(moves / BRISKEST_M, turns / BRISKEST_RAD) / steps) > 1
    return max(FRAME_S, THINNED_FRAME_S / float(np.median(steps))) if brisk else FRAME_S
