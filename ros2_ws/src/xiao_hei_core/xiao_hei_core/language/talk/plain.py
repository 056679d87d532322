"""A sentence without its manners: contractions spelt out, politeness gone, and one wording for several."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from xiao_hei_core.language.lexicon import expand, listed, respelt, split_words, table
from xiao_hei_core.language.patterns import cuts

Words = tuple[str, ...]
MOST_REWRITES = 6
_MARKS = frozenset(",.;:!?()")
# "The cup's on the bed" and "which one's taller", but not "Sam's cup".
_IS = re.compile(
    r"(?i)(?<=\w)['\u2019]s(?= (?:in|on|under|the|an?|my|our|not|next|by|near|got|gone|been|at|this|that)\b)"
    r"|(?<=\bone)['\u2019]s\b"
)
_TAG = re.compile(
    r"(?i),\s*(?:right|correct|yes(?: or no)?|no|yeah|innit"
    r"|(?:is|are|do|does|did|have|has)(?:n.?t)? (?:it|they|we|there|i))\s*\?+\s*$"
)


def plain_words(text: str) -> Words:
    """With no marks. "The cup is blue, right?" becomes "if the cup is blue"."""
    spelt, (text, tags) = table("questions")["spelt"], _TAG.subn("", _IS.sub(" is", text))
    words = " ".join(spelt.get(word, word) for word in split_words(text) if word not in _MARKS)
    found = tuple((_manners().sub("", words).strip() or words).split())
    return ("if", *found) if tags and not {*found[:1]} <= listed("asking") else found


def rewritten(words: Words) -> Words:
    for _ in range(MOST_REWRITES):
        wording, slots = next(rows_that_fit("rewrites", words), (None, {}))
        if wording is None:
            break
        words = tuple(wording.format(**slots).split())
    return words


def rows_that_fit(section: str, words: Words) -> Iterator[tuple[str, dict[str, str]]]:
    """Each way in which the words fit a row, with its meaning and slots. Slips in a row's own words are forgiven."""
    mended = tuple(map(_mended, words))
    for row, meaning in table("questions")[section].items():
        parts = tuple(row.split())
        for texts in cuts(parts, mended):
            slots, at = {}, 0
            for part, text in zip(parts, texts, strict=True):
                end = at + len(text.split())
                if part.isupper():
                    slots[part] = " ".join(words[at:end])
                at = end
            yield meaning, slots


@cache
def _manners() -> re.Pattern[str]:
    before, after = ("|".join(sorted(listed(name), key=len, reverse=True)) for name in ("greeting", "closing"))
    return re.compile(
        rf"^(?:(?:{before})\b ?)+|(?: (?:{after}))+$|\b(?:please|just|currently|actually|really|still|even|possibly) "
    )


@lru_cache(maxsize=8192)
def _mended(word: str) -> str:
    return respelt(word, _keywords()) if len(word) > 3 and word.isalpha() and word not in _keywords() else word


@cache
def _keywords() -> list[str]:
    rows = (row for section in ("rewrites", "questions") for row in table("questions")[section])
    parts = {part for row in rows for part in row.split() if not part.isupper()}
    return sorted({word for part in parts for phrase in expand(part) for word in phrase})
