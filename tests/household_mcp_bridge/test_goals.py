"""Open-ended runs: the hints and the grading follow the operator's words."""

import pytest
import shapely

from household_mcp_bridge.skill.scripts.trace_preserving_cleanup import follow_next_actions


def test_a_question_goes_to_the_built_in_agent_and_what_that_saw_is_kept(start, furnish):
    furnish("refrigerator")
    run = start(goal="Find the refrigerator.", saved=True)
    assert run.ask(question=" ")["error_reason"] == "invalid_arguments"
    assert run.ask(question="?")["answer"]["type"] == "cannot"
    assert run.metric_map()["required_next_tool"] == "ask"
    reply = run.ask(question="Find the refrigerator.")
    assert reply["required_next_tool"] == "done"
    assert reply["answer"]["label"] == "refrigerator" and reply["candidate_fixture_id"] == run.find("fridge")
    assert run.world.home.piece(2).box.footprint.distance(shapely.Point(run.world.true_pose.xy)) < 1
    run.done(reason="It is here.")
    assert [run.file("private_evaluation")[key] for key in ("graded_as", "status")] == ["question", "success"]


def test_the_built_in_agent_sees_small_things_in_the_raw_lane_too(start, furnish):
    furnish("cup")
    assert start(lane="camera-raw-fpv").ask(question="Find the cup.")["category"] == "cup"


def test_a_chore_goes_to_the_executive(start, furnish):
    furnish("cup", "sink")
    run = start(goal="Put the cup in the sink", saved=True)
    assert follow_next_actions(run.call)["caveats"] == [] and run.support_of("cup") == "kitchen sink"
    assert [(each["tool"], each["status"]) for each in run.replies] == [("metric_map", "ok"), ("do", "succeeded")]
    assert [run.file("private_evaluation")[key] for key in ("graded_as", "status")] == ["chore", "success"]


def test_what_a_chore_left_undone_is_said_and_is_in_the_result(start, furnish):
    furnish("sink")
    run = start(goal="Put the banana in the sink")
    result = follow_next_actions(run.call)
    assert run.replies[-1]["status"] == "failed" and "banana" in run.replies[-1]["say"]
    assert "banana" in " ".join(result["caveats"])


@pytest.mark.parametrize(
    ("goal", "lane"), [(None, "world-public-labels"), ("Put the cup in the sink", "camera-raw-fpv")]
)
def test_where_nothing_can_be_handed_over_looking_comes_before_done(start, furnish, goal, lane):
    furnish()
    completion = start(lane=lane, goal=goal).metric_map()["completion"]
    assert completion["status"] == "ready"
    assert [each["required_tool"] for each in completion["next_actions"]] == ["navigate_to_waypoint", "done"]
