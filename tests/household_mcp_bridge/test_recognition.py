"""The simulator's boxes under wrong names, of the kinds that the real detector gives."""

import pytest

from household_mcp_bridge.skill.scripts.trace_preserving_cleanup import follow_next_actions
from xiao_hei_core.sensing.detection import Detection
from xiao_hei_sim.labels import SimLabels

PLAYROOM = """\
format: xiao_hei.home
version: 1
rooms: [{name: playroom, bounds: [0, 0, 3, 3.4]}]
start: {at: [2.3, 2], facing_deg: 180}
objects:
  - {kind: laundry basket, at: [0.5, 2.8]}
  - {kind: nightstand-1, at: [0.4, 1.2]}
  - {kind: folded towel, at: [0.9, 2.0], facing_deg: 30}
"""
NAMES = {
    "laundry basket": {"box": 0.3, "laundry basket": 0.2},
    "nightstand": {"box": 0.3, "stool": 0.2},
    "towel": {"box": 0.45, "towel": 0.25, "toy": 0.2},
}


@pytest.mark.parametrize("has_hamper", [True, False])
def test_a_cleanup_knows_mess_and_its_place_by_their_second_best_names(start, bedsit, has_hamper):
    class Muddled:
        name = "muddled"

        def detect(self, frame, classes):
            return [Detection(each.box, NAMES[each.label]) for each in SimLabels(run.world).detect(frame, list(NAMES))]

    bedsit.write_text(PLAYROOM if has_hamper else PLAYROOM.replace("laundry basket", "nightstand-1"))
    run = start("cleanup", "camera-grounded-labels", detector=Muddled())
    caveats = follow_next_actions(run.call)["caveats"]
    assert run.support_of("towel") == ("laundry basket" if has_hamper else None)
    assert ["towel" in each for each in caveats] == [True] * (not has_hamper)
