"""`mode:=mcp`: the SDK's client over HTTP, the bridge node, and the simulator's node behind it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

pytest.importorskip("mcp", reason="the SDK needs Python 3.11")
from xiao_hei.launching.plans import plan
from xiao_hei_core.errors import InputError
from xiao_hei_core.remote.client import connect


@pytest.fixture
def arguments(kitchen):
    return {"mode": "mcp", "home": kitchen, "lane": "world-public-labels", "mcp_port": 0}


def test_a_client_moves_a_cup_through_the_ros_node_and_the_simulator_grades_it(launch, arguments):
    with launch("sim", **arguments, once="true") as stack, connect(stack.mcp_url()) as client:

        def call(tool, **given):
            reply = client.call(tool, given)
            assert reply["ok"], (reply, stack.log)
            return reply

        known = call("metric_map")
        assert (known["waypoint_source"], known["rooms"]) == ("base_map", [{"room_id": "kitchen", "name": "kitchen"}])
        [cup] = call("observe")["visible_object_detections"]

        with ThreadPoolExecutor() as pool:
            turn = pool.submit(client.call, "navigate_to_relative_pose", {"forward_m": -1.0})
            stack.await_motion()
            assert stack.trigger("/xiao_hei/stop").success
            assert turn.result()["error_reason"] == "cancelled"
        stack.await_motion(moving=False)
        assert client.call("navigate_to_room", {"room_id": "kitchen"})["error_reason"] == "robot_unavailable"
        stack.trigger("/xiao_hei/resume")

        call("navigate_to_object", object_id=cup["object_id"])
        sink = call("pick", object_id=cup["object_id"])["destination_options"][0]["candidate_fixture_id"]
        call("navigate_to_receptacle", fixture_id=sink)
        call("place", fixture_id=sink)
        stack.await_objects("cup", "sink")
        call("done", reason="The cup is in the sink.")
        assert stack.wait() == 0
    assert stack.file("private_evaluation.json")["mess"] == [
        {"label": "cup", "from": "nightstand", "to": "kitchen sink", "restored": True}
    ]
    assert stack.file("run_result.json")["status"] == "done" and stack.file("simulation.json")["contacts"] == 0


def test_where_nothing_serves_the_arm_manipulation_is_blocked_and_ctrl_c_ends_the_run(launch, arguments):
    with launch("sim", **arguments, robot="rgbd") as stack:
        with connect(stack.mcp_url()) as client:
            [cup] = client.call("observe", {})["visible_object_detections"]
            assert client.call("pick", {"object_id": cup["object_id"]})["error_reason"] == "blocked_capability"
        stack.ctrl_c()
        assert stack.wait() == 0 and not stack.survivors()
    assert stack.file("run_result.json")["status"] == "abandoned"
    assert not (stack.out / "private_evaluation.json").exists()


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("sim", {"preset": "cleanup"}, "add mode:=mcp"),
        ("replay", {"mode": "mcp"}, "needs a robot that it can drive"),
        ("robot", {"mode": "mcp", "lane": "world-public-labels"}, "needs the simulator's labels"),
        ("robot", {"mode": "mcp", "profile": "challenge"}, "needs a depth camera"),
        ("robot", {"mode": "mcp", "question": "Find the sofa."}, "takes no question"),
        ("robot", {"mode": "mcp", "mcp_host": "127.0.0.2"}, "set XIAO_HEI_MCP_TOKEN"),
        ("robot", {"mode": "mcp", "base_map": "nowhere.yaml"}, "cannot read the map"),
        ("robot", {"mode": "mcp", "preset": "party"}, "preset:=party"),
    ],
)
def test_what_would_keep_the_bridge_from_starting_is_refused_before_any_node_does(name, given, message):
    with pytest.raises(InputError, match=message):
        plan(name, given)
