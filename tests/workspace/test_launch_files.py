"""`ros2 launch`, and the executables of `ros2 run`, from a Python that has nothing of ours."""

import ast
import json
import re
import sys
from pathlib import Path

import pytest

from xiao_hei.launching.plans import launch_arguments
from xiao_hei_core import environment

LAUNCH = Path(__file__).resolve().parents[2] / "launch"
NOOK = """
format: xiao_hei.home
version: 1
rooms: [{name: den, bounds: [0, 0, 3, 2.6]}]
start: {at: [1, 1.3]}
objects: [{kind: sofa, at: [2.45, 1.3], facing_deg: 180}]
"""
PARENT = """
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, LogInfo, OpaqueFunction
from launch_ros.actions import PushRosNamespace, SetParameter, SetRemap

def generate_launch_description():
    ours = IncludeLaunchDescription({file!r}, launch_arguments={passed!r}.items())
    after = OpaqueFunction(function=lambda context: [LogInfo(msg=f"after: {{list(context.launch_configurations)}}")])
    return LaunchDescription([{before}, ours, after])
"""
ECHO = """#!/bin/sh
[ "$2" ] && echo '{"keep_out_zones": "", "namespace": "", "robot_radius_m": "", "use_sim_time": ""}' && exit
echo "$_XIAO_HEI_LAUNCH_REQUEST" > request.json
"""


def parent(before, launch="robot", **passed):
    text = PARENT.format(file=str(LAUNCH / f"{launch}.launch.py"), passed=passed, before=before)
    Path("parent.launch.py").write_text(text)
    return "parent.launch.py"


@pytest.mark.parametrize("file", [*LAUNCH.glob("*.py"), Path(environment.__file__)], ids=lambda file: file.name)
def test_what_ros_runs_imports_only_the_standard_library_and_launch(file):
    nodes = list(ast.walk(ast.parse(file.read_text())))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {module.split(".")[0] for module in modules} - sys.stdlib_module_names <= {"launch", "launch_ros"}


def test_every_argument_is_listed(sourced, ros2):
    shown = sourced(*ros2, "launch", "xiao_hei", "robot.launch.py", "--show-args").stdout
    assert re.findall(r"'(\w+)':$", shown, re.MULTILINE) == list(launch_arguments("robot"))
    assert "Unset: agent." in shown


def test_a_misspelt_argument_is_refused_in_one_line(sourced, ros2):
    ended = sourced(*ros2, "launch", "xiao_hei", "replay.launch.py", "keep_out_zone:=[]")
    (line,) = (line for line in ended.stdout.splitlines() if "keep_out" in line)
    assert "'keep_out_zone'" in line and "keep_out_zones" in line
    assert ended.returncode and "Traceback" not in ended.stdout


def test_an_including_launch_gets_an_answer_in_its_namespace_and_logs_no_token(sourced, ros2, bare_python):
    assert "No module named 'pydantic'" in sourced(bare_python, "-c", "import pydantic").stdout
    Path("nook.yaml").write_text(NOOK)
    before = "PushRosNamespace('bot'), SetRemap('xiao_hei:__node', 'brain')"
    asked = {"question": "Find the sofa.", "once": "true", "nav_task1_max_question_s": "12"}  # it faces the sofa
    file = parent(before, "sim", home="nook.yaml", detector="sim-labels", **asked)
    ended = sourced(*ros2, "launch", file, "perception_token:=hush-hush")
    assert ended.returncode == 0 and "Answer: sofa" in ended.stdout, ended.stdout
    assert "/bot/scan" in ended.stdout and "[bot.brain]" in ended.stdout
    logs = [file.read_text() for file in Path().rglob("*.log")]
    assert "hush-hush" not in "".join([ended.stdout, *logs])


@pytest.mark.parametrize(
    ("before", "passed", "typed", "expected"),
    [
        ("DeclareLaunchArgument('world', default_value='a')", {}, "map:=b", {}),
        ("DeclareLaunchArgument('robot_radius', default_value='1')", {}, "robot_radius:=2", {}),
        ("LogInfo(msg='')", {}, "KEEP_OUT_ZONE:=z", {"KEEP_OUT_ZONE": "z"}),
        ("DeclareLaunchArgument('zones', default_value='')", {"zones": "z"}, "map:=b", {"zones": "z"}),
        (
            "SetParameter('use_sim_time', True)",
            {},
            "keep_out_zones:=z",
            {"use_sim_time": "True", "keep_out_zones": "z"},
        ),
        ("PushRosNamespace('a')", {}, "namespace:=a", {"namespace": "a"}),
        ("PushRosNamespace('a')", {"namespace": "b"}, "map:=b", {"namespace": "a/b"}),
    ],
)
def test_what_is_meant_for_us_is_told_from_an_including_files_own(run, ros2, tmp_path, before, passed, typed, expected):
    """A launcher that only writes down its request is enough here; the real one refuses each name that it lacks."""
    for name in ("lib/xiao_hei/launcher", "share/ament_index/resource_index/packages/xiao_hei"):
        (file := tmp_path / name).parent.mkdir(parents=True)
        file.write_text(ECHO)
        file.chmod(0o755)
    ended = run(*ros2, "launch", parent(before, **passed), typed, AMENT_PREFIX_PATH=str(tmp_path))
    assert ended.returncode == 0 and json.loads(Path("request.json").read_text())["arguments"] == expected
    assert ("robot_radius is left to the including launch file" in ended.stdout) == ("robot_radius" in typed)
    assert "robot_radius_m" not in re.search("after: .*", ended.stdout)[0]


def test_a_missing_environment_is_one_line(sourced, ros2, clone):
    node = clone / "ros2_ws/install/xiao_hei_app/lib/xiao_hei_app/app_node"
    (clone / ".venv").rename(clone / "aside")
    try:
        launched, ran = sourced(*ros2, "launch", "xiao_hei", "sim.launch.py"), sourced(node)
        shown = sourced(*ros2, "launch", "xiao_hei", "sim.launch.py", "--show-args")
    finally:
        (clone / "aside").rename(clone / ".venv")
    assert launched.returncode and (ran.returncode, len(ran.stdout.splitlines())) == (2, 1)
    for ended in (launched, ran, shown):
        assert ended.stdout.count(f"run `make setup` in {clone}") == 1 and "Traceback" not in ended.stdout


def test_only_an_environment_with_the_wheels_leaves_out_a_sourced_ros(tmp_path):
    for name in ("jazzy/lib/librcl.so", "wheels/lib/python3.12/site-packages/ros_wheels_bootstrapper.pth"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    inherited = {
        "AMENT_PREFIX_PATH": f"{tmp_path}/plugins:{tmp_path}/jazzy",
        "PYTHONPATH": f"{tmp_path}/plugins/lib/site-packages:{tmp_path}/jazzy/lib/site-packages",
        "LD_LIBRARY_PATH": f"{tmp_path}/jazzy/lib:/cuda/lib",
    }
    assert environment.variables(tmp_path / "other", inherited | {"_ROS_WHEELS_BOOTSTRAP_COMPLETE": "1"}) == inherited
    left = {"PYTHONPATH": f"{tmp_path}/plugins/lib/site-packages", "LD_LIBRARY_PATH": "/cuda/lib"}
    assert environment.variables(tmp_path / "wheels", inherited) == inherited | left
