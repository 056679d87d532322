"""The verdict of `xiao-hei bench soak`."""

import json
from types import SimpleNamespace

import pytest

from xiao_hei import soak
from xiao_hei.cli import main

KILLED = [1000] * 55 + [700] * 2 + [1000] * 63  # a sidecar holds nothing while it is dead


@pytest.mark.parametrize(
    ("memory", "answered", "contacts", "log", "passed"),
    [
        (KILLED, True, 0, "", True),
        (list(range(1000, 1120)), True, 0, "", False),
        (KILLED, False, 0, "", False),
        (KILLED, True, 1, "", False),
        (KILLED, True, 0, "the node xiao_hei crashed with status 1; starting it again", False),
    ],
    ids=["sound", "leak", "unanswered", "contact", "crash"],
)
def test_any_one_failing_fails_the_soak(tmp_path, memory, answered, contacts, log, passed):
    (tmp_path / "simulation.json").write_text(json.dumps({"contacts": contacts, "seconds": 120}))
    (tmp_path / "launch.log").write_text(log)
    rows = [{"answered": True, "correct": False}, {"answered": answered, "correct": None}]
    tally = soak._Tally(SimpleNamespace(returncode=0), 600, memory=memory)
    assert soak._summary(rows, tally, 120, tmp_path)["passed"] is passed


def test_the_simulators_labels_are_no_sidecar_to_kill(monkeypatch, capsys):
    monkeypatch.setenv("XIAO_HEI_DETECTOR", "sim-labels")
    assert main(["bench", "soak"]) == 2
    assert "unset XIAO_HEI_DETECTOR" in capsys.readouterr().err
