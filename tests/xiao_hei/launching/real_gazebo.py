"""The whole stack on real Gazebo. `make test-gazebo` runs these."""

import math

import numpy as np
import pytest

from xiao_hei_core.scene.box import Box
from xiao_hei_sim.state import read_state


def gazebo_of(stack):
    return next(one for one in stack.survivors() if "--headless-rendering" in " ".join(one.cmdline()))


def test_a_question_over_ros_gets_the_true_object_from_the_real_detector(launch, room):
    with launch("sim", simulator="gazebo", home=room, nav_task1_max_question_s=100) as stack:
        image = stack.first("/camera/color/image_raw", "sensor_msgs/Image")
        assert len(np.unique(np.frombuffer(image.data, np.uint8).reshape(-1, 3) // 8, axis=0)) > 100
        assert gazebo_of(stack).is_running()
        stack.answer("Find the sofa.", lambda answer: answer.get("label"))
        marker = stack.first("/selected_object_marker", "visualization_msgs/Marker", latched=True)
        stack.ctrl_c()
        assert stack.wait() == 0 and not stack.survivors()
    centre, scale, turn = marker.pose.position, marker.scale, marker.pose.orientation
    box = Box((centre.x, centre.y, centre.z), (scale.x, scale.y, scale.z), 2 * math.atan2(turn.z, turn.w))
    assert marker.ns == "sofa" and box.iou(stack.true_object("sofa").box) >= 0.25
    assert stack.file("answer.json")["detector"] == "owlvit"
    simulation = stack.file("simulation.json")
    assert (simulation["simulator"], simulation["contacts"]) == ("gazebo", 0)


def test_the_executor_moves_a_cup_to_its_place_over_mcp(launch, kitchen):
    pytest.importorskip("mcp", reason="the SDK needs Python 3.11")
    arguments = {"mode": "mcp", "lane": "world-public-labels", "mcp_port": 0}
    with launch("sim", simulator="gazebo", home=kitchen, **arguments) as stack:
        reply = stack.do("put the cup in the sink, then wait by the nightstand")
        assert reply["status"] == "done" and reply["completion_check"]["verified"], reply
        stack.ctrl_c()
        assert stack.wait() == 0
    final = read_state(stack.out / "world.json")
    pieces = {piece.kind: piece for piece in final.pieces}
    assert pieces["cup"].on == pieces["kitchen sink"].object_id
    assert [event.kind for event in final.events] == ["pick", "put"] and final.contacts == 0 and final.held is None


def test_the_base_halts_when_the_app_hangs_and_gazebo_ends_with_a_killed_node(launch, room):
    with launch("sim", simulator="gazebo", home=room, detector="sim-labels") as stack:
        stack.await_motion()
        app = stack.member("xiao_hei_app.nodes.app")
        app.suspend()
        stack.await_motion(False)
        app.resume()
        stack.await_motion()
        gazebo, node = gazebo_of(stack), stack.member("xiao_hei_sim.nodes.simulator")
        helpers = node.children()
        node.kill()
        assert stack.wait() == 1
        assert gazebo in helpers and not stack.survivors()


def test_a_gazebo_that_dies_ends_the_launch_with_one_line_and_the_run_folder(launch, room):
    with launch("sim", simulator="gazebo", home=room, detector="sim-labels") as stack:
        stack.await_motion()
        gazebo_of(stack).kill()
        assert stack.wait() == 1 and not stack.survivors()
    assert f"Gazebo has ended; its log is {stack.out / 'gazebo.log'}" in stack.log
    assert stack.true_object("sofa") and stack.file("simulation.json")["seconds"] > 0
