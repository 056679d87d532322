"""The forms in which real robots leave one drive. Each must give the plain form's frames."""

from dataclasses import replace

import numpy as np
import pytest

from xiao_hei_app.bags.reading import bag_topics
from xiao_hei_app.bags.storage import open_bag
from xiao_hei_app.sensors.kinds import BUNDLES, Types
from xiao_hei_app.sensors.survey import TopicChoice
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import BODY_FROM_OPTICAL, Pose2D, invert

STAMPS = [100 + index / 2 for index in range(8)]
COLOR, DEPTH, INFO = "/cam/rgb/image", "/cam/depth/image", "/cam/rgb/camera_info"


def without(log, *topics):
    return [entry for entry in log if entry[0] not in topics]


def base(make, stamp):
    return make.ODOM_IN_MAP.matrix() @ make.base_in_odom(stamp)


def as_pose(make, kind, stamp, matrix, parent="map", child="base_link"):
    odometry = make.odometry(stamp, matrix, parent, child)
    if kind == "Odometry":
        return odometry
    if kind == "TransformStamped":
        return make.tf(stamp, (parent, child, matrix)).transforms[0]
    return make.new(
        f"geometry_msgs/{kind}", odometry.header, odometry.pose.pose if kind == "PoseStamped" else odometry.pose
    )


@pytest.mark.parametrize("kind", ["Odometry", "PoseStamped", "PoseWithCovarianceStamped", "TransformStamped"])
def test_a_pose_topic_stands_in_for_tf(make, read, check, kind):
    log = without(make.drive(STAMPS), "/tf")
    log += [["/slam/pose", t, as_pose(make, kind, t, base(make, t), "camera_init")] for t in STAMPS]
    log.append(["/goal_pose", 100, as_pose(make, "PoseStamped", 100, np.eye(4))])
    log.append(["/cam/seen", 100, as_pose(make, "PoseStamped", 100, np.eye(4), "optical")])
    check(read(log))


@pytest.mark.parametrize(
    ("child", "mounted", "turn"),
    [("optical", True, np.eye(4)), ("optical", False, np.eye(4)), ("camera_link", False, invert(BODY_FROM_OPTICAL))],
)
def test_odometry_of_the_camera_itself(make, read, check, child, mounted, turn):
    log = without(make.drive(STAMPS), "/tf", *["/tf_static"] * (not mounted))
    check(read(log + [["/vo", t, make.odometry(t, make.camera_pose(t) @ turn, "odom", child)] for t in STAMPS]))


def test_odometry_fills_a_gap_between_a_localiser_and_a_moving_head(make, read, check):
    log = without(make.drive(STAMPS), "/tf", "/tf_static")
    for t in STAMPS:
        edges = ("map", "odom", make.ODOM_IN_MAP.matrix()), ("base_link", "optical", make.mount())
        log += [
            ["/tf", t, make.tf(t, *edges)],
            ["/odom", t, make.odometry(t, make.base_in_odom(t), "odom", "base_link")],
        ]
    check(read(log))


def test_a_pose_topic_is_used_only_where_it_is_needed_and_can_be(make, read, check):
    wrong = [["/odom", t, make.odometry(t, np.eye(4), "odom", "base_link")] for t in STAMPS]
    check(read(make.drive(STAMPS) + wrong))
    right = [["/vio", t, make.odometry(t, base(make, t), "odom", "base_link")] for t in STAMPS]
    check(read(without(make.drive(STAMPS), "/tf") + wrong + right, pose_topic="vio"))
    with pytest.raises(InputError, match=r"'optical'.*/tf_static"):
        read(without(make.drive(STAMPS), "/tf", "/tf_static") + right)


def test_the_root_of_the_tree_is_the_fixed_frame_whatever_its_name(make, read, check):
    log = without(make.drive(STAMPS), "/tf")
    check(read(log + [["/tf", t, make.tf(t, ("odom_combined", "base_link", base(make, t)))] for t in STAMPS]))


@pytest.mark.parametrize("frame", ["optical", "body", "base_link"])
def test_an_organised_cloud_stands_in_for_depth(make, read, check, frame):
    from_optical = {"optical": np.eye(4), "body": BODY_FROM_OPTICAL, "base_link": make.mount()}[frame]
    log = without(make.drive(STAMPS), DEPTH) + [
        ["/cam/points", t, make.organised(t, frame, from_optical)] for t in STAMPS
    ]
    log.append(["/tf_static", 99, make.tf(0, ("optical", "body", invert(BODY_FROM_OPTICAL)))])
    check(frames := read(log))
    assert frames[2].depth.camera.rays() == pytest.approx(frames[2].camera.rays(), abs=1e-4)
    assert frames[2].depth.pose == pytest.approx(frames[2].pose, abs=1e-6)


@pytest.mark.parametrize(("rows", "message"), [(1, "must be organised"), (4, "/points: .*not those of a camera")])
def test_a_cloud_that_is_no_image_is_refused(make, read, rows, message):
    points = dict(zip("xyz", np.random.default_rng(0).normal(size=(3, 64)), strict=True))
    with pytest.raises(InputError, match=message):
        read(
            without(make.drive(STAMPS), DEPTH)
            + [["/points", t, make.cloud(points, [0, 4, 8], 12, t, rows=rows)] for t in STAMPS]
        )


@pytest.mark.parametrize("form", ["raw", "compressed", "realsense"])
def test_colour_and_depth_in_one_message(make, read, check, form):
    log = without(make.drive(STAMPS), COLOR, DEPTH, INFO)
    for t in STAMPS:
        raw = [make.image(make.picture(t), "rgb8", t), make.image(make.millimetres(t), "16UC1", t)]
        packed = [make.compressed(pixels, "png", 0, "") for pixels in (make.picture(t), make.millimetres(t))]
        for unused in raw if form == "compressed" else packed:
            unused.data = unused.data[:0]
        kind, parts = (
            ("realsense2_camera_msgs/RGBD", raw) if form == "realsense" else ("rtabmap_msgs/RGBDImage", raw + packed)
        )
        log.append(["/rgbd", t, make.new(kind, make.header(t, "optical"), make.info(t), make.info(t), *parts)])
    check(read(log))


@pytest.mark.parametrize("kind", BUNDLES)
def test_bundles_are_known_without_a_definition(kind):
    known = Types()
    known.learn(kind)
    assert "rgb_camera_info" in known.store.generate_msgdef(kind, ros_version=2)[0]


def video(make, packets, package, codec):
    log = without(make.drive(STAMPS), COLOR)
    for index, (stamp, data) in enumerate(packets):
        header = make.header(stamp, "optical")
        if package == "foxglove":
            message = make.new("foxglove_msgs/CompressedVideo", header.stamp, "optical", data, codec)
        else:
            message = make.new("ffmpeg_image_transport_msgs/FFMPEGPacket", header, 64, 48, codec, index, 0, False, data)
        log.append([f"{COLOR}/{package}", 100 + index / 10, message])
    return log


@pytest.mark.parametrize(
    ("package", "codec", "encoder", "options"),
    [
        ("ffmpeg", "libx264", "libx264", "bframes=2:b-adapt=0"),
        ("ffmpeg", "hevc;nv12;bgr8;bgr8", "libx265", "log-level=none:pools=none"),
        ("foxglove", "h264", "libx264", "bframes=0"),
    ],
)
def test_video_packets_are_decoded_before_they_are_thinned(make, read, package, codec, encoder, options):
    frames = read(video(make, make.packets(np.arange(1000, 1036) / 10, encoder, options), package, codec))
    assert [frame.stamp for frame in frames] == pytest.approx(STAMPS)
    assert all(np.abs(frame.image - 1.0 * make.tinted(frame.stamp)).max() < 5 for frame in frames)


def test_a_video_starts_at_its_first_key_frame(make, read):
    packets = make.packets(np.arange(1000, 1036) / 10, options="bframes=0:keyint=10")
    assert [frame.stamp for frame in read(video(make, packets[3:], "foxglove", "h264"))] == pytest.approx(STAMPS[2:])
    with pytest.raises(InputError, match=f"no key frame has come on {COLOR}/foxglove"):
        read(video(make, packets[3:9], "foxglove", "h264"))
    with pytest.raises(InputError, match=f"{COLOR}/ffmpeg: unknown video codec 'prores'"):
        read(video(make, packets, "ffmpeg", "prores"))


DRIVERS = {  # topic, encoding and frame; colour and depth to be chosen come first
    "zed": """/zed/rgb/image_rect_color bgra8 optical, /zed/depth/depth_registered 32FC1 optical,
        /zed/left/image_rect_color bgra8 optical, /zed/left_raw/image_raw_color bgra8 optical,
        /zed/left/image_rect_gray mono8 optical, /zed/right/image_rect_color bgra8 right,
        /zed/stereo/image_rect_color bgra8 middle, /zed/confidence/confidence_map 32FC1 optical,
        /zed/disparity/image 32FC1 optical""",
    "oak": """/oak/rgb/image_rect bgr8 optical, /oak/stereo/image_raw 16UC1 optical, /oak/rgb/image_raw bgr8 optical,
        /oak/rgb/preview/image_raw bgr8 optical, /oak/left/image_raw mono8 left, /oak/right/image_rect mono8 right,
        /oak/nn/passthrough/image_raw bgr8 optical""",
    "oak, depth of the right eye": """/oak/rgb/image_raw bgr8 optical, /oak/stereo/image_raw 16UC1 right,
        /oak/left/image_raw mono8 left, /oak/right/image_rect mono8 right""",
    "realsense": """/d/color/image_raw rgb8 optical, /d/aligned_depth_to_color/image_raw 16UC1 optical,
        /d/depth/image_rect_raw 16UC1 left, /d/infra1/image_rect_raw mono8 left""",
    "azure kinect": """/rgb/image_raw bgra8 optical, /depth_to_rgb/image_raw 32FC1 optical, /ir/image_raw mono16 left,
        /depth/image_raw 32FC1 left, /rgb_to_depth/image_raw bgra8 left""",
    "kinect": """/camera/rgb/image_rect_color rgb8 optical, /camera/depth/image_raw 16UC1 left,
        /camera/rgb/image_raw bayer_grbg8 optical, /camera/ir/image_raw mono16 left""",
}


@pytest.mark.parametrize("driver", DRIVERS)
def test_the_streams_of_a_whole_driver_need_no_flag(make, write_bag, driver):
    log, streams = (
        without(make.drive(STAMPS[:1]), COLOR, DEPTH, INFO),
        [one.split() for one in DRIVERS[driver].split(",")],
    )
    for topic, encoding, frame in streams:
        log.append([topic, 100, make.image(make.picture(0), encoding, frame=frame)])
        log.append([f"{topic.rpartition('/')[0]}/camera_info", 100, make.info(frame=frame)])
    with open_bag(write_bag(log)) as bag:
        topics = bag_topics(bag, TopicChoice())
    assert (topics.color, topics.depth) == (streams[0][0], streams[1][0])
    assert topics.color_info == f"{topics.color.rpartition('/')[0]}/camera_info"


def test_registered_depth_is_rectified_as_its_colour_image_is(make, read):
    log = [[topic.replace(COLOR, f"{COLOR}_rect"), *rest] for topic, *rest in make.drive(STAMPS)]
    for topic, _, info in log:
        if topic == INFO:
            info.p[[0, 5, 2, 6]], info.d[0] = (25, 25, 14, 13), 0.4
    frame = read(log)[0]
    assert (frame.camera.fx, frame.depth.camera.fx) == (25, 25)
    assert np.array_equal(frame.image, make.picture(100))


def restamp(make, log, topics, change):
    def changed(message, logged):
        if hasattr(message, "transforms"):
            return replace(message, transforms=[changed(item, logged) for item in message.transforms])
        return replace(message, header=make.header(change(logged), message.header.frame_id))

    return [[topic, at, changed(message, at) if topic in topics else message] for topic, at, message in log]


@pytest.mark.parametrize("topics", [(COLOR, DEPTH), (COLOR,), (DEPTH,)], ids=["both", "colour", "depth"])
@pytest.mark.parametrize(
    "change",
    [lambda t: 0, lambda t: t + 1.7e9, lambda t: t - 90, lambda t: t - 2],
    ids=["zero", "wall", "boot", "slow"],
)
def test_stamps_on_another_clock_are_put_on_the_poses(make, read, caplog, topics, change):
    frames = read(restamp(make, make.drive(STAMPS), topics, change))
    assert [frame.stamp for frame in frames] == pytest.approx(STAMPS, abs=1e-5)
    for frame, stamp in zip(frames, STAMPS, strict=True):
        assert np.array_equal(frame.image, make.picture(stamp))
        assert frame.depth.metres[1:] == pytest.approx(make.millimetres(stamp)[1:] / 1000)
        assert np.stack([frame.pose, frame.depth.pose]) == pytest.approx(
            np.stack([make.camera_pose(stamp)] * 2), abs=1e-5
        )
    assert topics[0] in caplog.text


@pytest.mark.parametrize("topics", [("/tf",), ("/tf", COLOR, DEPTH)])
def test_poses_with_no_stamps_take_their_log_times(make, read, topics):
    frames = read(restamp(make, make.drive(STAMPS), topics, lambda _: 0))
    assert np.array([frame.pose for frame in frames]) == pytest.approx(
        np.array([make.camera_pose(t) for t in STAMPS]), abs=1e-5
    )


def test_a_localiser_that_dates_ahead_does_not_set_the_clock(make, read):
    log = restamp(make, make.drive(STAMPS, with_map=False), (COLOR, DEPTH), lambda _: 0)
    log += [["/tf", t, make.tf(t + 1, ("map", "odom", Pose2D(1, 0).matrix()))] for t in np.arange(98.5, 104, 0.05)]
    assert [frame.stamp for frame in read(log)] == pytest.approx(STAMPS, abs=1e-5)


def test_a_camera_whose_clock_is_set_on_the_way(make, read):
    stamps = [100 + index / 2 for index in range(30)]
    frames = read(restamp(make, make.drive(stamps), (COLOR, DEPTH), lambda t: t - 80 * (t < 107)))
    assert [frame.stamp for frame in frames] == pytest.approx(stamps, abs=1e-5)


def test_stamps_that_stand_still_are_refused(make, read):
    with pytest.raises(InputError, match=r"only 1 of 8 frames: their stamps are all 100\.00 s"):
        read(restamp(make, make.drive(STAMPS), (COLOR, DEPTH), lambda _: 100))


def test_poses_from_another_time_altogether_are_refused(make, read):
    earlier = [entry for entry in make.drive(np.subtract(STAMPS, 50)) if entry[0] == "/tf"]
    with pytest.raises(InputError, match=r"gives no frame: no transform .* at 103\.50 s; it is known from 49"):
        read(without(make.drive(STAMPS), "/tf") + earlier)
