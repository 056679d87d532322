"""What users wrote reaches a terminal as text, never as orders to it."""

import json
import logging
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from xiao_hei_core.terminal import printable

CODES = "\x1b]0;title\x07\x1b[35m\x9b2J\u202e\r"
OBEYED = re.compile("\x1b]|\x1b.35m|[\x07\x9b\u202e]")


def test_control_codes_are_spelt_out_and_all_other_text_is_kept():
    assert printable("a\x1b[2J\x85\u2066\x00\udc80") == r"a\u001b[2J\u0085\u2066\u0000\udc80"
    assert printable(kept := "caf\xe9\t\u684c\u5b50 \u05d0 \U0001f469\u200d\U0001f373\n") == kept
    assert json.loads(printable(json.dumps(CODES, ensure_ascii=False))) == CODES


@pytest.mark.parametrize("more", [[], ["--json"], ["--scene", f"absent{CODES}"], [f"--bad{CODES}"]], ids=range(4))
def test_a_label_a_room_and_an_error_are_shown_and_not_obeyed(xiao_hei, more):
    cup = {"object_id": 1, "label": f"cup {CODES} cup", "position": [0, 0, 0], "size": [1, 1, 1], "room": CODES}
    Path("scene.json").write_text(json.dumps({"objects": [cup], "detector": CODES}))
    _, out, err = xiao_hei("ask", "Find the cup", "--scene", "scene.json", *more)
    assert "title" in f"{out}{err}" and not OBEYED.search(f"{out}{err}") and "\r" not in f"{out}{err}"


def test_on_a_real_terminal_tables_progress_logs_and_tracebacks_obey_neither_codes_nor_markup():
    script = f"""
import logging
from xiao_hei.cli import main
from xiao_hei.cli.output import print_table, progress, remark
main(["--help"])
text = {CODES + "[/bold][red]x"!r}
print_table([text], [[text]])
from tqdm import tqdm
list(tqdm(range(2), "fetching", disable=None, ncols=60, nrows=20))
with progress(text) as show:
    remark(text), print(text), logging.warning(text), show(text)
raise RuntimeError(text)
"""
    (near, far), shown = pty.openpty(), b""
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    with subprocess.Popen([sys.executable, "-c", script], stdout=far, stderr=far, env=environment):
        os.close(far)
        with suppress(OSError):  # how a terminal ends
            while chunk := os.read(near, 4096):
                shown += chunk
    os.close(near)
    assert "\x1b[?25l" in shown.decode(), "the spinner still draws"
    assert "\rfetching" in shown.decode(), "and so does a download's bar"
    assert shown.decode().count("[/bold][red]x") >= 7 and not OBEYED.search(shown.decode())


def test_the_ros_log_is_printable():
    from xiao_hei_app.nodes.process import _RosLog

    record = logging.makeLogRecord({"msg": "answer: %s", "args": (CODES,)})
    assert _RosLog(None).format(record) == f"answer: {printable(CODES)}"


@pytest.mark.parametrize("question", ["-", "*", "\U0001f642", "\u0301", "_", "\x1b", "'", "\udc80", "cup\0"])
def test_a_question_with_no_words_is_not_guessed_at_but_refused_in_one_line(xiao_hei, question):
    status, out, err = xiao_hei("ask", "--guess", "--", question)
    assert (status, out, len(err.splitlines())) == (2, "", 1)


def test_a_command_that_drives_says_which_zones_are_in_force(xiao_hei, den, monkeypatch, caplog):
    monkeypatch.setenv("XIAO_HEI_DETECTOR", "sim-labels")
    monkeypatch.setenv("XIAO_HEI_RESPONDER", "dummy")
    Path(".env").write_text("XIAO_HEI_KEEP_OUT_ZONES=[[5, 0], [6, 0], [6, 1]]")
    xiao_hei("ask", "Find the sofa", "--home", den)
    assert "in force: 1" in caplog.text and "zone 1: [[5.0, 0.0], [6.0, 0.0], [6.0, 1.0]]" in caplog.text


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["ask", "Find it", "--out", "~no-such-user/run"], "begin it with ~/"),
        (["launch", "robot", "out:=~no-such-user"], "begin it with ~/"),
        (["mcp", "--goal", "caf\udce9"], "not UTF-8"),
    ],
    ids=range(3),
)
def test_a_mistyped_word_is_refused_in_one_line(xiao_hei, words, said):
    status, _, err = xiao_hei(*words)
    assert (status, len(err.splitlines())) == (2, 1) and said in err
