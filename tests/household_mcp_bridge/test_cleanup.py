import statistics

import pytest

from household_mcp_bridge.household import as_text
from household_mcp_bridge.skill.scripts.trace_preserving_cleanup import follow_next_actions, follow_skill

ARTIFACTS = ("goal_contract", "agent_view", "runtime_metric_map", "run_result", "private_evaluation")


@pytest.mark.parametrize(
    ("client", "lane"), [(follow_skill, "world-public-labels"), (follow_next_actions, "camera-grounded-labels")]
)
def test_a_client_tidies_the_home(start, furnish, client, lane):
    places = {"cup": "kitchen sink", "apple": "refrigerator"}
    if client is follow_skill:
        furnish("cup", "apple", "sink", "refrigerator")
    else:
        places |= {"book": "bookshelf", "pillow": "sofa"}
    run = start("cleanup", lane, saved=True)
    assert client(run.call, run.household.tools)["status"] == "done"
    assert {label: run.support_of(label) for label in places} == places
    evaluation = run.file("private_evaluation")
    assert (evaluation["mess_restoration_rate"], evaluation["sweep_coverage_rate"]) == (1, 1)
    assert (evaluation["status"], evaluation["disturbance_count"], evaluation["contacts"]) == ("success", 0, 0)
    assert all(run.file(name)["version"] == 1 for name in ARTIFACTS)
    assert run.file("agent_view")["readiness"]["completion"] == run.replies[-1]["completion"]
    assert len((run.out / "trace.jsonl").read_text().splitlines()) == len(run.replies) + 2
    assert "100% of the mess restored" in (run.out / "report.html").read_text()
    blockers = {blocker["type"] for reply in run.replies for blocker in reply["completion"]["blockers"]}
    assert ("insufficient_camera_grounded_heading_coverage" in blockers) == (lane == "camera-grounded-labels")
    assert statistics.mean(len(as_text(reply["completion"])) for reply in run.replies) < 650


def test_the_chain_is_held_to_its_order_and_the_policy(start):
    run = start("cleanup", saved=True)

    def refused(reply):
        return reply["error_reason"], reply.get("required_tool")

    run.look_around()
    apple, cup, fridge, sink, shelf = map(run.find, ("apple", "mug", "fridge", "sink", "shelf"))
    assert refused(run.pick(object_id=apple)) == ("semantic_order", "navigate_to_object")
    assert run.place(fixture_id=sink)["error_reason"] == "not_holding"
    assert run.pick(object_id=sink)["error_reason"] == "not_pickupable"
    run.navigate_to_object(object_id=apple)
    picked = run.pick(object_id=apple)
    assert picked["destination_policy"]["preferred_fixture_categories"] == ["refrigerator"]
    assert picked["destination_options"] == [
        {
            "candidate_fixture_id": fridge,
            "candidate_fixture_category": "refrigerator",
            "recommended_tool": "place_inside",
        }
    ]
    assert "apple" not in {each["category"] for each in run.observe()["visible_object_detections"]}
    assert run.pick(object_id=cup)["error_reason"] == "already_holding"
    assert run.navigate_to_receptacle(fixture_id=shelf)["error_reason"] == "destination_policy_mismatch"
    assert refused(run.place_inside(fixture_id=fridge)) == ("semantic_order", "navigate_to_receptacle")
    assert run.navigate_to_receptacle(candidate_fixture_id=fridge)["required_next_tool"] == "open_receptacle"
    assert refused(run.place_inside(fixture_id=fridge)) == ("semantic_order", "open_receptacle")
    run.open_receptacle(fixture_id=fridge)
    assert refused(run.place(fixture_id=fridge)) == ("semantic_order", "place_inside")
    placed = run.place_inside(fixture_id=fridge)
    assert placed["completion"]["next_actions"] == [
        {"required_tool": "close_receptacle", "arguments": {"fixture_id": fridge}}
    ]
    assert run.navigate_to_object(object_id=apple)["error_reason"] == "already_handled"

    assert not (run.out / "private_evaluation.json").exists()
    ended = run.done(reason="Everything is tidy. <script>alert(1)</script>")
    assert refused(ended) == ("terminal_incomplete", None) and "completion" not in ended
    assert run.done(reason="again") == ended and run.observe()["error_reason"] == "run_done"
    evaluation = run.file("private_evaluation")
    assert (evaluation["mess_restoration_rate"], evaluation["status"]) == (0.333, "partial_success")
    assert evaluation["disturbances"] == [{"label": "refrigerator", "from": "floor", "to": "left open"}]
    assert "<script>" not in (run.out / "report.html").read_text()


def test_a_thing_picked_before_its_destination_is_seen_is_carried_until_it_is(start):
    run = start("cleanup")
    pending = run.observe()["completion"]["blockers"][0]["pending_cleanup_candidates"]
    assert {each["category"] for each in pending} == {"cup", "apple"}
    assert not any("candidate_fixture_id" in each for each in pending)
    run.navigate_to_object(object_id=run.find("cup"))
    reply = run.pick(object_id=run.find("cup"))
    assert reply["destination_options"] == []
    while run.world.held is not None and len(run.replies) < 80:
        action = reply["completion"]["next_actions"][0]
        reply = run.call(action["required_tool"], action["arguments"])
    assert run.support_of("cup") == "kitchen sink"


def test_what_waits_for_a_destination_is_not_repeated_in_every_reply(start):
    run = start("cleanup")
    assert len(run.observe()["cleanup_worklist"]) == 2
    assert "object_" not in as_text(run.navigate_to_relative_pose(yaw_delta_deg=10))


def test_put_down_frees_the_hand_where_no_destination_is_known(start):
    run = start("cleanup")
    assert run.put_down()["error_reason"] == "not_holding"
    run.observe()
    picked = run.pick_up("cup")
    assert picked["destination_options"] == [] and "put_down" in picked["note"]
    assert run.put_down()["held_object_id"] is None and run.support_of("cup") == "coffee table"


def test_what_has_no_place_in_the_home_is_left_and_named(start, furnish):
    furnish("cup")
    run = start("cleanup")
    result = follow_next_actions(run.call)
    assert (result["status"], result["placed_count"], run.support_of("cup")) == ("done", 0, "coffee table")
    assert result["caveats"] == ["the cup (object_0): no destination"]


def test_a_thing_that_its_place_will_not_take_is_named_and_the_door_is_shut(start, furnish, monkeypatch):
    furnish("apple", "refrigerator")
    monkeypatch.setattr("xiao_hei_sim.arm.resting_places", lambda *_, **__: [])
    run = start("cleanup", saved=True)
    [caveat] = follow_next_actions(run.call)["caveats"]
    assert caveat.startswith("the apple") and "would take it" in caveat and run.world.held is None
    tools = [reply["tool"] for reply in run.replies if reply["ok"]]
    assert tools.count("open_receptacle") == tools.count("close_receptacle") == 1
    assert run.file("private_evaluation")["disturbances"] == []


def test_a_cleanup_is_not_done_while_the_refrigerator_is_open(start, furnish):
    furnish("refrigerator")
    run = start("cleanup")
    run.look_around()
    fridge = run.navigate_to_receptacle(fixture_id=run.find("fridge"))["fixture_id"]
    assert run.open_receptacle(fixture_id=fridge)["required_next_tool"] == "close_receptacle"
    assert run.navigate_to_pose(x=2, y=2)["completion"]["next_actions"][0]["arguments"] == {"fixture_id": fridge}
    ended = run.done(reason="All is tidy.")
    assert (ended["status"], ended["caveats"]) == ("terminal_incomplete", ["the refrigerator is open"])


def test_a_closer_look_takes_what_is_not_there_off_the_worklist(start, furnish):
    furnish("cup")
    run = start("cleanup")
    [cup] = run.observe()["cleanup_worklist"]
    run.world.remove(2)
    assert run.navigate_to_object(object_id=cup["object_id"])["error_reason"] == "stale_reference"
    assert run.observe()["cleanup_worklist"] == []


def test_a_corrected_label_outlasts_later_sightings_and_takes_a_thing_off_the_worklist(start, furnish):
    furnish("cup")
    run = start("cleanup")
    cup = run.observe()["cleanup_worklist"][0]["object_id"]
    assert run.correct_label(object_id=cup, category="Vase")["category"] == "vase"
    for _ in range(4):
        run.navigate_to_relative_pose(forward_m=0.2)
        seen = run.observe()
    assert [(each["object_id"], each["category"]) for each in seen["visible_object_detections"]] == [(cup, "vase")]
    assert seen["cleanup_worklist"] == [] and run.resolve_target_query(query="cup")["status"] == "not_found"


def test_an_open_ended_run_is_blocked_only_by_a_held_object_and_has_no_policy(start):
    run = start()
    seen = run.observe()
    assert seen["completion"]["status"] == "ready" and "cleanup_worklist" not in seen
    cup = run.find("the red cup on the table")
    run.navigate_to_object(object_id=cup)
    assert [each["type"] for each in run.pick(object_id=cup)["completion"]["blockers"]] == ["held_object"]
    run.navigate_to_receptacle(fixture_id="floor")
    assert run.place(fixture_id="floor")["completion"]["status"] == "ready"
    assert run.support_of("cup") is None and run.inspect_visible_object(object_id=cup)["position"][2] < 0.1


def test_a_thing_that_has_gone_since_it_was_seen_is_a_stale_reference(start):
    run = start()
    run.observe()
    cup = run.find("cup")
    run.world.remove(2)
    assert run.navigate_to_object(object_id=cup)["error_reason"] == "stale_reference"
    assert run.resolve_target_query(query="cup")["status"] == "not_found"


@pytest.mark.parametrize(("preset", "robot"), [("map-build", "manipulator"), ("cleanup", "rgbd")])
def test_without_leave_or_an_arm_manipulation_is_blocked(start, preset, robot):
    run = start(preset, robot=robot)
    blockers = run.observe()["completion"]["blockers"]
    assert [each["type"] for each in blockers] == ["insufficient_sweep_coverage"]
    assert run.pick(object_id=run.find("cup"))["error_reason"] == "blocked_capability"
    for tool in ("place", "place_inside", "open_receptacle", "close_receptacle"):
        assert run.call(tool, {"fixture_id": run.find("table")})["error_reason"] == "blocked_capability"
    assert run.adjust_camera(yaw_delta_deg=10)["ok"] == (robot == "manipulator")
