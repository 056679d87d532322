"""From a chore's text to its clauses, each fitted to a row of data/sentences.yaml."""

import re
from functools import lru_cache
from itertools import groupby

from xiao_hei_core.language.aims import START
from xiao_hei_core.language.lexicon import listed, respelt
from xiao_hei_core.language.patterns import Fit, fits, verbs
from xiao_hei_core.language.things import is_readable, is_support
from xiao_hei_core.language.tokens import Token, tokenize

_BULLETS = re.compile(r"(?m)^\s*(?:[-*\u2022]|\d+[.)])\s+|(?<=\s)\d+[.)]\s+(?=\D)|\n|->")


def clauses(text: str) -> list[str]:
    """Without what is mere politeness, in the order in which they are to be done."""
    tokens = tokenize(_BULLETS.sub(" ; ", text.replace("&", " and ")))
    tokens = [token for token in tokens if token.text not in listed("idle") and token.text not in "()"]
    sentences = groupby(tokens, lambda token: token.kind in ("stop", "then") and token.text not in listed("condition"))
    return [each for is_mark, said in sentences if not is_mark for part in _in_order([*said]) for each in _listed(part)]


def _in_order(tokens: list[Token]) -> list[list[Token]]:
    """ "A after B", and "after B, A"."""
    at = next((at for at, token in enumerate(tokens) if token.kind in ("before", "after")), None)
    if at is None:
        return [tokens]
    main, other = tokens[:at], tokens[at + 1 :]
    if not _listed(main) and (comma := next((n for n, token in enumerate(other) if token.kind == "comma"), 0)):
        main, other = other[comma:], other[:comma]
    return [main, other] if tokens[at].kind == "before" else [other, main]


def _listed(tokens: list[Token]) -> list[str]:
    """Parted at each comma and "and", but for that of "between A and B" and of "red and white"."""
    parts: list[list[Token]] = [[]]
    for token, after in zip(tokens, [*tokens[1:], *tokens[-1:]], strict=True):
        said = " ".join(each.text for each in parts[-1])
        joins = re.search(r"\bbetween\b(?!.* and )", said) or (said and parts[-1][-1].kind == after.kind == "color")
        if token.kind == "and" and after.text in listed("into") and re.search(" (off|out of|from) ", said):
            continue  # "off the bed and onto the desk"
        if token.kind == "comma" or (token.kind == "and" and token.text != "but" and not joins):
            parts.append([])
        else:
            parts[-1].append(token)
    return [" ".join(token.text for token in part) for part in parts if part]


def bare(clause: str) -> str:
    """Without words such as "first" and "too", and with its verb as the rows have it."""
    opening, ending = ("|".join(sorted(listed(name), reverse=True)) for name in ("opening", "ending"))
    clause = re.sub(rf"^(?:(?:{opening}|step \d+)\b ?)+|(?: (?:{ending}))+$", "", clause)
    first, _, rest = clause.partition(" ")
    if first in ("go", "come") and (not (order := bare(rest)) or any(each.verb for each in fits("orders", order))):
        return order  # "go fetch the cup", "go and fetch it"
    stem = first.removesuffix("ing")
    forms = (first, stem, f"{stem}e" * (stem != first), re.sub(r"(.)\1$", r"\1", stem))
    verb = next((form for form in forms if form in verbs()), None) or respelt(first, verbs())
    return f"{verb} {rest}".strip()


@lru_cache(maxsize=1024)
def best_fit(section: str, clause: str) -> Fit | None:
    """Of the ways to cut "the cup on the table in the sink", the likeliest; among equals, the last."""

    def likelihood(fit: Fit) -> tuple[bool, bool, int]:
        readable = all(is_readable(phrase) for phrase in (fit.thing, fit.place) if phrase)
        return is_support(fit.place) or fit.place == START, readable, -len(tokenize(f"{fit.thing} , {fit.place}"))

    return max(reversed(fits(section, clause)), key=likelihood, default=None)
