"""The word lists in data/, and the forms of a word: its singular and its likely spelling."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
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
    return dict(yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))  # "on" stays text, not a boolean


def entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


def expand(pattern: str) -> Iterator[Phrase]:
    """Every phrase that a pattern such as "(on|to) [the] left" stands for."""
    pattern = re.sub(r"\$(\w+)", lambda name: "|".join(sorted(listed(name[1]))).replace(" ", "_"), pattern)
    slots = [slot.strip("[]()").split("|") + [""] * slot.startswith("[") for slot in pattern.split()]
    for choice in itertools.product(*slots):
        yield tuple(" ".join(choice).replace("_", " ").split())


@cache
def listed(name: str) -> frozenset[str]:
    """The phrases of a list in data/lists.yaml."""
    return frozenset(" ".join(phrase) for pattern in entries(table("lists")[name]) for phrase in expand(pattern))


def first_listed(name: str, words: str) -> str | None:
    return first_of(table("lists")[name], words)


def first_of(patterns: str, words: str) -> str | None:
    """The first phrase in `words` that these stand for. * is any word."""
    found = _any_of(patterns).search(words)
    return found[0] if found else None


@cache
def _any_of(patterns: str) -> re.Pattern[str]:
    phrases = sorted({" ".join(phrase) for pattern in entries(patterns) for phrase in expand(pattern)})
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b".replace("*", r"\w+"))


@cache
def grammar_phrases() -> dict[Phrase, tuple[str, str]]:
    """Each phrase's kind and meaning. Of two entries for one phrase the earlier holds."""
    phrases: dict[Phrase, tuple[str, str]] = {}
    for kind, rows in table("words").items():
        for meaning, patterns in (rows if isinstance(rows, dict) else {"": rows}).items():
            for pattern in entries(patterns):
                for phrase in expand(pattern):
                    phrases.setdefault(phrase, (kind, meaning))
    return phrases


@cache
def known_nouns() -> frozenset[Phrase]:
    nouns = table("nouns")
    lists = [*nouns["synonyms"], *nouns["alike"], nouns["others"], *nouns["rooms"].values()]
    lists += [f"{general}, {kinds}" for section in ("kinds", "loosely") for general, kinds in nouns[section].items()]
    return frozenset(tuple(noun.split()) for row in lists for noun in entries(row))


@cache
def _known_words() -> frozenset[str]:
    return frozenset(word for phrase in (*grammar_phrases(), *known_nouns()) for word in phrase)


@cache
def _spellings() -> list[str]:
    """The words worth mending a slip into: those that carry meaning."""
    idle = ("foreign", "vague", "filler", "part", "number", "purpose")
    phrases = [phrase for phrase, (kind, _) in grammar_phrases().items() if kind not in idle]
    return sorted({*itertools.chain(*phrases, *known_nouns(), table("nouns")["irregular"])})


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


def respelt(word: str, among: Sequence[str]) -> str:
    """The one of these that an unknown word is a slip for, or the word itself."""
    if word in _known_words():
        return word
    slack = 1 if len(word) < 9 else 2
    close = [known for known in among if known[0] == word[:1] and abs(len(known) - len(word)) <= slack]
    swaps = {word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1)}
    alike = difflib.get_close_matches(word, close, cutoff=MIN_SPELLING_LIKENESS)
    alike = [known for known in alike if _edits(word, known) <= slack and len(known) >= MIN_MENDED_LETTERS]
    return next((known for known in close if known in swaps), alike[0] if alike else word)


@lru_cache(maxsize=8192)
def mend(word: str) -> str:
    """The known word that `word` is a slip for, or `word` itself."""
    if len(word) < MIN_MENDED_LETTERS or not word.isalpha() or {word, singular(word)} & _known_words():
        return word
    for stem, ending in dict.fromkeys([(singular(word), "s" * (singular(word) != word)), (word, "")]):
        if (found := respelt(stem, _spellings())) != stem:
            return found + ending if (found,) in known_nouns() else found
    return word
