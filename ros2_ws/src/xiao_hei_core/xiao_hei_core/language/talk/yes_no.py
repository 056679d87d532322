"""Answers that are yes or no."""

import operator

from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.query import ANYTHING, COMPARISONS, Description
from xiao_hei_core.language.resolving import resolve
from xiao_hei_core.language.talk import finding, wording
from xiao_hei_core.language.talk.facts import gap_between
from xiao_hei_core.language.talk.finding import Unsettled, ids, the_one
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.language.talk.wording import asked_for, place_of, sentence, the
from xiao_hei_core.scene.model import SceneObject

_AMOUNTS = {
    "more": operator.gt,
    "least": operator.ge,
    "fewer": operator.lt,
    "most": operator.le,
    "exactly": operator.eq,
}
_A_MATTER_OF_OPINION = {*COMPARISONS, "square", "oblong"} - {"middle", "end", "alone"}


def yes_or_no(value: bool, because: str, things: tuple[int, ...] = ()) -> Answer:
    say = f"{'Yes' if value else 'No'}. {sentence(because)}"
    return Answer(type="yes_no", value=value, say=say, object_ids=things, score=1.0)


def exists(request: Request, known: Knowledge) -> Answer:
    found = finding.listed(request, known)
    if len(found.object_ids) == 1:
        thing = known.scene.by_id[found.object_ids[0]]
        found = found.changed(say=f"there is {wording.several([thing])} {place_of(thing, known.scene)}")
    return yes_or_no(bool(found.object_ids), found.say, found.object_ids).changed(ranking=found.ranking)


def amount(request: Request, known: Knowledge) -> Answer:
    counted = finding.count(request, known)
    return yes_or_no(_AMOUNTS[request.word](counted.count or 0, request.number), counted.say, counted.object_ids)


def outnumber(request: Request, known: Knowledge) -> Answer:
    first, second = request.things
    if second.noun == ANYTHING:  # "more cups in the kitchen than in the bedroom"
        second = first.changed(qualifiers=second.qualifiers)
    one, other = (finding.count(request.about(each), known) for each in (first, second))
    say = f"I count {one.count} {asked_for(first, '')} and {other.count} {asked_for(second, '')}"
    return yes_or_no(_AMOUNTS[request.word](one.count or 0, other.count or 0), say, one.object_ids + other.object_ids)


def holds(request: Request, known: Knowledge) -> Answer:
    """Whether what is said of a thing is true."""
    subject, said = request.things
    scene = known.scene
    if any(each.relation in _A_MATTER_OF_OPINION for each in said.qualifiers):
        raise Unsettled(Answer(type="cannot", say="I can't judge that. I can tell you its size or its colour."))
    finding.check_visible(subject.qualified(*said.qualifiers), scene)
    if not (found := resolve(subject, scene)).fits:
        return yes_or_no(False, finding.missing(subject, found, known).say)
    meant = found.fits if subject.plural or subject.is_plain else found.equals
    rivals = (
        said
        if said.noun != ANYTHING
        else said.changed(noun=meant[0].label if subject.noun == ANYTHING else subject.noun)
    )
    true = finding.selected(rivals if said.needs_whole_scene or said.noun != ANYTHING else said, scene).fits
    so, not_so = [each for each in meant if each in true], [each for each in meant if each not in true]
    value = not not_so if subject.plural or request.word == "all" else bool(so)
    shown = so if value else not_so
    if len(meant) == 1:
        return yes_or_no(value, _as_it_is(meant[0], said, known), ids(meant))
    share = f"of {wording.so_many(len(meant), wording.noun(subject.noun))}, {wording.so_many(len(so), 'x').split()[0]}"
    places = wording.listing(wording.told_apart(shown[: finding.MOST_PLACED], scene, "a"))
    return yes_or_no(
        value, f"{share.replace(', no', ', none')} {'are' if len(so) > 1 else 'is'}. There is {places}", ids(shown)
    )


def same(request: Request, known: Knowledge) -> Answer:
    one, other = things = [the_one(each, known) for each in request.things]
    first, second = (
        wording.color_of(each) if request.word == "color" else wording.room_of(each, known.scene) for each in things
    )
    if first is None or second is None:
        raise Unsettled(Answer(type="cannot", say=f"I don't know their {request.word}s."))
    if request.word == "room":
        first, second = (f"in {wording.the_room(each)}" for each in (first, second))
    value = first == second and (request.word == "color" or one.room == other.room)
    return yes_or_no(value, f"{the(one)} is {first}, and {the(other)} is {second}", ids(things))


def _as_it_is(thing: SceneObject, said: Description, known: Knowledge) -> str:
    first = said.qualifiers[0] if said.qualifiers else None
    if first is None:
        return f"I take it for {wording.a(wording.noun(thing.label))}"
    if first.relation == "color":
        return f"{the(thing)} looks {wording.color_of(thing)}"
    if first.relation in ("near", "far") and (anchors := resolve(first.anchors[0], known.scene).fits):
        anchor = min(anchors, key=lambda each: gap_between(thing, each))
        return f"{the(thing)} is {wording.metres(gap_between(thing, anchor))} from {the(anchor)}"
    return f"{the(thing)} is {place_of(thing, known.scene)}"
