"""One simulated stack on the `nav2` profile, taken through its life in the order of these tests."""

import json
import math

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from visualization_msgs.msg import Marker

from xiao_hei_app.bags import read_bag
from xiao_hei_core.language import Answer
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.sensing.frame import Frame, Scan

RUN_FILES = {"answer.json", "scene.json", "config.json", "trace.jsonl", "report.html", "timing.json", "truth.json"}
MAT = [[0.1, 0.1], [2.0, 0.1], [2.0, 1.0], [0.1, 1.0]]


@pytest.fixture(scope="module")
def stack(launch, room):
    given = {"nav_task1_max_question_s": 6, "keep_out_zones": MAT}
    with launch("sim", home=room, detector="sim-labels", record=True, **given) as stack:
        stack.listen("/selected_object_marker", "visualization_msgs/Marker")
        yield stack


def test_stop_holds_the_base_until_resume(stack):
    stack.await_motion()
    assert stack.trigger("/xiao_hei/stop").success
    still = stack.await_motion(False)
    assert stack.health("stopped on request").level == DiagnosticStatus.WARN
    later = stack.first(
        "/odom", "nav_msgs/Odometry", lambda message: message.header.stamp.sec > still.header.stamp.sec + 1
    )
    assert later.pose.pose == still.pose.pose
    assert stack.trigger("/xiao_hei/resume").success
    stack.await_motion()


def test_the_base_halts_when_the_app_hangs_and_goes_on_when_it_is_back(stack):
    app = stack.member("xiao_hei_app.nodes.app")
    for _ in range(10):  # a goal may happen to end by itself
        stack.await_motion()
        app.suspend()
        stack.await_motion(False)
        halted = "the base halts" in stack.log
        app.resume()
        if halted:
            break
    assert halted
    stack.await_motion()


def test_a_question_that_cannot_be_read_is_refused_and_the_node_goes_on(stack):
    assert stack.answer("   ", lambda answer: "error" in answer)["error"]
    assert stack.health("exploring").level == DiagnosticStatus.OK


def test_a_reference_gives_one_marker_however_often_it_is_asked(stack):
    stack.await_objects("sofa", "chair", "chair")
    answer = stack.answer("Find the sofa.", lambda answer: "type" in answer)
    assert (answer["label"], answer["answered_by"], answer["detector"]) == ("sofa", "solver", "sim-labels")
    stack.ask("Find the sofa.")
    stack.health("")
    stack.health("")
    (marker,) = stack.heard["/selected_object_marker"]
    assert (marker.type, marker.header.frame_id, marker.ns, marker.id) == (
        Marker.CUBE,
        "map",
        "sofa",
        answer["object_id"],
    )
    assert [marker.pose.position.x, marker.pose.position.y, marker.pose.position.z] == pytest.approx(answer["position"])
    assert [marker.scale.x, marker.scale.y, marker.scale.z] == pytest.approx(answer["size"])


def test_a_late_listener_gets_the_scene_the_boxes_and_the_map(stack):
    scene = Scene.model_validate(stack.scene())
    sofa = next(thing for thing in scene.objects if thing.label == "sofa")
    markers = stack.first("/xiao_hei/objects", "visualization_msgs/MarkerArray", latched=True).markers
    assert (sofa.object_id, "sofa") in [(marker.id, marker.text) for marker in markers]
    assert [[point.x, point.y] for point in markers[-1].points] == [*MAT, MAT[0]]
    grid = stack.first("/xiao_hei/map", "nav_msgs/OccupancyGrid", latched=True)

    def around(x, y):
        origin, steps = grid.info.origin.position, range(-2, 3)
        column, row = (int(offset / grid.info.resolution) for offset in (x - origin.x, y - origin.y))
        return {grid.data[(row + down) * grid.info.width + column + right] for down in steps for right in steps}

    assert grid.header.frame_id == "map"
    assert around(2.5, 2) == {0}
    assert 100 in around(2.5, 0)


def test_other_text_is_a_new_question(stack):
    answer = stack.answer("How many chairs are there?", lambda answer: answer.get("type") == "numerical")
    assert answer["count"] == stack.first("/numerical_response", "std_msgs/Int32", latched=True).data == 2


def test_ctrl_c_writes_the_run_folder_and_leaves_no_process(stack):
    stack.ctrl_c()
    assert stack.wait() == 0
    assert not stack.survivors()
    assert {file.name for file in stack.out.iterdir()} >= RUN_FILES
    assert stack.file("simulation.json")["contacts"] == 0
    events = [json.loads(line) for line in (stack.out / "trace.jsonl").read_text().splitlines()]
    assert [event["text"] for event in events if event["event"] == "question"] == [
        "Find the sofa.",
        "How many chairs are there?",
    ]
    assert "Answer: 2 [detector: sim-labels]" in stack.stdout
    assert f"Report: {stack.out / 'report.html'}" in stack.stdout


def test_the_recording_holds_every_frame_with_its_pose(stack, settings):
    assert [file.suffix for file in sorted((stack.out / "bag").glob("[!.]*"))] == [".mcap", ".yaml"]
    path, frames, scans = stack.file("simulation.json")["path"], 0, 0
    for reading in read_bag(stack.out / "bag", settings):
        scans += isinstance(reading, Scan)
        if isinstance(reading, Frame):
            frames += 1
            assert min(math.dist(reading.pose[:2, 3], pose[:2]) for pose in path) < 0.15
    assert scans > frames >= stack.file("timing.json")["frames_fused"]


def test_the_recording_plays_into_the_live_nodes(stack, launch, labels_url):
    bag, question = stack.out / "bag", "Find the sofa."
    with launch("replay", bag=bag, rate=2, question=question, perception_base_url=labels_url) as replay:
        assert replay.wait() == 0
        assert Answer(**replay.file("answer.json")).box.iou(stack.true_object("sofa").box) >= 0.25
        assert not replay.survivors()
