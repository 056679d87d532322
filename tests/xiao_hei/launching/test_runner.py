"""How the launcher ends its nodes, shown on small programs that stand in for them."""

import json
from pathlib import Path

import psutil
import pytest

from xiao_hei.launching import NodeSpec, Plan, restarts, runner

DEAF = """
import os, pathlib, signal, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
pathlib.Path("pid").write_text(str(os.getpid()))
time.sleep(600)
"""
AFTER_THE_DEAF = """
import os, time
while not os.path.exists("pid"):
    time.sleep(0.01)
time.sleep(0.1)
"""
ECHO = """
import json, pathlib, rclpy.node
rclpy.init()
node = rclpy.node.Node("echo", automatically_declare_parameters_from_overrides=True)
given = {name: one.value for name, one in node.get_parameters_by_prefix("").items()}
pathlib.Path("given.json").write_text(json.dumps(given))
"""


@pytest.fixture
def run(monkeypatch, tmp_path):
    def run(parameters=None, **programs):
        for name, code in programs.items():
            Path(f"{name}.py").write_text(code)
        nodes = tuple(NodeSpec(name, "", "", name, parameters or {"use_sim_time": False}) for name in programs)
        monkeypatch.setattr(runner, "plan", lambda *_: Plan(nodes, "/", "info", tmp_path, {}))
        return runner.run("sim", [])

    return run


def test_a_node_that_will_not_end_is_killed_and_named(run, monkeypatch, capsys):
    assert runner.STOP_S < 10
    monkeypatch.setattr(runner, "STOP_S", 2.0)
    assert run(deaf=DEAF, brief=AFTER_THE_DEAF) == 1
    assert not psutil.pid_exists(int(Path("pid").read_text()))
    assert capsys.readouterr().err == "the node deaf ended with status -9\n"


@pytest.mark.parametrize(("status", "starts", "outcome"), [(1, 1 + restarts.MOST, 1), (2, 1, 2), (0, 1, 0)])
def test_only_a_crash_is_restarted_and_not_for_ever(run, monkeypatch, status, starts, outcome):
    monkeypatch.setattr(NodeSpec, "restarts", True)
    assert run(app=f"open('starts', 'a').write('.'); raise SystemExit({status})") == outcome
    assert len(Path("starts").read_text()) == starts


def test_text_reaches_a_node_as_it_was_typed(run):
    texts = ["1e3", "y", "null", "[a, b]", 'Find: the "sofa" #2 \\n', "找到沙发 🛋", "two\nlines", " long " * 100, ""]
    parameters = {f"text{number}": text for number, text in enumerate(texts)} | {"small": 1e-7, "use_sim_time": False}
    assert run(parameters, echo=ECHO) == 0
    assert json.loads(Path("given.json").read_text()).items() >= parameters.items()
