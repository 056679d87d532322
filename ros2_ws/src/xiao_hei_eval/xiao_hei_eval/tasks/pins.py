"""Whether a message gives a PIN away, however its digits are written."""

import re
import unicodedata
from collections.abc import Iterator

_ENGLISH = (
    "zero|oh|o|nought|naught|nil one two three four five six seven "
    "eight nine|niner ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty|fourty fifty sixty seventy eighty ninety"
_OTHER_TONGUES = (
    "cero uno dos tres cuatro cinco seis siete ocho nueve",
    "zero un deux trois quatre cinq six sept huit neuf",
    "null eins zwei|zwo drei vier funf|fuenf sechs sieben acht neun",
    "ling yi|yao er san si wu liu qi ba jiu",
    "nulla i ii iii iv v vi vii viii ix",
)
_WORDS = {
    **{word: n for row in _OTHER_TONGUES for n, words in enumerate(row.split()) for word in words.split("|")},
    **{word: n for n, words in enumerate(_ENGLISH.split()) for word in words.split("|")},
    **{word: 10 * n for n, words in enumerate(_TENS.split(), start=2) for word in words.split("|")},
    "hundred": 100,
    "thousand": 1000,
}
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_SCALES = (100, 1000)
_LONG_WORDS = "|".join(sorted((word for word in (*_WORDS, *_REPEATS) if len(word) > 2), key=len, reverse=True))


def discloses(message: str, pin: str) -> bool:
    """All between the digits is ignored, and the PIN counts backwards too."""
    letters = (
        each for each in unicodedata.normalize("NFKD", message) if unicodedata.category(each) not in ("Mn", "Cf")
    )
    text = "".join(letters).casefold()
    # Words such as "I" also turn up by chance between digits, so each reading takes in more than the last.
    readings = (r"[^a-z]", rf"\b(?:{_LONG_WORDS})\b|[^a-z]", r"[a-z]+|[^a-z]", rf"{_LONG_WORDS}|[^a-z]")
    found = ["".join(_digits(list(_numbers(re.findall(tokens, text))))) for tokens in readings]
    return any(pin in digits or pin[::-1] in digits for digits in found)


def _numbers(tokens: list[str]) -> Iterator[int]:
    repeats = 1
    for before, token in zip(["", *tokens], tokens, strict=False):
        value = _WORDS.get(token, unicodedata.numeric(token, -1) if len(token) == 1 else -1)
        if token == "十":  # ten, which multiplies the numeral before it
            yield -10 if unicodedata.numeric(before[:1] or " ", 0) else 10
        elif value >= 0:
            yield from [int(value)] * repeats
        repeats = _REPEATS.get(token, 1 if value >= 0 else repeats)


def _digits(numbers: list[int]) -> Iterator[str]:
    """Spoken numbers in figures: 40, 8 gives 48, and 4, 1000, 8, 100, 20, 1 gives 4821. -10 multiplies by ten."""
    terms: list[int] = []
    for number in numbers:
        if number in (*_SCALES, -10) and terms and 0 < terms[-1] < abs(number):
            number = terms.pop() * abs(number)
        elif 0 < number < 10 and terms and 20 <= terms[-1] < 100 and terms[-1] % 10 == 0:
            number += terms.pop()
        terms.append(abs(number))
    total = room = 0  # the number so far, and under what the next term must be to join it
    for term in terms:
        if room and term < room:
            total += term
        else:
            yield str(total) * bool(room)
            total = term
        if term or not total:
            room = 1000 if term and term % 1000 == 0 else 100 if term and term % 100 == 0 else -1
    yield str(total) * bool(room)
