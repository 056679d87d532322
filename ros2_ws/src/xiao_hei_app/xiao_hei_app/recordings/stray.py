"""A scan by the Stray Scanner app: a video, and a pose and a depth image for each of its frames."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import av
import numpy as np

from xiao_hei_app.recordings.files import Place, files_in, read_bytes, read_depth
from xiao_hei_app.recordings.shots import Z_UP_FROM_Y_UP, Shot, pinhole
from xiao_hei_app.recordings.tables import Row, poses_of, read_matrix, split_heading
from xiao_hei_app.sensors.transports import open_picture
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.settings import Settings

NAME, MARKS = "Stray Scanner", ("odometry.csv", "rgb.mp4")
COLUMNS, LENS_COLUMNS = ("timestamp", "frame", "x", "y", "z", "qx", "qy", "qz", "qw"), ("fx", "fy", "cx", "cy")
SENSOR_SIZE = (1920, 1440)  # of every iPhone's ARKit video
_OFF_CENTRE = 0.15  # of the width: intrinsics whose centre is further from the image's are for another size


def shots(folder: Place, settings: Settings) -> Iterator[Shot]:
    file = folder / "odometry.csv"
    heading, rows = split_heading(file)
    if missing := [name for name in COLUMNS if name not in heading]:
        raise InputError(f"{file} has no column {missing[0]!r}; its first line must name {', '.join(COLUMNS)}")
    files_in(folder / "depth", (".png",))  # a phone with no LiDAR leaves it empty
    names = COLUMNS + LENS_COLUMNS if set(LENS_COLUMNS) <= set(heading) else COLUMNS
    columns = [heading.index(name) for name in names]
    values = np.array([_values(row, columns, len(heading)) for row in rows])
    poses = Z_UP_FROM_Y_UP @ poses_of(values[:, 2:5], values[:, 5:9], file)  # the app has made the axes optical
    lenses, source = values[:, 9:], file
    if not lenses.size:
        k = read_matrix(source := folder / "camera_matrix.csv")
        lenses = np.tile([k[0, 0], k[1, 1], k[0, 2], k[1, 2]], (len(rows), 1))
    with closing(_Video(folder / "rgb.mp4")) as video:
        for row in np.argsort(values[:, 1], kind="stable"):
            number = int(values[row, 1])
            metres = partial(_metres, folder, f"{number:06d}.png", settings.depth_scale)
            camera = partial(_camera, lenses[row], source)
            yield Shot(float(values[row, 0]), poses[row], camera, partial(video.picture, number), metres)


def _values(row: Row, columns: list[int], most: int) -> list[float]:
    if not max(columns) < len(row.cells) <= most:
        raise row.fault(f"it has {len(row.cells)} values for {most} columns; write one for each, with decimal points")
    return [row.stamp(columns[0]), row.stamp(columns[1]), *map(row.number, columns[2:])]


def _camera(lens: Array, file: Place, width: int, height: int) -> Pinhole:
    size = (width, height) if abs(lens[2] / width - 0.5) < _OFF_CENTRE else SENSOR_SIZE  # a video that was shrunk
    return pinhole(*size, lens[0], lens[1], lens[2], lens[3], file).resized(width, height)


def _metres(folder: Place, name: str, scale: float | None) -> Array:
    metres, file = read_depth(folder / "depth" / name, scale), folder / "confidence" / name
    if file.is_file() and (levels := np.asarray(open_picture(read_bytes(file), str(file)))).shape == metres.shape:
        metres[levels == 0] = np.nan
    return metres


class _Video:
    """Gives pictures by rising number."""

    def __init__(self, file: Place) -> None:
        if not file.is_file():
            raise InputError(f"{file} is missing; copy the whole scan")
        self._file, self._stream = file, file.open("rb")
        try:
            # An edit list would hide the first frames, and every later one would meet the wrong pose.
            self._container: Any = av.open(self._stream, "r", "mp4", options={"ignore_editlist": "1"})
            video = self._container.streams.video[0]
        except (av.FFmpegError, IndexError):
            self._stream.close()
            raise InputError(f"{file} is not a whole video; copy it again") from None
        video.thread_type = "AUTO"
        self._frames = enumerate(self._container.decode(video))

    def picture(self, number: int) -> Array:
        try:
            frame = next(frame for at, frame in self._frames if at == number)
        except (av.FFmpegError, StopIteration):
            raise InputError(f"{self._file} ends or is damaged before frame {number}; copy it again") from None
        return np.ascontiguousarray(frame.to_ndarray(format="rgb24"))

    def close(self) -> None:
        self._container.close()
        self._stream.close()
