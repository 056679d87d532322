"""From a sentence to a request. What is not read with certainty is not guessed at."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from xiao_hei_core.errors import InputError
from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.clauses import bare, best_fit, clauses
from xiao_hei_core.language.goals import read_goal
from xiao_hei_core.language.lexicon import first_listed, first_of, known_nouns, listed, table
from xiao_hei_core.language.parser import parse
from xiao_hei_core.language.phrases import make
from xiao_hei_core.language.query import ANYTHING, ORDERINGS, Description, Query, Step, in_room
from xiao_hei_core.language.requests import is_chore
from xiao_hei_core.language.resolving import resolve
from xiao_hei_core.language.talk.finding import ids
from xiao_hei_core.language.talk.gist import gist
from xiao_hei_core.language.talk.keeping_out import rooms_shunned
from xiao_hei_core.language.talk.knowledge import START
from xiao_hei_core.language.talk.plain import Words, plain_words, rewritten, rows_that_fit
from xiao_hei_core.language.talk.referents import Context, Referents
from xiao_hei_core.language.talk.request import Request, ready, request_of
from xiao_hei_core.language.things import after_the_noun
from xiao_hei_core.language.tokens import NOUNS, tokenize

SHORT_ORDER_WORDS = 9  # more, and "align yourself with the door ..." is a description after all
MAX_NAME_WORDS, MAX_NAME_CHARACTERS = 5, 60
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_DESCRIBING = ("THING", "KIND", "USE", "SAID", "OTHER", "THIRD")
_FIELDS = {
    "ROOM": "room",
    "MORE": "word",
    "COUNT": "number",
}
_FIELDS |= dict.fromkeys(("NAME", "LABEL", "NOUN", "OWNED", "ROOMNAME", "NEWWORD"), "name")
_ASKS = ("would", "i", "tell", "give", "which", "between", "out", "list", "name", "if")
_OWN_S = ("this", "its", "his", "across", "less")
_ANY_CONTEXT = Context((-1,), (-1,))
_NAME_KINDS = {*NOUNS, "room", "color", "quality", "vague", "determiner", "of", "number", "ordinal"}


def read(text: str, referents: Referents) -> Request:
    marked = referents.with_names(text)
    request = _read(text, marked, referents)
    rooms, rest = rooms_shunned(plain_words(marked), referents)
    if rooms and rest and request.route is None:  # a route has its own grammar for them
        other = _read(" ".join(rest), " ".join(rest), referents)
        if other.kind == "chore":
            return said("shunning", word=rooms[0])
        if other.query is not None and other.route is None:
            return replace(other, shunned=rooms)
    return request


def _read(text: str, marked: str, referents: Referents) -> Request:
    words = rewritten(plain_words(marked))
    request = by_rows("questions", words, referents) or _after_a_remark(marked, referents)
    if request is not None:
        return request
    request = _as_an_order(marked, words, referents)
    is_lost = request.unread or request.kind == "looks" or (request.kind == "chore" and not _is_plannable(request.name))
    is_lost |= request.kind == "find" and bool(after_the_noun(request.things[0].noun))
    if is_lost or request.ignored:
        other = gist(words, referents)
        # A description with a stray word in it is still a description.
        is_brief = len(words) <= SHORT_ORDER_WORDS or words[0] in _ASKS or text.rstrip().endswith("?")
        if other and (is_lost or request.kind != "find" or request.things[0].is_plain or is_brief):
            return other
    return request


def _is_plannable(text: str) -> bool:
    try:
        return bool(read_goal(text))
    except InputError:
        return False


def said(key: str, kind: str = "cannot", unread: bool = False, **words: str) -> Request:
    return ready(kind, table("questions")["replies"][key].format(**words), unread)


def by_rows(section: str, words: Words, referents: Referents) -> Request | None:
    return next(readings(section, words, referents), None)


def readings(section: str, words: Words, referents: Referents) -> Iterator[Request]:
    for meaning, slots in rows_that_fit(section, words):
        kind, _, word = meaning.partition(" ")
        if (request := _filled(Request(kind, word=word), slots, referents)) is not None:
            yield said(word, kind) if kind in ("cannot", "noted", "fact") else _special(request)


def _special(request: Request) -> Request:
    if request.kind == "come_back":
        return request_of(Query(type="instruction_following", legs=(Step(action="go_near", places=(in_room(START),)),)))
    if request.kind == "stop":
        return replace(request, answer=Answer(type="noted", say="I have stopped."))
    return request


def _filled(request: Request, slots: dict[str, str], referents: Referents) -> Request | None:
    """None unless each slot holds what its name says."""
    things = []
    for slot in sorted(slots.keys() & _DESCRIBING, key=_DESCRIBING.index):
        if (found := _description(slot, slots[slot], referents)) is None:
            return None
        things.append(found)
    if request.kind == "teach_name" and things and things[0].plural:
        return None
    if request.kind in ("count", "exists", "list", "amount") and first_listed("materials", " ".join(slots.values())):
        return None
    fields = {_FIELDS[slot]: _value(slot, text, referents) for slot, text in slots.items() if slot in _FIELDS}
    if None in fields.values():
        return None
    request = replace(request, things=tuple(things), **fields)
    return _completed(request, referents) if request.kind in ("list", "exists", "count", "where", "find") else request


def _description(slot: str, text: str, referents: Referents) -> Description | None:
    if slot == "SAID":
        return None if first_listed("materials", text) else referents.predicate(text)
    if slot == "USE":
        found = (referents.description(f"{some} to {text}") for some in ("somewhere", "something"))
        used = (Description(noun=noun) for noun, words in table("questions")["uses"].items() if first_of(words, text))
        return next((each.changed(any_one=True) for each in chain(found, used) if each and each.noun != ANYTHING), None)
    thing = referents.description(text)
    if thing is None or (slot == "KIND" and not _names_a_kind(thing)):
        return None
    return thing.changed(any_one=True) if text.split()[0] in listed("something") | listed("somewhere") else thing


def _value(slot: str, text: str, referents: Referents) -> Any:
    if slot == "ROOM":
        return referents.room(text)
    if slot == "MORE":
        return table("questions")["comparisons"].get(text)
    if slot == "COUNT":
        return int(text) if re.fullmatch("[0-9]{1,4}", text) else _NUMBERS.index(text) if text in _NUMBERS else None
    tokens = tokenize(name := referents.spelt(text))
    kinds = [each.kind for each in tokens]
    if len(tokens) > MAX_NAME_WORDS or len(name) > MAX_NAME_CHARACTERS or not {*kinds} <= _NAME_KINDS:
        return None
    if slot == "OWNED":  # "my mug", or "Anna's mug"
        is_owned = tokens[0].text in ("my", "our") or (tokens[0].text.endswith("s") and tokens[0].text not in _OWN_S)
        return name if is_owned and len(tokens) > 1 else None
    is_a_room = kinds[-1] == "room" or tokens[-1].text == "room"
    if (slot == "ROOMNAME" and not is_a_room) or (slot == "NEWWORD" and kinds != ["unknown"]):
        return None
    if (slot == "LABEL" and not {*kinds} <= {*NOUNS, "of", "room", "color"}) or (
        slot == "NOUN" and {*kinds} != {"noun"}
    ):
        return None
    return None if kinds[-1] == "determiner" else name


def _completed(request: Request, referents: Referents) -> Request | None:
    """One description, of the thing and all that the row says of it."""
    things, word = list(request.things), request.word
    anything = Description(noun=ANYTHING, plural=True)
    if word in ("except", "else"):
        scene = referents.known.scene
        left_out = referents.context.it if word == "else" else ids(resolve(things.pop(), scene).fits)
        others = tuple(number for number in scene.by_id if number not in left_out)
        things, word = [things[0].changed(among=others) if left_out else things[0]], ""
    if word in ("on", "belonging_to"):
        holder = things.pop()
        things = [(things[0] if things else anything).qualified(make(word, holder))]
    elif word == "room":
        things = [(things[0] if things else anything).qualified(make("room", name=request.room))]
    elif word == "among":
        things.insert(0, Description(noun=ANYTHING, among=referents.context.them or None))
    if not things:
        return request
    subject = things[0].qualified(*(each for said in things[1:] * (word != "only") for each in said.qualifiers))
    picks_one = any(each.relation in ORDERINGS for each in subject.qualifiers)
    if request.kind == "where" and word == "which" and subject.is_plain:
        return None  # "what is a sofa"
    if word == "any":
        subject = subject.changed(any_one=True)
    if request.kind == "list" and (picks_one or (word and subject.among is not None and not subject.is_plain)):
        return replace(request, kind="where", things=(subject.changed(plural=False),))
    return replace(request, things=(subject,))


def _names_a_kind(found: Description) -> bool:
    """As against "the weather"."""
    is_pinned = found.among is not None or found.called is not None
    return (
        is_pinned or found.noun == ANYTHING or tuple(found.noun.split()[-1:]) in known_nouns() or _is_known(found.noun)
    )


def _is_known(noun: str) -> bool:
    return any(tuple(each.split()) in known_nouns() for each in noun.split(" or "))


def _after_a_remark(text: str, referents: Referents) -> Request | None:
    """As in "I'm thirsty, is there a cup?" and "I lost my keys. Have you seen them?"."""
    for mark in [*re.finditer(r"[.!?,;]+\s*(?=\w)", text)][:3]:
        remark, question = plain_words(text[: mark.start()]), plain_words(text[mark.end() :])
        if not question or not (words := rewritten(question)):
            continue
        first = by_rows("questions", rewritten(remark), referents)
        if first and first.kind == "where" and words[-1] in listed("pronoun") | {"they"}:
            return first
        if (first or not {"noun", "room"} & {each.kind for each in tokenize(" ".join(remark))}) and (
            request := by_rows("questions", words, referents)
        ):
            if question[0] not in listed("asking") and not request.kind.startswith("teach"):
                continue
            return replace(request, ignored=(referents.spelt(" ".join(remark)),) * bool(first and first.things))
    return None


def _as_an_order(text: str, words: Words, referents: Referents) -> Request:
    """A chore, a route, a count or a description, by their own grammar."""
    if words != plain_words(text) or words[:1] == ("how",):
        text = " ".join(words)
    unbound, spelt = referents.unbound, referents.with_pronouns(text)
    if _asks(words) and not is_chore(spelt):
        if unbound not in (None, "there") and by_rows("questions", words, Referents(referents.known, _ANY_CONTEXT)):
            return said("pronoun", "clarify", word=unbound or "")
        return _unknowable(words, referents)
    if is_chore(spelt) or _is_beyond_it(spelt):
        return Request("chore", name=referents.spelt(spelt, for_a_chore=True))
    moves = bool(tokenize(text)) and any(each.kind in ("go", "pass", "gap", "count") for each in tokenize(text))
    try:
        query = referents.bound_query(parse(spelt if moves or words[:1] == ("find",) else text))
    except InputError:
        is_lost = moves and referents.unbound
        return said("pronoun", "clarify", word=referents.unbound or "") if is_lost else said("unread", unread=True)
    return _doubted(query, words) or request_of(query)


def _asks(words: Words) -> bool:
    """As against "when facing the bed, it is on the left"."""
    if words[:1] == ("when",):
        return {*words[1:2]} <= listed("asking")
    return bool(words) and words[0] in listed("asking") and words[:2] not in (("how", "many"), ("do", "not"))


def _is_beyond_it(text: str) -> bool:
    """A chore's own refusal says why."""
    fit = best_fit("orders", bare(found[0])) if (found := clauses(text)) else None
    return fit is not None and fit.meaning in ("cannot", "clean", "open", "close")


def _unknowable(words: Words, referents: Referents) -> Request:
    """If it is about the looks of a thing, a picture may tell."""
    for start in range(1, len(words)):
        for end in range(min(len(words), start + 12), start, -1) if words[start] in listed("the") else ():
            found = referents.description(" ".join(words[start:end]))
            if found and found.noun != ANYTHING and _names_a_kind(found):
                return replace(said("boxes"), kind="looks", things=(found,))
    return said("boxes" if first_listed("states", " ".join(words)) else "beyond", unread=True)


def _doubted(query: Query, words: Words) -> Request | None:
    """Words that were passed over are mentioned in the answer. These would make any answer a guess."""
    ignored, target = " ".join(query.ignored), query.target
    if target is None:
        condition = first_listed("condition", ignored) or first_listed("shunning", ignored)
        has_a_room = any(each.kind == "room" for each in tokenize(ignored))
        return said("words", "clarify", True, word=ignored) if condition or has_a_room else None
    if query.type == "numerical":
        is_unseen = first_listed("materials", " ".join(words)) or first_listed("states", ignored)
        return said("boxes") if is_unseen else said("words", "clarify", True, word=ignored) if ignored else None
    opens_with_a_verb = bool(ignored) and ignored.split()[0] == words[0] and {*words[1:2]} <= listed("the") | {"me"}
    if opens_with_a_verb and len(words) <= SHORT_ORDER_WORDS and words[0] not in listed("pointing"):
        return said("beyond", unread=True)
    if ignored and target.is_plain and words[0] not in ("find", "where"):
        return said("words", "clarify", True, word=ignored)
    return (
        None
        if _names_a_kind(target) or len(words) < 3 or target.qualifiers or words[0] == "find"
        else said("unread", unread=True)
    )
