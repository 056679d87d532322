import struct

import numpy as np
import pytest

from xiao_hei_app.sensors.images import decode_camera, decode_color, decode_depth
from xiao_hei_core.errors import InputError


@pytest.mark.parametrize("pad", [0, 5])
@pytest.mark.parametrize("encoding", ["rgb8", "bgr8", "rgba8", "bgra8"])
def test_every_channel_order_gives_the_same_image(make, encoding, pad):
    picture = make.picture(1)
    planes = dict(zip("rgb", np.moveaxis(picture, -1, 0), strict=True), a=np.full_like(picture[..., 0], 255))
    pixels = np.stack([planes[name] for name in encoding[:-1]], -1)
    assert np.array_equal(decode_color(make.image(pixels, encoding, pad=pad)), picture)


def test_mono_becomes_grey(make):
    grey = make.picture(1)[..., 0]
    assert np.array_equal(decode_color(make.image(grey, "mono8", pad=3)), np.dstack([grey] * 3))


def test_png_and_jpeg(make):
    assert np.array_equal(decode_color(make.compressed(make.picture(1), "png")), make.picture(1))
    orange = np.full((16, 16, 3), (250, 120, 10), np.uint8)
    assert decode_color(make.compressed(orange, "rgb8; jpeg compressed bgr8")) == pytest.approx(orange * 1.0, abs=4)


def test_every_form_of_depth_gives_the_same_metres(make):
    millimetres = make.millimetres(1)
    expected = np.where(millimetres, millimetres / 1000, np.nan).astype(np.float32)
    floats = expected.copy()
    floats[0, :3] = 0, np.inf, -np.inf
    for message in (
        make.image(millimetres, "16UC1", pad=3),
        make.image(millimetres.astype(">u2"), "mono16"),
        make.image(floats, "32FC1", pad=2),
        make.compressed(millimetres, "16UC1; compressedDepth png", prefix=bytes(12)),
        make.compressed(millimetres, "16UC1; png compressed "),
    ):
        np.testing.assert_array_equal(decode_depth(message), expected)
    np.testing.assert_allclose(decode_depth(make.image(millimetres * 5, "16UC1"), 0.0002), expected, rtol=1e-6)


def test_compressed_float_depth_is_inverse(make):
    a, b = 10100.0, -1009.0
    units = np.array([[round(a / 2.5 + b), 0]], np.uint16)
    message = make.compressed(units, "32FC1; compressedDepth png", prefix=struct.pack("<iff", 0, a, b))
    np.testing.assert_allclose(decode_depth(message), [[2.5, np.nan]], rtol=1e-3)


def test_what_cannot_be_read_is_named(make):
    with pytest.raises(InputError, match=r"'yuv422'.*rgb8"):
        decode_color(make.image(make.picture(1), "yuv422"))
    with pytest.raises(InputError, match="rvl"):
        decode_depth(make.compressed(make.millimetres(1), "16UC1; compressedDepth rvl"))
    for message in (make.image(make.picture(1), "rgb8"), make.compressed(make.picture(1), "jpeg")):
        message.data = message.data[:700]
        with pytest.raises(InputError, match=r"700 bytes|not a whole JPEG"):
            decode_color(message)


def test_intrinsics_follow_the_size_of_the_image(make):
    assert decode_camera(make.info(), 16, 12) == decode_camera(make.info(shrink=2), 16, 12)
    uncalibrated = make.info()
    uncalibrated.k[:] = 0
    with pytest.raises(InputError, match="calibrate"):
        decode_camera(uncalibrated, 32, 24)
