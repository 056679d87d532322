"""The words of goals, and their cutting into clauses."""

import re
from typing import NamedTuple

from xiao_hei_core.language.aims import Unclear
from xiao_hei_core.language.lexicon import split_words

# A verb that comes earlier wins. What follows the verb decides between "take the cup" and "take the cup to the sink".
VERBS = {
    "wait": "(?:go (?:and )?)?(?:wait|stay|stand|park|remain|stop|finish|end|rest)(?: up)?",
    "find": "(?:go (?:and )?)?(?:find|locate|look for|search for|look at|spot|seek|show)(?: me)?",
    "fetch": "(?:go (?:and )?)?(?:fetch|retrieve|(?:bring|get|give|hand|pass|grab)(?= me | us ))(?: me| us)?",
    "hold": "(?:go (?:and )?)?(?:pick up|pickup|pick|grab|grasp|lift up|lift|hold|collect|gather up|gather)",
    "go": "(?:go|drive|walk|head|navigate|proceed|travel|come|roll|visit|approach|enter|reach|make your way"
    "|(?:move|return|get)(?= (?:back |over )?(?:to|into|towards?|near|next|here|home)\\b|(?: back)?$))",
    "put": "(?:go (?:and )?)?(?:put|place|set|lay|drop off|drop|leave|store|stow|move|take|bring|carry|deliver|return"
    "|transfer|transport|get|stick|pop|deposit|toss|load)",
    "open": "(?:go (?:and )?)?open(?: up)?",
    "close": "(?:go (?:and )?)?(?:close(?! to| by)|shut)",
    "tidy": "(?:go (?:and )?)?(?:tidy|clean|clear|straighten|declutter|neaten|organi[sz]e)(?: up)?",
}
_POLITE = (
    r"(?:please|pls|kindly|thanks|thank you|cheers|hey|hi|hello|ok|okay|xiao hei|for (?:me|us)|just|also|now|again"
    r"|carefully|gently|if you (?:can|could|would|dont mind)|(?:can|could|would|will) you(?: mind)?"
    r"|(?:i|we)(?: would|d)? (?:want|need|like) you to|(?:make|be) sure (?:to|you)|(?:dont|do not) forget to"
    r"|remember to|you (?:should|must|need to|can))"
)
_THEN = (
    r"(?:then|after that|after which|afterwards?|finally|lastly|next(?! to)|subsequently|at the end(?! of)|followed by"
    r"|(?:when|once|after) (?:youre|you are|thats|that is|it is) (?:all )?(?:done|finished)"
    r"|(?:when|once) (?:done|finished))"
)
_OPENING = (
    r"^(?:(?:robot|first(?:ly| of all)?|second(?:ly)?|third(?:ly)?|last|step \d+|start by|begin by|lets|so)\b ?)+"
)
_GERUNDS = {
    "putting": "put", "placing": "place", "taking": "take", "bringing": "bring", "moving": "move", "going": "go",
    "closing": "close", "opening": "open", "shutting": "shut", "tidying": "tidy", "finding": "find", "waiting": "wait",
    "fetching": "fetch", "picking": "pick", "getting": "get", "carrying": "carry", "cleaning": "clean",
}  # fmt: skip
_CONDITIONS = (
    r"\b(?:dont|do not|never|if|unless|until|while|without|instead|either|maybe|perhaps|but|except|when|once)\b"
)
_COLOURS = "black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown|beige"
_JOINT = "\0"  # for an "and" that parts nothing


class Clause(NamedTuple):
    verb: str  # a key of VERBS; empty where the clause goes on with the verb before it
    said: str  # the verb as it was typed
    rest: str
    goes_on: bool = False  # whether the verb is that of the clause before


def plain(text: str) -> str:
    """Lower-case words and marks, a blank apart, with nothing that is mere politeness."""
    text = re.sub(r"(?m)^\s*(?:[-*\u2022]|\d+[.)])\s+|(?<=\s)\d+[.)]\s+(?=\D)|\n|->", " ; ", text.replace("&", " and "))
    words = " ".join(word for word in split_words(text) if word not in "()")
    return " ".join(re.sub(rf"\b{_POLITE}\b", " ", words).split())


def clauses(goal: str) -> list[Clause]:
    """In the order in which they are to be done."""
    text = re.sub(rf"\b{_THEN}\b", ";", plain(goal))
    text = re.sub(rf"(\bbetween (?:(?! and ).)*|\b(?:{_COLOURS})) and (?=(?:{_COLOURS}) )", rf"\1 {_JOINT} ", text)
    text = re.sub(r"(\bbetween (?:(?! and )[^;,\0])*|\bgo) and ", rf"\1 {_JOINT} ", text)
    parts = [part for sentence in re.split(r"[.;:!?]", text) for part in _in_order(sentence.strip(" ,"))]
    if condition := re.search(_CONDITIONS, " ".join(parts)):
        raise Unclear(
            f"{condition[0]!r} brings in a condition or an exception, which a plan cannot weigh",
            "Can you say just what should be done, step by step?",
        )
    pieces = (piece for part in parts for piece in re.split(r",|\band\b|\bas well as\b|\bplus\b", part))
    pieces = (re.sub(_OPENING, "", piece.strip().replace(_JOINT, "and")) for piece in pieces)
    return [_clause(re.sub(r" (?:first|too|as well|robot)$", "", piece)) for piece in pieces if piece]


def _in_order(sentence: str) -> list[str]:
    if opening := re.fullmatch(r"(?:and )?(before|after) (?:you )?([^,]+) , (.+)", sentence):
        word, other, main = opening.groups()
    elif middle := re.fullmatch(r"(.+?) (before|after|but first) (?:you )?(.+)", sentence):
        main, word, other = middle.groups()
    else:
        return [sentence]
    return [main, other] if word == "before" else [other, main]


def _clause(piece: str) -> Clause:
    first, _, rest = piece.partition(" ")
    piece = f"{_GERUNDS.get(first, first)} {rest}".strip()
    for verb, pattern in VERBS.items():
        if found := re.match(rf"{pattern}\b", piece):
            return Clause(verb, found[0], piece[found.end() :].strip())
    return Clause("", "", piece)
