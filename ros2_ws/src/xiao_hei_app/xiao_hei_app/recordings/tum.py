"""A sequence of the TUM RGB-D benchmark: colour, depth and poses, each listed with its own times."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from xiao_hei_app.recordings.files import Place, read_color, read_depth
from xiao_hei_app.recordings.posed import read_camera
from xiao_hei_app.recordings.shots import Shot, scaled
from xiao_hei_app.recordings.tables import read_poses, split_heading
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.transforms import HOLD_S, interpolated
from xiao_hei_core.settings import Settings

NAME, MARKS = "TUM", ("rgb.txt", "groundtruth.txt")
METRES_PER_UNIT = 1 / 5000
KINECT = Pinhole(640, 480, 525.0, 525.0, 319.5, 239.5)  # the benchmark's default, to which its depth is registered
MAX_DEPTH_GAP_S = 0.25
MAX_POSE_GAP_S = 0.6  # motion capture loses the camera at times, and a hand goes anywhere in longer than this


def shots(folder: Place, settings: Settings) -> Iterator[Shot]:
    own = folder / "camera.json"
    camera = read_camera(own) if own.is_file() else scaled(KINECT, "the default in place of a camera.json")
    colors, depths = _listed(folder, "rgb.txt"), _listed(folder, "depth.txt")
    stamps, poses = read_poses(folder / "groundtruth.txt")
    stamps, order = np.unique(stamps, return_index=True)
    pose_at, depth_stamps = partial(_pose_at, stamps, poses[order]), np.array([stamp for stamp, _ in depths])
    for name, times in (("groundtruth.txt", stamps), ("depth.txt", depth_stamps)):
        if times[0] > colors[-1][0] + MAX_DEPTH_GAP_S or times[-1] < colors[0][0] - MAX_DEPTH_GAP_S:
            raise InputError(
                f"{folder / name} runs from {times[0]:.2f} to {times[-1]:.2f} s, and rgb.txt from {colors[0][0]:.2f} "
                f"to {colors[-1][0]:.2f} s; put both on one clock"
            )
    for stamp, color in colors:
        depth_stamp, depth = depths[int(np.abs(depth_stamps - stamp).argmin())]
        metres = partial(read_depth, depth, settings.depth_scale or METRES_PER_UNIT)
        if abs(depth_stamp - stamp) > MAX_DEPTH_GAP_S:
            metres = partial(_no_depth, folder / "depth.txt", stamp)
        pose, depth_pose = pose_at(stamp), pose_at(depth_stamp)
        own_pose = depth_pose if np.isfinite(depth_pose).all() else None
        yield Shot(stamp, pose, camera, partial(read_color, color), metres, depth_pose=own_pose)


def _listed(folder: Place, name: str) -> list[tuple[float, Place]]:
    rows = split_heading(folder / name)[1]
    for row in rows:
        row.expect("seconds file")
    return sorted(((row.stamp(), folder / row.cells[1].replace("\\", "/")) for row in rows), key=lambda each: each[0])


def _no_depth(listing: Place, stamp: float) -> Array:
    raise InputError(f"{listing} has no image near {stamp:.2f} s; list one for each colour image")


def _pose_at(stamps: Array, poses: Array, stamp: float) -> Array:
    after = int(np.searchsorted(stamps, stamp))
    pair = poses[max(after - 1, 0) : after + 1]
    if len(pair) == 2 and np.isfinite(pair).all() and (gap := stamps[after] - stamps[after - 1]) <= MAX_POSE_GAP_S:
        return interpolated(pair[0], pair[1], (stamp - stamps[after - 1]) / gap)
    nearest = np.abs(stamps - stamp).argmin()
    return poses[nearest] if abs(stamps[nearest] - stamp) <= HOLD_S else np.full((4, 4), np.nan)
