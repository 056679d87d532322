"""`xiao-hei bench soak`, for a few seconds."""

import json

from xiao_hei import soak
from xiao_hei.cli import main


def test_a_question_is_answered_though_the_sidecar_is_killed(den, monkeypatch, capsys):
    monkeypatch.setattr(soak, "QUESTION_S", 4)
    monkeypatch.setattr(soak, "PER_TYPE", 1)
    status = main(["bench", "soak", "--minutes", "0.05", "--kill-every", "0.05", "--home", den, "--json"])
    *rows, summary = map(json.loads, capsys.readouterr().out.splitlines())
    assert summary["answered"] == summary["questions"] == len(rows) > 0
    assert (summary["sidecar_kills"], summary["contacts"], summary["node_crashes"]) == (1, 0, 0)
    assert min(summary["memory_mb"]) > 100
    assert summary["passed"] == (summary["memory_spread"] <= 0.1) == (status == 0)


def test_the_simulators_labels_are_no_sidecar_to_kill(monkeypatch, capsys):
    monkeypatch.setenv("XIAO_HEI_DETECTOR", "sim-labels")
    assert main(["bench", "soak"]) == 2
    assert "unset XIAO_HEI_DETECTOR" in capsys.readouterr().err
