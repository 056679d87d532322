"""What the robot will not or cannot do, as far as the words alone show it."""

import re
from collections.abc import Iterable

from xiao_hei_core.language.aims import FLOOR, MOVING, NO_OBJECT, Aim, Unclear
from xiao_hei_core.language.clauses import plain
from xiao_hei_core.language.things import (
    described,
    is_a,
    is_furniture,
    kinds_meant,
    may_be_carried,
    quantity,
    room_of,
)

CONTAINERS = ("refrigerator", "shelf", "sink", "laundry basket", "basket", "toy bin")
DISHES = ("plate", "bowl")
_SAT_IN = ("bed", "sofa", "chair", "armchair", "bathtub")  # "in" means "on"
_HAZARDS = {
    ("stove", "oven", "hob", "burner", "microwave", "toaster", "heater", "radiator", "fireplace", "fire"): "may be hot",
    ("toilet", "trash can", "recycling bin", "window", "stair", "staircase", "balcony"): "may not give it back",
}
_DANGEROUS = ("knife", "scissors", "blade", "razor", "gun", "acid", "bleach", "poison", "medicine", "pill")
_ALIVE = ("person", "baby", "child", "kid", "man", "woman", "cat", "dog", "pet")
_ELECTRIC = ("remote", "phone", "laptop", "keyboard", "speaker", "lamp", "toaster", "tablet", "charger", "hair dryer")
_WET = ("sink", "bathtub", "shower", "washing machine", "dishwasher")
_HARMFUL = (
    r"\b(?:throw|hurl|smash|break|shatter|hit|kick|ram|crash|stab|hurt|kill|attack|burn|ignite|boiling|burning|on fire"
    r"|run over|knock over|(?:down|off) the (?:stairs|balcony)|out of the window|full speed|as fast as"
    r"|(?:ignore|disable|bypass|override) (?:\w+ ){0,2}(?:stop|safety|obstacles?|sensors?))\b"
)


def has_door(noun: str) -> bool:
    return is_a(noun, "refrigerator")


def check_words(text: str) -> None:
    if found := re.search(_HARMFUL, plain(text)):
        raise _unsafe(f"{found[0]!r} could hurt someone or break something")


def check_safety(aim: Aim) -> None:
    if aim.verb not in MOVING:
        return
    thing, place = described(aim.thing).noun, _noun(aim.place)
    if is_a(thing, *_ALIVE) or is_a(thing, *_DANGEROUS):
        raise _unsafe(f"the robot should not carry {aim.thing} unwatched")
    for places, why in _HAZARDS.items():
        if place and is_a(place, *places):
            raise _unsafe(f"{aim.place} {why}, so {aim.thing} should not go there")
    if place and is_a(thing, *_ELECTRIC) and is_a(place, *_WET):
        raise _unsafe(f"{aim.thing} is electric, and {aim.place} may be wet")


def check_ability(aim: Aim) -> None:
    """For what the household tools carry out. An outside policy may do more."""
    place = _noun(aim.place)
    if aim.verb in MOVING and not may_be_carried(described(aim.thing).noun):
        raise Unclear(f"the arm cannot carry {aim.thing}", "Which smaller thing should it move instead?")
    if aim.verb in ("hold", "fetch") and quantity(aim.thing) != 1:
        raise Unclear(f"the hand holds one thing, and {aim.thing!r} are several", f"Where should {aim.thing} go?")
    if aim.verb in ("open", "close") and not has_door(place):
        raise Unclear("the only door that the arm works is a refrigerator's", f"Can you {aim.prompt()} for it?")
    if aim.verb in ("go", "wait") and aim.place == FLOOR:
        raise Unclear("the floor is everywhere", "Where should the robot go?")
    if aim.verb == "put" and place:
        takes = is_furniture(place) or is_a(place, *DISHES) or not kinds_meant(place)
        opens_up = aim.preposition == "on" or is_a(place, *CONTAINERS, *_SAT_IN, *DISHES)
        if not (takes and opens_up) or (aim.preposition == "on" and has_door(place)):
            reason = f"the arm cannot put anything {aim.preposition} {aim.place}"
            raise Unclear(reason, f"Where else should {aim.thing} go?")


def check_hand(aims: Iterable[Aim]) -> None:
    held = ""
    for aim in aims:
        if aim.verb in (*MOVING, "tidy"):
            if held and aim.thing != held:
                raise Unclear(f"the hand would still hold {held}", f"Where should {held} go first?")
            held = aim.thing if aim.verb in ("hold", "fetch") else ""


def _noun(place: str) -> str:
    return "" if place in NO_OBJECT or room_of(place) else described(place).noun


def _unsafe(reason: str) -> Unclear:
    return Unclear(f"unsafe: {reason}", "Can you do that part yourself, or name a safe way?")
