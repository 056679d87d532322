"""One drive, written as each app or benchmark documents its own files."""

import json
import shutil

import av
import lzfse
import numpy as np
import OpenEXR
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from xiao_hei_app.recordings import TopicChoice, read_recording
from xiao_hei_core.errors import InputError

STAMPS = [100 + index / 2 for index in range(12)]  # over ten, so that the order of unpadded names matters
K = np.array([[60, 0, 31.5], [0, 62, 22.5], [0, 0, 1]])  # of the colour images; depth is half their size
CAMERA = {"width": 64, "height": 48, "fx": 60, "fy": 62, "cx": 31.5, "cy": 22.5}
ARKIT_FROM_MAP = np.eye(4)[[0, 2, 1, 3]] * [[1], [1], [-1], [1]]  # y is up


def save(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, np.ndarray):
        np.savetxt(file, content) if file.suffix == ".txt" else Image.fromarray(content).save(file)
    else:
        file.write_bytes(content if isinstance(content, bytes) else content.encode())


def numbers(pose):
    return [*pose[:3, 3].tolist(), *Rotation.from_matrix(pose[:3, :3]).as_quat().tolist()]


def lines(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def sureness():
    levels = np.full((24, 32), 2, np.uint8)
    levels[0, 5] = 0
    return levels


def posed(make, folder):
    for index, t in enumerate(STAMPS):
        save(folder / f"rgb/{index}.jpg", make.tinted(t))
        save(folder / f"depth/{index}.png", make.millimetres(t))
    save(folder / "poses.txt", "# a comment\n" + lines([t, *numbers(make.camera_pose(t))] for t in STAMPS))
    save(folder / "camera.json", json.dumps(CAMERA))


def tum(make, folder):
    for t in STAMPS:
        save(folder / f"rgb/{t}.png", make.tinted(t))
        save(folder / f"depth/{t + 0.02}.png", make.millimetres(t) * 5)
    save(folder / "rgb.txt", "# color images\n" + lines([t, f"rgb/{t}.png"] for t in STAMPS))
    save(folder / "depth.txt", lines([t + 0.02, f"depth/{t + 0.02}.png"] for t in STAMPS))
    save(folder / "groundtruth.txt", lines([t, *numbers(make.camera_pose(t))] for t in np.arange(99.973, 106, 0.01)))
    save(folder / "camera.json", json.dumps(CAMERA))


def scannet(make, folder, step=15):
    for index, t in enumerate(STAMPS):
        save(folder / f"color/{step * index}.jpg", make.tinted(t))
        save(folder / f"depth/{step * index}.png", make.millimetres(t))
        save(folder / f"pose/{step * index}.txt", make.camera_pose(t))
    for name, k in (("color", K), ("depth", np.array([[30, 0, 15.5], [0, 31, 11], [0, 0, 1]]))):
        save(folder / f"intrinsic/intrinsic_{name}.txt", np.pad(k, (0, 1)) + np.diag([0, 0, 0, 1]))


def scannet_numbered_afresh(make, folder):
    scannet(make, folder, step=1)


def scannet_in_one_folder(make, folder):
    for index, t in enumerate(STAMPS):
        for suffix, content in (("jpg", make.tinted(t)), ("png", make.millimetres(t)), ("txt", make.camera_pose(t))):
            save(folder / f"{index:05d}.{suffix}", content)
    save(folder / "intrinsic.txt", K)


def record3d_metadata(make):
    poses = [numbers(ARKIT_FROM_MAP @ make.camera_pose(t) @ np.diag([1, -1, -1, 1])) for t in STAMPS]
    return {"w": 64, "h": 48, "fps": 2, "K": K.T.ravel().tolist(), "poses": [pose[3:] + pose[:3] for pose in poses]}


def record3d(make, folder):
    for index, t in enumerate(STAMPS):
        save(folder / f"rgbd/{index}.jpg", make.tinted(t))
        save(folder / f"rgbd/{index}.depth", lzfse.compress((make.millimetres(t) / 1000).astype("<f4").tobytes()))
        save(folder / f"rgbd/{index}.conf", lzfse.compress(sureness().tobytes()))
    save(folder / "metadata", json.dumps(record3d_metadata(make)))


def record3d_exr(make, folder):
    (folder / "depth").mkdir()
    for index, t in enumerate(STAMPS):
        save(folder / f"rgb/{index}.jpg", make.tinted(t))
        OpenEXR.File({}, {"R": (make.millimetres(t) / 1000).astype("f4")}).write(str(folder / f"depth/{index}.exr"))
    newer = {"fps": 60, "frameTimestamps": STAMPS, "K": [9] * 9, "perFrameIntrinsicCoeffs": [[60, 62, 31.5, 22.5]] * 12}
    save(folder / "metadata.json", json.dumps(record3d_metadata(make) | newer))


def stray(make, folder, lens=()):
    with av.open(str(folder / "rgb.mp4"), "w") as container:
        video = container.add_stream("libx264", 60, width=64, height=48, options={"qp": "4"})
        for t in STAMPS:
            container.mux(video.encode(av.VideoFrame.from_ndarray(make.tinted(t), "rgb24")))
        container.mux(video.encode(None))
    heading = "timestamp, frame, x, y, z, qx, qy, qz, qw" + ", fx, fy, cx, cy, distortion_center_x" * bool(lens)
    rows = [[t, f"{i:06d}", *numbers(ARKIT_FROM_MAP @ make.camera_pose(t)), *lens] for i, t in enumerate(STAMPS)]
    save(folder / "odometry.csv", f"{heading}\n{lines(rows, ', ')}")
    save(folder / "camera_matrix.csv", lines(K * (2 if lens else 1), ", "))
    for index, t in enumerate(STAMPS):
        save(folder / f"depth/{index:06d}.png", make.millimetres(t))
        save(folder / f"confidence/{index:06d}.png", sureness())


def stray_with_lenses(make, folder):
    stray(make, folder, (60, 62, 31.5, 22.5, ""))


@pytest.fixture
def written(make, tmp_path):
    def written(layout):
        (folder := tmp_path / "scan").mkdir()
        layout(make, folder)
        return folder

    return written


@pytest.fixture
def check(make, settings):
    def check(path, stamps=STAMPS):
        frames = list(read_recording(path, settings))
        assert [frame.stamp - frames[0].stamp for frame in frames] == pytest.approx(np.subtract(stamps, stamps[0]))
        for frame, t in zip(frames, stamps, strict=True):
            assert np.abs(frame.image - 1.0 * make.tinted(t)).max() < 5
            assert frame.depth.metres[1:] == pytest.approx(make.millimetres(t)[1:] / 1000)
            assert np.isnan(frame.depth.metres[0, :3]).all()
            assert frame.pose == pytest.approx(make.camera_pose(t), abs=1e-4)
            assert (vars(frame.camera), frame.depth.camera) == (CAMERA, frame.camera.resized(32, 24))
        return frames

    return check


@pytest.mark.parametrize(
    "layout",
    [
        *(posed, tum, scannet, scannet_numbered_afresh, scannet_in_one_folder),
        *(record3d, record3d_exr, stray, stray_with_lenses),
    ],
)
def test_every_layout_gives_the_same_frames(written, check, tmp_path, layout):
    folder = written(layout)
    save(folder / "rgb/._0.jpg", b"what macOS leaves")
    assert np.isnan(check(folder)[0].depth.metres[0, 5]) == (layout in (record3d, stray, stray_with_lenses))
    check(shutil.make_archive(tmp_path / "shared", "zip", tmp_path, "scan"))


def test_an_r3d_file(written, check, tmp_path):
    check(shutil.move(shutil.make_archive(tmp_path / "room", "zip", written(record3d)), tmp_path / "room.r3d"))


def test_tum_has_a_default_camera_and_a_pose_for_each_depth_image(make, written, settings):
    (folder := written(tum)).joinpath("camera.json").unlink()
    frame = next(read_recording(folder, settings))
    assert (frame.camera.fx, frame.camera.cx) == pytest.approx((52.5, 31.5))
    assert frame.depth.pose == pytest.approx(make.camera_pose(100.02), abs=1e-4)


def test_scannet_at_its_full_rate_is_thinned_and_shrunk_images_keep_their_rays(make, written, settings):
    folder = written(scannet_numbered_afresh)
    for index in range(12):
        save(folder / f"pose/{index}.txt", make.camera_pose(100 + index / 30))
    save(folder / "intrinsic/intrinsic_color.txt", np.array([[1170, 0, 647.5], [0, 1170, 483.5], [0, 0, 1]]))
    (frame,) = read_recording(folder, settings)
    assert (frame.camera.fx, frame.camera.cx) == pytest.approx((1170 * 64 / 1296, 31.5))


@pytest.mark.parametrize(
    ("layout", "file", "content"),
    [
        (posed, "rgb/3.jpg", None),
        (posed, "depth/3.png", b"\x89PNG"),
        (scannet, "pose/45.txt", "-inf -inf -inf -inf\n" * 4),
        (record3d, "rgbd/3.depth", b"bvx2"),
        (record3d_exr, "depth/3.exr", b"v/1\x01"),
        (stray, "depth/000003.png", None),
    ],
)
def test_one_bad_file_costs_one_frame(written, check, caplog, layout, file, content):
    folder = written(layout)
    (folder / file).unlink() if content is None else save(folder / file, content)
    check(folder, STAMPS[:3] + STAMPS[4:])
    assert "1 images in" in caplog.text


def test_poses_as_a_spreadsheet_saves_them(make, written, check):
    folder = written(posed)
    rows = [[*numbers(make.camera_pose(t))[::-1], "ok", t] for t in STAMPS]
    save(
        folder / "poses.txt", ("\ufeffqw;qz;qy;qx;z;y;x;note;time\n" + lines(rows, ";") + ";;;\n").replace("\n", "\r\n")
    )
    check(folder)


@pytest.mark.parametrize(
    ("layout", "file", "content", "message"),
    [
        (posed, "camera.json", None, r"camera\.json is missing"),
        (posed, "camera.json", '{"width": 64, "height": 48}', r"camera\.json: fx: Field required"),
        (posed, "camera.json", json.dumps(CAMERA | {"fx": 0}), r"camera\.json: fx 0"),
        (posed, "camera.json", json.dumps(CAMERA | {"height": 36}), r"64x48, but .*camera\.json is for 64x36"),
        (posed, "poses.txt", "", r"poses\.txt holds no row"),
        (posed, "poses.txt", "0 0 0 0 0 0 0 1\n", "12 images for 1 lines"),
        (posed, "poses.txt", "\n0 1,5 0 0 0 0 0 1\n", r"poses\.txt, line 2: it has 9 values"),
        (posed, "poses.txt", "0 1m 0 0 0 0 0 1\n", "line 1: '1m' is not a number"),
        (posed, "poses.txt", "N/A 0 0 0 0 0 0 1\n1 0 0 0 0 0 0 1\n", "line 1: 'N/A' is not a number"),
        (posed, "poses.txt", "0 0 0 0 0 0 0 1\n#REF! 0 0 0 0 0 0 1\n", "line 2: '#REF!' is not a number"),
        (posed, "poses.txt", "0 0 0 0 1 2 3 1\n", "quaternion of pose 1 has length 3.87"),
        (posed, "poses.txt", "0 0 0 0 0 0 0 1\n" * 12, "only 1 of 12 frames: their times repeat"),
        (posed, "poses.txt", lines([t, *["nan"] * 7] for t in STAMPS), "no frame: they have no pose"),
        (tum, "groundtruth.txt", None, r"groundtruth\.txt is missing"),
        (tum, "groundtruth.txt", "5 0 0 0 0 0 0 1\n", r"runs from 5\.00 to 5\.00 s, and rgb\.txt from 100\.00"),
        (scannet, "intrinsic/intrinsic_color.txt", None, "--export_intrinsics"),
        (scannet, "pose/0.txt", "2 0 0 0\n" * 4, r"0\.txt is no rigid"),
        (record3d, "metadata", "{", "metadata: Invalid JSON"),
        (record3d, "metadata", json.dumps({"w": 4, "h": 3, "K": [2] * 9}), "no camera motion"),
        (stray, "rgb.mp4", b"ftyp", r"rgb\.mp4 is not a whole video"),
        (stray, "odometry.csv", "1, 2, 3\n", "no column 'timestamp'"),
    ],
)
def test_what_cannot_be_read_is_refused_in_one_line(written, settings, layout, file, content, message):
    folder = written(layout)
    (folder / file).unlink() if content is None else save(folder / file, content)
    with pytest.raises(InputError, match=message) as refusal:
        list(read_recording(folder, settings))
    assert str(folder) in str(refusal.value) and "\n" not in str(refusal.value)


def test_what_is_no_recording_is_refused(written, settings, tmp_path):
    for name, message in (("a.r3d", "not a whole zip"), ("a.sens", "SensReader"), ("a.txt", "not an MCAP")):
        save(tmp_path / name, "hello")
        with pytest.raises(InputError, match=message):
            read_recording(tmp_path / name, settings)
    with pytest.raises(InputError, match=r"holds no \.mcap.*poses\.txt.*Record3D"):
        read_recording(tmp_path, settings)
    with pytest.raises(InputError, match="no topics"):
        read_recording(written(posed), settings, TopicChoice(color_topic="/image"))
