"""Parameters as people mistype them: a keep-out zone is applied, or the start is refused by name."""

import subprocess
import sys
from pathlib import Path

import pytest

from household_mcp_bridge.options import BridgeOptions
from xiao_hei.launching.arguments import split_arguments
from xiao_hei.launching.plans import LAUNCHES, given_settings, given_values, launch_arguments
from xiao_hei_app.options import AppOptions, PlayerOptions
from xiao_hei_app.parameters.choosing import values_for
from xiao_hei_app.parameters.command_line import typed_parameters
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings
from xiao_hei_sim.nodes.options import SimOptions

MAT, STAIRS, POND = (f"[[{x}, 0], [{x + 1}, 0], [{x}, 1]]" for x in (1, 4, 7))
ZONE, OTHER = f'keep_out_zones: ["{MAT}"]', f'keep_out_zones: ["{STAIRS}"]'


def section(node, *lines):
    return f"{node}:\n  ros__parameters:\n" + "".join(f"    {line}\n" for line in lines)


def launched(*words, namespace=""):
    return given_values("robot", split_arguments(["params_file:=mine.yaml", f"namespace:={namespace}", *words]))


def alone(*words, namespace="", models=(AppOptions,)):
    parameters = typed_parameters(["--ros-args", "--params-file", "mine.yaml", *words])
    valid = [name for model in (*models, Settings) for name in model.model_fields]
    return values_for(["xiao_hei"], f"/{namespace}", parameters, valid)


def zones(values):
    """Each by where it begins."""
    return sorted(zone[0][0] for zone in given_settings(values).keep_out_zones)


@pytest.fixture(params=[launched, alone])
def read(request):
    def read(saved, **options):
        Path("mine.yaml").write_bytes(saved.encode())
        return request.param(**options)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        section("/**", ZONE, "profile: nav2", OTHER),
        section("/**", ZONE) + section("/**", OTHER),
        section("/**", ZONE) + section("xiao_hei", OTHER),
        section("/**", ZONE, OTHER) + section("/xiao_hei", "keep_out_zones: []"),
        section("xiao_hei_sim", ZONE) + section("/**/household_mcp_bridge", OTHER),
        section("/**", ZONE) + f"  ros__parameters:\n    {OTHER}",
        f"common: &common\n  {ZONE}\n" + section("/**", "<<: *common", OTHER),
        "\ufeff" + section("/**", f"keep_out_zones: [{MAT}, {STAIRS}]").replace("\n", "\r\n"),
    ],
    ids=range(8),
)
def test_every_zone_in_the_file_is_applied(read, saved):
    assert zones(read(saved)) == [1, 4]


def test_zones_from_a_file_from_arguments_and_from_dotenv_add_up():
    Path("mine.yaml").write_text(section("/**", ZONE))
    Path(".env").write_text("XIAO_HEI_KEEP_OUT_ZONES=[[9, 0], [10, 0], [9, 1]]")
    assert zones(launched(f"keep_out_zones:={STAIRS}", f"keep_out_zones:={POND}", "keep_out_zones:=")) == [1, 4, 7, 9]
    assert zones(alone("-p", f"keep_out_zones:='{STAIRS}'", "-p", f"xiao_hei:keep_out_zones:=['{POND}']")) == [
        1,
        4,
        7,
        9,
    ]


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (section("/**", "once: true") + f"  {ZONE}", "line 4: keep_out_zones is under no ros__parameters"),
        (section("/**", "once: true") + ZONE, "line 4: keep_out_zones is under no ros__parameters"),
        (section("/**", ZONE).replace("__", "_"), "'ros_parameters' above keep_out_zones; use ros__parameters"),
        (section("/**", ZONE.upper()), "line 3: .*'KEEP_OUT_ZONES'; use keep_out_zones$"),
        (section("/**", ZONE, OTHER.replace("keep_out", "keepout")), "line 4: .*'keepout_zones'; use keep_out_zones$"),
        (section("/**", ZONE.replace("keep_out_zones", "no_go_areas")), "'no_go_areas'; use keep_out_zones$"),
        (section("/**", f"XIAO_HEI_{ZONE}"), "use keep_out_zones$"),
        (section("/**", "safety:", f"  {ZONE}"), "'safety.keep_out_zones'; use keep_out_zones$"),
        (section("/**", "keep_out_zones:", f'  mat: "{MAT}"'), "line 3: keep_out_zones=.*write polygons"),
        (section("/**", "question: |", "  Find the sofa", f"  {ZONE}"), "question takes in keep_out_zones"),
        (section("/**", 'question: "Find the sofa', ZONE), "not valid YAML"),
        (section("/**", ZONE).replace("    ", "\t"), "line 3: not valid YAML.*tabs"),
        (section("/**", ZONE) + "---\n" + section("/**", OTHER), "line 4: not valid YAML"),
        (section("/**", "once: true") + section("amcl", ZONE), "line 6: keep_out_zones is under 'amcl'"),
        (section("/**", "once: true") + section("/bot/xiao_hei", ZONE), "is for /bot/xiao_hei, in another namespace"),
        (section("/**", "once: true") + section("/bot/**", ZONE), "in another namespace"),
        (section("/**", "once: true") + section("xiaohei", "drive: false"), "put it under /\\*\\* or xiao_hei$"),
        (section("/**", "params_file: zones.yaml"), "params_file cannot stand"),
        (section("/**", "robot_radius: 0.3"), "'robot_radius'; use robot_radius_m"),
        (section("/**", "dirve: false"), "'dirve'; use drive"),
        (section("/**", "drive: false", "drive: true"), "line 4: drive is given twice, here and at mine.yaml line 3"),
        (section("xiao_hei", "autostart: true"), "unknown parameter 'autostart'"),
    ],
    ids=range(22),
)
def test_what_would_be_passed_over_is_refused_by_name(read, saved, said):
    with pytest.raises(InputError, match=said):
        read(saved)


def test_other_nodes_parameters_are_left_to_them_and_named(read, caplog):
    theirs = "autostart: true", "base_frame_id: a", "odom_frame: b", "use_keepout_zones: true", f'footprint: "{MAT}"'
    saved = section("/**", "use_sim_time: true", "robot_radius_m: 0.3", "robot_radius: 0.4", *theirs)
    nav2 = Path(sys.modules["xiao_hei"].__file__).with_name("config") / "nav2.yaml"
    saved += nav2.read_text() + section("mine", "keepout_filter: {enabled: true}", f'StopZone: {{points: "{MAT}"}}')
    settings = given_settings(read(saved))
    assert (settings.robot_radius_m, settings.keep_out_zones) == (0.3, ())
    assert "left to other nodes: robot_radius, autostart, base_frame_id" in caplog.text


def test_one_file_may_serve_two_robots(read):
    saved = section("/left/xiao_hei", ZONE, "drive: false") + section("/right/xiao_hei", OTHER)
    assert zones(values := read(saved + section("/**", "drive: true"), namespace="left")) == [1]
    assert values["drive"] == "false"


@pytest.mark.parametrize("models", [(AppOptions,), (AppOptions, BridgeOptions), (SimOptions,), (PlayerOptions,)])
def test_a_launchs_file_serves_each_node_by_itself(models):
    names = {name for launch in LAUNCHES for name in launch_arguments(launch)} - {"params_file", "keep_out_zones"}
    for name in names:
        Path("mine.yaml").write_text(section("/**", f"{name}: 1"))
        alone(models=models)


@pytest.mark.parametrize(
    ("start", "words", "said"),
    [
        (launched, ["drive:=false", "drive:=true"], "drive:= is given twice"),
        (launched, [f"KEEP_OUT_ZONES:={MAT}"], "use keep_out_zones$"),
        (launched, [f"question:=Find it keep_out_zones:={MAT}"], "takes in keep_out_zones"),
        (launched, ["goal:=caf\udce9"], "not UTF-8"),
        (alone, ["-p", f"keepout_zones:='{MAT}'"], "use keep_out_zones$"),
        (alone, ["-p", "colour_topic:=eye"], "use color_topic$"),
        (alone, ["-p", "drive:=false", "-p", "drive:=true"], "drive is given twice"),
        (alone, ["-p", f"amcl:keep_out_zones:='{MAT}'"], "under 'amcl'"),
        (alone, [f"keep_out_zones:={MAT}"], "'keep_out_zones' sets nothing"),
        (alone, ["--", "-p", f"keep_out_zones:={MAT}"], "'-p' sets nothing"),
    ],
    ids=range(10),
)
def test_a_mistyped_argument_is_refused_by_name(start, words, said):
    Path("mine.yaml").write_text(section("/**", "once: true"))
    with pytest.raises(InputError, match=said):
        start(*words)


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (section("/**", "once: true") + ZONE, "line 4: keep_out_zones is under no"),
        (section("/**", ZONE.upper()), "use keep_out_zones"),
    ],
    ids=["before ROS starts", "after"],
)
def test_a_node_by_itself_refuses_in_one_line(saved, said):
    Path("mine.yaml").write_text(saved)
    command = [sys.executable, "-m", "xiao_hei_app.nodes.player", "--ros-args", "--params-file", "mine.yaml"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (2, 1) and said in ended.stderr
