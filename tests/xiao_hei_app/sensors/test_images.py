import gzip
import itertools
import struct

import numpy as np
import pytest
import zstandard

from xiao_hei_app.sensors.images import decode_color, decode_depth, image_kind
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
    with pytest.raises(InputError, match=r"'yuv411'.*rgb8"):
        decode_color(make.image(make.picture(1), "yuv411"))
    with pytest.raises(InputError, match=r"RVL depth image is damaged"):
        decode_depth(packed(make, "16UC1; compressedDepth rvl", bytes(12) + rvl(make.millimetres(1))[:100]))
    for message in (make.image(make.picture(1), "rgb8"), make.compressed(make.picture(1), "jpeg")):
        message.data = message.data[:700]
        with pytest.raises(InputError, match=r"700 bytes|not a whole JPEG"):
            decode_color(message)


def quarters():
    """Four plain colours, and where to sample them."""
    colors = np.array([[[250, 120, 10], [20, 200, 60]], [[30, 40, 220], [128, 128, 128]]], np.uint8)
    return colors.repeat(12, 0).repeat(16, 1), np.s_[6::12, 8::16]


def yuv(picture):
    """BT.601 with video levels."""
    weights = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]]) / 255
    return dict(
        zip("yuv", np.rint(picture @ weights.T + [16, 128, 128]).astype(np.uint8).transpose(2, 0, 1), strict=True)
    )


@pytest.mark.parametrize(
    ("encoding", "order"), [("yuv422", "uyvy"), ("uyvy", "uyvy"), ("yuv422_yuy2", "yuyv"), ("yuyv", "yuyv")]
)
def test_packed_yuv(make, encoding, order):
    picture, _ = quarters()
    pixels = np.stack([yuv(picture)[name][:, ::2] for name in order], -1).reshape(24, 32, 2)
    assert decode_color(make.image(pixels, encoding, pad=4)) == pytest.approx(picture * 1.0, abs=2)


@pytest.mark.parametrize(("height", "step"), [(24, 32), (36, 32), (24, 48)])
@pytest.mark.parametrize(("encoding", "order"), [("nv12", "uv"), ("nv21", "vu")])
def test_planar_yuv(make, encoding, order, height, step):
    picture, _ = quarters()
    chroma = np.stack([yuv(picture)[name][::2, ::2] for name in order], -1).reshape(12, 32)
    message = make.image(np.r_[yuv(picture)["y"], chroma], encoding)
    message.height, message.step = height, step
    assert decode_color(message) == pytest.approx(picture * 1.0, abs=2)


@pytest.mark.parametrize("pattern", ["rggb", "bggr", "gbrg", "grbg"])
def test_bayer(make, pattern):
    picture, centres = quarters()
    channels = np.tile(np.reshape(["rgb".index(name) for name in pattern], (2, 2)), (12, 16))
    mosaic = np.take_along_axis(picture, channels[..., None], -1)[..., 0]
    for message in (
        make.image(mosaic, f"bayer_{pattern}8", pad=2),
        make.image(mosaic.astype("<u2") << 4, f"bayer_{pattern}16"),
        make.image((mosaic.astype("u2") << 8).astype(">u2"), f"bayer_{pattern}16"),
        make.compressed(mosaic, f"bayer_{pattern}8; png compressed "),
    ):
        assert np.array_equal(decode_color(message)[centres], picture[centres])


def packed(make, form, data):
    return make.new("sensor_msgs/CompressedImage", make.header(1, "optical"), form, np.frombuffer(data, np.uint8))


def rvl(units):
    runs, numbers, before = [list(run) for _, run in itertools.groupby(units.ravel().tolist(), bool)], [], 0
    runs = [[]] * bool(runs[0][0]) + runs
    for empty, filled in itertools.zip_longest(runs[::2], runs[1::2], fillvalue=[]):
        numbers += [len(empty), len(filled)]
        for value in filled:
            numbers.append(2 * (value - before) if value >= before else 2 * (before - value) - 1)
            before = value
    octal = [f"{number:o}"[::-1] for number in numbers]
    digits = "".join("".join(f"{int(digit) + 8:x}" for digit in each[:-1]) + each[-1] for each in octal)
    words = [int(digits[at : at + 8].ljust(8, "0"), 16) for at in range(0, len(digits), 8)]
    return struct.pack(f"<{2 + len(words)}I", *units.shape[::-1], *words)


@pytest.mark.parametrize("seed", range(10))
def test_rvl_is_lossless_and_damage_is_an_input_error(make, seed):
    rng = np.random.default_rng(seed)
    units = rng.integers(1, 65535, (7, 9)) * (rng.random((7, 9)) < seed / 9)
    form, data = "16UC1; compressedDepth rvl", bytes(12) + rvl(units)
    for message in (packed(make, form, data), packed(make, "rvl", b"DEPTHRVL" + rvl(units))):
        np.testing.assert_allclose(decode_depth(message), np.where(units, units / 1000, np.nan), rtol=1e-6)
    for damaged in (data[:-4], data[:20] + b"\xff" * 40, data[:20] + rng.bytes(12), data[:14]):
        with pytest.raises(InputError, match="RVL"):
            decode_depth(packed(make, form, damaged))


@pytest.mark.parametrize("compress", [gzip.compress, zstandard.compress])
def test_the_zstd_transport(make, compress):
    def sent(pixels, encoding):
        header = struct.pack("<IIBII", *pixels.shape[:2], 0, pixels[0].nbytes, len(encoding)) + encoding.encode()
        return packed(make, "zstd", header + compress(pixels.tobytes()))

    color, depth = sent(make.picture(1)[..., ::-1], "bgr8"), sent(make.millimetres(1), "16UC1")
    assert (image_kind(color), image_kind(depth)) == ("color", "depth")
    assert np.array_equal(decode_color(color), make.picture(1))
    assert decode_depth(depth)[1:] == pytest.approx(make.millimetres(1)[1:] / 1000)
    depth.data = depth.data[:200]
    with pytest.raises(InputError, match=r"zstd|bytes"):
        decode_depth(depth)


def test_depth_in_a_plain_png(make):
    assert image_kind(make.compressed(make.millimetres(1), "png")) == "depth"
    metres = (make.millimetres(1)[1:] / 1000).astype("<f4")
    as_bgra = metres[..., None].view(np.uint8)[..., [2, 1, 0, 3]]
    assert np.array_equal(decode_depth(make.compressed(as_bgra, "png")), metres)
    with pytest.raises(InputError, match=r"8 bits.*compressedDepth"):
        decode_depth(make.compressed(make.picture(1)[..., 0], "16UC1; jpeg compressed mono8"))
