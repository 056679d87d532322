"""What may be of a wanted kind, if only by its second-best name, and is so worth a look from near."""

import math
from collections.abc import Callable
from typing import NamedTuple

from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.perception.lift import CLEAR_M, LOWEST_TABLE_M
from xiao_hei_core.perception.naming import least_size_cost
from xiao_hei_core.perception.rooms import ROOM_NAMES
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.world.coverage import FLOOR_M
from xiao_hei_core.world.objects import LISTED, Objects

# The odds at which a lead is followed at once; after a round; and before what was asked for is called missing.
STRONG, WEAK, SLIGHT = 0.45, 0.04, 0.004
GLIMPSED, A_GLIMPSE = 0.07, 0.1  # under this confidence, about one small thing in fifty is there; its odds are cut so
LEAST_SHARE, UNDISPUTED = 0.02, 0.75  # of a thing's evidence, for the wanted names
# What is left of the odds: of furniture in an unusual room, of a faint thing within another, and after a rejection.
WRONG_ROOM, A_PART, REJECTED = 0.3, 0.05, 0.015
REJECTED_M = 0.2  # the reach of a rejection


class Lead(NamedTuple):
    thing: SceneObject  # under the wanted label
    odds: float  # from 0 to 1; under 1 for a confirmed thing that may well be of another kind
    confirmed: bool


def leads(objects: Objects, is_wanted: Callable[[str], bool], least: float = WEAK) -> list[Lead]:
    found = []
    for thing in objects.all().values():
        labels = {label: share for label, share in (thing.label_scores or {thing.label: 1}).items() if is_wanted(label)}
        share = sum(labels.values())
        if objects.is_confirmed(thing):
            odds = 1.0 if thing.corrected or share >= UNDISPUTED else max(share, STRONG)
            found += [Lead(thing, odds, True)] * is_wanted(thing.label)
        elif share >= LEAST_SHARE:
            label = max(labels, key=labels.__getitem__)
            named = thing if label == thing.label else thing.changed(label=label)
            if (odds := share * math.sqrt(thing.confidence) * _prior(objects, named)) >= least:
                found.append(Lead(named, odds, False))
    return found


def rejections(objects: Objects, thing: SceneObject) -> int:
    """How often a look from near, or the hand, has found nothing in its place."""
    return sum(math.dist(thing.position, each.position) < REJECTED_M for each in objects.rejected)


def is_a_glimpse(objects: Objects, thing: SceneObject) -> bool:
    """Most are feet, handles and folds of furniture. Not so on open floor."""
    return thing.confidence < GLIMPSED and not on_open_floor(objects, thing)


def on_open_floor(objects: Objects, thing: SceneObject) -> bool:
    others = (
        each for each in objects.all().values() if each.confidence >= LISTED and each.object_id != thing.object_id
    )
    standing = (each for each in others if each.box.bottom < LOWEST_TABLE_M and max(each.size) > max(thing.size))
    return thing.box.bottom < FLOOR_M / 2 and all(each.box.gap_to(thing.position) > CLEAR_M for each in standing)


def _prior(objects: Objects, thing: SceneObject) -> float:
    if objects.is_portable(thing):
        is_a_part = thing.confidence < LISTED and may_be_a_part(objects, thing)
        doubt = A_GLIMPSE if is_a_glimpse(objects, thing) else A_PART if is_a_part else 1.0
        return float(doubt * REJECTED ** rejections(objects, thing))
    usual, room = kind_of(thing.label).room, room_name(thing.room or "")
    # A room is named by its furniture, so a kitchen whose refrigerator was missed may go by another name.
    may_be_misnamed = thing.confidence < LISTED and all(
        room_name(each.room or "") != usual for each in objects.all().values()
    )
    elsewhere = usual is not None and room in ROOM_NAMES and room != usual and not may_be_misnamed
    return (WRONG_ROOM if elsewhere else 1.0) * min(1.0, math.exp(2 - least_size_cost(thing.box, thing.label)))


def may_be_a_part(objects: Objects, thing: SceneObject) -> bool:
    """As a chair's seat is, or a lamp's foot. The box of other furniture may well take in what lies on it."""

    def is_whole(other: SceneObject) -> bool:
        kind, volume = kind_of(other.label), math.prod(thing.size)
        seat = bool(kind.tucks_under) and thing.box.bottom < LOWEST_TABLE_M
        within = other.box.shared_volume(thing.box) > volume / 2 and math.prod(other.size) > 2 * volume
        return within and objects.is_sure(other) and (seat or not (kind.contains or objects.is_fixture(other)))

    return thing.box.bottom > FLOOR_M and any(map(is_whole, objects.all().values()))
