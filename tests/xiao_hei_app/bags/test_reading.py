import tracemalloc

import numpy as np
import pytest

from xiao_hei_app.bags import read_bag
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.sensing.frame import Frame, Scan, Terrain

STAMPS = [100 + index / 2 for index in range(8)]


def on(log, topic):
    return [entry for entry in log if entry[0] == topic]


def without(log, topic):
    return [entry for entry in log if entry[0] != topic]


def test_a_clean_bag(make, read, check):
    check(read(make.drive(STAMPS)))


def test_a_fast_camera_is_thinned(make, read, check):
    check(read(make.drive([100 + index / 10 for index in range(38)])))


@pytest.mark.parametrize(
    ("topic", "delay"),
    [("/tf", 0.4), ("/tf", 3), ("/tf_static", 60), ("/cam/rgb/image", 3), ("/cam/depth/image", 3)],
)
def test_the_pose_is_that_of_the_stamp_however_late_things_were_logged(make, read, check, topic, delay):
    log = make.drive(STAMPS)
    for entry in on(log, topic):
        entry[1] += delay
    check(read(log))


@pytest.mark.parametrize("logged", [90, 200])
def test_camera_info_sent_once(make, read, check, logged):
    check(read([*without(make.drive(STAMPS), "/cam/rgb/camera_info"), ["/cam/rgb/camera_info", logged, make.info()]]))


def test_namespaces_and_leading_slashes(make, read, check):
    check(read([["/bot" + topic, *rest] for topic, *rest in make.drive(STAMPS, slash="/")]))


def test_odom_stands_in_for_a_missing_map(make, read):
    for frames in (read(make.drive(STAMPS, with_map=False)), read(make.drive(STAMPS), map_frame="odom")):
        assert frames[3].pose == pytest.approx(make.base_in_odom(STAMPS[3]) @ make.mount(), abs=1e-6)


def test_depth_has_its_own_size_frame_and_stamp(make, read):
    beside = Pose2D(0.05, 0).matrix()
    log = without(make.drive(STAMPS), "/cam/depth/image")
    log.append(["/tf_static", 99, make.tf(0, ("optical", "infrared", beside))])
    log.append(["/cam/depth/camera_info", 99, make.info(frame="infrared", shrink=2)])
    for stamp in np.add(STAMPS, 0.12):
        log.append(
            ["/cam/depth/image", stamp, make.image(make.millimetres(stamp)[::2, ::2], "16UC1", stamp, "infrared")]
        )
    frames = read(log)
    assert len(frames) == len(STAMPS)
    for frame in frames:
        assert (frame.camera.fx, frame.depth.camera.fx, frame.depth.metres.shape) == (30, 15, (12, 16))
        assert frame.depth.pose == pytest.approx(make.camera_pose(frame.stamp + 0.12) @ beside, abs=1e-6)


@pytest.mark.parametrize("tf_delay", [-0.3, 0, 0.3])
def test_work_goes_on_after_time_jumps_back(make, read, check, caplog, tf_delay):
    log = make.drive(STAMPS) + [[topic, logged + 4.5, message] for topic, logged, message in make.drive(STAMPS)]
    for entry in on(log, "/tf"):
        entry[1] += tf_delay
    check(read(log), STAMPS * 2)
    assert "jumped back" in caplog.text


def test_no_pose_from_before_a_reset_is_used_after_it(make, read):
    after = [[topic, logged + 5, message] for topic, logged, message in make.drive(STAMPS)]
    for entry in on(after, "/tf"):
        entry[1] += 0.6
        entry[2].transforms[1].transform.translation.z = 1.0
    heights = [frame.pose[2, 3] - make.CAMERA_HEIGHT for frame in read(make.drive(STAMPS) + after)]
    assert heights == pytest.approx([0] * len(STAMPS) + [1] * len(STAMPS))


def test_scans_come_in_the_map_frame(make, read):
    readings = read(make.drive(STAMPS) + [["/lidar", stamp, make.scan([1, 2], stamp)] for stamp in STAMPS])
    scans = [reading for reading in readings if isinstance(reading, Scan)]
    assert len(scans) == sum(isinstance(reading, Frame) for reading in readings) == len(STAMPS)
    assert scans[2].ends[0] == pytest.approx(
        (make.ODOM_IN_MAP.matrix() @ make.base_in_odom(STAMPS[2]) @ [1, 0, 0, 1])[:2]
    )


@pytest.mark.parametrize(("namespace", "compressed"), [("", False), ("/bot", True)])
def test_a_challenge_bag_whose_odometry_comes_late(make, read, namespace, compressed):
    log = [entry for entry in make.challenge(STAMPS, compressed) if entry[0] != "/state_estimation" or entry[1] >= 102]
    readings = read([[namespace + topic, *rest] for topic, *rest in log])
    frames = [reading for reading in readings if isinstance(reading, Frame)]
    assert [frame.stamp for frame in frames] == STAMPS[4:]
    assert np.array_equal(frames[0].image, make.picture(102))
    assert frames[0].pose[:3, 3] == pytest.approx([2, 0, 0.85])
    assert frames[0].points.tolist() == [[1, 2, 0.5]]
    assert sum(isinstance(reading, Terrain) for reading in readings) == len(STAMPS)


def test_two_cameras_are_listed_with_the_flag_that_picks_one(make, read, check):
    log = make.drive(STAMPS) + [["/rear/image", t, make.image(make.picture(0), "rgb8", t, "rear")] for t in STAMPS]
    log.append(["/rear/camera_info", 100, make.info(frame="rear")])
    check(read(log))  # the depth belongs to only one of them
    log.append(["/rear/depth", 100, make.image(make.millimetres(0), "16UC1", frame="rear")])
    with pytest.raises(InputError, match="/cam/rgb/image, /rear/image; pick one with --color-topic"):
        read(log)
    with pytest.raises(InputError, match=r"--color-topic /front: no such colour topic.*/rear/image"):
        read(log, color_topic="/front")
    check(read(log, color_topic="cam/rgb/image"))


def test_infrared_and_compressed_copies_are_no_rivals(make, read, check):
    log = make.drive(STAMPS)
    log.append(["/cam/infra/image", 100, make.image(make.picture(0)[..., 0], "mono8")])
    log.append(["/cam/rgb/image/compressed", 100, make.compressed(make.picture(0), "jpeg")])
    check(read(log))


@pytest.mark.parametrize(
    ("topic", "message"),
    [
        ("/cam/rgb/image", "no camera.*/cam/depth/image"),
        ("/cam/depth/image", "no depth.*/cam/rgb/image"),
        ("/cam/rgb/camera_info", "no CameraInfo for /cam/rgb/image"),
        ("/tf", "no transform.*'optical'.*base_link > optical"),
        ("/tf_static", "no transform.*'optical'.*map > base_link, odom"),
    ],
)
def test_what_a_bag_lacks_is_named_before_any_reading_is_asked_for(make, write_bag, settings, topic, message):
    with pytest.raises(InputError, match=message):
        read_bag(write_bag(without(make.drive(STAMPS), topic)), settings)


def test_an_unsupported_encoding_is_named(make, read):
    log = make.drive(STAMPS)
    for entry in on(log, "/cam/rgb/image"):
        entry[2].encoding = "yuv411"
    with pytest.raises(InputError, match=r"/cam/rgb/image: unknown .* 'yuv411'"):
        read(log)


def test_one_damaged_image_costs_one_frame(make, read, check, caplog):
    log = make.drive(STAMPS)
    on(log, "/cam/rgb/image")[0][2].height += 1
    check(read(log), STAMPS[1:])
    assert "1 of 8 messages on /cam/rgb/image were skipped" in caplog.text


def test_implausible_depth_names_the_override(make, write_bag, settings, check, caplog):
    log = make.drive(STAMPS)
    for entry in on(log, "/cam/depth/image"):
        entry[2] = make.image(make.millimetres(entry[1]).astype(np.float32), "32FC1", entry[1])
    bag = write_bag(log)
    check(list(read_bag(bag, settings.model_copy(update={"depth_scale": 0.001}))))
    assert not caplog.text
    list(read_bag(bag, settings))
    assert caplog.text.count("XIAO_HEI_DEPTH_SCALE") == 1


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_memory_does_not_grow_with_the_bag(make, write_bag, settings, storage):
    def peak(count):
        log = make.drive([100 + index / 2 for index in range(count)])
        for entry in on(log, "/cam/rgb/image"):
            entry[2] = make.image(np.zeros((240, 320, 3), np.uint8), "rgb8", entry[1])
        readings = read_bag(write_bag(log, storage), settings)
        tracemalloc.start()
        try:
            assert sum(1 for _ in readings) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(120) < 1.1 * peak(25)
