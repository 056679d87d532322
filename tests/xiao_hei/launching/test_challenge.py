"""The `panorama` robot and the `challenge` profile: one stack, in the order of these tests."""

import math

import numpy as np
import pytest

from xiao_hei_app.bags import read_bag
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.sensing.frame import Frame, Terrain

CLOUD = "sensor_msgs/PointCloud2"
SENSORS = {"/camera/image", "/registered_scan", "/sensor_scan", "/terrain_map", "/terrain_map_ext", "/state_estimation"}
WAYPOINTS = "/way_point_with_heading"
DEADMAN = "/xiao_hei/halted"  # only its silence counts: the simulated base then stops


@pytest.fixture(scope="module")
def stack(launch, room):
    deadline = {"nav_task1_max_question_s": 10}
    with launch(
        "sim", home=room, robot="panorama", profile="challenge", detector="sim-labels", record=True, **deadline
    ) as stack:
        stack.health("exploring")
        stack.listen(WAYPOINTS, "geometry_msgs/Pose2D")
        yield stack


def layout(cloud):
    return cloud.header.frame_id, cloud.point_step, {field.name: field.offset for field in cloud.fields}


def test_only_the_challenges_topics_pass_between_the_nodes(stack):
    def names(topics):
        return {name for name, _ in topics} - {"/rosout", "/parameter_events"}

    assert names(stack.node.get_publisher_names_and_types_by_node("xiao_hei_sim", "/")) == SENSORS
    assert names(stack.node.get_subscriber_names_and_types_by_node("xiao_hei_sim", "/")) == {WAYPOINTS, DEADMAN}
    assert names(stack.node.get_subscriber_names_and_types_by_node("xiao_hei", "/")) <= SENSORS | {
        "/challenge_question"
    }


def test_the_layouts_are_the_challenges(stack):
    image = stack.first("/camera/image", "sensor_msgs/Image")
    assert (image.width, image.height, image.encoding, len(image.data)) == (1920, 640, "bgr8", 1920 * 640 * 3)
    xyz, sweep = {"x": 0, "y": 4, "z": 8}, stack.first("/registered_scan", CLOUD)
    assert layout(sweep) == ("map", 16, xyz)
    assert 9000 <= sweep.width <= 11000
    assert layout(stack.first("/sensor_scan", CLOUD)) == ("sensor_at_scan", 16, xyz)
    for topic in ("/terrain_map", "/terrain_map_ext"):
        assert layout(stack.first(topic, CLOUD)) == ("map", 32, xyz | {"intensity": 16})
    odometry = stack.first("/state_estimation", "nav_msgs/Odometry")
    assert (odometry.header.frame_id, odometry.child_frame_id, odometry.pose.pose.position.z) == ("map", "sensor", 0.75)


def test_a_reference_a_count_and_a_route(stack):
    stack.await_objects("sofa", "potted plant", "chair", "chair")
    stack.answer("Find the sofa.", lambda answer: answer["type"] == "object_reference")
    marker = stack.first("/selected_object_marker", "visualization_msgs/Marker", latched=True)
    assert math.dist((marker.pose.position.x, marker.pose.position.y), (4.4, 2)) < 0.4

    stack.answer("How many chairs are there?", lambda answer: answer["type"] == "numerical")
    assert stack.first("/numerical_response", "std_msgs/Int32", latched=True).data == 2

    route = "First go near the potted plant, then stop at the sofa."
    answer = stack.answer(route, lambda answer: answer["type"] == "instruction_following")
    stack.health("idle")
    assert [leg["action"] for leg in answer["legs"]][-1] == "go_near"
    missed_by = min(math.dist((sent.x, sent.y), answer["waypoints"][-1]) for sent in stack.heard[WAYPOINTS])
    assert missed_by < 0.02, (stack.out / "trace.jsonl").read_text()

    stack.ctrl_c()
    assert stack.wait() == 0
    simulation = stack.file("simulation.json")
    assert simulation["contacts"] == 0
    assert min(math.dist(pose[:2], stack.true_object("potted plant").position[:2]) for pose in simulation["path"]) < 1.5
    assert math.dist(simulation["path"][-1][:2], stack.true_object("sofa").position[:2]) < 2


def test_the_recording_reads_as_a_challenge_bag(stack, settings):
    readings = read_bag(stack.out / "bag", settings)
    frame = next(reading for reading in readings if isinstance(reading, Frame))
    terrain = next(reading for reading in readings if isinstance(reading, Terrain))
    assert frame.camera == Panorama(1920, 640)
    assert frame.pose[2, 3] == pytest.approx(0.85)
    assert stack.true_object("sofa").box.contains(frame.points.astype(float), 0.05).sum() > 50
    on_floor, on_sofa = (np.linalg.norm(terrain.points - place, axis=1) < 0.5 for place in ((2.5, 2), (4.2, 2)))
    assert terrain.heights[on_floor].max() < 0.05 < 0.3 < terrain.heights[on_sofa].max()
