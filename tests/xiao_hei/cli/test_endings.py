"""Runs that end badly, each in a process of its own."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from xiao_hei_core.remote.client import connect
from xiao_hei_core.scene.files import load_scene

COMMAND = [sys.executable, "-m", "xiao_hei"]
PATIENCE_S = 120
# Something else fills a small disk while the run explores. The disk goes with the namespace, so it is copied out.
FILLING = """
mkdir disk && mount -t tmpfs -o size=6m tmpfs disk || exit 99
"$@" --out disk/run &
until test -s disk/run/trace.jsonl || ! kill -0 $!; do sleep 0.02; done
kill -STOP $!
cat /dev/zero > disk/filler 2> /dev/null
kill -CONT $!
wait $!
status=$?
cp -r disk/run run
exit $status
"""


@pytest.fixture
def asking(den, monkeypatch):
    monkeypatch.setenv("XIAO_HEI_DETECTOR", "sim-labels")
    return [*COMMAND, "ask", "Find the sofa.", "--home", den]


def await_(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def last_words(stderr):
    """Of a run whose folder is whole."""
    assert load_scene("run/scene.json").detector
    assert "<h2>Key frames" in Path("run/report.html").read_text() and "Traceback" not in stderr
    assert all(map(json.loads, Path("run/trace.jsonl").read_text().splitlines()))
    return stderr.splitlines()[-1]


def test_a_full_disk_ends_in_one_line_with_the_scene_and_the_report(asking):
    if subprocess.run("unshare -rm true", shell=True, check=False).returncode:
        pytest.skip("a small disk takes a mount namespace")
    command = ["unshare", "-rm", "sh", "-c", FILLING, "sh", *asking]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, check=False)
    assert ended.returncode == 2 and "No space left on device" in last_words(ended.stderr)
    assert load_scene("run/scene.json").objects and Path("run/map.yaml").exists()


def test_ctrl_c_again_and_again_leaves_the_report(asking):
    def heeding():  # a background job starts with it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    trace = Path("run/trace.jsonl")
    with subprocess.Popen([*asking, "--out", "run"], stderr=subprocess.PIPE, text=True, preexec_fn=heeding) as run:
        await_(lambda: trace.exists() and "question" in trace.read_text())
        await_(lambda: run.send_signal(signal.SIGINT) or run.poll() is not None)
        assert run.returncode == 130 and last_words(run.stderr.read()).endswith(f"is in {trace.parent.absolute()}")


def test_an_idle_bridge_saves_what_it_has_learnt(den):
    command = [*COMMAND, "mcp", "--home", den, "--lane", "world-public-labels", "--out", str(Path("run").absolute())]
    with connect(command) as bridge:
        bridge.call("observe", {})
        await_(Path("run/scene.json").exists)
        first = load_scene("run/scene.json").objects
        bridge.call("navigate_to_relative_pose", {"yaw_delta_deg": 90})
        assert bridge.call("observe", {})["ok"]
        await_(lambda: len(load_scene("run/scene.json").objects) > len(first))
