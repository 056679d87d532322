"""What the robot will not or cannot do, as far as the words alone show it."""

from collections.abc import Iterable

from xiao_hei_core.language.aims import FLOOR, MOVING, Aim, Unclear
from xiao_hei_core.language.lexicon import first_listed, split_words
from xiao_hei_core.language.things import is_a, is_kind, is_loose, is_support, kinds_meant, noun_of, nouns, quantity

CONTAINERS, DISHES = nouns("containers"), nouns("dishes")
_HAZARDS = {"hot": "may be hot", "lost in": "may not give it back"}


def has_door(noun: str) -> bool:
    return is_a(noun, *nouns("doors"))


def check_words(text: str) -> None:
    if words := first_listed("harmful", " ".join(split_words(text))):
        raise _unsafe(f"{words!r} could hurt someone, or break or lose something")


def check_safety(aim: Aim) -> None:
    if aim.verb not in MOVING:
        return
    if is_kind(aim.thing, "alive", "dangerous"):
        raise _unsafe(f"the robot should not carry {aim.thing} unwatched")
    for kind, why in _HAZARDS.items():
        if is_kind(aim.place, kind):
            raise _unsafe(f"{aim.place} {why}, so {aim.thing} should not go there")
    if is_kind(aim.thing, "electric") and is_kind(aim.place, "wet"):
        raise _unsafe(f"{aim.thing} is electric, and {aim.place} may be wet")


def check_ability(aim: Aim) -> None:
    """For what the household tools carry out. An outside policy may do more."""
    place = noun_of(aim.place)
    if aim.verb in MOVING and not is_loose(aim.thing):
        raise Unclear(f"the arm cannot carry {aim.thing}", "Which smaller thing should it move instead?")
    if aim.verb in ("hold", "fetch") and quantity(aim.thing) != 1:
        raise Unclear(f"the hand holds one thing, and {aim.thing!r} are several", f"Where should {aim.thing} go?")
    if aim.verb in ("open", "close") and not is_kind(aim.place, "doors"):
        raise Unclear("the only door that the arm works is a refrigerator's", f"Can you {aim.prompt()} for it?")
    if aim.verb in ("go", "wait") and aim.place == FLOOR:
        raise Unclear("the floor is everywhere", "Where should the robot go?")
    if aim.verb == "clear" and (is_kind(aim.place, "hollow") or not any(kind.holds for kind in kinds_meant(place))):
        raise Unclear(f"{aim.place} has no top to clear", "Which room should be tidied, or what should be put away?")
    if aim.verb == "put" and place:
        takes = is_support(aim.place) or not (kinds_meant(place) or is_kind(aim.place, "alive"))
        opens_up = aim.preposition == "on" or is_kind(aim.place, "containers", "sat in", "dishes")
        if not (takes and opens_up) or (aim.preposition == "on" and has_door(place)):
            reason = f"the arm cannot put anything {aim.preposition} {aim.place}"
            raise Unclear(reason, f"Where else should {aim.thing} go?")


def check_hand(aims: Iterable[Aim]) -> None:
    held = ""
    for aim in aims:
        if aim.verb in (*MOVING, "tidy", "clear"):
            if held and aim.thing != held:
                raise Unclear(f"the hand would still hold {held}", f"Where should {held} go first?")
            held = aim.thing if aim.verb in ("hold", "fetch") else ""


def _unsafe(reason: str) -> Unclear:
    return Unclear(f"unsafe: {reason}", "Can you do that part yourself, or name a safe way?")
