"""`xiao-hei do` against a running bridge: an outside policy, an outside agent, and the MCP profile."""

import io
import json
import socket
import subprocess
import sys
import threading

import pytest

from xiao_hei import open_robot

pytest.importorskip("mcp", reason="the SDK needs Python 3.11")
import uvicorn
from mcp.server.mcpserver import MCPServer

from xiao_hei.cli import main
from xiao_hei_core.executive.record import read_lines
from xiao_hei_core.remote.client import connect

PATIENCE_S = 300


@pytest.fixture
def do(capfd):
    def do(*words):
        status = main(["do", *map(str, words)])
        [line] = capfd.readouterr().out.splitlines()
        reply = json.loads(line)
        assert status == (reply["status"] == "ask_human") and reply["selected_skill"] == "long-horizon-execution"
        return reply

    return do


@pytest.fixture
def bridge(bedsit, tmp_path):
    options = [
        "--home",
        bedsit,
        "--lane",
        "world-public-labels",
        "--profile",
        "long-horizon",
        "--out",
        tmp_path / "out",
    ]
    command = [sys.executable, "-m", "xiao_hei", "mcp", "--http", "0", "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.kill()


@pytest.fixture
def policy():
    """Each start takes the next of `script`: a word for get_status, or a function that acts and then gives one."""
    server, calls, script, state = MCPServer("policy"), [], [], []

    @server.tool()
    def set_evaluate_params(prompt: str, step_interval: float) -> str:
        calls.append(f"start {prompt} {step_interval}")
        state[:] = [step() if callable(step := script.pop(0)) else step]
        return "started"

    server.tool("get_status")(lambda: {"status": state[0]})
    server.tool("stop_task")(lambda: calls.append("stop"))
    server.tool("reset_task")(lambda: calls.append("reset"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        http = uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error"))
        (thread := threading.Thread(target=http.run, args=([listener],), daemon=True)).start()
        yield listener.getsockname()[1], script, calls
        http.should_exit = True
        thread.join(PATIENCE_S)


def test_a_policy_is_stopped_and_reset_until_the_world_shows_its_success(bridge, policy, do, tmp_path):
    port, script, calls = policy

    def really():
        with connect(bridge) as tools:
            return tools.call("run_monitored_subtask", {"prompt": "put the cup in the sink"})["status"]

    script += ["running", "failed", "success", really]
    subtask = {"prompt": "sink it", "success_check": "the cup is in the sink", "policy": {"port": port}}
    limits = {"step_interval": 0.5, "timeout_s": 0.5, "poll_interval_s": 0.05, "max_retries": 3, "reset_after": True}
    (tmp_path / "plan.yaml").write_text(json.dumps([subtask | limits]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("xiao_hei_core.remote.policy.CALL_S", PATIENCE_S)
        reply = do("--plan", "plan.yaml", "--server", bridge, "--run-dir", "run")
    reasons = [line["failure_reason"] for line in read_lines(tmp_path / "run/logs/subtasks.jsonl")]
    assert reply["status"] == "done", reasons
    assert reasons == [
        "timed out after 0.5 s",
        "the policy reported 'failed'",
        "a look did not show the cup in the sink",
        None,
    ]
    assert calls == ["start sink it 0.5", "stop", "reset"] * 3 + ["start sink it 0.5", "reset"]


def test_an_outside_agent_is_handed_each_subtask_until_the_world_shows_it_done(bridge, do, tmp_path):
    again = ("put the book on the shelf, then wait by the sofa", "--server", bridge, "--run-dir", "run", "--step")
    first, idle = do(*again), do(*again)
    assert (first["status"], first["next_skill"]) == ("continue", "monitored-subtask-execution")
    assert first["skill_args"] == idle["skill_args"] and (first["attempt_index"], idle["attempt_index"]) == (1, 2)
    reply, prompts = idle, []
    with connect(bridge) as tools:
        while reply["status"] == "continue":
            prompts.append(reply["skill_args"]["prompt"])
            assert tools.call("run_monitored_subtask", reply["skill_args"])["verification_result"] == "passed"
            reply = do(*again)
        assert reply["status"] == "done" and prompts == ["put the book on the shelf", "wait at the sofa"]

        log = tools.call("ensure_run_artifacts", {"global_goal": "Tidy up!"})["log_path"]
        assert tools.call("append_jsonl_record", {"path": log, "record": {"n": 1}})["ok"]
        [written] = (tmp_path / "out").glob("long-horizon/tidy-up-*/logs/subtasks.jsonl")
        assert read_lines(written) == [{"n": 1}]
        (tmp_path / "out/link").symlink_to(tmp_path)
        for path in (
            "../stray.jsonl",
            str(tmp_path / "stray.jsonl"),
            "link/stray.jsonl",
            "trace.jsonl",
            "scene.json",
            "\0",
        ):
            assert (
                tools.call("append_jsonl_record", {"path": path, "record": {}})["error_reason"] == "invalid_arguments"
            )
        assert not tools.call("ensure_run_artifacts", {"run_dir": "link/stray"})["ok"]
        assert not [*tmp_path.glob("stray*")]
        assert "unsafe" in tools.call("run_monitored_subtask", {"prompt": "put the cup on the stove"})["recovery_hint"]


def test_in_process_a_step_does_the_subtask_that_it_handed_out_before(bedsit, do):
    first = do("go to the study", "--home", bedsit, "--lane", "world-public-labels", "--run-dir", "run", "--step")
    assert first["skill_args"]["success_check"] == "the robot has reached the study"
    assert do("--run-dir", "run", "--step", "--resume")["summary"]["attempts"] == 1


def test_a_dry_run_and_a_question_leave_no_folder(do, tmp_path):
    [subtask] = do("close the fridge", "--dry-run")["plan"]["subtasks"]
    assert subtask.keys() >= {
        "subtask_id",
        "objective",
        "prompt",
        "success_check",
        "preconditions",
        "max_retries",
        "reset_after",
    }
    assert do("put it away").keys() == {"status", "selected_skill", "question", "reason", "say"}
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no goal"),
        (["tidy up", "--resume"], "--run-dir"),
        (["tidy up", "--run-dir", "used"], "add --resume"),
        (["tidy up", "--run-dir", "used", "--resume"], "another plan"),
        (["tidy up", "--lane", "camera-raw-fpv"], "draw boxes"),
        (["tidy up", "--planner", "claude"], "key"),
        (["tidy up", "--server", "bridge"], "no address"),
        (["tidy up", "--home", "castle"], "unknown home"),
        (["--plan", "absent.yaml"], "cannot read"),
    ],
)
def test_bad_input_is_one_line(words, cause, capfd, tmp_path):
    (tmp_path / "used").mkdir()
    (tmp_path / "used/plan.json").write_text('{"global_goal": "wait", "subtasks": [{"prompt": "wait"}]}')
    assert main(["do", *words]) == 2
    out, err = capfd.readouterr()
    assert not out and cause in err and err.count("\n") == 1 and not (tmp_path / "runs").exists()


def test_a_running_robot_is_asked_from_python_and_from_chat(bridge, xiao_hei, monkeypatch):
    with open_robot(bridge) as robot:
        cup = robot.ask("Where is the cup?")
        assert robot.scene().by_id[cup.object_id].label == "cup"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"What colour is it?\n")))
    assert xiao_hei("chat", "--server", bridge, "--json")[1][0]["value"] == "red"
