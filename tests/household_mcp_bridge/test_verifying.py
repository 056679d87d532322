"""`verify_object` on the simulator: what passes for a thing."""

import pytest


def box_of(run, query):
    seen = run.inspect_visible_object(object_id=run.find(query))
    return {key: seen[key] for key in ("category", "position", "size", "yaw")}


def test_a_known_thing_does_not_pass_for_another_that_lay_beside_it(start):
    run = start()
    run.look_around()
    apple = box_of(run, "the apple")
    known = run.verify_object(**apple)
    x, y, z = apple["position"]
    gone = run.verify_object(category="pillow", position=[x, y + 0.1, z], size=[0.4, 0.15, 0.12], yaw=0.0)
    assert (known["status"], gone["status"]) == ("seen", "absent")
    assert run.inspect_visible_object(object_id=known["object_id"])["category"] == "apple"


@pytest.mark.parametrize(("aside_m", "has_fallen"), [(0.125, False), (0.3, True)])
def test_a_glimpse_within_its_own_outline_is_no_sign_that_a_thing_fell(start, bedsit, aside_m, has_fallen):
    bedsit.write_text(bedsit.read_text() + "  - {kind: apple-1, at: [1.6, 2.0]}\n")
    box = {"position": [1.6 - aside_m, 2.0 + aside_m, 0.04], "size": [0.3, 0.2, 0.08], "yaw": 0.0}
    reply = start().verify_object(category="apple", **box, search_floor=True)
    assert ("fallen_to" in reply) == has_fallen
