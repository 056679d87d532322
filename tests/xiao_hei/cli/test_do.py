"""What `do` prints for a person and for a program, and a run that is killed outright."""

import json
import os
import pty
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from xiao_hei_sim.state import read_state

PATIENCE_S = 300
DO = [sys.executable, "-m", "xiao_hei", "do", "--lane", "world-public-labels", "--run-dir", "run"]


def on_a_terminal(*words):
    """Gives the exit status, and what stdout and stderr showed."""
    (near, far), shown = pty.openpty(), b""
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    with subprocess.Popen([*DO, *words], stdout=far, stderr=far, env=environment) as process:
        os.close(far)
        with suppress(OSError):  # how a terminal ends
            while chunk := os.read(near, 4096):
                shown += chunk
    os.close(near)
    return process.returncode, shown.decode()


def test_a_terminal_gets_progress_and_a_sentence(bedsit):
    status, shown = on_a_terminal("go to the study", "--home", bedsit)
    assert status == 0 and "{" not in shown
    assert "\x1b[2KStep 1 of 1: go to the study\r\n" in shown, "on a line from which the spinner was wiped"
    sentence, report = shown.splitlines()[-2:]
    assert sentence.endswith("Done: the robot has reached the study.")
    assert report == f"The report is {Path.cwd() / 'run/report.html'}"


def test_a_pipe_gets_one_json_object_and_so_does_a_terminal_that_asks(xiao_hei):
    status, shown = on_a_terminal("wipe the table", "--json")
    assert (status, [json.loads(shown)]) == xiao_hei("do", "wipe the table")[:2]
    assert json.loads(shown).keys() == {"status", "selected_skill", "question", "reason", "say"}


def test_a_run_that_is_killed_with_the_cup_in_its_hand_resumes(bedsit, xiao_hei):
    saved, deadline = Path("run/world.json"), time.monotonic() + PATIENCE_S
    with subprocess.Popen([*DO, "put the cup in the sink", "--home", bedsit]) as process:
        while not (saved.exists() and read_state(saved).events):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)
        process.kill()
    status, [reply], _ = xiao_hei("do", "--resume", "--run-dir", "run")
    assert (status, reply["status"], reply["caveats"]) == (0, "done", [])
    assert reply["completion_check"] == {"verified": True, "checks": ["the cup is in the sink"]}
    assert reply.keys() == {
        *("status", "selected_skill", "completion_check", "run_dir", "detector", "summary", "caveats", "say")
    }
    assert json.loads(Path("run/result.json").read_text()).items() >= reply.items()
    assert [each.kind for each in read_state(saved).events] == ["pick", "put"]
