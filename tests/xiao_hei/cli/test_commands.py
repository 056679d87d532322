import json
import os
import subprocess
import sys

import pytest

from xiao_hei.cli import main
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.files import load_scene

THINGS = [("table", 0, 0.4, 0.8), ("cup", 0.1, 0.85, 0.1), ("cup", 3, 0.05, 0.1)]


@pytest.fixture
def run(capfd):
    def call(*words):
        status, (out, err) = main(list(map(str, words))), capfd.readouterr()
        return status, [json.loads(line) for line in out.splitlines()] if "--json" in words else out, err

    return call


@pytest.fixture
def scene(tmp_path):
    objects = [
        {"object_id": n, "label": label, "position": [x, 0, z], "size": [side] * 3}
        for n, (label, x, z, side) in enumerate(THINGS)
    ]
    (tmp_path / "scene.json").write_text(json.dumps({"format": "xiao_hei.scene", "version": 1, "objects": objects}))
    return tmp_path / "scene.json"


def test_ask_finds_the_sofa_with_the_real_detector(run, den, sidecar_url, monkeypatch, tmp_path):
    monkeypatch.setenv("XIAO_HEI_PERCEPTION_BASE_URL", sidecar_url)
    status, (answer,), _ = run("ask", "Find the sofa.", "--home", den, "--out", "run", "--json")
    sofa = load_scene(tmp_path / "run/truth.json").by_id[1]
    assert (status, answer["label"], answer["answered_by"], answer["detector"]) == (0, "sofa", "solver", "owlvit")
    assert Box(answer["position"], answer["size"], answer["yaw"]).iou(sofa.box) > 0.5
    assert (tmp_path / "run/report.html").exists()


def test_ask_answers_from_a_saved_scene(run, scene):
    status, (answer,), _ = run("ask", "Find the cup on the table.", "--scene", scene, "--json")
    assert (status, answer["object_id"]) == (0, 1)


def test_a_batch_goes_on_past_a_bad_row_and_is_scored(run, scene, tmp_path):
    rows = [{"question": "How many cups are there?", "count": 2}, {"question": ""}, {"question": "Find the table."}]
    (tmp_path / "q.jsonl").write_text("\n".join(json.dumps(row | {"scene": scene.name}) for row in rows))
    _, (count, bad, table), err = run("ask", "--questions", "q.jsonl", "--json")
    assert (count["count"], list(bad), table["object_id"]) == (2, ["error"], 0)
    assert "1 of 1" in err


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["ask", "Find the sofa.", "--home", "castle"], "castle"),
        (["ask", "Find the sofa.", "--robot", "drone"], "rgbd"),
        (["ask", " "], "empty"),
        (["ask"], "--questions"),
        (["ask", "Find the sofa.", "--scene", "gone.json"], "gone.json"),
        (["replay", "gone.mcap"], "gone.mcap"),
        (["bench", "mapping", "--seeds", "5-2"], "0-9"),
        (["dance"], "dance"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(run, tmp_path, words, named):
    status, out, err = run(*words)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert named in err
    assert not list(tmp_path.iterdir())


def test_an_unreachable_sidecar_fails_the_doctor_and_refuses_a_question(run, den, monkeypatch):
    monkeypatch.setenv("XIAO_HEI_PERCEPTION_BASE_URL", "http://127.0.0.1:1")
    monkeypatch.setattr("perception_sidecar.client.NAMED_START_S", 0.2)
    status, findings, _ = run("doctor", "--json")
    assert status == 1
    assert [each["check"] for each in findings if each["state"] == "failed"] == ["sidecar"]
    status, _, err = run("ask", "Find the sofa.", "--home", den)
    assert status == 2
    assert "127.0.0.1:1" in err.splitlines()[-1]


@pytest.mark.bench
def test_bench_mapping_scores_a_home_and_draws_it(run, den, monkeypatch, tmp_path):
    monkeypatch.setenv("XIAO_HEI_DETECTOR", "sim-labels")
    status, (home, total), _ = run("bench", "mapping", "--home", den, "--seeds", 0, "--out", "b", "--json")
    assert (status, home["contacts"], total["detector"]) == (0, 0, "sim-labels")
    assert home["ended"] == "everything within reach has been seen"
    assert home["floor_seen"] > 0.95
    assert min(total["precision"], total["recall"]) > 0.85
    assert (tmp_path / "b/0/mapping.png").exists()


@pytest.mark.bench
def test_bench_questions_saves_what_it_graded(run, monkeypatch, tmp_path):
    monkeypatch.setenv("XIAO_HEI_DETECTOR", "sim-labels")
    monkeypatch.setenv("XIAO_HEI_NAV_TASK1_MAX_QUESTION_S", "80")
    status, (*trials, rates), _ = run("bench", "questions", "--home", "studio", "--per-type", 1, "--out", "b", "--json")
    saved = [json.loads(line) for line in (tmp_path / "b/0/trials.jsonl").read_text().splitlines()]
    assert status == 0
    assert rates == {each["question"]["type"]: float(each["correct"]) for each in saved}
    assert list(rates) == ["object_reference", "numerical", "instruction_following"]
    assert all(each["correct"] == (each["lost_by"] is None) for each in trials)
    assert len(saved[-1]["path"]) > 10


@pytest.mark.bench
def test_bench_speed_runs_both_detectors_on_the_same_pictures():
    command = [sys.executable, "-m", "xiao_hei", "bench", "speed", "--seeds=0", "--frames=2", "--seconds=1", "--json"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}  # two wait for each other on a busy machine
    figures = json.loads(subprocess.run(command, env=offline, capture_output=True, check=True, timeout=600).stdout)
    assert (figures["detector"], figures["pictures"]) == ("owlvit", 2)
    assert min(figures["recall"], figures["transformers_recall"]) > 0.25
    assert figures["lift_fuse_ms_1000_objects"] > 0 < figures["recordings"][0]["frames_detected"]
