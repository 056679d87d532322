"""Keep-out zones: as they are written, and as the whole stack obeys them."""

import numpy as np
import pytest

from household_mcp_bridge.contract import Goal
from xiao_hei_core.errors import InputError
from xiao_hei_core.navigation.keep_out import KeepOut
from xiao_hei_core.settings import load_settings
from xiao_hei_eval.episode import open_episode
from xiao_hei_eval.household import open_household
from xiao_hei_sim import open_world

TRIANGLE = ((0.0, 0.0), (2.0, 0.0), (2.0, 1e-3))
TEXT = "[[0, 0], [2, 0], [2, 1e-3]]"
RUG = ((3.2, 1.5), (3.8, 1.5), (3.8, 2.3), (3.2, 2.3))  # between the den's start and its doorway
KITCHEN = ((4.5, 0), (7.5, 0), (7.5, 4), (4.5, 4))


@pytest.mark.parametrize("given", [TEXT, f"[{TEXT}]", f" [\r\n\t{TEXT},\r\n]", [TEXT], [TRIANGLE], TRIANGLE])
def test_a_zone_may_be_written_in_any_way_that_ros_parameters_allow(given):
    assert load_settings(keep_out_zones=given).keep_out_zones == (TRIANGLE,)


def test_zones_may_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("XIAO_HEI_KEEP_OUT_ZONES", f"[{TEXT}, {TEXT}]")
    assert load_settings().keep_out_zones == (TRIANGLE, TRIANGLE)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("the rug", "write polygons"),
        ("[[0, 0], [1, 1]", "write polygons"),
        ("[" * 5000, "write polygons"),
        ("[[0, 0], [1, 1]]", "zone 1 is not 3 to"),
        (f"[{TEXT}, [[0, 0], [1, 0], [1e999, 1]]]", "zone 2 is not 3 to"),
        ("[[0, 0], [1, 1], [1, 0], [0, 1]]", "crosses itself"),
        ([TEXT] * 101, "at most 100"),
    ],
    ids=range(7),
)
def test_a_faulty_zone_is_named_in_one_short_line(given, said):
    with pytest.raises(InputError, match=f"^XIAO_HEI_KEEP_OUT_ZONES=.{{,250}}{said}"):
        load_settings(keep_out_zones=given)


def nearest_approach(world, zones):
    return KeepOut(zones).gap(np.array(world.path)[:, :2]).min()


def test_exploring_and_a_route_go_round_a_zone(den, sim_labels):
    settings = sim_labels.model_copy(update={"keep_out_zones": (RUG,)})
    with open_episode(world := open_world(den, 0, "rgbd", settings), settings) as episode:
        episode.ask("Go to the refrigerator and then go to the sofa.")
    assert max(pose.x for pose in world.path) > 5.5 and world.true_pose.x < 2
    assert nearest_approach(world, [RUG]) > 0.15 and world.contacts == 0


def test_no_tool_call_enters_a_zone(den, sim_labels):
    settings = sim_labels.model_copy(update={"keep_out_zones": (RUG, KITCHEN)})
    with open_household(world := open_world(den, 0, "manipulator", settings), Goal.of(None, None), settings) as run:
        refusal = run.call("navigate_to_relative_pose", {"forward_m": -0.9}).reply
        assert refusal["error_reason"] == "navigation_failed" and "keep-out" in refusal["recovery_hint"]
        assert not run.call("navigate_to_room", {"room_id": "kitchen"}).reply["ok"]
        stops = run.call("metric_map", {}).reply["inspection_waypoints"]
        assert all(run.call("navigate_to_waypoint", {"waypoint_id": each["waypoint_id"]}).reply["ok"] for each in stops)
    assert len(world.path) > 20 and nearest_approach(world, [RUG, KITCHEN]) > 0.15
