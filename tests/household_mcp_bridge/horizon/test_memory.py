import pytest

from household_mcp_bridge.horizon.memory import Spot

SINK = Spot(id="fixture_1", category="sink", position=(0, 0, 0.45), size=(1.5, 0.6, 0.9))


@pytest.mark.parametrize(("x", "bottom", "is_in"), [(0, 0.72, True), (0.6, 0.88, False), (0.8, 0.72, False)])
def test_a_cup_is_in_a_sink_only_below_the_worktop_and_within_its_box(x, bottom, is_in):
    cup = Spot(id="object_2", category="cup", position=(x, 0, bottom + 0.05), size=(0.08, 0.08, 0.1))
    assert SINK.carries(cup, slack_m=0.1) == is_in
