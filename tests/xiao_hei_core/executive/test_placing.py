import pytest

from xiao_hei_core.executive.handling import _displaces
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.world.tidiness import carries


def thing(label, position, size):
    return SceneObject(object_id=1, label=label, position=position, size=size)


@pytest.mark.parametrize(("x", "bottom", "is_in"), [(0, 0.72, True), (0.6, 0.88, False), (0.8, 0.72, False)])
def test_a_cup_is_in_a_sink_only_below_the_worktop_and_within_its_box(x, bottom, is_in):
    sink, cup = thing("sink", (0, 0, 0.45), (1.5, 0.6, 0.9)), thing("cup", (x, 0, bottom + 0.05), (0.08, 0.08, 0.1))
    assert carries(sink, cup, slack_m=0.1) == is_in


@pytest.mark.parametrize(
    ("label", "top", "bottom", "is_on"),
    [("dining table", 0.92, 0.75, True), ("dining table", 0.84, 0.46, False), ("coffee table", 0.45, 0.44, True)],
)
def test_a_book_on_a_chair_within_a_tables_box_is_not_on_the_table(label, top, bottom, is_on):
    table = thing(label, (0, 0, top / 2), (1.0, 0.7, top))
    assert carries(table, thing("book", (0.2, 0, bottom + 0.02), (0.25, 0.16, 0.04)), slack_m=0.1) == is_on


def test_an_upright_thing_displaces_another_though_both_are_mapped_thin():
    pillow, near, beside = (thing("pillow", (0, y, 0.7), (0.38, 0.12, 0.33)) for y in (0, 0.11, 0.2))
    assert _displaces(near, pillow) and not _displaces(beside, pillow)
