from pathlib import Path

import pytest

import xiao_hei
from xiao_hei.cli import main
from xiao_hei.launching import plan

PARAMS = "/**:\n  ros__parameters:\n    seed: 3\n    vlm_tick_hz: 4\n    color_topic: eye  # the left one\n"


def parameters(launch):
    return {node.name: node.parameters for node in launch.nodes}


@pytest.fixture
def sim(room):
    return lambda **arguments: plan("sim", {"home": str(room), "detector": "sim-labels", **arguments})


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["moon"], "'moon'; use one of: sim, robot, replay"),
        (["sim", "Find the sofa"], "'Find the sofa' is not NAME:=VALUE"),
        (["sim", "hom:=studio"], "'hom'; use home"),
        (["sim", "home:=castle"], "castle"),
        (["sim", "seed:=-1"], "seed:=-1"),
        (["sim", "once:=maybe"], "once:=maybe"),
        (["sim", "robot:=dog"], "'dog'"),
        (["sim", "robot:=rgbd", "profile:=challenge"], "robot:=rgbd speaks profile:=nav2"),
        (["sim", "exploration_strategy:=random"], "'frontier'"),
        (["sim", "question:= "], "empty"),
        (["sim", "question:=", "once:=true"], "empty"),
        (["sim", "namespace:=my robot"], "namespace:=my robot"),
        (["sim", "params_file:=absent.yaml"], "absent.yaml"),
        (["sim", "out:=a_file/run"], "a_file is not a folder"),
        (["sim", "bag:=new"], "needs record:=true"),
        (["sim", "record:=true", "bag:=a_file"], "never overwrites"),
        (["robot", "color_topic:=my camera"], "color_topic:=my camera"),
        (["robot", "detector:=sim-labels"], "needs the simulator"),
        (["robot", "params_file:=turtlebot"], "one of: turtlebot4, realsense, challenge"),
        (["robot", "keep_out_zones:=[[0, 0], [1, 1]]"], "zone 1 is not 3 to"),
        (["robot", "nav2:=true", "profile:=challenge"], "needs a base that takes cmd_vel"),
        (["robot", "nav2:=true", "nav2_map:=absent.yaml"], "cannot read the map"),
        (["robot", "nav2:=true", "nav2_params:=absent.yaml"], "absent.yaml is not a file"),
        (["robot", "initial_pose:=1 2 90"], "the yaw in radians"),
        (["robot", "initial_pose:=1,5 2,5 0"], "the yaw in radians"),
        (["robot", "explore:=true", "mode:=mcp"], "only at a client's call"),
        (["replay"], "needs a bag"),
        (["replay", "bag:=absent"], "no bag at"),
        (["replay", "bag:=a_file"], "a_file is not an MCAP or SQLite file"),
    ],
)
def test_bad_arguments_give_one_line_and_start_nothing(arguments, said, capsys, tmp_path):
    Path("a_file").write_text("text")
    assert main(["launch", *arguments]) == 2
    printed = capsys.readouterr()
    assert said in printed.err
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)
    assert [file.name for file in tmp_path.iterdir()] == ["a_file"]


def test_robot_and_profile_imply_each_other(sim):
    for given in ({"robot": "panorama"}, {"profile": "challenge"}):
        nodes = parameters(sim(**given))
        assert (nodes["xiao_hei_sim"]["robot"], nodes["xiao_hei"]["profile"]) == ("panorama", "challenge")


def test_only_a_real_robot_may_be_reached_over_the_network(sim, labels_url):
    assert sim().environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    assert sim().environment["ROS_DISCOVERY_SERVER"] == sim().environment["ROS_STATIC_PEERS"] == ""
    assert "ROS_AUTOMATIC_DISCOVERY_RANGE" not in plan("robot", {"perception_base_url": labels_url}).environment


def test_a_secret_is_no_parameter(sim):
    launch = sim(perception_token="hush-hush")
    assert "hush-hush" not in repr(launch)
    assert launch.environment["XIAO_HEI_PERCEPTION_TOKEN"] == "hush-hush"


@pytest.mark.parametrize("saved", [PARAMS, "\ufeff" + PARAMS.replace("\n", "\r\n"), PARAMS.replace("/**", "/xiao_hei")])
def test_arguments_come_before_the_params_file_and_that_before_the_environment(sim, saved, monkeypatch):
    Path("params.yaml").write_bytes(saved.encode())
    monkeypatch.setenv("XIAO_HEI_VLM_TICK_HZ", "1")
    nodes = parameters(sim(params_file="params.yaml", seed="5"))
    assert (nodes["xiao_hei_sim"]["seed"], nodes["xiao_hei"]["vlm_tick_hz"]) == (5, 4)
    assert nodes["xiao_hei"]["color_topic"] == "eye"


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("seed: [", "not valid YAML"),
        ("seed: 3", "no ros__parameters"),
        ("/**: {ros__parameters: {keepout_zones: []}}", "'keepout_zones'; use keep_out_zones"),
        ("xiao_hei: {ros__parameters: {sead: 3}}", "'sead'; use seed"),
    ],
)
def test_a_faulty_params_file_is_named(saved, said, capsys):
    Path("params.yaml").write_text(saved)
    assert main(["launch", "sim", "params_file:=params.yaml"]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("robot", "name", "value"),
    [
        ("turtlebot4", "depth_topic", "oakd/stereo/image_raw/compressedDepth"),
        ("realsense.yaml", "color_topic", "camera/camera/color/image_raw"),
        ("challenge", "profile", "challenge"),
    ],
)
def test_a_shipped_params_file_is_found_by_name_and_suits_any_namespace(robot, name, value, labels_url):
    launch = plan("robot", {"params_file": robot, "namespace": "bot", "perception_base_url": labels_url})
    assert (launch.namespace, parameters(launch)["xiao_hei"][name]) == ("/bot", value)


def test_the_zones_in_a_shipped_file_work_once_uncommented(labels_url):
    shipped = (Path(xiao_hei.__file__).with_name("config") / "turtlebot4.yaml").read_text()
    Path("mine.yaml").write_text(shipped.replace("# keep_out", "keep_out").replace("#   - ", "  - "))
    nodes = parameters(plan("robot", {"params_file": "mine.yaml", "perception_base_url": labels_url}))
    assert nodes["xiao_hei"]["keep_out_zones"] == "[[[1.0, 2.0], [2.5, 2.0], [2.5, 3.0], [1.0, 3.0]]]"


def test_rviz_shows_the_robots_own_camera(labels_url, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: name)
    rviz = plan("robot", {"params_file": "turtlebot4", "rviz": "true", "perception_base_url": labels_url}).nodes[-1]
    assert f"Value: {rviz.remappings[2][0]}," in Path(rviz.arguments[1]).read_text()
    assert rviz.remappings[2][1] == "oakd/rgb/preview/image_raw"
