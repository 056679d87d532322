"""The whole stack with OWL-ViT, in the order of these tests."""

import math
import time

import pytest

from xiao_hei_core.scene.box import Box


@pytest.fixture(scope="module")
def stack(launch, room):
    with launch("sim", home=room, nav_task1_max_question_s=10) as stack:
        yield stack


def sofas(scene):
    return {thing["object_id"] for thing in scene["objects"] if thing["label"] == "sofa"}


def test_the_robot_waits_for_a_sidecar_that_died_and_goes_on_with_its_graph(stack):
    before, sidecar = sofas(stack.await_objects("sofa")), stack.member("perception_sidecar")
    sidecar.kill()
    successor = stack.until(lambda: stack.member("perception_sidecar", other_than=sidecar))
    successor.suspend()  # so that the wait lasts until it has been seen
    stack.health("cannot be reached")
    then = stack.frames_fused()
    stack.await_motion(False)
    successor.resume()
    stack.until(lambda: stack.frames_fused() > then)
    stack.await_motion()
    assert before & sofas(stack.scene())
    assert "Waiting for the detector" in stack.log


def test_a_question_from_outside_gets_a_marker_on_the_true_object(stack):
    stack.ask("Find the sofa.")
    marker = stack.first("/selected_object_marker", "visualization_msgs/Marker", latched=True)
    stack.ctrl_c()
    time.sleep(0.3)
    stack.ctrl_c()
    assert stack.wait() == 0
    centre, scale, turn = marker.pose.position, marker.scale, marker.pose.orientation
    box = Box((centre.x, centre.y, centre.z), (scale.x, scale.y, scale.z), 2 * math.atan2(turn.z, turn.w))
    assert marker.ns == "sofa"
    assert box.iou(stack.true_object("sofa").box) >= 0.25
    assert stack.file("answer.json")["detector"] == "owlvit"
    assert stack.file("simulation.json")["contacts"] == 0


def test_a_second_ctrl_c_loses_nothing_and_leaves_no_process(stack):
    assert len(stack.family()) >= 4
    assert not stack.survivors()
    assert stack.file("timing.json")["frames_fused"] > 0
    assert "sofa" in (stack.out / "report.html").read_text()
    assert stack.stdout.startswith("Answer: sofa")
