"""What a thing lies on, whether that is its place, and where it might go instead."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from xiao_hei_core.language.limits import CONTAINERS
from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.language.things import is_a
from xiao_hei_core.perception.lift import LOWEST_TABLE_M
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import household, kind_of
from xiao_hei_core.world.destinations import Group, among
from xiao_hei_core.world.leads import Lead, leads
from xiao_hei_core.world.objects import LISTED
from xiao_hei_core.world.world import World

ROUGH_M = 0.1  # mapped boxes are off by this much: a thing so far beside or above a fixture's may still be on it
RIVAL = 0.5  # a support counts from this share of the likeliest one's confidence
IN_PLACE, MAY_BE_IN_PLACE = 0.7, 0.12  # the share of a support's evidence that is for a fitting name
ORNAMENT = 0.2  # with this share for names that have no place, a thing is left where it stands
ON_THE_WALL_M = 1.1  # a cupboard that starts higher is no counter
COUNTER_M, SUNK_M = 0.9, 0.08  # a worktop's usual height, and how far under it a thing in a basin stands at least
UNIT_M = 0.9  # what is longer is no unit of a row
SECOND_CHOICE_M, DOUBT_M = 6.0, 30.0  # the detour that a preferred fixture is worth, and a sure one


def on_the_floor(thing: SceneObject) -> bool:
    return thing.box.bottom <= ROUGH_M


def supports(world: World, thing: SceneObject) -> list[SceneObject]:
    """The fixtures that it may be on or in, likeliest first. A doubtful one counts where no better is known."""
    under, reach = [], 0 if on_the_floor(thing) else ROUGH_M
    for each in world.objects.all().values():
        if math.dist(each.position[:2], thing.position[:2]) > max(each.size[:2]) or each.room != thing.room:
            continue
        over = each.box.bottom - ROUGH_M < thing.box.bottom < each.box.top + 2 * ROUGH_M
        wider = max(each.size[:2]) > min(thing.size[:2]) + ROUGH_M  # or it is the thing itself, misnamed
        if over and wider and each.object_id != thing.object_id and world.objects.is_fixture(each):
            gap = each.box.gap_to(thing.position)
            under += [(each.confidence * (1 - gap / ROUGH_M / 2), each)] * (gap <= reach)
    under.sort(key=lambda each: -each[0])
    return [fixture for odds, fixture in under if odds >= RIVAL * under[0][0]]


def homely_supports(world: World, thing: SceneObject) -> list[tuple[float, SceneObject]]:
    """Its supports under the names that would make them its place, with the odds of that. The best is first."""
    group, found = world.objects.destinations.group_of(thing.label), []
    under = supports(world, thing) if group and not _is_barred(world, thing, group) else None
    if under is not None and all(each.confidence < LISTED for each in under):
        under += _worktops_beside(world, thing)
    for support in under or ():
        scores = {} if support.corrected else support.label_scores
        if group and (fitting := _fitting(scores or {support.label: 1.0}, group, thing.room)):
            odds = sum(fitting.values()) * min(1.0, support.confidence / LISTED)
            found.append((odds, support.changed(label=max(fitting, key=fitting.__getitem__))))
    return sorted(found, key=lambda each: -each[0])


def out_of_place(world: World, thing: SceneObject) -> bool:
    """Or it may be: until it has been seen from near, a doubtful support does not clear it."""
    if world.objects.destinations.group_of(thing.label) is None or not world.objects.is_portable(thing):
        return False
    enough = 0.5 if world.objects.is_confirmed(thing) else IN_PLACE
    return all(share < enough for share, _ in homely_supports(world, thing)) and not _pads_a_seat(world, thing)


def may_be_an_ornament(world: World, thing: SceneObject) -> bool:
    """Even from near. To carry off someone's vase is worse than to leave a bowl."""
    here = (None, room_name(thing.room or ""))
    rivals = {label: share for label, share in thing.label_scores.items() if kind_of(label).room in here}
    placeless = (share for label, share in rivals.items() if not has_a_place(world, label))
    return world.objects.is_confirmed(thing) and not on_the_floor(thing) and sum(placeless) > ORNAMENT


def has_a_place(world: World, label: str) -> bool:
    return world.objects.destinations.group_of(label) is not None


def belongs_at(world: World, thing: SceneObject, fixture: SceneObject) -> bool:
    group = world.objects.destinations.group_of(thing.label)
    if group is None or not among(fixture.label, group.fixtures) or fixture.box.bottom > ON_THE_WALL_M:
        return False
    return not _is_barred(world, fixture, group)


def places_for(world: World, thing: SceneObject, among_these: Sequence[Lead] | None = None) -> list[Lead]:
    """The fixtures where it belongs, or what may be such, best first."""
    if (group := world.objects.destinations.group_of(thing.label)) is None:
        return []

    def cost(lead: Lead) -> float:
        second = not among(lead.thing.label, group.preferred)
        return math.dist(lead.thing.position, thing.position) + SECOND_CHOICE_M * second + DOUBT_M * (1 - lead.odds)

    found = leads(world.objects, lambda label: among(label, group.fixtures)) if among_these is None else among_these
    return sorted((lead for lead in found if belongs_at(world, thing, lead.thing)), key=cost)


def carries(fixture: SceneObject, thing: SceneObject, slack_m: float = ROUGH_M / 2, exact: bool = False) -> bool:
    """`slack_m` allows for the fixture's box being rough. An `exact` position is one that the arm gave."""
    gap, bottom = fixture.box.gap_to(thing.position), thing.box.bottom
    if on_the_floor(thing):  # it may lie beside a tub
        return is_a(fixture.label, *CONTAINERS) and gap <= min(slack_m, 2 * ROUGH_M) * exact
    if kind_of(fixture.label).set_in and not exact:  # a basin's box may take in some of the counter beside it
        return bottom < min(fixture.box.top, COUNTER_M) - SUNK_M and gap == 0
    # A table's box may have taken in a chair, back and all.
    under = (
        is_a(fixture.label, "table", "desk") and bottom < min(fixture.box.top, kind_of(fixture.label).tall[0]) - ROUGH_M
    )
    top = fixture.box.top + (-ROUGH_M if is_a(fixture.label, "refrigerator") else 2.5 * ROUGH_M)
    return gap <= slack_m and bottom <= top and not under


def _worktops_beside(world: World, thing: SceneObject) -> list[SceneObject]:
    """A worktop runs on between the units that have been mapped."""
    level = (each for each in world.scene().objects if abs(each.box.top - COUNTER_M) < ROUGH_M)
    near = [each for each in level if each.room == thing.room and each.box.gap_to(thing.position) < UNIT_M / 2]
    return near * (abs(thing.box.bottom - COUNTER_M) < ROUGH_M)


def _pads_a_seat(world: World, thing: SceneObject) -> bool:
    """What covers a chair's seat is its cushion, whatever it is taken for."""
    chairs = (each for each in world.scene().objects if kind_of(each.label).tucks_under)
    return ROUGH_M < thing.box.bottom < LOWEST_TABLE_M and any(
        each.box.footprint.intersection(thing.box.footprint).area > each.box.footprint.area / 2 for each in chairs
    )


def _fitting(scores: Mapping[str, float], group: Group, room_id: str | None) -> dict[str, float]:
    """A name counts as that of its family which is usual in the room: a dresser in a kitchen is a kitchen cabinet."""
    usual, found = _usual_in(room_name(room_id or "")), defaultdict[str, float](float)
    for label, share in scores.items():
        family = kind_of(label).family
        name = usual.get(family, label) if family and not among(label, group.fixtures) else label
        if among(name, group.fixtures):
            found[name] += share
    return found


@cache
def _usual_in(room: str | None) -> dict[str, str]:
    """Labels, by family."""
    return {kind.family: kind.label for kind in household().values() if kind.family and kind.room == room}


def _is_barred(world: World, thing: SceneObject, group: Group) -> bool:
    return any(room.room_id == thing.room and among(room.name, group.not_in) for room in world.rooms())
