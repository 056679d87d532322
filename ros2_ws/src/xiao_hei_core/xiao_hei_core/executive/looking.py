"""How much a robot looks before it answers: not at all for what is fresh, and again at what may have moved."""

import time
from contextlib import closing

from xiao_hei_core.explorers import Explorer
from xiao_hei_core.explorers.frontier import ALL_SEEN
from xiao_hei_core.language import Description, Query
from xiao_hei_core.language.areas import areas_named
from xiao_hei_core.language.query import ANYTHING
from xiao_hei_core.language.resolving import resolve, select
from xiao_hei_core.language.talk.knowledge import START
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.language.things import kinds_meant
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.control import Control, Halt, Steps, attempted
from xiao_hei_core.skills.double_check import checking_on_the_way, double_check, lacking
from xiao_hei_core.skills.explore import explore
from xiao_hei_core.skills.identify import identify
from xiao_hei_core.skills.look_again import look_again
from xiao_hei_core.skills.recognise import recognise
from xiao_hei_core.skills.search import Wanted, search
from xiao_hei_core.world.leads import rejections
from xiao_hei_core.world.memory import FRESH_S
from xiao_hei_core.world.wanting import kind_test
from xiao_hei_core.world.world import World

SWEEP_FRESH_S = 600.0  # since the home was seen through, for a count or a list
LATELY_S = 3600.0  # since a thing was missed
REMEMBERED = "what is remembered answers it"
_OF_A_PLACE = ("find", "where", "route")
_LASTING = ("color", "measure", "compare", "choose")  # these do not change when a thing is moved


def begin_looking(world: World, request: Request, now: float) -> None:
    world.fresh_from = now - (FRESH_S if request.kind in _OF_A_PLACE else SWEEP_FRESH_S)
    if world.swept_at is not None and now - world.swept_at > SWEEP_FRESH_S:
        world.swept_at = None
        world.grid.forget_views()
        world.perception.attention.forget()


def look_for_answer(control: Control, explorer: Explorer, request: Request, query: Query) -> Steps[str]:
    """Gives why it ended."""
    world, reason = control.world, REMEMBERED
    names = [part.called for each in query.descriptions() for part in each.walk() if part.called]
    by_looks = [name for name in names if name in world.memory.taught and world.memory.taught[name].looks]
    if _is_remembered(world, request, query):
        return reason
    try:
        if query.type != "numerical":
            unsure = [each for each in world.scene().objects if each.name in by_looks and not world.is_fresh(each)]
            yield from look_again(control, lambda: resting_on(world, query))
            for thing in (each for each in unsure if each.name and each.object_id in world.scene().by_id):
                yield from recognise(control, thing.name or "", [thing])
        if (reason := (yield from checking_on_the_way(control, query, sweep(control, explorer)))) == ALL_SEEN:
            yield from look_again(control, lambda: resting_on(world, query))
            yield from double_check(control, query)
            for kind in lacking(world, query):
                yield from _search_for_lost(control, kind)
        for name in (name for name in by_looks if name not in (each.name for each in world.scene().objects)):
            yield from look_again(control, lambda name=name: _of_its_kind(world, name))  # type: ignore[misc]
            if not (yield from recognise(control, name, _of_its_kind(world, name))):
                yield from _closer_search(control, world.memory.taught[name].kind)
                yield from recognise(control, name, _of_its_kind(world, name))
    except Halt as halt:  # a question has a deadline of its own, and is answered all the same
        return str(halt)
    return reason


def _search_for_lost(control: Control, kind: Description) -> Steps[None]:
    """What was there lately is likely somewhere still, and worth a closer search than exploring is."""
    world, is_kind = control.world, kind_test(control.world, kind.noun)
    changes = world.knowledge(control.robot.now()).changes or ()
    lost = [each for each in changes if each.kind == "gone" and is_kind(each.thing.label)]
    if not lost or time.time() - lost[-1].at > LATELY_S or not world.objects.is_portable(lost[-1].thing):
        return
    if not rejections(world.objects, lost[-1].thing):  # it was only missed in passing
        yield from attempted(identify(control, lost[-1].thing))
    with closing(_closer_search(control, kind.noun)) as searching:
        while not resolve(kind, world.scene()).fits and next(searching, True) is None:
            yield


def _closer_search(control: Control, noun: str) -> Steps[object]:
    world = control.world
    return search(
        control, Wanted(f"the {noun}", kind_test(world, noun), count=None, since=world.fresh_from, insist=False)
    )


def sweep(control: Control, explorer: Explorer) -> Steps[str]:
    reason = yield from explore(control, explorer)
    if reason == ALL_SEEN and control.world.swept_at is None and not control.is_barred:
        control.world.swept_at = control.robot.now()
    return reason


def resting_on(world: World, query: Query) -> list[SceneObject]:
    """The things that the answer would name now."""
    scene = world.scene()
    if query.type == "numerical" and query.target is not None:
        return [each for each in select(query.target, scene).fits if world.objects.is_portable(each)]
    if query.target is None:
        places = (place for step in query.legs if not step.room for place in step.places)
        return [
            each for place in places for each in resolve(place, scene).equals[:1] if world.objects.is_portable(each)
        ]
    found = resolve(query.target, scene)
    return found.equals[:1] if query.target.any_one else found.equals


def _is_remembered(world: World, request: Request, query: Query) -> bool:
    """Rooms, and furniture that stays put, are told of from memory with their age. To say where, the robot looks."""
    scene, parts = world.scene(), [part for each in query.descriptions() for part in each.walk()]
    if request.kind in _LASTING and all(resolve(each, scene).fits for each in query.descriptions()):
        return True
    if request.route is not None:
        places = [step.room for step in query.legs + query.avoid]
        if all(name and (name == START or (areas_named(name, scene) and world.memory.mapped)) for name in places):
            return True
    if not world.memory.mapped or request.kind in _OF_A_PLACE or request.kind == "changes":
        return False
    return not request.things or (all(map(_stays_put, parts)) and not lacking(world, query))


def _stays_put(description: Description) -> bool:
    kinds = kinds_meant(description.noun) if description.noun != ANYTHING else []
    return bool(kinds) and all((kind.is_furniture and not kind.tucks_under) or kind.place == "wall" for kind in kinds)


def _of_its_kind(world: World, name: str) -> list[SceneObject]:
    return resolve(Description(noun=world.memory.taught[name].kind), world.scene()).fits
