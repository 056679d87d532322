"""What may be of a wanted kind, if only by its second-best name, and is so worth a look from near."""

import math
from collections.abc import Callable
from typing import NamedTuple

from xiao_hei_core.language.nouns import room_name
from xiao_hei_core.perception.naming import least_size_cost
from xiao_hei_core.perception.rooms import ROOM_NAMES
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.world.objects import Objects

# The odds at which a lead is followed at once; after a first round; and before the search is called complete.
STRONG, WEAK, SLIGHT = 0.45, 0.06, 0.008
LEAST_SHARE = 0.02
WRONG_ROOM, REJECTED, REJECTED_M = 0.3, 0.015, 0.2  # what is left of the odds; and the reach of a rejection


class Lead(NamedTuple):
    thing: SceneObject  # under the wanted label
    odds: float  # from 0 to 1
    confirmed: bool


def leads(objects: Objects, is_wanted: Callable[[str], bool], least: float = WEAK) -> list[Lead]:
    found = []
    for thing in objects.all().values():
        labels = {label: share for label, share in (thing.label_scores or {thing.label: 1}).items() if is_wanted(label)}
        if objects.is_confirmed(thing):
            found += [Lead(thing, 1.0, True)] * is_wanted(thing.label)
        elif (share := sum(labels.values())) >= LEAST_SHARE:
            label = max(labels, key=labels.__getitem__)
            named = thing if label == thing.label else thing.changed(label=label)
            if (odds := share * math.sqrt(thing.confidence) * _prior(objects, named)) >= least:
                found.append(Lead(named, odds, False))
    return found


def rejections(objects: Objects, thing: SceneObject) -> int:
    """How often a look from near, or the hand, has found nothing in its place."""
    return sum(math.dist(thing.position, each.position) < REJECTED_M for each in objects.rejected)


def _prior(objects: Objects, thing: SceneObject) -> float:
    if objects.is_portable(thing):
        return float(REJECTED ** rejections(objects, thing))
    usual, room = kind_of(thing.label).room, room_name(thing.room or "")
    elsewhere = usual is not None and room in ROOM_NAMES and room != usual
    return (WRONG_ROOM if elsewhere else 1.0) * min(1.0, math.exp(2 - least_size_cost(thing.box, thing.label)))
