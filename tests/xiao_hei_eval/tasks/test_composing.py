import shutil
from pathlib import Path

import pytest

from xiao_hei_eval import composing
from xiao_hei_eval.composing.solution import Solution
from xiao_hei_eval.tasks import SUITE
from xiao_hei_eval.tasks.components import MOVING, TEMPLATES

LANDMARK = ("tasks", "init", "--embodiment", "rgbd", "--scene", "studio", "--task", "go-to-landmark")
NAME = "go-to-landmark--rgbd--studio--s0"


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.bench
def test_the_grid_composes_every_template_that_a_robot_can_do(xiao_hei, tmp_path):
    status, rows, _ = xiao_hei(
        "tasks", "init", "--grid", "--embodiment=panorama", "--scene=studio", "--out=g", "--json"
    )
    assert status == 0 and len(rows) == len(TEMPLATES)
    for row, template in zip(rows, TEMPLATES, strict=True):
        assert row["accepted"] == (template not in MOVING) == (tmp_path / "g" / row["task"] / "task.md").exists()
        assert (
            (row["oracle"]["reward"], row["noop"]["reward"]) == (1, 0) if row["accepted"] else "grasp" in row["reason"]
        )


@pytest.mark.bench
def test_a_cleanup_is_composed(xiao_hei):
    status, out, _ = xiao_hei(
        "tasks", "init", "--embodiment=manipulator", "--scene=studio", "--task=cleanup", "--out=t"
    )
    assert status == 0 and out.endswith("accepted: reference solution 1, no-op control 0\n")


def test_a_task_is_regenerated_and_a_failed_check_leaves_it_alone(xiao_hei, tmp_path, monkeypatch):
    assert (
        xiao_hei(*LANDMARK, "--out", "a")[0] == xiao_hei("tasks", "init", "--from", f"a/{NAME}", "--out", "b")[0] == 0
    )
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != {}

    file = tmp_path / "a" / NAME / "task.md"
    file.write_text(file.read_text().replace("floor: ", "floor: oak, wall_color: [1, 2, 3]}  # ", 1))
    status, out, _ = xiao_hei("tasks", "init", "--from", file.parent, "--out", "c")
    assert status == 1 and "layout" in out and not (tmp_path / "c").exists()

    before = contents(tmp_path / "a")
    monkeypatch.setattr(Solution, "go_near", lambda *_: None)  # it then only says that it is done
    monkeypatch.setattr(composing, "MAX_CHECKS", 1)
    status, out, _ = xiao_hei(*LANDMARK, "--out", "a")
    assert status == 1 and "reference solution reward 0.0" in out
    assert contents(tmp_path / "a") == before


@pytest.mark.bench
def test_a_copied_task_is_edited_by_hand(xiao_hei, tmp_path):
    """The example of docs/reference/tasks.md."""
    mine = shutil.copytree(SUITE / "put-in-container--manipulator--studio--s0", tmp_path / "mine")

    def reward(harness):
        status, [result], _ = xiao_hei("run", "--task", mine, "--harness", harness, "--out", "runs")
        assert (status, result["outcome"]) == (1 - result["reward"], "done")
        return result["reward"]

    text = (mine / "task.md").read_text()
    (mine / "task.md").write_text(text.replace("obj: yellow_book", "obj: red_cup").replace("yellow book", "red cup"))
    assert reward("oracle") == 0
    manual = (Path(__file__).parents[3] / "docs/reference/tasks.md").read_text()
    (mine / "oracle/solve.sh").write_text(manual[manual.index("#!/bin/bash") :].partition("```")[0])
    assert (reward("oracle"), reward("noop")) == (1, 0)


def test_check_rejects_a_solution_that_only_says_done_and_goals_that_hold_already(write_task, xiao_hei):
    write_task(name="a-sound")
    write_task(name="b-boastful", solution='robo done "The cup is found."')
    write_task("goals: [{type: closed, obj: fridge}]", name="c-idle")
    folder = write_task("goals: []", name="d-broken").parent
    status, (sound, boastful, idle, broken), _ = xiao_hei("tasks", "check", folder)
    assert (status, sound["accepted"]) == (1, True)
    assert (boastful["accepted"], boastful["oracle"]["reward"], boastful["oracle"]["outcome"]) == (False, 0, "done")
    assert (idle["accepted"], idle["noop"]["reward"]) == (False, 1)
    assert "goals" in broken["error"]


@pytest.mark.parametrize(
    ("words", "status", "named"),
    [
        (("--task", "cleanup"), 1, "incompatible"),
        (("--task", "juggle"), 2, "put-in-container"),
        (("--obs", "blurry"), 2, "noisy"),
        (("--seed", "-1"), 2, "--seed"),
        (("--scene", "studio,house"), 2, "--grid"),
        (("--from", "somewhere"), 2, "--embodiment"),
    ],
)
def test_what_cannot_be_composed_writes_nothing(xiao_hei, tmp_path, words, status, named):
    got, out, err = xiao_hei(*LANDMARK, *words, "--out", "t")
    assert (got, len((out + err).splitlines()), list(tmp_path.iterdir())) == (status, 1, [])
    assert named in out + err
