"""Tell a thing that was taught from photos from the others of its kind."""

from collections.abc import Sequence

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.perception.appearance import Appearance, likeness
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.approach import THING_GAP_M, approach
from xiao_hei_core.skills.control import Control, Steps, attempted
from xiao_hei_core.skills.look import look_at, viewing_gap

SIDES, MOST_RIVALS = 2, 8
ALIKE = 0.74  # a likeness that 97 in 100 pictures of one thing reach, and about one in six of another of its kind


def recognise(control: Control, name: str, things: Sequence[SceneObject]) -> Steps[bool]:
    """The one of these that looks most like the photos gets the name. Says whether any looks enough like them."""
    world, left, scores = control.world, list(things), dict[int, float]()
    while left and len(scores) < MOST_RIVALS:
        left.remove(thing := min(left, key=lambda each: world.pose.distance_to(each.position)))
        if world.looks.get(thing.object_id, (-1e18,))[0] < world.fresh_from:
            world.looks[thing.object_id] = control.robot.now(), (yield from _looks_of(control, thing))
        scores[thing.object_id] = round(likeness(world.memory.taught[name].looks, world.looks[thing.object_id][1]), 3)
    control.trace.add("recognising", name=name, likeness=scores)
    best = max(things, key=lambda each: scores.get(each.object_id, 0), default=None)
    if best is not None:
        world.objects.call(best, name if scores[best.object_id] >= ALIKE else None if best.name == name else best.name)
    return best is not None and scores[best.object_id] >= ALIKE


def _looks_of(control: Control, thing: SceneObject) -> Steps[list[Appearance]]:
    tried, looks = list[Pose2D](), []
    for _ in range(SIDES):
        if (yield from attempted(approach(control, thing, viewing_gap(control, thing.box, THING_GAP_M), tried))):
            break
        looks.append((yield from look_at(control, thing.box, describing=True)).findings.appearance)
    return [each for each in looks if each is not None]
