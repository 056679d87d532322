"""Fitting words to the rows of data/sentences.yaml."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from xiao_hei_core.language.lexicon import expand, table
from xiao_hei_core.language.tokens import tokenize

MAX_SLOT_WORDS = 60  # bounds the work; more than a description has
_SLOTS = ("THING", "PLACE")
_UNCUT = ("relation", "noun", "room", "that")  # "closest to" holds no "to", and "that is" no "is"


class Fit(NamedTuple):
    """One way in which words fit a row."""

    meaning: str
    verb: str = ""  # as typed; empty where the row begins with a noun phrase
    thing: str = ""
    preposition: str = ""
    place: str = ""


def fits(section: str, text: str) -> list[Fit]:
    """Every way in which the first row that fits does so, from the shortest THING to the longest."""
    for row, value in table("sentences")[section].items():
        parts, found = tuple(row.split()), []
        meaning, preposition, place = (*value.split(" ", 2), "", "")[:3]
        for texts in cuts(parts, _words(text)):
            said = dict(zip(parts, texts, strict=True))
            if "PLACE" in parts:
                preposition, place = texts[parts.index("PLACE") - 1], said["PLACE"]
            verb = "" if parts[0] in _SLOTS else texts[0]
            found.append(Fit(meaning, verb, said.get("THING", ""), preposition, place))
        if found:
            return found
    return []


@cache
def verbs() -> list[str]:
    """The words that an order may begin with."""
    openings = (row.split()[0] for row in table("sentences")["orders"])
    return sorted({phrase.split()[0] for part in openings if part not in _SLOTS for phrase in _choices(part)})


@cache
def _choices(part: str) -> frozenset[str]:
    return frozenset(map(" ".join, expand(part)))


@cache
def _longest(part: str) -> int:
    return max(len(choice.split()) for choice in _choices(part))


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[str, ...]:
    return tuple(chain(*([each.text] if each.kind in _UNCUT else each.text.split() for each in tokenize(text))))


def cuts(parts: tuple[str, ...], words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Each sharing out of all the words among the parts. A part in capitals takes any."""
    if not parts:
        yield from [] if words else [()]
        return
    is_slot = parts[0].isupper()
    most = min(len(words), MAX_SLOT_WORDS if is_slot else _longest(parts[0]))
    for end in range(max(1, len(words)) if is_slot and len(parts) == 1 else is_slot, most + 1):
        text = " ".join(words[:end])
        if is_slot or text in _choices(parts[0]):
            yield from ((text, *rest) for rest in cuts(parts[1:], words[end:]))
