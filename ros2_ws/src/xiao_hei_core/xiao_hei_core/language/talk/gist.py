"""For a sentence that fits no row: the things that it names, and what the words around them ask about those.

It gives nothing where a word that is left over could change the answer.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cache

from xiao_hei_core.language import phrases
from xiao_hei_core.language.compounds import ONE
from xiao_hei_core.language.lexicon import first_listed, listed, table
from xiao_hei_core.language.query import ANYTHING, ORDERINGS, Description, Qualifier, Query, Step, in_room
from xiao_hei_core.language.talk.plain import Words
from xiao_hei_core.language.talk.referents import Referents
from xiao_hei_core.language.talk.request import Request, request_of
from xiao_hei_core.language.tokens import THING_MARK, Reader, Token, tokenize

MOST_WORDS = 24
_BEGINS = ("determiner", "noun", "color", "quality", "number", "room")


@dataclass
class _Parts:
    things: list[Description] = field(default_factory=list)
    rooms: list[str] = field(default_factory=list)
    said: list[Qualifier] = field(default_factory=list)  # that stand apart from any thing
    rest: list[str] = field(default_factory=list)  # the other words, with a _ for each of those
    is_definite: bool = False  # the first thing is "the" or "my"

    @property
    def words(self) -> str:
        return " ".join(self.rest)

    def cue(self, name: str) -> str | None:
        return first_listed(f"cue {name}", self.words)

    def has_only(self, *cues: str) -> bool:
        return not self.others(*cues)

    def others(self, *cues: str) -> list[str]:
        """The words that are neither idle nor of these cues."""
        phrases_ = sorted({each for name in cues for each in listed(f"cue {name}")}, key=len, reverse=True)
        left = re.sub(rf"\b(?:{'|'.join(phrases_)})\b", "", self.words)
        return [word for word in left.split() if word not in listed("chatter") and word != "_"]

    def subject(self) -> Description:
        """The first thing, or anything, with all that is said apart from it."""
        rooms = (phrases.make("room", name=name) for name in self.rooms[:1])
        return (*self.things, Description(noun=ANYTHING, plural=True))[0].qualified(*self.said, *rooms)


def gist(words: Words, referents: Referents) -> Request | None:
    if len(words) > MOST_WORDS:
        return None
    parts = _split(" ".join(words), referents)
    if first_listed("states", parts.words) or parts.cue("beyond") or first_listed("materials", " ".join(words)):
        return None
    rules = (_count, _comparison, _fact, _rooms, _route, _yes_or_no, _list, _where)
    if (request := next(filter(None, (rule(parts) for rule in rules)), None)) is None:
        return None
    cues = (name.removeprefix("cue ") for name in table("lists") if name.startswith("cue "))
    strange = [word for word in parts.others(*cues) if word not in table("questions")["comparisons"]]
    return replace(request, ignored=(*request.ignored, *[" ".join(strange)] * bool(strange)))


def _split(text: str, referents: Referents) -> _Parts:
    tokens = tokenize(text)
    if not any(each.kind == "noun" and each.text not in _cues() for each in tokens):
        tokens = tokenize(referents.with_pronouns(re.sub(r"\b(?:its|their) (\w+)", r"\1 for it", text)))
    reader, parts = Reader([*map(_as_a_word, [Token("end", "", ""), *tokens], tokens)]), _Parts()
    while not reader.at("end"):
        start, token = reader.position, reader.peek()
        if room := phrases.room(reader):
            parts.rooms.append(referents.room(room) or room)
        elif token.kind in _BEGINS and (thing := _thing(reader, referents)):
            if parts.things and thing.noun == ONE:  # "the lamp, the one on the desk"
                parts.said += thing.qualifiers
            else:
                parts.is_definite |= not parts.things and token.text in listed("the")
                parts.things.append(phrases.resolve(thing, referents.context.noun))
        elif token.kind in ("relation", "that", "color") and (said := _qualifiers(reader, referents)):
            parts.said += said
        else:
            reader.rewind(start + 1)
            parts.rest.append(token.text)
            continue
        parts.rest.append("_")
    return parts


def _as_a_word(before: Token, token: Token) -> Token:
    """A new word is a noun only after "the" and its like."""
    if token.kind in ("noun", "quality") and token.text in _cues() and before.kind != "determiner":
        return token._replace(kind="vague")  # "what shade", "is taller"
    is_new = token.kind == "unknown" and not token.text.startswith(THING_MARK)
    is_a_word = before.kind not in ("determiner", "count") or token.text in listed("chatter") | listed("cue list")
    return token._replace(kind="vague") if is_new and is_a_word else token


@cache
def _cues() -> frozenset[str]:
    return frozenset({*table("questions")["comparisons"], *listed("cue color"), *listed("cue go")} - {"roll"})


def _thing(reader: Reader, referents: Referents) -> Description | None:
    start, skipped = reader.position, set(reader.skipped)
    thing = phrases.description(reader)
    if thing is None or reader.skipped != skipped:
        reader.rewind(start)
        return None
    return referents.bound(thing)


def _qualifiers(reader: Reader, referents: Referents) -> list[Qualifier]:
    return [*referents.bound(Description(noun=ANYTHING).qualified(*phrases.qualifier(reader))).qualifiers]


def _count(parts: _Parts) -> Request | None:
    if not parts.cue("count") or len(parts.things) > 1:
        return None
    if not parts.things and parts.cue("rooms") and parts.has_only("count", "rooms"):
        return Request("room_count")
    return Request("count", things=(parts.subject(),)) if parts.things and parts.has_only("count", "question") else None


def _comparison(parts: _Parts) -> Request | None:
    """The comparative has gone with the first thing, or stands alone."""
    comparisons = table("questions")["comparisons"]
    word = next((comparisons[each] for each in parts.rest if each in comparisons), None)
    if word is None or word.startswith("far") or len(parts.things) != 2 or parts.said or "not" in parts.rest:
        return None
    if "than" in parts.rest:
        return Request("compare", things=tuple(parts.things), word=word)
    return Request("choose", things=tuple(parts.things), word=word) if {"which", "or"} & {*parts.rest} else None


def _fact(parts: _Parts) -> Request | None:
    if not parts.things or not (parts.cue("question") or len(parts.rest) <= 4):
        return None
    if parts.cue("distance"):
        anchors = [each.anchors[0] for each in (*parts.things[0].qualifiers[-1:], *parts.said) if each.anchors]
        if len(parts.things) == 2:
            return Request("distance", things=tuple(parts.things))
        return Request("distance", things=(parts.things[0].changed(qualifiers=()), *anchors[:1])) if anchors else None
    if len(parts.things) > 1:
        return None
    subject = (parts.subject(),)
    if parts.cue("color"):
        return Request("color", things=subject)
    if parts.cue("room"):
        return Request("room_of", things=subject)
    if word := next((word for word in ("tall", "wide", "long", "deep", "big") if parts.cue(word)), None):
        return Request("measure", things=subject, word=word)
    is_on = parts.rest[-1] in ("on", "on top of") and parts.rest[0] in ("what", "which", "what is")
    return Request("support", things=subject, word="on") if is_on and parts.has_only("question") else None


def _rooms(parts: _Parts) -> Request | None:
    is_about_rooms = parts.cue("rooms") and not (parts.things or parts.rooms or parts.said)
    return Request("rooms") if is_about_rooms and parts.has_only("rooms", "list", "question") else None


def _route(parts: _Parts) -> Request | None:
    if not parts.cue("go") or parts.cue("question") or not parts.has_only("go") or {"if", "or"} & {*parts.rest}:
        return None
    places = [*parts.things, *map(in_room, parts.rooms)]
    for said in parts.said:
        if said.negated or said.relation not in ("near", "in", "room", "in_front_of", "on"):
            return None
        places.append(said.anchors[0] if said.anchors else in_room(said.name or ""))
    if len(places) != 1:
        return None
    return request_of(Query(type="instruction_following", legs=(Step(action="go_near", places=(places[0],)),)))


def _yes_or_no(parts: _Parts) -> Request | None:
    opens = first_listed("cue yes or no", " ".join(parts.rest[:3]))
    if not opens or not parts.words.startswith(opens) or len(parts.things) > 1 or parts.cue("question"):
        return None
    if not (parts.things or parts.said or parts.rooms) or not parts.has_only("yes or no", "where"):
        return None
    subject = parts.subject()
    if not parts.is_definite:
        return Request("exists", things=(subject,))
    is_placed = [bool(each.anchors) or each.relation == "room" for each in subject.qualifiers]
    last = len(parts.things[0].qualifiers) if parts.said or parts.rooms else max(0, len(is_placed) - 1)
    if not (parts.said or parts.rooms or any(is_placed[-1:])):
        return Request("where", things=(subject,)) if parts.cue("where") else None
    said = Description(noun=ANYTHING, qualifiers=subject.qualifiers[last:])
    return Request("holds", things=(subject.changed(qualifiers=subject.qualifiers[:last]), said))


def _list(parts: _Parts) -> Request | None:
    subject = parts.subject()
    is_asked = parts.cue("list") or (parts.cue("question") and not parts.cue("where") and parts.rest[0] != "how")
    if not is_asked or len(parts.things) > 1 or (subject.noun == ANYTHING and subject.is_plain):
        return None
    if not parts.has_only("list", "question") or (not parts.cue("list") and subject.is_plain):
        return None
    if parts.is_definite and subject.is_plain and not subject.plural:  # "run me through the dining table"
        return Request("list", things=(Description(noun=ANYTHING, plural=True).qualified(phrases.make("on", subject)),))
    picks_one = any(each.relation in ORDERINGS for each in subject.qualifiers)
    return Request("where" if picks_one or (parts.is_definite and not subject.plural) else "list", things=(subject,))


def _where(parts: _Parts) -> Request | None:
    things = [each for each in parts.things if each.noun not in listed("family")] or parts.things
    if not parts.cue("where") or not things or "not" in parts.rest[:2]:
        return None
    request = Request("where", things=(replace(parts, things=things).subject(),))
    return replace(request, ignored=tuple(f"the {each.noun}" for each in things[1:]))
