import pytest

from xiao_hei_core.executive.handling import _displaces
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.place import place
from xiao_hei_core.world.tidiness import carries
from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import open_world

GALLEY = """
format: xiao_hei.home
version: 1
rooms: [{name: kitchen, bounds: [0, 0, 3.2, 3]}]
start: {at: [1.7, 1.5], facing_deg: 0}
objects:
  - {kind: kitchen-cabinet-1, at: [0.38, 0.75]}
  - {kind: kitchen-sink-1, at: [0.38, 1.5]}
  - {kind: kitchen-cabinet-1, at: [0.38, 2.25]}
  - {kind: nightstand-1, id: stand, at: [2.8, 1.5], facing_deg: 180}
  - {kind: cup-1, on: stand}
"""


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


def test_on_a_row_of_units_that_is_mapped_as_one_counter_a_thing_is_put_beside_the_sink(sim_labels, tmp_path):
    (tmp_path / "home.yaml").write_text(GALLEY)
    with open_episode(world := open_world("home.yaml", 0, "manipulator", sim_labels), sim_labels) as episode:
        episode.ask("Find the sink.")
        episode.ask("Pick up the cup.")
        row = thing("kitchen cabinet", (0.38, 1.5, 0.44), (0.62, 2, 0.88)).changed(object_id=-1)
        task = episode.agent.executive.start(place(episode.agent.control, row))
        episode.run_until(lambda: task.done, 60)
    [cup] = (piece for piece in world.home.pieces if piece.label == "cup")
    assert world.home.piece(cup.on).label == "kitchen cabinet"
