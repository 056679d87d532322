"""Telling a chore from a reference, a count or a route."""

from xiao_hei_core.language.aims import Aim
from xiao_hei_core.language.clauses import bare, best_fit, clauses
from xiao_hei_core.language.directions import VERBS
from xiao_hei_core.language.goals import read_goal
from xiao_hei_core.language.lexicon import listed
from xiao_hei_core.language.limits import check_words
from xiao_hei_core.language.parser import check_text, parse
from xiao_hei_core.language.query import Query
from xiao_hei_core.language.things import is_loose, is_readable, noun_phrase
from xiao_hei_core.language.tokens import tokenize


def parse_request(text: str) -> Query | list[Aim]:
    """A sentence that handles things is a chore. Raises `InputError`, which for a chore is an `Unclear`."""
    check_text(text)
    if not is_chore(text):
        return parse(text)
    check_words(text)
    return read_goal(text)


def is_chore(text: str) -> bool:
    return any(_handles(bare(clause)) for clause in clauses(text))


def _handles(clause: str) -> bool:
    fit = best_fit("orders", clause)
    if fit is None or fit.meaning in ("go", "wait", "find", "remark"):
        return False
    if fit.verb == "pick":
        return not {"up", "off"}.isdisjoint(clause.split())  # or else it is "choose"
    if fit.verb in listed("choosing") or not fit.verb:  # "pass the remote", but "pass the sofa"
        thing = fit.thing or fit.place
        return fit.meaning == "tidy" or (is_readable(thing) and is_loose(noun_phrase(thing)))
    return fit.meaning == "fetch" or tokenize(clause)[0].kind not in VERBS  # "take the path between"
