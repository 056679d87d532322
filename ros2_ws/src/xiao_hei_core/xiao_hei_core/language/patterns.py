"""Fitting words to the rows of data/sentences.yaml."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from xiao_hei_core.language.lexicon import expand, table
from xiao_hei_core.language.tokens import tokenize

MAX_SLOT_WORDS, MAX_PART_WORDS = 60, 6  # bound the work; more than a description or a listed phrase has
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
        for texts in _cuts(parts, _words(text)):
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


@lru_cache(maxsize=1024)
def _words(text: str) -> tuple[str, ...]:
    return tuple(chain(*([each.text] if each.kind in _UNCUT else each.text.split() for each in tokenize(text))))


def _cuts(parts: tuple[str, ...], words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Each sharing out of all the words among the parts."""
    if not parts:
        yield from [] if words else [()]
        return
    is_slot = parts[0] in _SLOTS
    for end in range(is_slot, min(len(words), MAX_SLOT_WORDS if is_slot else MAX_PART_WORDS) + 1):
        text = " ".join(words[:end])
        if is_slot or text in _choices(parts[0]):
            yield from ((text, *rest) for rest in _cuts(parts[1:], words[end:]))
