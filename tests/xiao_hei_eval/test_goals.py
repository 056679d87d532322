import json
from dataclasses import replace

import pytest

from xiao_hei.cli import main
from xiao_hei_core.executive.plan import plan_goal
from xiao_hei_core.geometry import Pose2D
from xiao_hei_eval.goals.generator import LongGoal, Step, generate_goal
from xiao_hei_eval.goals.grading import disturbed, unmet
from xiao_hei_sim import open_world
from xiao_hei_sim.homes import load_home
from xiao_hei_sim.state import WorldState

SOFA, TABLE, VASE, REFRIGERATOR = 1, 3, 4, 7
MOVE, VISIT = Step("put", "move", ((VASE, (SOFA,)),)), Step("go", "visit", room_id="kitchen")


def test_generated_goals_have_three_to_six_steps_that_the_grammar_reads_one_for_one(settings):
    home = load_home("studio", 1000, settings, untidy=True)
    for seed in range(8):
        goal = generate_goal(home, seed)
        assert 3 <= len(goal.steps) == len(plan_goal(goal.text).subtasks) <= 6
        assert any(step.moves for step in goal.steps[:-1])
    assert goal == generate_goal(home, seed)


def test_the_grader_wants_each_step_in_its_turn_and_lasting_states_at_the_end(den, settings):
    world = open_world(den, 0, "manipulator", settings)
    vase = world.home.piece(VASE)

    def faults(*steps):
        return unmet(LongGoal("", steps), WorldState.of(world))

    assert faults(MOVE, VISIT) == ["move", "visit"]
    world.teleport(Pose2D(5.5, 2.5))
    world.teleport(Pose2D(2.6, 2.2))
    world.pick(VASE)
    assert faults(VISIT) == ["the hand is full"]
    world.put(replace(vase, base=(0.6, 2, 0.45), on=SOFA))
    assert (faults(VISIT, MOVE), faults(MOVE, VISIT)) == ([], ["visit"])
    assert disturbed(LongGoal("", (VISIT,)), WorldState.of(world)) == ["vase"]
    assert faults(Step("wait", "wait", target=REFRIGERATOR)) == ["wait"]
    world.move(VASE, vase.base, on=TABLE)
    world.set_door(REFRIGERATOR, True)
    assert faults(VISIT, MOVE) == ["move", "a door is open"]


@pytest.mark.bench
def test_bench_goals_grades_a_disturbed_run_and_keeps_it_for_the_next_sweep(bedsit, tmp_path, capsys):
    words = ["bench", "goals", "--home", str(bedsit), "--seeds", "1001", "--disturb", "--out", str(tmp_path), "--json"]
    assert main(words) == 0
    row, total = map(json.loads, (printed := capsys.readouterr().out).splitlines())
    assert (row["status"], row["unmet"], row["moved_back"]) == ("done", [], 1)
    assert (total["successes"], total["false_done"], total["detector"]) == (1, 0, "sim-labels")
    written = (tmp_path / "1001/result.json").stat().st_mtime_ns
    assert main(words) == 0
    assert (capsys.readouterr().out, (tmp_path / "1001/result.json").stat().st_mtime_ns) == (printed, written)
