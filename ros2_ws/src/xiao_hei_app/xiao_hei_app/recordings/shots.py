"""What the folder layouts share: a list of posed pictures becomes a thinned stream of frames."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xiao_hei_app.recordings.files import Place
from xiao_hei_app.sensors.assembler import Thinner, check_yield
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import DepthImage, Frame
from xiao_hei_core.settings import Settings

Z_UP_FROM_Y_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]], float)  # ARKit's y is up
Camera = Callable[[int, int], Pinhole]  # for an image of that width and height
MAX_SIDE = 100_000  # pixels
_SAME_SHAPE = 0.03  # of the ratio of width to height; ScanNet's two cameras differ by 0.4%

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Shot:
    """A picture that is decoded only if it is wanted. Unless it has its own camera or pose, depth is registered."""

    stamp: float
    pose: Array  # map from optical; not finite where tracking was lost
    camera: Camera
    color: Callable[[], Array]
    metres: Callable[[], Array]
    depth_camera: Camera | None = None
    depth_pose: Array | None = None

    def frame(self) -> Frame:
        image, metres = self.color(), self.metres()
        (height, width), (rows, columns) = image.shape[:2], metres.shape
        camera = self.camera(width, height)
        depth_camera = (self.depth_camera or scaled(camera, "its colour image"))(columns, rows)
        depth = DepthImage(metres, depth_camera, self.pose if self.depth_pose is None else self.depth_pose)
        return Frame(self.stamp, image, camera, self.pose, depth)


def scaled(camera: Pinhole, source: object) -> Camera:
    """For images of any size that have the shape of those that `source` describes."""

    def at(width: int, height: int) -> Pinhole:
        if abs(width * camera.height / (height * camera.width) - 1) > _SAME_SHAPE:
            raise InputError(
                f"an image is {width}x{height}, but {source} is for {camera.width}x{camera.height}; "
                "give images that are not cropped or turned"
            )
        return camera.resized(width, height)

    return at


def pinhole(width: int, height: int, fx: float, fy: float, cx: float, cy: float, file: Place) -> Pinhole:
    if not (1 < fx < np.inf and 1 < fy < np.inf and 0 < cx < width <= MAX_SIDE and 0 < cy < height <= MAX_SIDE):
        raise InputError(
            f"{file}: fx {fx:g}, fy {fy:g}, cx {cx:g} and cy {cy:g} do not fit a {width}x{height} image; "
            "give its intrinsics in pixels"
        )
    return Pinhole(width, height, float(fx), float(fy), float(cx), float(cy))


def frames_of(path: Path, shots: Iterable[Shot], settings: Settings) -> Iterator[Frame]:
    built, skipped, reason, stamp = 0, 0, "it holds no images", None
    thinner, lost = Thinner(settings.vlm_tick_hz), Thinner(settings.vlm_tick_hz)
    for shot in shots:
        repeated, stamp = shot.stamp == stamp, shot.stamp
        if repeated:
            skipped, reason = skipped + 1, "their times repeat; give each image its own, in seconds"
        elif not np.isfinite(shot.pose).all():
            if lost.keeps(shot.stamp):
                skipped, reason = (
                    skipped + 1,
                    "they have no pose, as when tracking is lost; scan again with tracking on",
                )
        elif thinner.keeps(shot.stamp):
            try:
                frame = shot.frame()
            except InputError as error:
                skipped, reason = skipped + 1, str(error)
                continue
            built += 1
            yield frame
    check_yield(path, built, skipped, reason)
    if skipped:
        logger.warning("%d images in %s were skipped: %s", skipped, path, reason)
