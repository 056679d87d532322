"""The simulator's boxes under wrong names, of the kinds that the real detector gives."""

import pytest

from xiao_hei_core.sensing.detection import Detection
from xiao_hei_sim.labels import SimLabels

PLAYROOM = """\
format: xiao_hei.home
version: 1
rooms: [{name: playroom, bounds: [0, 0, 4, 4]}]
start: {at: [2.3, 2], facing_deg: 180}
objects:
  - {kind: laundry basket, at: [0.5, 2.8]}
  - {kind: nightstand-1, at: [0.4, 1.2]}
  - {kind: folded towel, at: [0.9, 2.0], facing_deg: 30}
"""
NAMES = {
    "laundry basket": {"box": 0.3, "stool": 0.2},
    "nightstand": {"box": 0.3, "stool": 0.2},
    "towel": {"box": 0.45, "towel": 0.25, "toy": 0.2},
}


@pytest.mark.parametrize(("preset", "renamed"), [("cleanup", True), (None, False)])
def test_only_a_cleanup_takes_a_hollow_box_for_the_hamper(start, bedsit, preset, renamed):
    class Muddled:
        name = "muddled"

        def detect(self, frame, classes):
            return [Detection(each.box, NAMES[each.label]) for each in SimLabels(run.world).detect(frame, list(NAMES))]

    bedsit.write_text(PLAYROOM)
    run = start(preset, "camera-grounded-labels", detector=Muddled())
    for turn in (15, -30, 15):
        run.observe()
        run.navigate_to_relative_pose(yaw_delta_deg=turn)
    hamper = run.resolve_target_query(query="hamper")["best_match"]
    assert (hamper is not None) == renamed
    if renamed:
        [towel] = run.observe()["cleanup_worklist"]
        assert towel["category"] == "towel"
        assert hamper["target_actionability_status"] == "needs_observe"
        found = run.inspect_visible_object(object_id=hamper["candidate_fixture_id"])
        assert found["position"][:2] == pytest.approx((0.5, 2.8), abs=0.2)
