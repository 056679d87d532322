"""Where a search goes first."""

import pytest

from xiao_hei_eval.episode import open_episode
from xiao_hei_sim import open_world

# Each room shows what it is from the hall, and hides what is sought round a corner.
TWO_WAYS = """
format: xiao_hei.home
version: 1
rooms:
  - {name: kitchen, bounds: [0, 0, 4, 6]}
  - {name: hall, bounds: [4, 0, 6.4, 2.2]}
  - {name: bedroom, bounds: [6.4, 0, 10.4, 6]}
doorways: [{at: [4, 1.1], width: 1.1}, {at: [6.4, 1.1], width: 1.1}]
start: {at: [5.2, 1.1], facing_deg: 90}
objects:
  - {kind: refrigerator, at: [1.6, 0.8]}
  - {kind: kitchen cabinet, id: counter, at: [3.6, 5.3], facing_deg: 180}
  - {kind: kettle, on: counter}
  - {kind: bed, at: [9.2, 1.2], facing_deg: 180}
  - {kind: wardrobe, at: [6.85, 5]}
"""


@pytest.mark.parametrize(("thing", "other_room"), [("kettle", "bedroom"), ("wardrobe", "kitchen")])
def test_it_tries_the_room_that_the_thing_belongs_in(sim_labels, tmp_path, thing, other_room):
    (tmp_path / "home.yaml").write_text(TWO_WAYS)
    with open_episode(world := open_world("home.yaml", 0, "rgbd", sim_labels), sim_labels) as episode:
        assert episode.ask(f"Find the {thing}.", drive=False).label == thing
    assert other_room not in {world.home.room_at(*pose.xy).name for pose in world.path}


@pytest.mark.bench
def test_bench_search_scores_both_explorers_on_the_same_things(xiao_hei, den, monkeypatch):
    monkeypatch.setenv("XIAO_HEI_DETECTOR", "sim-labels")
    status, (ours, baseline, means), _ = xiao_hei(
        "bench", "search", "--home", den, "--seeds=0", "--targets=1", "--json"
    )
    assert status == 0 and ours["target"] == baseline["target"] == "refrigerator"
    assert list(means) == ["frontier", "nearest_frontier"]
    for row in (ours, baseline):
        assert row["found"] and row["spl"] == pytest.approx(row["shortest_m"] / row["path_m"], abs=0.03)
