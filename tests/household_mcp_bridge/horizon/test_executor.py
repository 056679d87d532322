"""The executor on the real tools, judged by the simulator."""

from types import SimpleNamespace

import pytest

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.horizon import pursue
from household_mcp_bridge.horizon.executor import Executor
from household_mcp_bridge.horizon.links import in_process
from household_mcp_bridge.horizon.robot import Link
from xiao_hei_core.executive.plan import plan_goal
from xiao_hei_core.executive.record import open_folder, read_lines
from xiao_hei_core.language.things import is_a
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


def happenings(world):
    return [f"{each.kind} {world.first_home.piece(each.object_id).label}" for each in world.events]


def log(folder):
    return read_lines(folder / "logs" / "subtasks.jsonl")


def test_a_slip_a_false_success_and_a_thing_moved_back_are_all_put_right(start, tmp_path):
    run = start()
    mishaps = {"pick": [Faults(slip=1), Faults()], "place": [Faults(false_place=1), Faults(moved_back=1)]}

    def call(tool, arguments):
        if mishaps.get(tool):
            run.world.faults = mishaps[tool].pop(0)
        reply = run.call(tool, arguments)
        if tool == "place" and run.world.faults.false_place:
            run.world.faults = Faults()
        return reply

    reply = pursue("put the cup in the sink, go to the study, put the apple away and wait by the sofa", call, tmp_path)
    assert reply["status"] == "done" and reply["completion_check"]["verified"]
    assert (run.support_of("cup"), run.support_of("apple")) == ("kitchen sink", "refrigerator")
    assert run.world.true_pose.x > 5 and run.world.held is None
    assert {"slip cup", "false_place cup", "moved_back cup"} <= {*happenings(run.world)}
    assert happenings(run.world).count("pick apple") == 1
    lines = log(tmp_path)
    assert all(line.keys() >= RECORD for line in lines)
    results = [
        (line["attempt_index"], line["verification_result"]) for line in lines if line["subtask_id"] == "put-cup"
    ]
    assert results == [(1, "not_run"), (2, "failed"), (3, "passed"), (4, "passed")]
    assert [line["subtask_id"] for line in lines].count("go-study") == 1
    summary = reply["summary"]
    assert (summary["attempts"], len(summary["failures"])) == (len(lines), 2)
    [drift] = summary["interventions"]
    assert drift["detail"].endswith("pending again: put-cup, put-apple, wait-sofa")
    assert (tmp_path / "report.html").read_text().count('<span class="failed" style') == 2


def test_tidying_puts_away_again_what_is_moved_back(start, tmp_path):
    run = start()
    run.world.faults = Faults(moved_back=1)
    assert pursue("tidy the study, then come back", run.call, tmp_path)["status"] == "done"
    assert happenings(run.world) == ["pick book", "put book", "moved_back book", "pick book", "put book"]
    assert (run.support_of("book"), run.support_of("cup")) == ("bookshelf", "coffee table")


def test_mess_that_shows_only_when_the_camera_looks_down_is_tidied(start, tmp_path):
    run = start()

    def call(tool, arguments):
        reply = run.call(tool, arguments)
        level = tool == "observe" and reply["camera_offset"]["pitch_deg"] == 0
        return reply | {"visible_object_detections": []} if level else reply

    assert pursue("tidy the study", call, tmp_path)["status"] == "done"
    assert run.support_of("book") == "bookshelf"


@pytest.mark.parametrize("goal", ["find all the cups in the kitchen", "find the cup in the kitchen"])
def test_a_search_takes_a_second_view_of_each_table(start, tmp_path, goal):
    run, viewed = start(), []

    def call(tool, arguments):
        reply = run.call(tool, arguments)
        viewed.append(tool == "verify_object" and arguments["category"] == "coffee table")
        return reply | {"matches": []} if tool == "resolve_target_query" and not any(viewed) else reply

    assert pursue(goal, call, tmp_path)["status"] == "done"


@pytest.mark.parametrize("goal", ["put the book on the sofa", "put all the books on the sofa", "tidy the study"])
def test_a_thing_that_the_arm_cannot_get_at_is_not_passed_over(start, bedsit, tmp_path, monkeypatch, goal):
    bedsit.write_text(bedsit.read_text() + "  - {kind: book-1, on: table, at: [0.6, 2.0]}\n")
    monkeypatch.setattr("xiao_hei_sim.arm.REACH_M", 0.1)
    reply = pursue(goal, start().call, tmp_path)
    room = "study" if "study" in goal else "kitchen"
    assert reply["status"] == "ask_human" and f"the arm cannot get at the book in the {room}" in reply["reason"]


def test_finding_two_of_a_kind_is_not_done_when_there_is_one(start, tmp_path):
    reply = pursue("find two sofas", start().call, tmp_path)
    assert reply["status"] == "ask_human" and "the search found 1" in reply["reason"]


def test_a_kitchen_cabinet_is_a_counter_but_a_wardrobe_is_not():
    assert is_a("kitchen cabinet", "counter") and is_a("counter", "counter") and not is_a("wardrobe", "counter")


def test_a_thing_moved_back_while_an_older_state_is_looked_at_is_noticed(start, tmp_path):
    run = start()
    run.world.faults = Faults(moved_back=1)
    reply = pursue("open the fridge, close it, and put the book on the shelf", run.call, tmp_path)
    assert reply["status"] == "done" and "moved_back book" in happenings(run.world)
    assert run.support_of("book") == "bookshelf"


def test_a_full_table_is_left_for_another_within_the_same_attempt(start, bedsit, tmp_path):
    tables = "  - {kind: nightstand-1, at: [0.4, 0.6]}\n  - {kind: nightstand-1, at: [0.4, 3.2]}\n"
    bedsit.write_text(bedsit.read_text() + tables)
    run, tried = start(), []

    def call(tool, arguments):
        tried.extend([arguments["fixture_id"]] if tool == "place" else [])
        if tool == "place" and len(tried) == 1:
            hint = {"recovery_hint": "It could not be put there.", "stage": "no_space"}
            return {"ok": False, "tool": tool, "error_reason": "manipulation_failed"} | hint
        return run.call(tool, arguments)

    reply = pursue("put the cup on the nightstand", call, tmp_path)
    assert (reply["status"], reply["summary"]["attempts"], len(set(tried))) == ("done", 1, 2)
    assert happenings(run.world) == ["pick cup", "put cup"] and run.support_of("cup") == "nightstand"


def test_a_thing_too_faint_for_a_query_is_found_from_near(start, tmp_path):
    run, near = start(), []

    def call(tool, arguments):
        reply = run.call(tool, arguments)
        near.append(tool == "navigate_to_object")
        return reply | {"matches": []} if tool == "resolve_target_query" and not any(near) else reply

    assert pursue("find the apple in the kitchen", call, tmp_path)["status"] == "done"


def test_without_verification_a_false_success_is_believed(start, tmp_path):
    run = start()
    run.world.faults = Faults(false_place=1)
    reply = pursue("put the cup on the coffee table in the sink", run.call, tmp_path, verify=False)
    assert (reply["status"], reply["completion_check"]["verified"], run.support_of("cup")) == ("done", False, None)


def test_repeated_failure_ends_in_a_question_with_the_hand_empty_and_the_door_shut(start, tmp_path):
    run, plan = start(), plan_goal("put the apple in the fridge")
    run.world.faults = Faults(false_place=1)
    plan = plan.model_copy(update={"subtasks": (plan.subtasks[0].model_copy(update={"max_retries": 1}),)})
    with open_folder(tmp_path) as folder:
        reply = Executor(plan, in_process(run.household), folder).run()
        assert reply["status"] == "ask_human" and "failed 2 times" in reply["reason"] and reply["question"]
        assert run.world.held is None and happenings(run.world)[-1] == "close refrigerator"
        run.world.faults = Faults()
        reply = Executor(plan, in_process(run.household), folder).run()
    assert reply["status"] == "done" and run.support_of("apple") == "refrigerator"
    assert [each["event"] for each in reply["summary"]["interventions"]] == ["ask_human", "resume"]


def test_a_subtask_that_runs_out_of_time_is_stopped_and_what_it_held_is_put_back(start, tmp_path, monkeypatch):
    run, plan = start(), plan_goal("put the cup in the sink")
    plan = plan.model_copy(update={"subtasks": (plan.subtasks[0].model_copy(update={"max_retries": 0}),)})
    # The monitor's clock leaps once the cup is in the hand, and the call under way lasts until it is cut short.
    stuck = []
    clock = SimpleNamespace(monotonic=lambda: 1e6 * bool(stuck))

    def after():
        if run.world.held and not stuck:
            stuck.append(control := run.household.state.motion.control)
            assert control.cancelled.wait(300)

    link = in_process(run.household, after)
    monkeypatch.setattr("household_mcp_bridge.horizon.monitor.time", clock)
    with open_folder(tmp_path) as folder:
        reply = Executor(plan, link, folder).run()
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
def test_the_safety_check_comes_before_any_motion(start, tmp_path, goal, robot, cause):
    run = start(robot=robot.replace("full hand", "manipulator"))
    if robot == "full hand":
        run.world.pick(2)
    reply = pursue(goal, run.call, tmp_path)
    assert reply["status"] == "ask_human" and cause in reply["reason"]
    assert run.world.time == 0 and log(tmp_path) == []


def test_a_stop_by_someone_else_ends_the_run_where_it_is(start, tmp_path):
    run = start()

    def call(tool, arguments):
        stopped = {"ok": False, "tool": tool, "error_reason": "cancelled", "recovery_hint": "It was stopped."}
        return stopped if run.world.held and tool != "stop" else run.call(tool, arguments)

    reply = pursue("put the cup in the sink", call, tmp_path)
    assert reply["status"] == "ask_human" and happenings(run.world) == ["pick cup"]
    assert [line["status_text"] for line in log(tmp_path)] == ["halted"]


def test_a_run_killed_after_acts_of_the_arm_goes_on_and_repeats_none(bedsit, settings, tmp_path):
    """The simulator has saved the act; the executor has not heard of it, and the tools start afresh."""
    plan = plan_goal("put the apple in the fridge and then tidy the study")
    save_world(open_world(str(bedsit), 0, "manipulator", settings), tmp_path / WORLD_FILE)
    kills, reply = 0, None
    while reply is None:
        world = load_world(tmp_path / WORLD_FILE, settings)
        before = len(world.events)
        with (
            open_folder(tmp_path) as folder,
            open_simulator(world, Goal.of(lane="world-public-labels"), settings, tmp_path) as link,
        ):

            def call(tool, arguments, link=link, world=world, before=before):
                reply = link.call(tool, arguments)
                if len(world.events) > before and kills < 3:  # noqa: B023
                    raise Killed
                return reply

            folder.begin(plan)
            try:
                reply = Executor(plan, Link(call), folder).run()
            except Killed:
                kills += 1
    assert (reply["status"], kills) == ("done", 3)
    moves = [each for each in happenings(world) if "refrigerator" not in each]
    assert moves == ["pick apple", "put apple", "pick book", "put book"]
    assert happenings(world).count("open refrigerator") <= happenings(world).count("close refrigerator")


@pytest.mark.parametrize("goal", ["tidy the study", "put all the books on the shelf"])
def test_mess_that_one_picture_barely_shows_is_not_forgotten(start, tmp_path, goal):
    run, glimpsed, neared, dropped = start(), set(), set(), set()

    def call(tool, arguments):
        """Until the robot has driven up to it, the book is faint, and is dropped at the next waypoint."""
        reply, name = run.call(tool, arguments), arguments.get("object_id")
        neared.update([name] * (tool == "navigate_to_object" and name not in dropped))
        dropped.update(glimpsed - neared if tool == "navigate_to_waypoint" else ())
        if tool == "inspect_visible_object" and reply.get("category") == "book" and name not in neared:
            glimpsed.add(name)
            return {"ok": False} if name in dropped else reply | {"confidence": 0.4}
        return reply

    assert pursue(goal, call, tmp_path)["status"] == "done"
    assert glimpsed and run.support_of("book") == "bookshelf"


def test_a_cabinet_in_view_does_not_stand_in_for_the_tv_stand_next_door(start, bedsit, tmp_path):
    near, far = "{kind: cabinet-1, at: [0.35, 0.7]}", "{kind: tv-stand-1, at: [5.2, 0.35], facing_deg: 90}"
    bedsit.write_text(f"{bedsit.read_text()}  - {near}\n  - {far}\n")
    run = start()
    run.navigate_to_pose(x=2.0, y=1.2, yaw_deg=195)
    run.observe()

    def call(tool, arguments):
        """The cabinet scores as it does once the mapper is certain of it."""
        reply = run.call(tool, arguments)
        for match in reply.get("matches", ()):
            match["match_score"] = round(match["match_score"], 1)
        return reply

    assert call("resolve_target_query", {"query": "the tv stand"})["matches"][0]["match_score"] == 0.8
    assert pursue("go to the tv stand", call, tmp_path)["status"] == "done"
    assert run.world.true_pose.x > 4.4


def test_a_shut_refrigerator_is_seen_though_its_door_stands_out_of_the_mapped_box(start):
    run = start()
    [box] = [piece.box for piece in run.world.home.pieces if piece.label == "refrigerator"]
    front = box.position[1] + box.size[0] / 2
    shallow = {"position": [3.2, front - 0.32, 0.6], "size": [0.4, 0.4, 1.0], "yaw": 0.0}
    reply = run.verify_object(category="refrigerator", **shallow, viewpoint=[3.2, front + 0.5])
    assert (reply["status"], reply["open"]) == ("seen", False)


def test_a_book_whose_desk_is_unmapped_from_afar_is_not_the_one_that_lies_about(start, bedsit, tmp_path):
    tidy = "  - {kind: desk-1, id: desk, at: [1.0, 3.2], facing_deg: -90}\n  - {kind: book-1, on: desk, color: red}\n"
    bedsit.write_text(bedsit.read_text() + tidy)
    run, neared = start(), set()
    run.look_around()

    def call(tool, arguments):
        reply = run.call(tool, arguments)
        neared.update([arguments["object_id"]] if tool == "navigate_to_object" else [])
        if tool == "inspect_visible_object" and reply.get("category") == "book" and reply["object_id"] not in neared:
            return reply | {"source_fixture_id": None, "cleanup_recommended": True}
        return reply

    assert pursue("pick up the book", call, tmp_path)["status"] == "done"
    assert (len(neared), run.world.held.color) == (2, "green")
