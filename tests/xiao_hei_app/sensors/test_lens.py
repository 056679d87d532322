import numpy as np
import pytest

from xiao_hei_app.sensors.lens import decode_lens, named_rectified
from xiao_hei_core.errors import InputError
from xiao_hei_core.sensing.camera import Pinhole


def test_intrinsics_follow_the_size_of_the_image(make):
    assert decode_lens(make.info(), 16, 12) == decode_lens(make.info(shrink=2), 16, 12)


def test_p_describes_a_rectified_image_and_k_a_raw_one(make):
    info = make.info()
    info.p[[0, 5, 2, 6]], info.d[0] = (25, 26, 14, 13), 0.1
    raw, rectified = decode_lens(info, 32, 24), decode_lens(info, 32, 24, rectified=True)
    assert (raw.camera.fx, raw.terms[0]) == (30, 0.1)
    assert (rectified.camera, rectified.terms) == (Pinhole(32, 24, 25, 26, 14, 13), ())
    names = "/image_rect_color", "/zed/rgb/color/rect/image", "/image_undistorted", "/direct/image_raw"
    assert [named_rectified(name) for name in names] == [True, True, True, False]


@pytest.mark.parametrize("binning", [1, 2])
@pytest.mark.parametrize("rectified", [False, True])
def test_a_binned_region_of_interest_keeps_its_rays(make, binning, rectified):
    info = make.info()
    info.p[:] = np.c_[info.k.reshape(3, 3), np.zeros(3)].ravel()
    whole = decode_lens(info, 32, 24).camera.rays()
    info.roi = make.new("sensor_msgs/RegionOfInterest", 8, 2, 12, 20, rectified)
    info.binning_x = info.binning_y = binning
    expected = whole[2:14, 8:28].reshape(12 // binning, binning, 20 // binning, binning, 3).mean(axis=(1, 3))
    assert decode_lens(info, 20 // binning, 12 // binning, rectified).camera.rays() == pytest.approx(expected, abs=1e-6)


def bent(model, d, x, y):
    """Where a lens puts the ray (x, y, 1), by the formulas of each model."""
    r2 = x * x + y * y
    if model == "equidistant":
        angle = np.arctan(np.sqrt(r2))
        gain = angle * np.polyval([*d[::-1], 1], angle**2) / np.sqrt(r2)
        return x * gain, y * gain
    k1, k2, p1, p2, k3, k4, k5, k6 = [*d, 0, 0, 0][:8]
    gain = np.polyval([k3, k2, k1, 1], r2) / np.polyval([k6, k5, k4, 1], r2)
    return x * gain + 2 * p1 * x * y + p2 * (r2 + 2 * x * x), y * gain + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y


@pytest.mark.parametrize(
    ("model", "d"),
    [
        ("plumb_bob", [-0.3, 0.1, 0.004, -0.006, 0.02]),
        ("rational_polynomial", [0.5, -0.1, 0.001, 0.002, 0.01, 0.8, 0.05, 0.02]),
        ("equidistant", [0.05, -0.02, 0.01, 0.001]),
        ("equidistant", [0.0] * 4),
    ],
)
def test_each_undistorted_pixel_shows_its_own_ray(make, model, d):
    info = make.info()
    info.distortion_model, info.d = model, np.array(d)
    lens = decode_lens(info, 256, 192)
    camera, rays, (rows, columns) = lens.camera, lens.camera.rays(), np.indices((192, 256))
    x, y = bent(model, d, rays[..., 0], rays[..., 1])
    expected = np.stack([x * camera.fx + camera.cx, y * camera.fy + camera.cy], -1)
    assert np.abs(expected[..., 0] - columns).max() > 5
    shown = lens.undistort_color(np.dstack([columns, rows, rows]).astype(np.uint8))
    assert np.abs(shown[..., :2] - expected).max() < 0.6
    assert np.abs(lens.undistort_depth(columns.astype(np.float32)) - expected[..., 0]).max() < 0.6


def test_what_the_raw_image_does_not_cover_has_no_depth(make):
    info = make.info()
    info.d[0] = 0.5
    metres = decode_lens(info, 32, 24).undistort_depth(np.ones((24, 32), np.float32))
    assert np.isnan(metres[0, 0]) and metres[12, 16] == 1


def test_a_lens_that_cannot_be_used_is_named(make):
    info = make.info()
    info.distortion_model, info.d[0] = "double_sphere", 0.2
    with pytest.raises(InputError, match=r"'double_sphere'.*plumb_bob"):
        decode_lens(info, 32, 24)
    info.k[:] = 0
    with pytest.raises(InputError, match="calibrate"):
        decode_lens(info, 32, 24)
