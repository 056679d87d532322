"""The noun phrases of a chore, read strictly: a word passed over is a word not understood."""

import re
from functools import lru_cache

from xiao_hei_core.language import phrases
from xiao_hei_core.language.aims import AWAY, FLOOR, NO_OBJECT, START, Unclear
from xiao_hei_core.language.compounds import ONE
from xiao_hei_core.language.lexicon import entries, known_nouns, listed, mend, table
from xiao_hei_core.language.nouns import Match, canonical, match
from xiao_hei_core.language.patterns import fits
from xiao_hei_core.language.query import ANYTHING, EITHER, Description
from xiao_hei_core.language.tokens import Reader, Token, tokenize
from xiao_hei_core.scene.vocabulary import Kind, household

MAX_PHRASE = 200  # characters
CARRIED_M = 0.55
_OTHER_WORDS = {"counter": "kitchen cabinet", "linen": "towel"}


def room_of(phrase: str) -> str | None:
    """The room's name, if that is all that a phrase says."""
    tokens = [token for token in tokenize(phrase) if token.kind != "determiner"]
    if len(tokens) == 1 and (tokens[0].kind == "room" or tokens[0].text == "studio"):
        return tokens[0].meaning
    return None


@lru_cache(maxsize=1024)
def described(phrase: str) -> Description:
    """Raises `Unclear` unless every word has a part in the description."""
    if len(phrase) > MAX_PHRASE:
        raise Unclear(f"a description has over {MAX_PHRASE} characters", "Can you describe it more briefly?")
    reader = Reader([Token("find", "", ""), *tokenize(phrase)], position=1)
    found = phrases.description(reader)
    left = [token.text for at, token in enumerate(reader.tokens) if at in reader.skipped or at >= reader.position]
    is_abstract = found and any(part.noun in nouns("no things") for part in found.walk())
    if found is None or is_abstract or found.noun == ONE or (found.noun == ANYTHING and found.is_plain):
        raise Unclear(f"{phrase!r} names no particular thing or place", f"What do you mean by {phrase!r}?")
    left += [word for part in found.walk() for word in after_the_noun(part.noun)]
    if left:
        words = " ".join(left)
        raise Unclear(f"{words!r} in {phrase!r} is not understood", f"What do you mean by {words!r}?")
    if EITHER in found.noun:
        raise Unclear(f"{phrase!r} leaves a choice open", f"Which do you mean: {found.noun}?")
    return found


def named_place(text: str) -> str | None:
    """The place that is no object, if the words name one."""
    places = {"start": START, "floor": FLOOR, "away": AWAY}
    return next((place for name, place in places.items() if text in listed(name)), text if text in NO_OBJECT else None)


def noun_phrase(text: str) -> str:
    """As an aim words it: "my cup from the desk" is "the cup on the desk". A pronoun stays. Raises `Unclear`."""
    source = next(iter(fits("sources", text)), None)
    if (head := source.thing if source else text) in listed("pronoun"):
        return head
    if source:
        inside = source.meaning == "from" and (room_of(source.place) or is_kind(source.place, "hollow"))
        text = f"{head} {'in' if inside or source.meaning == 'in' else 'on'} {source.place}"
    text = re.sub(r"^(?:everything|all the stuff)\b", "all the things", text)
    first, _, rest = text.partition(" ")
    if first not in listed("amount") and not first.isdigit():
        text = f"the {rest if first in listed('the') and rest else text}"
    if not room_of(text):
        described(text)  # for its refusal
    return text


def is_readable(text: str) -> bool:
    try:
        return bool(named_place(text) or noun_phrase(text))
    except Unclear:
        return False


def noun_of(phrase: str) -> str:
    """Empty for a room, and for whatever else describes no object."""
    try:
        return "" if phrase in NO_OBJECT or room_of(phrase) else described(phrase).noun
    except Unclear:
        return ""


def quantity(phrase: str) -> int | None:
    """How many things a phrase means; None for all that there are."""
    found = described(phrase)
    if isinstance(found.number, int) and found.number > 1:
        return found.number
    if phrase.startswith("one of "):
        return 1
    is_mass = phrase.startswith("the ") and found.noun in nouns("uncounted")
    return None if found.plural or re.match("(all|every|each) ", phrase) or is_mass else 1


def is_a(noun: str, *kinds: str) -> bool:
    return any(match(word, noun) >= Match.KIND for kind in kinds for word in (kind, _OTHER_WORDS.get(kind, kind)))


def nouns(row: str) -> tuple[str, ...]:
    return tuple(entries(table("nouns")["handling"][row]))


def is_kind(phrase: str, *rows: str) -> bool:
    """Whether what a phrase describes is in one of these rows of `handling` in data/nouns.yaml."""
    return bool(noun := noun_of(phrase)) and any(is_a(noun, *nouns(row)) for row in rows)


def kinds_meant(noun: str) -> list[Kind]:
    """The household kinds that a noun may mean; none for a new word."""
    noun = _OTHER_WORDS.get(canonical(noun), noun)
    return [kind for label, kind in household().items() if match(noun, label) >= Match.GENERAL]


def is_furniture(noun: str) -> bool:
    kinds = kinds_meant(noun)
    return bool(kinds) and all(kind.place == "floor" and kind.long[1] > 0.45 for kind in kinds)


def may_be_carried(noun: str) -> bool:
    kinds = kinds_meant(noun)
    small = (kind.place != "wall" and max(kind.long[0], kind.tall[0]) <= CARRIED_M for kind in kinds)
    return not kinds or (any(small) and not is_furniture(noun))


def is_loose(phrase: str) -> bool:
    return bool(noun := noun_of(phrase)) and may_be_carried(noun)


def is_support(phrase: str) -> bool:
    """Whether things are known to be put in or on it."""
    return phrase in listed("pronoun") or is_kind(phrase, "dishes") or is_furniture(noun_of(phrase))


def after_the_noun(noun: str) -> list[str]:
    """A new word that follows a known noun, as in "sink twice", is no part of its name."""
    words = noun.split()
    if len(words) < 2 or " of " in noun or any((*words[start:],) in known_nouns() for start in range(len(words))):
        return []
    return words[-1:] if (mend(words[-2]),) in known_nouns() else []
