"""`nav2:=true`, as far as it goes without Nav2: what its bring-up is given, and how that is started and ended."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import rclpy
import yaml
from rcl_interfaces.msg import ParameterDescriptor

from xiao_hei.launching import NodeSpec, plan, runner
from xiao_hei_core.errors import InputError

ROS2 = f"""#!{sys.executable}
import json, pathlib, signal, sys, time
signal.signal(signal.SIGINT, lambda *_: sys.exit(pathlib.Path("interrupted").touch()))
pathlib.Path("command.json").write_text(json.dumps(sys.argv[1:]))
time.sleep(600)
"""


@pytest.fixture
def bringup(tmp_path, monkeypatch):
    file = tmp_path / "share/nav2_bringup/launch/bringup_launch.py"
    file.parent.mkdir(parents=True)
    file.touch()
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path), prepend=os.pathsep)
    return file


def robot(**arguments):
    return plan("robot", {"nav2": "true", "out": "run", "perception_base_url": "http://127.0.0.1:1", **arguments})


def values(tree, wanted):
    branches = [values(branch, wanted) for branch in tree.values() if isinstance(branch, dict)]
    return {tree[key] for key in wanted if key in tree}.union(*branches)


def test_without_nav2_it_says_what_to_install(monkeypatch):
    monkeypatch.setenv("AMENT_PREFIX_PATH", "")
    with pytest.raises(InputError, match="ros-jazzy-nav2-bringup"):
        robot()


def test_the_parameters_are_fitted_to_the_robot(bringup):
    include = robot(params_file="turtlebot4", namespace="/tb", base_frame="base_footprint").nav2
    assert include.file == bringup
    assert include.arguments.items() >= {"namespace": "tb", "use_namespace": "True", "slam": "True"}.items()
    nodes = yaml.safe_load(Path(include.arguments["params_file"]).read_text())
    assert values(nodes, ["robot_radius", "desired_linear_vel"]) == {0.18, 0.26}
    assert values(nodes, ["robot_base_frame", "base_frame_id", "base_frame"]) == {"base_footprint"}
    assert values(nodes, ["topic", "scan_topic"]) == {"/tb/scan"}
    assert values(nodes, ["map_topic"]) == {"/tb/xiao_hei/obstacles"}
    assert values(nodes, ["enable_stamped_cmd_vel"]) == {True}


@pytest.mark.parametrize("namespace", ["bot", "floor/bot"])
def test_in_a_namespace_each_of_nav2s_nodes_gets_its_parameters(bringup, namespace):
    """As rcl reads them: SLAM from the file itself, the rest from the bring-up's sorted copy under the namespace."""
    file = Path(robot(namespace=namespace).nav2.arguments["params_file"])
    Path("copy.yaml").write_text(yaml.safe_dump({namespace: yaml.safe_load(file.read_text())}))
    wanted = {"slam_toolbox": (file, "mode"), "controller_server": ("copy.yaml", "controller_frequency")}
    wanted["velocity_smoother"] = "copy.yaml", "velocity_timeout"
    context = rclpy.Context()
    context.init()
    try:
        for name, (source, parameter) in wanted.items():
            given = {"cli_args": ["--ros-args", "--params-file", str(source)], "context": context}
            node = rclpy.create_node(name, namespace=namespace, **given)
            assert node.declare_parameter(parameter, descriptor=ParameterDescriptor(dynamic_typing=True)).value
            node.destroy_node()
    finally:
        context.shutdown()


def test_a_simulated_base_needs_neither_a_map_nor_slam(bringup, room):
    launch = plan("sim", {"nav2": "true", "home": str(room), "detector": "sim-labels", "out": "run"})
    assert launch.nav2.arguments.items() >= {"use_localization": "False", "use_sim_time": "True"}.items()
    costmap = yaml.safe_load(Path("run/nav2.yaml").read_text())["global_costmap"]["global_costmap"]["ros__parameters"]
    assert costmap["plugins"] == ["xiao_hei", "laser", "inflation"]
    assert launch.nodes[1].parameters["nav2"] is True
    assert [node.name for node in launch.nodes] == ["xiao_hei", "xiao_hei_sim", "xiao_hei_guard"]


def test_only_the_shipped_parameters_are_trusted_to_plan_round_what_depth_shows(bringup):
    Path("mine.yaml").touch()
    shipped, own = (robot(**given).nodes[0].parameters for given in ({}, {"nav2_params": "mine.yaml"}))
    assert (shipped["planner_range_m"], shipped["map_frame"], own["planner_range_m"]) == (18, "map", 0)
    with pytest.raises(InputError, match="add nav2_map"):
        robot(initial_pose="[0, 0, 0]")
    Path("mine.yaml").write_text("/**:\n  ros__parameters:\n    keep_out_zones: ['[[0, 0], [1, 0], [1, 1]]']")
    with pytest.raises(InputError, match="which Nav2 ignores"):
        robot(nav2_params="mine.yaml")


def test_the_launcher_runs_the_bringup_and_ends_it_as_a_terminal_would(bringup, monkeypatch, tmp_path):
    Path("ros2").write_text(ROS2)
    Path("ros2").chmod(0o755)
    Path("mine.yaml").touch()
    Path("brief.py").write_text("import os, time\nwhile not os.path.exists('command.json'): time.sleep(0.01)")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    launch = replace(robot(nav2_params="mine.yaml"), nodes=(NodeSpec("brief", "", "", "brief", {}),))
    monkeypatch.setattr(runner, "plan", lambda *_: launch)
    assert runner.run("robot", []) == 0 and Path("interrupted").exists()
    command = json.loads(Path("command.json").read_text())
    assert str(bringup) in command and f"params_file:={tmp_path / 'mine.yaml'}" in command
    assert not any(word.endswith(":=") for word in command)
