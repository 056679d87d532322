"""What a `CameraInfo` says of an image's rays. A distorted image is resampled, so that a pinhole describes it."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from xiao_hei_app.sensors.headers import Message
from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.geometry import Array
from xiao_hei_core.sensing.camera import Pinhole

_POLYNOMIAL, _FISHEYE = ("plumb_bob", "rational_polynomial", "radtan"), ("equidistant", "fisheye", "kannala_brandt")
_POLYNOMIAL_TERMS, _FISHEYE_TERMS = 14, 4  # the most that OpenCV takes; it reads a shorter model as ending in zeros
_NEGLIGIBLE_PX = 0.5


@dataclass(frozen=True)
class Lens:
    camera: Pinhole
    terms: tuple[float, ...] = ()  # of the distortion; none for a rectified image
    fisheye: bool = False

    def undistort_color(self, image: Array) -> Array:
        maps = _source_pixels(self)
        return image if maps is None else cv2.remap(image, *maps, cv2.INTER_LINEAR)

    def undistort_depth(self, metres: Array) -> Array:
        """By the nearest pixel: a blend across an edge would be a point in mid-air."""
        maps = _source_pixels(self)
        return metres if maps is None else cv2.remap(metres, *maps, cv2.INTER_NEAREST, borderValue=(np.nan,))


def named_rectified(topic: str) -> bool:
    """Only its topic's name says whether an image is rectified: `image_rect`, `rect/image`, `undistorted`."""
    return bool(re.search(r"(?<![a-z])(rect|undist)", topic.lower()))


def decode_lens(info: Message, width: int, height: int, rectified: bool = False) -> Lens:
    """For an image of the given size. P describes a rectified image; K and D describe a raw one."""
    by_p = bool(info.p[0]) and (rectified or not info.k[0])
    fx, fy, cx, cy = (info.p[i] for i in (0, 5, 2, 6)) if by_p else (info.k[i] for i in (0, 4, 2, 5))
    if not (fx > 0 and fy > 0 and np.isfinite(fx + fy + cx + cy)):
        raise InputError("its CameraInfo has no focal length; calibrate the camera")
    camera = Pinhole(info.width or width, info.height or height, float(fx), float(fy), float(cx), float(cy))
    roi = info.roi
    if roi.width and roi.height and (width, height) != (info.width, info.height):
        left, top, right, bottom = _window(info, by_p)
        camera = Pinhole(right - left, bottom - top, camera.fx, camera.fy, camera.cx - left, camera.cy - top)
    if (camera.width, camera.height) != (width, height):  # binning, or a calibration at another size
        camera = camera.resized(width, height)
    return Lens(camera) if rectified or by_p else _with_distortion(Lens(camera), info)


def _with_distortion(lens: Lens, info: Message) -> Lens:
    model, terms = info.distortion_model.lower() or "plumb_bob", [float(term) for term in info.d]
    fisheye = model in _FISHEYE  # which is no pinhole even when its terms are zero
    if not (any(terms) or fisheye):
        return lens
    if not fisheye and model not in _POLYNOMIAL:
        raise unknown("distortion model in its CameraInfo", model, (*_POLYNOMIAL, *_FISHEYE))
    if not np.isfinite(terms).all():
        raise InputError("the distortion in its CameraInfo is not a number; calibrate the camera")
    count = _FISHEYE_TERMS if fisheye else _POLYNOMIAL_TERMS
    return replace(lens, terms=tuple((terms + [0.0] * count)[:count]), fisheye=fisheye)


def _window(info: Message, rectified: bool) -> tuple[int, int, int, int]:
    """Left, top, right and bottom. The region of interest is in the raw image, and `do_rectify` has it follow."""
    roi = info.roi
    left, top, right, bottom = roi.x_offset, roi.y_offset, roi.x_offset + roi.width, roi.y_offset + roi.height
    if not (rectified and roi.do_rectify and info.k[0]):
        return left, top, right, bottom
    lens = _with_distortion(Lens(Pinhole(1, 1, 1, 1, 0, 0)), info)
    corners = np.array([[[x, y] for x in (left, right) for y in (top, bottom)]], float)
    undistort = cv2.fisheye.undistortPoints if lens.fisheye else cv2.undistortPoints
    terms, p = np.array(lens.terms or [0.0] * 4), np.reshape(info.p, (3, 4))[:, :3].copy()
    turn = np.reshape(info.r, (3, 3)) if np.any(info.r) else np.eye(3)
    corners = undistort(corners, np.reshape(info.k, (3, 3)), terms, R=turn, P=p).reshape(4, 2)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    return round(left), round(top), max(round(right), round(left) + 1), max(round(bottom), round(top) + 1)


@lru_cache(maxsize=4)
def _source_pixels(lens: Lens) -> tuple[Array, Array] | None:
    """The column and row in the raw image of each pixel of the pinhole's; None if they are the same."""
    if not lens.terms:
        return None
    camera = lens.camera
    k = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
    make = cv2.fisheye.initUndistortRectifyMap if lens.fisheye else cv2.initUndistortRectifyMap
    columns, rows = make(k, np.array(lens.terms), np.eye(3), k, (camera.width, camera.height), cv2.CV_32FC1)
    shift = np.hypot(columns - np.arange(camera.width), rows - np.arange(camera.height)[:, None])
    return (columns, rows) if shift.max() > _NEGLIGIBLE_PX else None
