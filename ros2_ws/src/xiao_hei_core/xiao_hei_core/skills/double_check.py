"""Before a question is answered, look from near at what the answer hangs on."""

from contextlib import closing

from xiao_hei_core.language import Description, Query, best_guess
from xiao_hei_core.language.query import ANYTHING, SURFACES
from xiao_hei_core.language.resolving import resolve
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.control import Control, Steps, attempted
from xiao_hei_core.skills.identify import identify
from xiao_hei_core.world.leads import STRONG, WEAK, leads, may_be_a_part
from xiao_hei_core.world.memory import CERTAIN
from xiao_hei_core.world.wanting import fitting, kind_test
from xiao_hei_core.world.world import World

MOST_CHECKS = 6
AT_HAND_M, LOOKED_AT, FAIR = 2.2, 8, 0.25  # how near, how often seen and how likely, for a check on the way


def double_check(control: Control, query: Query) -> Steps[None]:
    world, checked = control.world, set[int]()
    while len(checked) < MOST_CHECKS:
        doubts = (each for each in _in_doubt(world, query) if not world.objects.is_confirmed(each))
        if not (left := [each for each in doubts if each.object_id not in checked]):
            return
        thing = min(left, key=lambda each: world.pose.distance_to(each.position))
        checked.add(thing.object_id)
        control.trace.add("checking", object_id=thing.object_id, label=thing.label)
        yield from attempted(identify(control, thing))


def checking_on_the_way(control: Control, query: Query, exploring: Steps[str]) -> Steps[str]:
    """What stays in doubt after second looks is settled while the robot is there, and not after the whole home."""
    world, checked = control.world, set[int]()

    def is_due(thing: SceneObject) -> bool:
        is_near = world.pose.distance_to(thing.position) < AT_HAND_M and thing.sightings >= LOOKED_AT
        is_open = thing.object_id not in checked and not world.objects.is_confirmed(thing)
        return is_near and is_open and world.objects.is_portable(thing) and not may_be_a_part(world.objects, thing)

    with closing(exploring):
        while True:
            try:
                next(exploring)
            except StopIteration as end:
                return str(end.value)
            kinds = lacking(world, query) if control.problem is None and len(checked) < MOST_CHECKS // 2 else ()
            found = (lead.thing for kind in kinds for lead in leads(world.objects, kind_test(world, kind.noun), FAIR))
            if (thing := next(filter(is_due, found), None)) is not None:
                checked.add(thing.object_id)
                control.base.drop()
                control.trace.add("checking", object_id=thing.object_id, label=thing.label)
                yield from attempted(identify(control, thing))
            yield


def lacking(world: World, query: Query) -> list[Description]:
    """The kinds that a query names, and of which the scene has none."""
    parts = (part for each in query.descriptions() for part in each.walk() if part.noun not in (ANYTHING, *SURFACES))
    kinds = (Description(noun=noun) for noun in dict.fromkeys(part.noun for part in parts))
    return [kind for kind in kinds if not resolve(kind, world.scene()).fits]


def _in_doubt(world: World, query: Query) -> list[SceneObject]:
    """What may be of a kind that is lacking; what was counted and may not be there; and what was passed over."""
    found = [lead for kind in lacking(world, query) for lead in leads(world.objects, kind_test(world, kind.noun), WEAK)]
    found = [lead for lead in found if not may_be_a_part(world.objects, lead.thing)]  # from near it would pass too
    if query.type != "numerical" or query.target is None or query.target.noun == ANYTHING:
        return [lead.thing for lead in found]
    counted = best_guess(query, world.scene()).object_ids
    found += fitting(world, query.target, leads(world.objects, kind_test(world, query.target.noun), STRONG))
    things = (world.scene().by_id[number] for number in counted)
    unsure = [each for each in things if min(each.confidence, each.label_scores.get(each.label, 1)) < CERTAIN]
    return [*unsure, *(lead.thing for lead in found if lead.thing.object_id not in counted)]
