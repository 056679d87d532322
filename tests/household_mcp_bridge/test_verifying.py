"""`verify_object` on the simulator: what passes for a thing."""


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
