"""`verify_object` on the simulator: what passes for a thing."""

import pytest

from xiao_hei_core.sensing.detection import Detection
from xiao_hei_sim.labels import SimLabels


def box_of(run, query):
    seen = run.inspect_visible_object(object_id=run.find(query))
    return {key: seen[key] for key in ("category", "position", "size", "yaw")}


def test_a_known_thing_does_not_pass_for_another_that_lay_beside_it(start):
    run = start()
    run.observe()
    apple = box_of(run, "the apple")
    known = run.verify_object(**apple)
    x, y, z = apple["position"]
    gone = run.verify_object(category="pillow", position=[x, y + 0.1, z], size=[0.4, 0.15, 0.12], yaw=0.0)
    assert (known["status"], gone["status"]) == ("seen", "absent")
    assert run.inspect_visible_object(object_id=known["object_id"])["category"] == "apple"


@pytest.mark.parametrize("seen_from_near", [False, True])
def test_a_cup_does_not_pass_for_a_banana_and_keeps_its_name(start, furnish, seen_from_near):
    class Unsure:
        name = "unsure"

        def detect(self, frame, classes):
            cups = SimLabels(run.world).detect(frame, ["cup"])
            return [Detection(each.box, {"cup": 0.5, "bowl": 0.1, "banana": 0.03}) for each in cups]

    furnish("cup")
    run = start(lane="camera-grounded-labels", detector=Unsure())
    run.observe()
    cup = run.find("cup")
    if seen_from_near:
        run.navigate_to_object(object_id=cup)
    reply = run.verify_object(**box_of(run, "cup") | {"category": "banana"})
    assert (reply["status"], reply["found_instead"]) == ("absent", "cup")
    assert run.inspect_visible_object(object_id=cup)["category"] == "cup"
    assert run.resolve_target_query(query="banana")["status"] == "not_found"


@pytest.mark.parametrize(("aside_m", "has_fallen"), [(0.125, False), (0.3, True)])
def test_a_glimpse_within_its_own_outline_is_no_sign_that_a_thing_fell(start, bedsit, aside_m, has_fallen):
    bedsit.write_text(bedsit.read_text() + "  - {kind: apple-1, at: [1.6, 2.0]}\n")
    box = {"position": [1.6 - aside_m, 2.0 + aside_m, 0.04], "size": [0.3, 0.2, 0.08], "yaw": 0.0}
    reply = start().verify_object(category="apple", **box, search_floor=True)
    assert ("fallen_to" in reply) == has_fallen
