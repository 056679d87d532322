"""From text to tokens: the longest known phrase at each point, with its kind."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from xiao_hei_core.language.lexicon import Phrase, grammar_phrases, known_nouns, mend, singular, split_words
from xiao_hei_core.language.query import Description

# With a number, these stand in a sentence for a taught name or a pronoun: see talk/referents.py.
ROOM_MARK, THING_MARK = "aroomref", "athingref"
NOUNS = ("noun", "unknown")
_MARKS = {",": "comma", "(": "comma", ")": "comma"} | dict.fromkeys(".;:!?", "stop")
_UNSAYABLE = re.compile(r"^[b-df-hj-np-tv-xz]{5}|[b-df-hj-np-tv-xz]{7}|(.)\1{3}|.{30}")  # a key held down or mashed
_BEFORE_ADJECTIVES = ("determiner", "count", "number", "color", "quality")
# Left over, these lose nothing, so they are not reported as ignored.
_EMPTY = {
    "comma", "stop", "filler", "determiner", "that", "is", "and", "then", "find", "count", "there", "it", "one", "of",
    "or",
}  # fmt: skip


class Token(NamedTuple):
    kind: str  # a section of data/words.yaml, or "noun", "unknown", "comma", "stop" or "end"
    meaning: str  # for a noun, its singular
    text: str  # as typed, in lower case
    plural: bool = False


_END = Token("end", "", "")


@cache
def _beginnings() -> frozenset[Phrase]:
    return frozenset(phrase[:n] for phrase in (*grammar_phrases(), *known_nouns()) for n in range(1, len(phrase)))


def _matches(words: list[str], typed: list[str], start: int) -> list[tuple[Token, int]]:
    """The known phrases that begin at `start`, longest first, each with where it ends."""
    found = []
    for end in range(start + 1, len(words) + 1):
        phrase, text = tuple(words[start:end]), " ".join(typed[start:end])
        as_singular = (*phrase[:-1], singular(phrase[-1]))
        if phrase in known_nouns():
            found.append((Token("noun", " ".join(phrase), text), end))
        elif as_singular in known_nouns():
            found.append((Token("noun", " ".join(as_singular), text, plural=True), end))
        if phrase in grammar_phrases():
            found.append((Token(*grammar_phrases()[phrase], text), end))
        if phrase not in _beginnings():
            break
    return found[::-1]


def _fits(token: Token, before: Token, following: str) -> bool:
    """Whether a phrase with several uses has this one, going by the kinds of its neighbours."""
    if token.kind in ("go", "pass", "look") and before.kind == "determiner":
        return False  # "the roll near the sink"
    if token.kind == "place":
        return following != "noun"  # "on the left desk"
    if token.text in ("orange", "wood", "olive") and token.kind == "color":
        return following in ("noun", "unknown", "color") or before.kind in ("is", "that", "not")
    if token.text in ("can", "stand", "stands", "set", "laundry") and token.kind != "noun":
        return before.kind not in ("determiner", "color", "quality", "count", "unknown", "number")
    if token.kind in ("stand", "go") and token.text.startswith(("stand ", "end ", "head ")) and not before.plural:
        return before.kind not in ("determiner", "color", "quality", *NOUNS)  # "the stand near the bed"
    return True


def _retag(token: Token, before: Token, after: Token) -> Token:
    if token.kind == "purpose":
        return token._replace(kind="noun")
    if token.text == "right" and after.kind == "relation" and before.kind != "determiner":
        return token._replace(kind="filler")  # "right next to"
    if token.text in ("light", "dark", "pale") and after.kind == "color":
        return token._replace(kind="quality", meaning="dark" if token.text == "dark" else "light")
    if token.text == "next" and (before.kind not in (*NOUNS, "that", "is") or after.kind in ("go", "pass", "gap")):
        return token._replace(kind="then")
    if token.kind == "stand" and before.plural:  # "how many chairs stand by the wall"
        return token._replace(kind="relation", meaning="on" if token.text.endswith(" on") else "near")
    if token.text == "stand" and before.plural:
        return token._replace(kind="filler")
    if token.text == "closet" and after.text == "to":
        return token._replace(kind="relation", meaning="closest")
    if token.text == "that" and after.kind == "noun" and before.kind not in NOUNS:
        return token._replace(kind="determiner")
    if token.text == "its" and after.kind in ("determiner", "relation", "place"):
        return token._replace(kind="is")
    return token


def tokenize(text: str) -> list[Token]:
    typed = split_words(text)
    words = [mend(word) for word in typed]
    tokens, start = [_END], 0
    while start < len(words):
        word = words[start]
        token, end = Token(_MARKS.get(word, "unknown"), singular(word), typed[start], singular(word) != word), start + 1
        participle = word.endswith("ed") and tokens[-1].kind not in _BEFORE_ADJECTIVES  # but "the potted fern"
        if word.isdigit() or _UNSAYABLE.search(word) or (len(word) > 4 and (participle or word.endswith("ly"))):
            token = token._replace(kind="vague")
        if word.startswith(ROOM_MARK):
            token = token._replace(kind="room")
        ruled_out = set()  # if "on the left hand" is no place, nor is "on the left"
        for known, known_end in _matches(words, typed, start):
            ahead = _matches(words, typed, known_end)
            following = ahead[0][0].kind if ahead else _MARKS.get("".join(words[known_end:][:1]) or ".", "unknown")
            if known.kind not in ruled_out and _fits(known, tokens[-1], following):
                token, end = known, known_end
                break
            ruled_out.add(known.kind)
        tokens.append(token)
        start = end
    tokens.append(_END)
    return [_retag(token, before, after) for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)]


@dataclass
class Reader:
    """A cursor over tokens that remembers which of them were passed over."""

    tokens: list[Token]
    position: int = 0
    skipped: set[int] = field(default_factory=set)
    in_first_side: bool = False  # after "between", the next "and" belongs to it
    antecedent: Description | None = None  # what "it" would mean here

    def peek(self, ahead: int = 0) -> Token:
        index = self.position + ahead
        return self.tokens[index] if 0 <= index < len(self.tokens) else _END

    def at(self, *kinds: str) -> bool:
        return self.peek().kind in kinds

    def take(self, *kinds: str) -> Token | None:
        """The next token, if it is of one of these kinds."""
        token = self.peek()
        if token.kind not in kinds:
            return None
        self.position += 1
        return token

    def take_all(self, *kinds: str) -> None:
        while self.take(*kinds):
            pass

    def skip(self) -> None:
        self.skipped.add(self.position)
        self.position += 1

    def skip_from(self, start: int) -> None:
        """Count what was read since `start` as not understood after all."""
        self.skipped.update(range(start, self.position))

    def rewind(self, position: int) -> None:
        self.position = position
        self.skipped = {index for index in self.skipped if index < position}

    def ignored(self) -> tuple[str, ...]:
        """The stretches that were passed over and might have meant something."""
        runs: list[list[Token]] = []
        for index in sorted(self.skipped):
            if index - 1 not in self.skipped or self.tokens[index - 1].kind in ("comma", "stop"):
                runs.append([])
            if self.tokens[index].kind not in ("comma", "stop"):
                runs[-1].append(self.tokens[index])
        return tuple(" ".join(token.text for token in run) for run in runs if {token.kind for token in run} - _EMPTY)
