"""The rooms that a sentence says to keep out of, whatever else it asks."""

from itertools import dropwhile

from xiao_hei_core.language.lexicon import first_listed, listed
from xiao_hei_core.language.talk.plain import Words
from xiao_hei_core.language.talk.referents import Referents

LONGEST_ROOM = 4  # words


def rooms_shunned(words: Words, referents: Referents) -> tuple[tuple[str, ...], Words]:
    """Those rooms, and the other words."""
    if (phrase := first_listed("keeping out", text := " ".join(words))) is None:
        return (), words
    before, _, after = (tuple(part.split()) for part in f" {text} ".partition(f" {phrase} "))
    rooms: list[str] = []
    while found := _room_at_start(_unjoined(after) if rooms else after, referents):
        rooms.append(found[0])
        after = found[1]
    if not rooms:
        return (), words
    more, rest = rooms_shunned(_unjoined(before[::-1])[::-1] + _unjoined(after), referents)
    return (*rooms, *more), rest


def _room_at_start(words: Words, referents: Referents) -> tuple[str, Words] | None:
    found = ((referents.room(" ".join(words[:end])), end) for end in range(min(LONGEST_ROOM, len(words)), 0, -1))
    return next(((room, words[end:]) for room, end in found if room), None)


def _unjoined(words: Words) -> Words:
    return tuple(dropwhile(listed("joining").__contains__, words))
