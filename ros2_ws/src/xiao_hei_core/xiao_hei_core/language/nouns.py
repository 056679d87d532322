"""How well a label in a scene fits a noun in a question."""

from collections import defaultdict
from enum import Enum
from functools import cache, lru_cache

from xiao_hei_core.language.lexicon import entries, grammar_phrases, known_nouns, mend, singular, split_words, table
from xiao_hei_core.language.query import ANYTHING, EITHER, SURFACES

_COLLECTIVES = frozenset({"stack", "pile", "roll", "pair", "set"})  # "a stack of books" is books


class Match(float, Enum):
    """From best to worst. The value is how surely the noun means the object, where nothing fits it better."""

    SAME = 1.0
    SYNONYM = 0.99
    KIND = 0.95  # "table" for a coffee table
    GENERAL = 0.8  # "coffee table" for what is labelled just a table
    LOOSE = 0.75  # "chair" for an armchair
    SIBLING = 0.35  # "coffee table" for a dining table
    ALIKE = 0.25  # "chair" for a stool
    WORD = 0.15  # "shower" for a shower head
    NONE = 0.0


@cache
def _synonyms() -> dict[str, str]:
    groups = [entries(group) for group in table("nouns")["synonyms"]]
    return {" ".join(map(singular, name.split())): group[0] for group in groups for name in group}


@cache
def _parents(section: str) -> dict[str, set[str]]:
    parents = defaultdict(set)
    for general, kinds in table("nouns")[section].items():
        for kind in entries(kinds):
            parents[canonical(kind)].add(canonical(general))
    return dict(parents)


@cache
def _alike() -> list[frozenset[str]]:
    return [frozenset(map(canonical, entries(group))) for group in table("nouns")["alike"]]


@lru_cache(maxsize=8192)
def _plain(name: str) -> str:
    return " ".join(singular(word) for word in split_words(name) if word.isalnum()) or name


@lru_cache(maxsize=8192)
def canonical(name: str) -> str:
    """One spelling for all the names of a thing, with the word that says what it is at the end."""
    plain = _plain(name)
    if plain in _synonyms():
        return _synonyms()[plain]
    whole, of, content = plain.partition(" of ")
    if of:
        plain = f"{whole} {content}" if whole in _COLLECTIVES else f"{content} {whole}"
    words = plain.split()
    for start in range(len(words)):
        if (tail := " ".join(words[start:])) in _synonyms():
            return " ".join([*words[:start], _synonyms()[tail]])
    return plain


@lru_cache(maxsize=8192)
def _lineage(name: str) -> frozenset[str]:
    """A canonical name and everything that it is a kind of."""
    _, _, tail = name.partition(" ")
    parents = set(_parents("kinds").get(name, ()))
    if tail and tail not in SURFACES:
        parents.add(_synonyms().get(tail, tail))
    # "potted plant" ends in one of its own synonyms, and "trash can" in a word that lists it as a kind.
    return frozenset({name}).union(*(_lineage(parent) for parent in parents if not parent.endswith(name)))


def same_kind(label_a: str, label_b: str) -> bool:
    """Whether two labels are names for the same thing: "couch" and "sofas", but not "table" and "coffee table"."""
    return canonical(label_a) == canonical(label_b)


def is_plural(label: str) -> bool:
    head = label.lower().partition(" of ")[0].rpartition(" ")[2]
    return singular(head) != head


@lru_cache(maxsize=65536)
def match(noun: str, label: str) -> Match:
    if EITHER in noun:  # no better than KIND, so that a label in the very words of one does not outdo the others
        return min(Match.KIND, max(match(one, label) for one in noun.split(EITHER)))
    asked, found = canonical(noun), canonical(label)
    if asked == found:
        return Match.SAME if _plain(noun) == _plain(label) else Match.SYNONYM
    if asked == ANYTHING:
        return Match.NONE if found in SURFACES else Match.KIND
    asked_line, found_line = _lineage(asked), _lineage(found)
    asked_words, found_words = _plain(noun).split(), _plain(label).split()
    if asked in found_line or found_words[-len(asked_words) :] == asked_words:
        return Match.KIND
    if found in asked_line:
        return Match.GENERAL
    if any(asked in _parents("loosely").get(name, ()) for name in found_line):
        return Match.LOOSE
    if set(asked_words) < set(found_words) and found_words[-1] in ("decoration", "figurine", "model", "statue", "set"):
        return Match.LOOSE  # "the elephant" for an elephant figurine
    shared = (asked_line & found_line) - {"furniture", "appliance", "seat", "container", "dish", "food", "fruit"}
    if shared:
        return Match.LOOSE if set(asked_words[:-1]) & set(found_words[:-1]) else Match.SIBLING
    if any(group & asked_line and group & found_line for group in _alike()):
        return Match.ALIKE
    if (mended := " ".join(map(mend, found_words))) != _plain(label) and same_kind(noun, mended):
        return Match.GENERAL  # the label is misspelt
    # A word after the noun may be a part of it, or a verb that the lexicon lacks: "the chair wobbles".
    stray_ending = tuple(asked_words[-1:]) not in known_nouns() and tuple(asked_words) not in known_nouns()
    if stray_ending and len(asked_words) > 1 and match(" ".join(asked_words[:-1]), label) >= Match.LOOSE:
        return Match.WORD
    return Match.WORD if found_words[: len(asked_words)] == asked_words and asked not in SURFACES else Match.NONE


def new_words(noun: str) -> str:
    """The words of a compound before the known noun that ends it: "fluffy" in "fluffy pillow"."""
    words = noun.split()
    start = next((start for start in range(len(words)) if tuple(words[start:]) in known_nouns()), 0)
    return " ".join(words[:start])


def room_name(name: str) -> str:
    """One spelling for a room: "living_room" and "lounge" are both "living room"."""
    words = tuple(split_words(name))
    kind, meaning = grammar_phrases().get(words, ("", ""))
    return meaning if kind == "room" else " ".join(words)


def room_marks(room: str) -> list[str]:
    """The kinds of object that show where a room is."""
    marks = table("nouns")["rooms"].get(room)
    return entries(marks) if marks else []
