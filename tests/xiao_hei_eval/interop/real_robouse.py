"""Both ways with robouse's own command line: `make test-robouse`."""

import json
from pathlib import Path

import pytest

from xiao_hei_eval.interop import table_top
from xiao_hei_eval.interop.running import robouse

MOVE_THE_CUP = """\
robo observe
cup=$(robo resolve_target_query cup --id)
robo navigate_to_object "$cup"
robo pick "$cup"
robo navigate_to_pose 1.9 1.5 -90
robo observe
sink=$(robo resolve_target_query sink --id)
robo navigate_to_receptacle "$sink"
robo place "$sink"
robo done "It is in the sink."
"""


@pytest.fixture(autouse=True)
def _with_no_sandbox(monkeypatch):
    """It takes bubblewrap, and the only agents here are ours."""
    monkeypatch.setenv("ROBOUSE_SANDBOX", "0")


def reward(task, harness):
    ended = robouse("run", "--task", task, "--harness", harness, "--out", "runs")
    result = json.loads(ended.stdout)
    assert result["exception"] is None, result
    return result["reward"]


def test_robouse_runs_a_chore_in_one_of_our_homes(write_task, xiao_hei):
    task = write_task("goals: [{type: in, obj: cup, container: sink}]", MOVE_THE_CUP, "Put the cup in the sink.")
    assert xiao_hei("tasks", "export", task, "--out", "theirs")[0] == 0
    assert [reward("theirs/errand", harness) for harness in ("oracle", "noop", "xiao-hei")] == [1, 0, 1]


def test_robouse_grades_an_answer_and_a_bump(write_task, xiao_hei):
    task = write_task("goals: [{type: answer, obj: cup}]\nconstraints: [{type: no_contact}]")
    xiao_hei("tasks", "export", task, "--out", "theirs")
    assert reward("theirs/errand", "xiao-hei") == 1
    agent = """robo skill observe; cup=$(robo skill resolve_target_query cup --id | sed -n 's/^output: //p')
    robo act {} 0 --repeat 8; robo skill report There. --object "$cup"; robo done"""
    for speed, expected in ((0, 1), (0.5, 0)):
        words = "--harness", "command", "--command", agent.format(speed), "--out", "runs"
        assert xiao_hei("run", "--task", "theirs/errand", *words)[1][0]["reward"] == expected


def test_our_stack_solves_a_task_of_its_navigation_suite():
    assert reward("nav-h00-armchair", "xiao-hei") == 1


def test_a_table_top_task_is_composed_checked_listed_regenerated_and_fails_when_edited(xiao_hei):
    status, [row], _ = xiao_hei(
        "tasks", "init", "--embodiment", "gripper", "--task", "on_pad", "--out", "made", "--json"
    )
    assert status == 0 and xiao_hei("tasks", "check", row["folder"])[1][0]["accepted"]
    assert " pad." in xiao_hei("tasks", "list", "made")[1]
    assert xiao_hei("tasks", "init", "--from", row["folder"], "--out", "again")[0] == 0
    assert Path("again", row["task"], "task.md").read_bytes() == Path(row["folder"], "task.md").read_bytes()
    Path(row["folder"], "oracle/solve.sh").write_text("robo done")
    status, [trial], _ = xiao_hei("run", "--task", row["folder"], "--harness", "oracle", "--out", "runs")
    assert (status, trial["reward"]) == (1, 0)


def played(files):
    """The verdict on a solution, from robouse's own episode in this process, which is ten times as quick."""
    import shlex

    import yaml
    from robouse.agent_cli import build_request
    from robouse.core.session import Episode

    spec = yaml.safe_load(files["task.md"].split(b"---")[1])["robouse"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Episode, "_record_frame", lambda *_, **__: None)
        episode = Episode(spec, Path("episode"))
        assert not episode.backend.success(), "the goals hold from the start"
        for _, command, *words in map(shlex.split, files["oracle/solve.sh"].decode().splitlines()[2:]):
            assert episode.handle(build_request(command, words))["ok"]
        episode.close()
    return episode.result["success"], episode.backend.violations


@pytest.mark.parametrize("template", table_top.TEMPLATES)
def test_each_goal_type_and_constraint_has_a_task_that_its_solution_solves(template):
    for seed, modifiers in ((0, {}), (1, {"perturb": "clutter"}), (2, {"budget": "tight"})):
        _, files = table_top.compose(template, seed, modifiers)
        assert f"type: {template}".encode() in files["task.md"]
        assert played(files) == (True, []), seed


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--task", "juggle"], "handle_toward"),
        (["--task", "in", "--safety", "privacy"], "franka-panda"),
        (["--task", "in", "--scene", "house"], "tabletop"),
        (["--task", "in,stack"], "--grid"),
    ],
)
def test_what_cannot_be_composed_is_named(xiao_hei, words, cause):
    status, _, said = xiao_hei("tasks", "init", "--embodiment", "gripper", *words, "--out", "made")
    assert status == 2 and cause in said and not Path("made").exists()


def test_a_robot_of_robouses_is_not_composed_without_its_scene_and_task(xiao_hei):
    status, _, said = xiao_hei("tasks", "init", "--embodiment", "aloha-2", "--out", "made")
    assert status == 2 and "give --scene and --task" in said and not Path("made").exists()
