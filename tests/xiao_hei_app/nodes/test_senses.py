"""The faults that the bag reader is tested on, over live topics."""

from dataclasses import replace

import numpy as np
import pytest
from rclpy.qos import QoSProfile, qos_profile_sensor_data
from rosbags.typesys import Stores, get_typestore
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from xiao_hei_app.nodes import senses as senses_module
from xiao_hei_app.nodes.inputs import message_class
from xiao_hei_app.nodes.messages import LATCHED
from xiao_hei_app.nodes.outputs import Outputs
from xiao_hei_app.nodes.senses import Senses
from xiao_hei_app.options import AppOptions
from xiao_hei_core.geometry import Pose2D, invert, rigid
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.scene.model import Scene
from xiao_hei_sim import open_world

STORE = get_typestore(Stores.ROS2_JAZZY)
STAMPS = [100 + index / 2 for index in range(12)]
COLOR, DEPTH, INFO = "/cam/rgb/image", "/cam/depth/image", "/cam/rgb/camera_info"


class Live:
    """Publishes a log, in its order, to a `Senses`."""

    def __init__(self, process, until, settings):
        self._process, self._until, self._settings = process, until, settings
        self._publishers = {}
        self.senses, self.frames = None, []

    def play(self, log, qos=None, **options):
        self.senses = self.senses or Senses(self._process.node, AppOptions(**options), self._settings)
        for topic, _, message in log:
            if topic not in self._publishers:
                offered = LATCHED if topic.endswith("_static") else qos or QoSProfile(depth=10)
                kind = message_class(message.__msgtype__)
                self._publishers[topic] = self._process.node.create_publisher(kind, topic, offered)
        self.senses.refresh()
        for topic, _, message in sorted(log, key=lambda entry: entry[1]):
            self._publishers[topic].publish(bytes(STORE.serialize_cdr(message, message.__msgtype__)))
            self._process.catch_up(1.0)  # within a process, a message has been delivered when `publish` returns
            self.senses.refresh()
            if self.senses.frame is not None and self.senses.frame not in self.frames:
                self.frames.append(self.senses.frame)
        return self.frames

    def await_fault(self, *parts):
        def named():
            self.senses.refresh()
            return all(part in (self.senses.fault or "") for part in parts)

        self._until(named)


@pytest.fixture
def live(process, until, settings, monkeypatch):
    monkeypatch.setattr(senses_module, "SETTLE_S", 0.0)
    return Live(process, until, settings)


@pytest.fixture
def check(check_frames):
    def check(frames, stamps=STAMPS):
        check_frames(frames, stamps)
        assert all(np.isnan(frame.depth.metres[0, :3]).all() for frame in frames)

    return check


def without(log, topic):
    return [entry for entry in log if entry[0] != topic]


@pytest.mark.parametrize("qos", [None, qos_profile_sensor_data], ids=["reliable", "best effort"])
def test_topics_are_found_by_type(make, live, check, qos):
    check(live.play(make.drive(STAMPS), qos))
    assert live.senses.fault is None
    assert live.senses.pose().yaw == pytest.approx(0.3 + 0.5 * 5.77 - 2 * np.pi)


def test_padded_bgra_and_depth_in_metres(make, live, check):
    log = without(without(make.drive(STAMPS), COLOR), DEPTH)
    for stamp in STAMPS:
        metres = np.where(make.millimetres(stamp), make.millimetres(stamp) / 1000, np.inf).astype(np.float32)
        log.append([COLOR, stamp, make.image(make.picture(stamp)[..., [2, 1, 0, 0]], "bgra8", stamp, pad=8)])
        log.append([DEPTH, stamp, make.image(metres, "32FC1", stamp, pad=4)])
    check(live.play(log))


def test_compressed_images(make, live, check):
    log = without(without(make.drive(STAMPS), COLOR), DEPTH)
    for stamp in STAMPS:
        depth = make.compressed(make.millimetres(stamp), "16UC1; compressedDepth png", stamp, prefix=bytes(12))
        log.append([f"{COLOR}/compressed", stamp, make.compressed(make.picture(stamp), "png", stamp)])
        log.append([f"{DEPTH}/compressedDepth", stamp, depth])
    check(live.play(log))


def test_namespaces_leading_slashes_and_camera_info_sent_once(make, live, check):
    log = [*without(make.drive(STAMPS, slash="/"), INFO), [INFO, 99, make.info()]]
    check(live.play([["/bot" + topic, *rest] for topic, *rest in log]))


@pytest.mark.parametrize(("topic", "delay"), [("/tf", 0.4), ("/tf", 2), ("/tf_static", 2.2), (DEPTH, 1), (COLOR, 1)])
def test_the_pose_is_that_of_the_stamp_however_late_things_come(make, live, check, topic, delay):
    frames = live.play([[name, at + delay * (name == topic), message] for name, at, message in make.drive(STAMPS)])
    check(frames[-6:], STAMPS[-6:])


def test_odom_stands_in_for_a_missing_map(make, live):
    frames = live.play(make.drive(STAMPS, with_map=False))
    assert live.senses.map_frame == "odom"
    assert frames[3].pose == pytest.approx(make.base_in_odom(STAMPS[3]) @ make.mount(), abs=1e-6)


def test_depth_has_its_own_size_frame_and_stamp(make, live):
    beside = Pose2D(0.05, 0).matrix()
    log = without(make.drive(STAMPS), DEPTH)
    log.append(["/tf_static", 99, make.tf(0, ("optical", "infrared", beside))])
    log.append(["/cam/depth/camera_info", 99, make.info(frame="infrared", shrink=2)])
    log += [[DEPTH, t, make.image(make.millimetres(t)[::2, ::2], "16UC1", t, "infrared")] for t in np.add(STAMPS, 0.12)]
    frame = live.play(log)[-1]
    assert (frame.stamp, frame.camera.fx, frame.depth.camera.fx) == (STAMPS[-1], 30, 15)
    assert frame.depth.pose == pytest.approx(make.camera_pose(frame.stamp + 0.12) @ beside, abs=1e-6)


def test_work_goes_on_after_time_jumps_back(make, live, check):
    live.play(make.drive(STAMPS))
    check(live.play(make.drive(STAMPS)), STAMPS * 2)
    assert live.senses.fault is None


def test_odometry_and_a_cloud_stand_in_for_transforms_and_depth(make, live, check):
    log = without(without(make.drive(STAMPS), "/tf"), DEPTH)
    for stamp in STAMPS:
        base = make.ODOM_IN_MAP.matrix() @ make.base_in_odom(stamp)
        log.append(["/slam/odometry", stamp - 0.01, make.odometry(stamp, base, "camera_init", "base_link")])
        log.append(["/cam/points", stamp, make.organised(stamp)])
    check(live.play(log)[-8:], STAMPS[-8:])
    assert (live.senses.map_frame, live.senses.fault) == ("camera_init", None)


def test_images_with_no_stamps_are_dated_by_their_coming(make, live):
    log = make.drive(STAMPS)
    for topic, _, message in log:
        if topic.startswith("/cam"):
            message.header = make.header(0, "optical")
    frames = live.play(log)
    assert live.senses.fault is None
    assert [frame.stamp for frame in frames] == pytest.approx(STAMPS, abs=0.3)
    assert all(np.array_equal(frame.image, make.picture(stamp)) for frame, stamp in zip(frames, STAMPS, strict=True))


def test_video(make, live):
    log = without(make.drive(STAMPS), COLOR)
    for stamp, data in make.packets(STAMPS):
        log.append([COLOR, stamp, make.new("sensor_msgs/CompressedImage", make.header(stamp, "optical"), "h264", data)])
    frames = live.play(log)
    assert [frame.stamp for frame in frames] == STAMPS
    assert all(np.abs(frame.image - 1.0 * make.tinted(frame.stamp)).max() < 5 for frame in frames)


def test_scans_come_in_the_map_frame(make, live):
    live.play([["/lidar", stamp, make.scan([1, 2], stamp)] for stamp in STAMPS] + make.drive(STAMPS))
    ahead = make.ODOM_IN_MAP.matrix() @ make.base_in_odom(STAMPS[-1]) @ [1, 0, 0, 1]
    assert live.senses.take_ranges()[-1].ends[0] == pytest.approx(ahead[:2])


def test_a_tilted_far_world_is_levelled_and_its_goals_stay_its_own(make, live, process, until, den, settings):
    world, log = open_world(den, 0, "rgbd", settings), []
    fixed = rigid([500_000, 4_100_000, 35], Rotation.from_euler("y", 8, degrees=True).as_matrix())
    for stamp in STAMPS:
        world.drive(0, 1, 0.5)
        frame, base = world.capture(), world.pose.matrix()
        lens, millimetres = frame.camera, np.nan_to_num(frame.depth.metres * 1000).astype(np.uint16)
        k = np.array([lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1])
        edges = ("map", "base_link", fixed @ base), ("base_link", "optical", invert(base) @ frame.pose)
        log += [
            ["/tf", stamp, make.tf(stamp, *edges)],
            [INFO, stamp, replace(make.info(stamp), width=lens.width, height=lens.height, k=k)],
            [COLOR, stamp, make.image(frame.image, "rgb8", stamp)],
            [DEPTH, stamp, make.image(millimetres, "16UC1", stamp)],
        ]
    assert live.play(log)[-1].pose[2] == pytest.approx(frame.pose[2], abs=0.03)
    placement = live.senses.placement
    assert (placement.reported_frame, placement.goal_frame) == ("map_level", "map")
    assert placement.to_goal_frame(live.senses.pose()).distance_to((fixed @ base)[:2, 3]) < 0.02

    heard = []
    process.node.create_subscription(TFMessage, "/tf_static", heard.append, LATCHED)
    Outputs(process.node).world(Scene(), OccupancyGrid(), placement, Header())
    until(lambda: heard)
    (edge,) = heard[0].transforms
    assert (edge.header.frame_id, edge.child_frame_id) == ("map", "map_level")
    shift, turn = edge.transform.translation, edge.transform.rotation
    published = rigid([shift.x, shift.y, shift.z], Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix())
    assert np.allclose(published @ live.frames[-1].pose, fixed @ frame.pose, rtol=0, atol=1e-3)


def test_two_cameras_are_listed_with_the_parameter_that_picks_one(make, live):
    rear = [
        ["/rear/image", 99, make.image(make.picture(0), "rgb8", 99, "rear")],
        ["/rear/depth", 99, make.image(make.millimetres(0), "16UC1", 99, "rear")],
        ["/rear/camera_info", 99, make.info(99, "rear")],
    ]
    live.play([*rear, *make.drive(STAMPS[:2])])
    live.await_fault("/cam/rgb/image, /rear/image", "the parameter color_topic")
    assert not live.frames


def test_a_wrong_name_is_named_with_what_does_exist(make, live):
    live.play(make.drive(STAMPS[:2]), color_topic="/cam/colour")
    live.await_fault("nothing publishes /cam/colour", COLOR)


def test_a_topic_that_falls_silent_is_named(make, live):
    live.play(make.drive(STAMPS[:2]), stale_after_s=0.1)
    live.await_fault(f"nothing has come on {COLOR} for", "though it has a publisher")


def test_a_missing_transform_is_named_with_the_frames_that_exist(make, live):
    live.play(without(make.drive(STAMPS[:2]), "/tf_static"))
    live.await_fault("no transform", "'optical'", "map > base_link, odom")


def test_an_unsupported_encoding_is_named(make, live):
    live.play([*without(make.drive(STAMPS[:2]), COLOR), [COLOR, 100, make.image(make.picture(0), "yuv411")]])
    live.await_fault(COLOR, "'yuv411'")


def test_the_challenge_waits_for_odometry_that_comes_late(make, live):
    assert not live.play(without(make.challenge(STAMPS), "/state_estimation"), profile="challenge")
    live.await_fault("nothing publishes /state_estimation")
    frame = live.play(make.challenge(np.add(STAMPS, 6)))[-1]
    assert live.senses.fault is None
    assert (frame.stamp, frame.points.tolist()) == (111.5, [[1, 2, 0.5]])
    assert np.array_equal(frame.image, make.picture(111.5))
    assert frame.pose[:3, 3] == pytest.approx([11.5, 0, 0.85])
    assert live.senses.take_ranges()[-1].heights == pytest.approx([0.3])


def test_the_challenges_camera_may_be_compressed(make, live):
    frames = live.play(make.challenge(STAMPS, True), profile="challenge", color_topic="camera/image/compressed")
    assert np.array_equal(frames[-1].image, make.picture(STAMPS[-1]))


def test_the_challenges_pose_goes_stale_with_its_odometry(make, live):
    live.play(make.challenge(STAMPS[:3]), profile="challenge", stale_after_s=0.1)
    live.await_fault("/state_estimation is stale")
