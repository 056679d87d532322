import io
import math
import re

import pytest
from PIL import Image

from xiao_hei_sim.labels import SimLabels


def box_of(run, label):
    """As an agent would draw it."""
    [found] = SimLabels(run.world).detect(run.world.capture(), [label])
    left, top, right, bottom = found.box
    return {"type": "bbox", "value": [left, top, right - left, bottom - top]}


def test_a_box_on_the_raw_image_leads_to_a_pick_and_a_destination(start):
    run = start("cleanup", "camera-raw-fpv")
    assert "observe_camera_grounded_candidates" not in run.household.tools
    run.look_around()
    seen = run.observe()
    assert seen["visible_object_detections"] == seen["visible_fixture_detections"] == seen["cleanup_worklist"] == []
    drawn = {"source_observation_id": seen["raw_fpv_observation"]["observation_id"], "category": "Mug"}
    there = run.navigate_to_visual_candidate(**drawn, image_region=(region := box_of(run, "cup")))
    assert there["required_next_tool"] == "pick"
    assert run.navigate_to_visual_candidate(**drawn, image_region=region)["error_reason"] == "already_handled"
    assert run.pick(object_id=there["object_id"])["destination_options"][0]["candidate_fixture_category"] == "sink"
    assert run.world.held.label == "cup"
    assert run.navigate_to_visual_candidate(**drawn, image_region=region)["error_reason"] == "stale_reference"


def test_candidates_are_declared_by_the_agent_or_by_the_detector(start):
    run = start(lane="camera-raw-fpv")
    seen = {"observation_id": run.observe()["source_observation_id"]}
    mine = run.declare_visual_candidates(
        **seen, candidates=[{"category": "food", "image_region": box_of(run, "apple")}]
    )
    assert [each["category"] for each in mine["visible_object_detections"]] == ["food"]
    detected = run.declare_visual_candidates(**seen)["visible_object_detections"]
    assert "cup" in {each["category"] for each in detected}
    assert run.declare_visual_candidates(**seen)["visible_object_detections"] == detected


def test_the_real_detector_names_what_the_image_shows(start, detector):
    run = start("cleanup", "camera-grounded-labels", detector=detector, sharp=True)
    run.navigate_to_relative_pose(forward_m=0.5)
    reply, jpeg = run.household.call("observe_camera_grounded_candidates", {})
    assert reply["detector"] == "owlvit" and Image.open(io.BytesIO(jpeg)).size == (640, 480)
    apples = [each["bbox"] for each in reply["visible_object_detections"] if each["category"] == "apple"]
    assert pytest.approx(box_of(run, "apple")["value"], abs=20) in apples
    run.replies.append(reply)
    cup = run.world.home.piece(2).box
    assert run.verify_object(category="banana", position=cup.position, size=cup.size)["status"] == "absent"
    assert run.resolve_target_query(query="banana")["status"] == "not_found"


def test_camera_turns_add_up_within_bounds_show_in_the_picture_and_end_with_a_drive(start):
    run = start()

    def categories():
        return {each["category"] for each in run.observe()["visible_fixture_detections"]}

    run.navigate_to_relative_pose(yaw_delta_deg=10)
    assert "sink" not in categories()
    assert run.adjust_camera(yaw_delta_deg=30, pitch_delta_deg=-5)["camera_offset"] == {"yaw_deg": 30, "pitch_deg": -5}
    turned = run.adjust_camera(yaw_delta_deg=30)
    assert turned["clamped"] and turned["camera_offset"] == {"yaw_deg": 45, "pitch_deg": -5}
    assert "sink" in categories()
    run.navigate_to_room(room_id="Study")
    assert run.observe()["camera_offset"] == {"yaw_deg": 0, "pitch_deg": 0}
    assert run.replies[-1]["current_room_id"] == "study"


def test_a_relative_move_is_in_the_robots_own_axes(start):
    run = start()
    assert run.navigate_to_relative_pose(forward_m=0.5, lateral_m=0.5, yaw_delta_deg=90)["ok"]
    assert run.world.true_pose == pytest.approx((1.8, 1.5, -math.pi / 2), abs=0.2)


def drawn(value, **more):
    return {
        "source_observation_id": "obs_1",
        "category": "cup",
        "image_region": {"type": "bbox", "value": value},
    } | more


BAD_CALLS = [
    ("scene_objects", {}, "unknown_tool", "Use: "),
    ("navigate_to_waypoint", {"waypoint": "wp_1"}, "invalid_arguments", "waypoint: no such key.*takes waypoint_id"),
    ("navigate_to_waypoint", {}, "invalid_arguments", "waypoint_id: Field required"),
    ("navigate_to_waypoint", {"waypoint_id": "wp_999"}, "missing_waypoint", "from wp_1 to"),
    ("navigate_to_waypoint", {"waypoint_id": "x" * 100_000}, "invalid_arguments", "at most 80"),
    ("navigate_to_room", {"room_id": "kitchn"}, "missing_waypoint", "Rooms: kitchen"),
    ("navigate_to_relative_pose", {}, "relative_pose_delta_out_of_bounds", "other than 0"),
    ("navigate_to_relative_pose", {"forward_m": 1.01}, "relative_pose_delta_out_of_bounds", "equal to 1"),
    ("navigate_to_relative_pose", {"yaw_delta_deg": math.nan}, "relative_pose_delta_out_of_bounds", "finite"),
    ("navigate_to_relative_pose", {"lateral_m": True}, "relative_pose_delta_out_of_bounds", "valid number"),
    ("navigate_to_relative_pose", {"forward": 0.5}, "invalid_arguments", "takes forward_m"),
    ("adjust_camera", {"yaw_delta_deg": math.inf}, "invalid_arguments", "finite"),
    ("resolve_target_query", {"query": " "}, "invalid_arguments", "at least 1"),
    ("resolve_target_query", {"query": "cup " * 5000}, "invalid_arguments", "at most 200"),
    ("resolve_target_query", {"query": "cup", "max_results": 0}, "invalid_arguments", "max_results"),
    ("inspect_visible_object", {"object_id": "object_99"}, "stale_reference", "not in the scene graph"),
    ("navigate_to_object", {"object_id": "cup"}, "stale_reference", "not in the scene graph"),
    ("navigate_to_receptacle", {"fixture_id": "sink"}, "stale_reference", "not in the scene graph"),
    ("place", {"fixture_id": "a", "candidate_fixture_id": "b"}, "invalid_arguments", "give one fixture"),
    ("declare_visual_candidates", {"observation_id": "obs_7"}, "stale_reference", "Observe again"),
    ("navigate_to_visual_candidate", drawn([0.4, 0.4, 0.1, 0.1]), "invalid_visual_candidate", "normalised"),
    ("navigate_to_visual_candidate", drawn([600, 100, 80, 40]), "invalid_visual_candidate", "outside the image"),
    ("navigate_to_visual_candidate", drawn([100, 100, -20, 40]), "invalid_visual_candidate", "under 3 pixels"),
    ("navigate_to_visual_candidate", drawn([100, 100, 20]), "invalid_visual_candidate", "at least 4"),
    ("navigate_to_visual_candidate", drawn([math.nan, 9, 9, 9]), "invalid_visual_candidate", "finite"),
    ("navigate_to_visual_candidate", drawn([0, 100, 30, 40]), "invalid_visual_candidate", "edge"),
    ("navigate_to_visual_candidate", drawn([9, 9, 9, 9], target_fixture_id="null"), "stale_reference", "'null'"),
    ("done", {"reason": "x" * 100_000}, "invalid_arguments", "at most 1000"),
]


def test_bad_calls_are_refused_with_a_hint_and_change_nothing(start):
    run = start("cleanup", "camera-grounded-labels", sharp=True)

    def everything():
        reply = run.metric_map()
        del reply["completion"]["response_id"]
        return reply, run.world.time, run.world.home, run.household.agent.scene()

    run.observe()
    before = everything()
    for tool, arguments, reason, hint in BAD_CALLS:
        reply = run.household.call(tool, arguments).reply
        run.replies.append(reply)
        assert (reply["ok"], reply["error_reason"]) == (False, reason), (tool, reply)
        assert re.search(hint, reply["recovery_hint"]) and len(reply["recovery_hint"]) < 500, reply
    assert everything() == before
    at_edge = run.call("navigate_to_visual_candidate", drawn([0, 100, 30, 40]))
    assert (at_edge["required_tool"], at_edge["required_arguments"]["yaw_delta_deg"]) == ("adjust_camera", 15)
