"""Answers about a thing that has been picked out: its colour, room, size, distance and when it was seen."""

import math
from collections.abc import Callable

from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.query import ANYTHING, Description, Qualifier
from xiao_hei_core.language.talk import finding, wording
from xiao_hei_core.language.talk.finding import MOST_PLACED, Unsettled, ids, the_one, the_ones
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.language.talk.wording import metres, place_of, sentence, the
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import kind_of

_Fact = tuple[str | float | None, str]  # a value, and what follows "the cup is"
SAME_SIZE = 0.03  # as a share: the boxes do not tell such things apart
_MEASURES: dict[str, Callable[[SceneObject], float]] = {
    "tall": lambda thing: thing.size[2],
    "long": lambda thing: max(thing.size[:2]),
    "wide": lambda thing: (min if thing.label in ("bed", "bathtub") else max)(thing.size[:2]),
    "deep": lambda thing: min(thing.size[:2]),
    "high": lambda thing: thing.position[2],
    "big": lambda thing: math.sqrt(sum(thing.size[side] * thing.size[side - 1] for side in range(3))),
}
_CONVERSE = {"on": "supporting", "in": "containing", "under": "above", "above": "below", "near": "near"}


def gap_between(one: SceneObject, other: SceneObject) -> float:
    return float(one.box.footprint.distance(other.box.footprint))


def color(request: Request, known: Knowledge) -> Answer:
    return _of_each(request, known, lambda thing: (wording.color_of(thing), wording.color_of(thing) or ""))


def room_of(request: Request, known: Knowledge) -> Answer:
    def fact(thing: SceneObject) -> _Fact:
        return wording.room_of(thing, known.scene), place_of(thing, known.scene, landmark=False)

    things = the_ones(request.things[0], known)
    if len(things) > 1:
        names = dict.fromkeys(filter(None, (wording.room_of(each, known.scene) for each in things)))
        found = finding.listed(request.about(Description(noun=ANYTHING, among=ids(things))), known)
        return found.changed(type="fact", value=", ".join(names))
    return _of_each(request, known, fact)


def measure(request: Request, known: Knowledge) -> Answer:
    def fact(thing: SceneObject) -> _Fact:
        word = request.word
        if word == "big":
            long, short = sorted(thing.size[:2], reverse=True)
            sides = f"{metres(long)} by {metres(short)}, and {metres(thing.size[2])} tall"
            return sides, f"about {sides}"
        if word == "high" and kind_of(thing.label).place != "wall":
            word = "tall"
        value = _MEASURES[word](thing) - known.scene.floor_z * (word == "high")
        return round(value, 2), f"about {metres(value)} {'above the floor' if word == 'high' else word}"

    return _of_each(request, known, fact)


def seen_when(request: Request, known: Knowledge) -> Answer:
    def fact(thing: SceneObject) -> _Fact:
        if (age := known.ages.get(thing.object_id)) is None:
            raise Unsettled(Answer(type="cannot", say="I don't know when this map was made."))
        return round(age), f"{place_of(thing, known.scene, landmark=False)}, where I last saw it {wording.ago(age)}"

    return _of_each(request, known, fact)


def support(request: Request, known: Knowledge) -> Answer:
    """ "What is the TV standing on?", and so for what it is under, above or next to."""
    thing, scene = the_one(request.things[0], known), known.scene
    if request.word in ("on", "in"):
        under = wording.support_of(thing, scene)
        place = place_of(thing, scene, landmark=False)
        place = f"on the floor {place}" if under is None and kind_of(thing.label).is_furniture else place
        named = ids([under] if under else [thing])
        return Answer(
            type="fact",
            value=under.label if under else None,
            object_ids=named,
            say=sentence(f"{the(thing)} is {place}"),
        )
    anchor = Description(noun=ANYTHING, among=(thing.object_id,))
    said = Qualifier.model_validate({"relation": _CONVERSE[request.word], "anchors": (anchor,)})
    return finding.listed(request.about(Description(noun=ANYTHING, qualifiers=(said,))), known)


def distance(request: Request, known: Knowledge) -> Answer:
    things = [the_one(each, known) for each in request.things]
    if len(things) == 2:
        gap, other = gap_between(*things), the(things[1])
    elif known.here is not None:
        gap, other = things[0].box.gap_to(known.here), "me" if known.pose else "where I last stood"
    else:
        raise Unsettled(Answer(type="cannot", say="I don't know where I am in this map."))
    middles = f" Their middles are {metres(math.dist(*(o.position[:2] for o in things)))} apart." if things[1:] else ""
    say = sentence(f"{the(things[0])} is about {metres(gap)} from {other}, in a straight line") + middles
    return Answer(type="fact", value=round(gap, 2), object_ids=ids(things), say=say)


def compare(request: Request, known: Knowledge) -> Answer:
    """The kind `compare` says whether the first is more so, and `choose` which is."""
    quantity, _, less = request.word.partition(" ")
    things = [the_one(each, known) for each in request.things]
    if quantity == "far":
        anchor = things.pop() if len(things) == 3 else None
        if request.kind.endswith("_of"):  # "is the lamp closer to the bed or to the door"
            anchor, things = things[0], [things[1], anchor or things[1]]
        if anchor is None and known.here is None:
            raise Unsettled(Answer(type="cannot", say="I don't know where I am in this map."))
        values = [gap_between(anchor, each) if anchor else each.box.gap_to(known.here or ()) for each in things]
        told = [f"{the(each)} is {metres(value)}" for each, value in zip(things, values, strict=True)]
        because = f"{told[0]} from {the(anchor) if anchor else 'me'}, and {told[1]}"
    else:
        values = [_MEASURES[quantity](each) for each in things]
        answers = (measure(Request("measure", things=(_it(each),), word=quantity), known).say for each in things)
        because = " ".join(answers)
    if abs(values[0] - values[1]) <= SAME_SIZE * max(values):
        return Answer(type="cannot", say=f"They are too alike for me to tell. {sentence(because)}")
    first = (values[0] > values[1]) != bool(less)
    if request.kind.startswith("compare"):
        say = f"{'Yes' if first else 'No'}. {sentence(because)}"
        return Answer(type="yes_no", value=first, object_ids=ids(things), say=say)
    things = things if first else things[::-1]
    say = sentence(f"{the(things[0])}: {because[:1].lower()}{because[1:]}")
    return Answer(type="fact", value=things[0].label, object_ids=ids(things[:1]), say=say)


def _it(thing: SceneObject) -> Description:
    return Description(noun=ANYTHING, among=(thing.object_id,))


def _of_each(request: Request, known: Knowledge, fact: Callable[[SceneObject], _Fact]) -> Answer:
    """A few that fit equally are each told of, which is quicker than asking."""
    things = the_ones(request.things[0], known)
    facts = [fact(each) for each in things]
    if any(value is None for value, _ in facts):
        raise Unsettled(Answer(type="cannot", say="My map doesn't say."))
    values = dict.fromkeys(value for value, _ in facts)
    if len(things) > MOST_PLACED and len(values) > 1 and not request.things[0].plural:
        raise Unsettled(finding.which_of(things, None, known.scene))
    if len(things) == 1:
        say = f"{the(things[0])} is {facts[0][1]}"
    else:
        places = (f"{the(each)} {place_of(each, known.scene, False)}" for each in things)
        say = wording.listing([f"{place} is {words}" for place, (_, words) in zip(places, facts, strict=True)])
    value = facts[0][0] if len(values) == 1 else ", ".join(map(str, values))
    return Answer(type="fact", value=value, object_ids=ids(things), say=sentence(say))
