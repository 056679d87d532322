"""Before a question is answered, look from near at what the answer hangs on."""

from xiao_hei_core.language import Description, Query, solve
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.control import Control, Halt, Steps, attempted
from xiao_hei_core.skills.identify import identify
from xiao_hei_core.world.leads import STRONG, WEAK, leads
from xiao_hei_core.world.wanting import fitting, kind_test

MOST_CHECKS = 6
CERTAIN = 0.75  # a confidence, and a label's share
FOUND = 0.3  # a reference's score


def double_check(control: Control, query: Query) -> Steps[None]:
    checked = set[int]()
    while query.target and len(checked) < MOST_CHECKS:
        left = [each for each in _in_doubt(control, query, query.target) if each.object_id not in checked]
        if not left:
            return
        thing = min(left, key=lambda each: control.world.pose.distance_to(each.position))
        checked.add(thing.object_id)
        control.trace.add("checking", object_id=thing.object_id, label=thing.label)
        try:
            yield from attempted(identify(control, thing))
        except Halt:  # a question has a deadline of its own, and is answered all the same
            return


def _in_doubt(control: Control, query: Query, target: Description) -> list[SceneObject]:
    """What was counted and may not be there, and what was passed over and may be."""
    world, answer = control.world, solve(query, control.world.scene())
    if query.type == "object_reference" and answer.score >= FOUND:
        return []
    found = leads(world.objects, kind_test(world, target.noun), STRONG if answer.count else WEAK)
    missed = [lead for lead in fitting(world, target, found) if lead.thing.object_id not in answer.object_ids]
    counted = (world.scene().by_id[number] for number in answer.object_ids)
    unsure = [each for each in counted if min(each.confidence, each.label_scores.get(each.label, 1)) < CERTAIN]
    return [each for each in (*unsure, *(lead.thing for lead in missed)) if not world.objects.is_confirmed(each)]
