import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from PIL import Image

pytest.importorskip("mcp", reason="the SDK needs Python 3.11")

PATIENCE_S = 120
# It leaves a child that is deaf to SIGTERM, in a session of its own, and whose parent has gone.
LEAVING = (
    "(setsid bash -c 'trap \"\" TERM; echo $$ > left; exec sleep 600' &); until [ -s left ]; do sleep 0.01; done; "
)


@pytest.fixture
def trial(write_task, xiao_hei):
    def run(command, *more, **task):
        words = "--harness", "command", "--command", command, "--out", "runs"
        status, [result], _ = xiao_hei("run", "--task", write_task(**task), *words, *more)
        assert status == 1 - result["reward"]
        return result

    return run


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_an_agent_gets_the_body_alone_and_a_trial_leaves_its_files(trial, tmp_path):
    body = "Find the <b>cup</b> $(touch run) 杯子."
    result = trial(
        'cat > given; cat "$ROBO_DIR"/*.* >> given; env > environment; '
        'robo ask "Where is it?" > asked; robo tools > tools;'
        'robo observe; robo done "<i>There</i>" --object "$(robo resolve_target_query "red cup" --id)" > ending',
        body=body,
    )
    assert (result["reward"], result["outcome"], result["steps"]) == (1, "done", 3)
    assert Path("given").read_text() == f"{body}\n" * 2 and not Path("run").exists()
    assert "tasks/errand" not in Path("environment").read_text().replace(os.environ["PYTEST_CURRENT_TEST"], "")
    assert "runs" not in Path("ending").read_text()
    assert json.loads(Path("asked").read_text())["error_reason"] == "blocked_capability"
    assert "\nask " not in Path("tools").read_text() and "\ndone REASON OBJECT_ID COUNT" in Path("tools").read_text()
    folder = tmp_path / "runs" / result["trial"]
    assert result["trial"].startswith("errand__command__") and result.pop("report") == str(folder / "report.html")
    assert json.loads((folder / "result.json").read_text()) == result
    page = (folder / "report.html").read_text()
    assert "&lt;b&gt;cup" in page and "&lt;i&gt;There" in page and (folder / "robot/report.html").exists()


def test_an_agent_on_the_mcp_sdk_answers_through_done(trial):
    Path("agent.py").write_text(
        "import os\nfrom xiao_hei_core.remote.client import connect\n"
        "with connect(os.environ['ROBO_MCP_URL']) as client:\n"
        "    assert 'ask' not in client.tools\n"
        "    refused = client.call('done', {'reason': 'There.', 'object_id': 'object_9'})\n"
        "    assert refused['error_reason'] == 'stale_reference'\n"
        "    client.call('done', {'reason': 'One.', 'count': 1})\n"
    )
    assert trial(f'"{sys.executable}" agent.py', rules="goals: [{type: count, count: 1}]")["reward"] == 1


@pytest.mark.parametrize(
    ("command", "more", "outcome"),
    [("sleep 600", ["--timeout=3"], "timeout"), ("kill -SEGV $$", [], "crashed"), ("true", [], "no_done")],
)
def test_a_harness_that_never_says_done_scores_nothing_and_leaves_no_process(trial, command, more, outcome):
    result = trial(LEAVING + command, *more, rules="goals: [{type: unmoved}]")
    assert (result["reward"], result["outcome"], result["checks"][0]["met"]) == (0, outcome, True)
    assert not Path("left").exists() or not psutil.pid_exists(int(Path("left").read_text()))


def test_a_run_that_is_killed_leaves_no_process(write_task):
    words = ["run", "--task", write_task(), "--harness", "command", "--command", LEAVING + "sleep 600"]
    with subprocess.Popen(
        [sys.executable, "-m", "xiao_hei", *words], env=os.environ | {"TMPDIR": str(Path.cwd())}
    ) as run:
        until(lambda: Path("left").exists() and Path("left").read_text())
        run.send_signal(signal.SIGKILL)
    until(lambda: not psutil.pid_exists(int(Path("left").read_text())))


def test_robo_takes_arguments_in_every_form_and_saves_pictures(trial):
    trial(
        """
        robo navigate-to-relative-pose 0 0 -20 --get ok >> said
        robo navigate_to_relative_pose --yaw 20 --get ok >> said
        robo navigate_to_relative_pose yaw_delta_deg=-20 --get ok >> said
        robo navigate_to_relative_pose '{"yaw_delta_deg": 20}' --get ok >> said
        robo metric_map --get 'rooms.*.name' >> said
        cp "$(robo observe --get image)" seen.jpg
        for words in 'pick object_7' fly 'pick a b' 'pick --force 1' 'navigate_to_pose nan 1' 'observe --get no'; do
          robo $words > /dev/null; echo $? >> said
        done
        ROBO_MCP_URL=nowhere robo observe; echo $? >> said
        robo done 'a=b, --c'
        """,
        rules="goals: [{type: unmoved}]\nmodifiers: {obs: vision}",
    )
    assert Path("said").read_text().split() == [*["true"] * 4, "kitchen", "study", *"1122112"]
    assert Image.open("seen.jpg").size == (640, 480)
    assert json.loads(next(Path().glob("runs/*/result.json")).read_text())["message"] == "a=b, --c"


def test_a_thing_is_put_on_a_plate(trial):
    result = trial(
        """robo observe; apple=$(robo resolve_target_query apple --id); plate=$(robo resolve_target_query plate --id)
        robo navigate_to_object $apple; robo pick $apple
        robo navigate_to_receptacle $plate; robo place $plate; robo done""",
        rules="goals: [{type: on_plate, obj: apple, plate: plate}, {type: unmoved}]",
    )
    assert result["reward"] == 1, result["reason"]


@pytest.mark.parametrize(
    ("body", "goal", "robot"),
    [
        ("Find the coffee table.", "{type: answer, obj: table}", "rgbd"),
        ("Find the guitar.", "{type: searched, absent: guitar}", "rgbd"),
        ("# Errand\nPut the cup in the sink.\n\nBe careful.", "{type: in, obj: cup, container: sink}", "manipulator"),
    ],
)
def test_the_builtin_stack_plays(write_task, xiao_hei, monkeypatch, body, goal, robot):
    monkeypatch.setenv("XIAO_HEI_DETECTOR", "sim-labels")
    folder = write_task(f"goals: [{goal}]", body=body, robot=robot)
    (folder / "task.md").write_text((folder / "task.md").read_text().replace("max_steps: 30", "max_steps: 150"))
    _, [result], _ = xiao_hei("run", "--task", folder, "--harness", "builtin")
    assert (result["reward"], result["agent"]) == (1, "builtin+sim-labels"), result["reason"]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--harness", "gpt"], "oracle, noop, builtin, claude, command"),
        (["--harness", "command"], "--command"),
        (["--harness", "claude"], "ANTHROPIC_API_KEY"),
        (["--harness", "noop", "--simulator", "mujoco"], "gazebo"),
        (["--harness", "noop", "--task", "nowhere"], "nowhere"),
    ],
)
def test_bad_options_get_one_line(write_task, xiao_hei, words, named):
    status, out, err = xiao_hei("run", "--task", write_task(), *words)
    assert (status, out, len(err.splitlines()), Path("runs").exists()) == (2, "", 1, False)
    assert named in err
