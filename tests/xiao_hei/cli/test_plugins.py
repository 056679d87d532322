"""Other people's packages, installed beside ours."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "wanderer"
STRANGER = """
from dataclasses import replace
from xiao_hei_core.language import Answer
from xiao_hei_core.skills import Arguments, Skill
from xiao_hei_sim.bodies import RGBD, camera_mount

class Seven:
    def __init__(self, *_): ...
    def answer(self, query, situation, explored):
        return Answer(type="numerical", count=round(100 * situation.frame.pose[2, 3]))

class Blind:
    name = "blind"
    def __init__(self, settings): ...
    def detect(self, frame, classes):
        return []

def bow(control, arguments):
    yield
    return {"bowed": True}

BOW, LOW = Skill("Bow.", Arguments, bow), replace(RGBD, camera_mount=camera_mount(0.7))
"""
ENTRY_POINTS = """
[xiao_hei.explorers]
faulty = no_such_module
frontier = stranger:Seven
[xiao_hei.responders]
height = stranger:Seven
[xiao_hei.detectors]
blind = stranger:Blind
[xiao_hei.skills]
bow = stranger:BOW
stop = stranger:BOW
exits = exits
[xiao_hei.robots]
low = stranger:LOW
odd = stranger:BOW
"""


@pytest.fixture(scope="module")
def beside(tmp_path_factory):
    """Runs Python with the example installed by pip, and with a package that is half broken."""
    site = tmp_path_factory.mktemp("site")
    options = "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", site
    subprocess.run([sys.executable, "-m", "pip", "install", *options, EXAMPLE], check=True, timeout=300)
    (about := site / "stranger-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: stranger\nVersion: 1\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    (site / "stranger.py").write_text(STRANGER)
    (site / "exits.py").write_text("raise SystemExit(3)")

    def run(*words, **chosen):
        variables = {f"XIAO_HEI_{name.upper()}": value for name, value in {"detector": "sim-labels", **chosen}.items()}
        variables["PYTHONPATH"] = os.pathsep.join([str(site), os.environ.get("PYTHONPATH", "")])
        return subprocess.run(
            [sys.executable, *words], env=os.environ | variables, capture_output=True, text=True, timeout=900
        )

    return run


def test_all_are_listed_and_the_broken_ones_named(beside):
    listed = beside("-m", "xiao_hei", "plugins", "--json")
    rows = [json.loads(line) for line in listed.stdout.splitlines()]
    assert listed.returncode == 1
    assert {row["name"] for row in rows if row["state"] == "broken"} == {"faulty", "frontier", "stop", "exits", "odd"}
    assert {row["kind"] for row in rows if row["package"] == "xiao-hei" and not row["fault"]} == {
        row["kind"] for row in rows
    }
    assert {row["name"] for row in rows if row["package"] == "wanderer"} == {"wanderer"}


@pytest.mark.bench
def test_the_example_explores_a_home_in_the_benchmark(beside, den):
    words = "bench", "mapping", "--home", den, "--seeds", "0", "--json", "--out", "run"
    ended = beside("-m", "xiao_hei", *words, exploration_strategy="wanderer")
    row = json.loads(ended.stdout.splitlines()[0])
    assert (row["ended"], row["contacts"]) == ("it has stood near everywhere", 0) and row["recall"] > 0.8


def test_a_responder_a_detector_and_a_robot_are_chosen_by_name(beside, den):
    words = "ask", "How many chairs are there?", "--home", den, "--robot", "low", "--guess", "--json"
    answer = json.loads(beside("-m", "xiao_hei", *words, responder="height", detector="blind").stdout)
    assert (answer["count"], answer["detector"]) == (70, "blind")


def test_a_broken_one_is_one_line_when_chosen_and_spoils_nothing_else(beside, den):
    ended = beside("-m", "xiao_hei", "ask", "Find the sofa.", "--home", den, exploration_strategy="faulty")
    assert ended.returncode == 2 and ended.stderr.startswith("xiao-hei: the explorer faulty of stranger is broken")
    tools = beside("-c", """
from household_mcp_bridge.contract import Goal
from household_mcp_bridge.tools.table import tools_for
tools = tools_for(Goal.of(None, None, "world-public-labels"))
print(tools["bow"].description, tools["stop"].description == "Bow.", "exits" in tools)""")  # fmt: skip
    assert tools.stdout.split() == ["Bow.", "False", "False"] and "the skill exits of stranger" in tools.stderr
