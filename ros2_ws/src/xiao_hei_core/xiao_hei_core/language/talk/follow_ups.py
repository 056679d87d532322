"""Sentences that lean on the one before: "and in the kitchen?", "the blue one", "and the other one?"."""

from dataclasses import dataclass, field, replace

from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.query import ANYTHING, Description, Qualifier, in_room
from xiao_hei_core.language.resolving import resolve
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.language.talk.plain import plain_words
from xiao_hei_core.language.talk.reading import readings, said
from xiao_hei_core.language.talk.referents import Referents
from xiao_hei_core.language.talk.request import Request

_OF_MANY = ("count", "exists", "list", "amount")


@dataclass
class Turn:
    request: Request
    answer: Answer
    mentioned: set[int] = field(default_factory=set)  # with those of the turns that it followed on from


def follow_up(text: str, last: Turn, referents: Referents) -> Request | None:
    words = plain_words(referents.with_names(text))
    for request in readings("follow_ups", words, referents) if last.request.things else ():
        if completed := _completed(request, last, referents.known, bare=words[0] != "and" and words[1:2] != ("about",)):
            return completed
    return None


def _completed(request: Request, last: Turn, known: Knowledge, bare: bool) -> Request | None:
    before, answer, subject = last.request, last.answer, last.request.things[0]
    if request.kind == "other":
        return _the_other(request, last, known)
    if request.kind == "pick" and answer.object_ids:
        number = int(request.word)
        return _about_one(before, _only(answer.object_ids[number])) if number < len(answer.object_ids) else None
    if request.kind == "accept":
        offered = answer.ranking[0].object_id if answer.ranking and not answer.named else None
        return None if offered is None else _about_one(before, _only(offered))
    if request.kind in ("count", "where", "list", "room_of"):
        return (
            replace(request, things=(_only(*answer.named).changed(plural=len(answer.named) > 1),))
            if answer.named
            else None
        )
    if request.room is not None:
        request = replace(request, kind="said", things=(in_room(request.room),))
        if before.route is not None:
            return before.about(request.things[0])
    if not request.things:
        return None
    new = request.things[0]
    if request.kind == "said":
        if request.word == "count":
            before = replace(before, kind="count", route=None)
        if before.kind == "holds":
            return replace(before, things=(subject, new))
        if answer.type == "clarify":
            return before.about(subject.changed(among=answer.object_ids, qualifiers=new.qualifiers))
        kept = (each for each in subject.qualifiers if not any(_is_alike(each, one) for one in new.qualifiers))
        return before.about(subject.changed(qualifiers=(*kept, *new.qualifiers)))
    is_same_kind = new.noun == subject.noun or bool(new.among)
    if bare and not (is_same_kind and new.qualifiers):
        return None
    if is_same_kind and len(answer.object_ids) > 1 and not new.plural:
        narrowed = new.changed(among=answer.object_ids)
        return _about_one(before, narrowed if resolve(narrowed, known.scene).fits else new)
    if subject.noun == ANYTHING and subject.qualifiers and subject.qualifiers[-1].anchors and not new.plural:
        moved = subject.qualifiers[-1].model_copy(update={"anchors": (new,)})  # "what is on the bed?", "and the sofa?"
        return before.about(subject.changed(qualifiers=(*subject.qualifiers[:-1], moved)))
    if before.kind in _OF_MANY:
        kept = (each for each in subject.qualifiers if _is_a_place(each) and not any(map(_is_a_place, new.qualifiers)))
        new = new.qualified(*kept)
    return None if before.kind.startswith("teach") and answer.type != "clarify" else before.about(new)


def _the_other(request: Request, last: Turn, known: Knowledge) -> Request | None:
    subject, scene = last.request.things[0], known.scene
    spoken = [scene.by_id[number] for number in last.answer.named if number in scene.by_id]
    if request.things and request.things[0].noun != ANYTHING:
        noun = request.things[0].noun
    elif spoken or subject.noun != ANYTHING:
        noun = spoken[0].label if subject.noun == ANYTHING else subject.noun
    else:
        return None
    mentioned = last.mentioned | {each.object_id for each in spoken}
    others = [each.object_id for each in resolve(Description(noun=noun), scene).fits if each.object_id not in mentioned]
    if not others:
        return said("no other", "object_reference", word=noun)
    other = Description(noun=noun, among=tuple(others), plural=request.word == "all")
    return (
        last.request.about(other, kind="where")
        if last.request.kind in (*_OF_MANY, "find")
        else last.request.about(other)
    )


def _about_one(before: Request, subject: Description) -> Request:
    return before.about(subject, kind="find") if before.kind in (*_OF_MANY, "where") else before.about(subject)


def _only(*numbers: int) -> Description:
    return Description(noun=ANYTHING, among=numbers)


def _is_a_place(said: Qualifier) -> bool:
    return said.relation == "room" or bool(said.anchors)


def _is_alike(one: Qualifier, other: Qualifier) -> bool:
    return one.relation == other.relation or (_is_a_place(one) and _is_a_place(other))
