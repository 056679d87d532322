import pytest

from household_mcp_bridge.horizon.memory import Spot

SINK = Spot(id="fixture_1", category="sink", position=(0, 0, 0.45), size=(1.5, 0.6, 0.9))


@pytest.mark.parametrize(("x", "bottom", "is_in"), [(0, 0.72, True), (0.6, 0.88, False), (0.8, 0.72, False)])
def test_a_cup_is_in_a_sink_only_below_the_worktop_and_within_its_box(x, bottom, is_in):
    cup = Spot(id="object_2", category="cup", position=(x, 0, bottom + 0.05), size=(0.08, 0.08, 0.1))
    assert SINK.carries(cup, slack_m=0.1) == is_in


@pytest.mark.parametrize(
    ("category", "top", "bottom", "is_on"),
    [("dining table", 0.92, 0.75, True), ("dining table", 0.84, 0.46, False), ("coffee table", 0.45, 0.44, True)],
)
def test_a_book_on_a_chair_within_a_tables_box_is_not_on_the_table(category, top, bottom, is_on):
    table = Spot(id="fixture_1", category=category, position=(0, 0, top / 2), size=(1.0, 0.7, top))
    book = Spot(id="object_2", category="book", position=(0.2, 0, bottom + 0.02), size=(0.25, 0.16, 0.04))
    assert table.carries(book, slack_m=0.1) == is_on


def test_an_upright_thing_displaces_another_though_both_are_mapped_thin():
    pillow = Spot(id="object_1", category="pillow", position=(0, 0, 0.7), size=(0.38, 0.12, 0.33))
    near, beside = (pillow.model_copy(update={"position": (0, y, 0.7)}) for y in (0.11, 0.2))
    assert near.displaces(pillow) and not beside.displaces(pillow)
