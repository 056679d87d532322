import json
import math

from household_mcp_bridge.ending import agent_view
from household_mcp_bridge.skill.scripts import target_query_recovery
from household_mcp_bridge.skill.scripts.trace_preserving_cleanup import follow_next_actions
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_sim.labels import SimLabels


def search(run, query):
    while (found := run.resolve_target_query(query=query))["status"] == "not_found":
        unvisited = found["public_search_budget"]["viewpoint_budget"]["unvisited_waypoint_ids"]
        assert found["exhausted_public_search_budget"] == (not unvisited)
        if not unvisited:
            break
        run.navigate_to_waypoint(waypoint_id=unvisited[0])
        run.observe()
    return found


def test_something_absent_is_not_found_only_once_every_waypoint_has_been_observed(start):
    run = start()
    waypoints = run.metric_map()["inspection_waypoints"]
    run.navigate_to_waypoint(waypoint_id=waypoints[0]["waypoint_id"])
    budget = run.resolve_target_query(query="umbrella")["public_search_budget"]["viewpoint_budget"]
    assert len(budget["unvisited_waypoint_ids"]) == len(waypoints)
    assert search(run, "umbrella")["exhausted_public_search_budget"]
    assert sum(reply["tool"] == "observe" for reply in run.replies) == len(waypoints)
    for query, category in (("couch", "sofa"), ("food", "apple"), ("the book on the sofa", "book"), ("study", "room")):
        assert run.resolve_target_query(query=query)["best_match"]["category"] == category
    assert run.resolve_target_query(query="green cup")["status"] == "not_found"


def test_a_new_word_is_looked_for_in_the_pictures_already_taken(start, furnish):
    class CallsTheCupATrophy:
        name = "renaming"

        def detect(self, frame, classes):
            cups = SimLabels(run.world).detect(frame, ["cup"])
            return [Detection(each.box, {"trophy": 0.9}) for each in cups if "trophy" in classes]

    furnish("cup")
    run = start(lane="camera-grounded-labels", detector=CallsTheCupATrophy())
    for waypoint in run.metric_map()["inspection_waypoints"]:
        run.navigate_to_waypoint(waypoint_id=waypoint["waypoint_id"])
        assert run.observe()["visible_object_detections"] == []
    assert run.resolve_target_query(query="trophy")["status"] == "matched"


def test_a_map_build_yields_a_map_that_a_later_run_and_a_script_start_from(start, capsys):
    first = start("map-build", saved=True)
    assert follow_next_actions(first.call)["ok"] and first.world.home == first.world.first_home
    later = start(start_from=first.out, base_map=False)
    assert later.metric_map()["waypoint_source"] == "base_map"
    match = later.resolve_target_query(query="book")["best_match"]
    assert (match["target_actionability_status"], match["room_id"]) == ("needs_observe", "study")
    later.call(match["required_next_tool"], {"waypoint_id": match["waypoint_id"]})
    later.observe()
    again = later.resolve_target_query(query="book", operation="pick")["best_match"]
    assert (again["object_id"], again["target_actionability_status"]) == (match["object_id"], "actionable")

    assert target_query_recovery.main([str(first.out / "runtime_metric_map.json"), "the book on the couch"]) == 0
    assert json.loads(capsys.readouterr().out)["best_match"]["object_id"] == match["object_id"]
    assert target_query_recovery.main([str(first.out / "run_result.json"), "book"]) == 2
    assert "give a run's runtime_metric_map.json" in capsys.readouterr().err


def test_with_no_base_map_the_waypoints_come_from_exploring(start):
    run = start(base_map=False)
    assert len(run.metric_map()["inspection_waypoints"]) == 1
    assert search(run, "umbrella")["exhausted_public_search_budget"]
    assert run.resolve_target_query(query="book")["status"] == "matched"
    assert run.metric_map()["waypoint_source"] == "exploration"


def test_no_reply_depends_on_what_has_not_been_observed(start, bedsit):
    """The study's things differ between two homes. Until the robot looks into the study, the replies do not."""
    first = start("cleanup")
    bedsit.write_text(bedsit.read_text().replace("book-1", "remote-1").replace("pillow-1", "teddy-bear-1"))
    second = start("cleanup")
    for run in (first, second):
        run.metric_map()
        run.observe()
        for query in ("book", "remote", "sofa", "cup"):
            run.resolve_target_query(query=query)
        for number in range(12):
            run.inspect_visible_object(object_id=f"object_{number}")
            run.pick(object_id=f"object_{number}")
        run.navigate_to_object(object_id=run.find("cup"))
        run.pick(object_id=run.find("cup"))
        run.metric_map()
    assert first.replies == second.replies
    assert agent_view(first.household.session) == agent_view(second.household.session)
    assert search(first, "book")["status"] == search(second, "remote")["status"] == "matched"


def test_a_purpose_is_not_matched_by_just_anything(start, furnish):
    furnish("cup", "{kind: potted plant, at: [0.4, 2.9]}")
    run = start()
    run.observe()
    assert run.find("plant")
    assert {each["category"] for each in run.resolve_target_query(query="something I can drink from")["matches"]} <= {
        "cup"
    }


def test_the_world_takes_in_what_the_base_drives_past(start):
    run = start()
    run.navigate_to_room(room_id="study")
    assert run.resolve_target_query(query="sofa")["status"] == "matched"


def test_a_waypoint_that_something_lies_on_is_observed_from_beside_it(start, bedsit):
    waypoints = start().metric_map()["inspection_waypoints"]
    taken = min(waypoints, key=lambda each: abs(math.dist((each["x"], each["y"]), (2.3, 2.0)) - 1.2))
    bedsit.write_text(bedsit.read_text() + f"  - {{kind: teddy bear, at: [{taken['x']}, {taken['y']}]}}\n")
    run = start()
    run.look_around()
    assert run.navigate_to_waypoint(waypoint_id=taken["waypoint_id"])["ok"]
    assert run.observe()["waypoint_id"] == taken["waypoint_id"] and run.world.contacts == 0
