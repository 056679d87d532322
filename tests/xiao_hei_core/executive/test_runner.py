"""Verifying, retrying, stopping and resuming, judged by the simulator."""

from types import SimpleNamespace

import pytest

from household_mcp_bridge.contract import Goal
from xiao_hei_core.executive.plan import plan_goal
from xiao_hei_core.executive.record import Record
from xiao_hei_core.remote.goal import run_goal
from xiao_hei_eval.goals.running import WORLD_FILE, open_simulator
from xiao_hei_sim import open_world
from xiao_hei_sim.faults import Faults
from xiao_hei_sim.state import load_world, save_world

RECORD = {
    *("subtask_id", "attempt_index", "prompt", "parameters", "started_at", "finished_at", "status_text"),
    *("verification_result", "failure_reason"),
}


class Killed(Exception):
    pass


def test_a_slip_a_false_success_and_a_thing_moved_back_are_all_put_right(start):
    run, mishaps = start(), {"slip cup": Faults(slip=1), "false_place cup": Faults(false_place=1)}

    def next_mishap():
        run.world.faults = next((mishaps[each] for each in mishaps if each not in run.happenings), Faults(moved_back=1))

    run.before_call = next_mishap
    reply = run.do("put the cup in the sink, go to the study, put the apple away and wait by the sofa")
    assert reply["status"] == "done" and reply["completion_check"]["verified"], reply["say"]
    assert (run.support_of("cup"), run.support_of("apple")) == ("kitchen sink", "refrigerator")
    assert run.world.true_pose.x > 5 and run.world.held is None
    assert {*mishaps, "moved_back cup"} <= {*run.happenings}
    assert run.happenings.count("pick apple") == 1
    lines = run.log
    assert all(line.keys() >= RECORD for line in lines)
    results = [
        (line["attempt_index"], line["verification_result"]) for line in lines if line["subtask_id"] == "put-cup"
    ]
    assert results == [(1, "failed"), (2, "passed"), (3, "passed")]
    assert [line["subtask_id"] for line in lines].count("go-study") == 1
    summary = reply["summary"]
    assert (summary["attempts"], len(summary["failures"])) == (len(lines), 1)
    [drift] = summary["interventions"]
    assert drift["detail"].endswith("pending again: put-cup, put-apple, wait-sofa")
    assert (run.folder / "report.html").read_text().count('<span class="failed" style') == 1


def test_tidying_puts_away_again_what_is_moved_back(start):
    run = start()
    run.world.faults = Faults(moved_back=1)
    assert run.do("tidy the study, then wait by the sofa")["status"] == "done"
    assert run.happenings == ["pick book", "put book", "moved_back book", "pick book", "put book"]
    assert (run.support_of("book"), run.support_of("cup")) == ("bookshelf", "coffee table")


def test_a_thing_moved_back_while_an_older_state_is_looked_at_is_noticed(start):
    run = start()
    run.world.faults = Faults(moved_back=1)
    reply = run.do("open the fridge, close it, and put the book on the shelf")
    assert reply["status"] == "done" and "moved_back book" in run.happenings
    assert run.support_of("book") == "bookshelf"


def test_without_verification_a_false_success_is_believed(start):
    run = start()
    run.world.faults = Faults(false_place=1)
    reply = run.do("put the cup on the coffee table in the sink", verify=False)
    assert (reply["status"], reply["completion_check"]["verified"], run.support_of("cup")) == ("done", False, None)


def test_repeated_failure_ends_in_a_question_with_the_hand_empty_and_the_door_shut(start):
    run = start()
    run.world.faults = Faults(false_place=1)
    reply = run.do_with_retries("put the apple in the fridge", 1)
    assert reply["status"] == "ask_human" and "failed 2 times" in reply["reason"] and reply["question"]
    assert run.world.held is None and run.happenings[-1] == "close refrigerator"
    run.world.faults = Faults()
    reply = run.do_with_retries("put the apple in the fridge", 1)
    assert reply["status"] == "done" and run.support_of("apple") == "refrigerator"
    assert [each["event"] for each in reply["summary"]["interventions"]] == ["ask_human", "resume"]


def test_a_subtask_that_runs_out_of_time_is_stopped_and_what_it_held_is_put_back(start, monkeypatch):
    run = start()
    clock = SimpleNamespace(monotonic=lambda: 1e6 * bool(run.world.events))  # it leaps once the cup is in the hand
    monkeypatch.setattr("xiao_hei_core.executive.attempts.time", clock)
    reply = run.do_with_retries("put the cup in the sink", 0)
    assert reply["status"] == "ask_human" and "timed out" in reply["reason"]
    assert run.world.held is None and run.support_of("cup") == "coffee table"


@pytest.mark.parametrize(
    ("goal", "robot", "cause"),
    [
        ("go to the study, then the garage", "manipulator", "no garage; its rooms are: kitchen, study"),
        ("go to the study and fetch the book", "rgbd", "no arm"),
        ("go to the study", "full hand", "the hand holds something"),
    ],
)
def test_the_safety_check_comes_before_any_motion(start, goal, robot, cause):
    run = start(robot=robot.replace("full hand", "manipulator"))
    pose = run.world.true_pose
    if robot == "full hand":
        run.world.pick(2)
    reply = run.do(goal)
    assert reply["status"] == "ask_human" and cause in reply["reason"]
    assert run.world.true_pose == pose and run.log == []


def test_a_stop_by_someone_else_ends_the_run_where_it_is(start):
    run = start()
    run.before_call = lambda: run.world.held and run.household.call("stop", {})
    reply = run.do("put the cup in the sink")
    assert reply["status"] == "ask_human" and run.happenings == ["pick cup"]
    assert [line["status_text"] for line in run.log] == ["halted"]


def test_a_run_killed_after_acts_of_the_arm_goes_on_and_repeats_none(bedsit, settings, tmp_path):
    """The simulator has saved the act; the record has not heard of it, and the robot's software starts afresh."""
    plan = plan_goal("put the apple in the fridge and then tidy the study")
    save_world(open_world(str(bedsit), 0, "manipulator", settings), tmp_path / WORLD_FILE)
    kills, reply = 0, None
    while reply is None:
        world = load_world(tmp_path / WORLD_FILE, settings)
        before = len(world.events)
        with open_simulator(world, Goal.of(lane="world-public-labels"), settings, tmp_path) as (call, _):

            def mortal(tool, arguments, call=call, world=world, before=before, dies=kills < 3):
                reply = call(tool, arguments)
                if len(world.events) > before and dies:
                    raise Killed
                return reply

            try:
                reply = run_goal(plan, mortal, Record(tmp_path))
            except Killed:
                kills += 1
    assert (reply["status"], kills) == ("done", 3), reply["say"]
    happenings = [f"{each.kind} {world.first_home.piece(each.object_id).label}" for each in world.events]
    assert [each for each in happenings if "refrigerator" not in each] == [
        *("pick apple", "put apple", "pick book", "put book")
    ]
    assert [each for each in happenings if "refrigerator" in each][-1] == "close refrigerator"
