"""The word lists in data/, and the forms of a word: its singular and its likely spelling."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import yaml

Phrase = tuple[str, ...]

# difflib's ratio. It admits one letter dropped or added from five letters up and one changed from six up,
# so "plate" never becomes "plane".
MIN_SPELLING_LIKENESS = 0.82
MIN_MENDED_LETTERS = 4


@cache
def table(name: str) -> dict[str, Any]:
    text = (files("xiao_hei_core.language") / "data" / f"{name}.yaml").read_text(encoding="utf-8")
    return dict(
        yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    )  # all scalars stay text: "on" is not a boolean


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]


def _expand(pattern: str) -> Iterator[Phrase]:
    """Every phrase that a pattern such as "(on|to) [the] left" stands for."""
    slots = [slot.strip("[]()").split("|") + [""] * slot.startswith("[") for slot in pattern.split()]
    for choice in itertools.product(*slots):
        yield tuple(" ".join(choice).replace("_", " ").split())


@cache
def grammar_phrases() -> dict[Phrase, tuple[str, str]]:
    """Each phrase's kind and meaning. Of two entries for one phrase the earlier holds."""
    phrases: dict[Phrase, tuple[str, str]] = {}
    for kind, listed in table("words").items():
        for meaning, patterns in (listed if isinstance(listed, dict) else {"": listed}).items():
            for pattern in entries(patterns):
                for phrase in _expand(pattern):
                    phrases.setdefault(phrase, (kind, meaning))
    return phrases


@cache
def known_nouns() -> frozenset[Phrase]:
    nouns = table("nouns")
    lists = [*nouns["synonyms"], *nouns["alike"], nouns["others"], *nouns["rooms"].values()]
    lists += [f"{general}, {kinds}" for section in ("kinds", "loosely") for general, kinds in nouns[section].items()]
    return frozenset(tuple(noun.split()) for listed in lists for noun in entries(listed))


@cache
def _known_words() -> frozenset[str]:
    return frozenset(word for phrase in (*grammar_phrases(), *known_nouns()) for word in phrase)


@cache
def _spellings_by_initial() -> dict[str, list[str]]:
    """The words worth mending a slip into: those that carry meaning."""
    idle = ("foreign", "vague", "filler", "part", "number")
    phrases = [phrase for phrase, (kind, _) in grammar_phrases().items() if kind not in idle]
    words = sorted(
        {word for phrase in (*phrases, *known_nouns()) for word in phrase} | table("nouns")["irregular"].keys()
    )
    return {initial: list(group) for initial, group in itertools.groupby(words, key=lambda word: word[0])}


def split_words(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes, and the marks that end a clause."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    plain = re.sub(r"\bit['\u2019]s\b", "it is", plain)
    plain = re.sub(r"\b([a-z])[./]([a-z])\b\.?", r"\1\2", plain)  # "T.V."
    return re.findall(r"[^\W_]+|[,.;:!?()]", re.sub(r"['\u2019]", "", plain))


def singular(word: str) -> str:
    irregular: dict[str, str] = table("nouns")["irregular"]
    if word in irregular:
        return irregular[word]
    if len(word) <= 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes")) else word[:-1]


def _edits(a: str, b: str) -> int:
    changes = difflib.SequenceMatcher(None, a, b).get_opcodes()
    return sum(max(a_end - a_at, b_end - b_at) for change, a_at, a_end, b_at, b_end in changes if change != "equal")


@lru_cache(maxsize=8192)
def mend(word: str) -> str:
    """The known word that `word` is a slip for, or `word` itself."""
    if len(word) < MIN_MENDED_LETTERS or not word.isalpha() or {word, singular(word)} & _known_words():
        return word
    for stem, ending in dict.fromkeys([(singular(word), "s" * (singular(word) != word)), (word, "")]):
        slack = 1 if len(stem) < 9 else 2
        close = [known for known in _spellings_by_initial().get(stem[0], []) if abs(len(known) - len(stem)) <= slack]
        swaps = {stem[:i] + stem[i + 1] + stem[i] + stem[i + 2 :] for i in range(len(stem) - 1)}
        found = [known for known in close if known in swaps]
        found = found or [
            known
            for known in difflib.get_close_matches(stem, close, cutoff=MIN_SPELLING_LIKENESS)
            if _edits(stem, known) <= slack and len(known) >= MIN_MENDED_LETTERS
        ]
        if found:
            return found[0] + ending if (found[0],) in known_nouns() else found[0]
    return word
