"""From a chore in plain words to its aims, in order. Whatever is not understood raises `Unclear`."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import cast

from xiao_hei_core.language.aims import AWAY, FLOOR, HOME, MOVING, NO_OBJECT, START, THIS_ROOM, Aim, Unclear, Verb
from xiao_hei_core.language.clauses import bare, best_fit, clauses
from xiao_hei_core.language.lexicon import first_listed, listed, table
from xiao_hei_core.language.patterns import Fit
from xiao_hei_core.language.things import is_kind, is_loose, named_place, noun_phrase, quantity, room_of
from xiao_hei_core.language.tokens import tokenize

_CAN = "go to, wait by, find, fetch, pick up, put, open, close, clear and tidy"
_TAKING = ("hold", "fetch")


def read_goal(goal: str) -> list[Aim]:
    aims = Reading().read(goal)
    if not aims:
        raise Unclear("the goal names nothing to do", f"What should the robot do? It can {_CAN}.")
    return [each for at, aim in enumerate(aims) for each in _with_one_hand(aim, aims[:at], aims[at + 1 :])]


def _with_one_hand(aim: Aim, earlier: list[Aim], later: list[Aim]) -> list[Aim]:
    if aim.verb not in _TAKING and aim.place != AWAY:
        return [aim]
    several = quantity(aim.thing) != 1 or any(each.verb in _TAKING for each in (*earlier[-1:], *later[:1]))
    if several and any(each.verb == "put" and each.thing == aim.thing for each in later):
        return []  # "pick up the cups and put them in the sink": the hand takes each in its turn
    if aim.verb != "fetch":
        return [aim]
    if next((each.thing for each in later if each.verb in (*MOVING, "tidy", "clear")), None) == aim.thing:
        return [replace(aim, verb="hold")]
    return [Aim("put", aim.thing, START, "at") if later or quantity(aim.thing) != 1 else aim]


def _orders(text: str) -> list[tuple[str, Fit]]:
    """Each clause with its fit. The members of a list share a verb, and a destination."""
    if word := first_listed("condition", " ; ".join(said := clauses(text))):
        reason = f"{word!r} brings in a condition or an exception, which a plan cannot weigh"
        raise Unclear(reason, "Can you say just what should be done, step by step?")
    said = [*filter(None, map(bare, said))]
    own = [best_fit("orders", clause) for clause in said]
    terse = not any(fit and fit.verb for fit in own) and (any(own) or not re.match("(the|an?|my) ", "".join(said)))
    verb, found = "put" * terse, []  # "cup in sink", "the cup and the bowl go in the sink"
    for clause, fit in zip(said, own, strict=True):
        fit = fit or (best_fit("orders", f"{verb} {clause}") if verb and _is_noun_phrase(clause) else None)
        found.append(fit or Fit("unknown"))
        verb = found[-1].verb or found[-1].meaning
    shares = [not (fit and fit.verb) for fit in own]
    for at, fit in enumerate(found):
        if fit.meaning in (*MOVING, "gather", "drop") and not fit.place:
            others = [found[n] for n in takewhile(shares.__getitem__, range(at + 1, len(found)))]
            others += found[at - 1 : at] if shares[at] else []
            found[at] = next((it._replace(thing=fit.thing) for it in others if it.meaning == "put" and it.place), fit)
    return [*zip(said, found, strict=True)]


def _is_noun_phrase(clause: str) -> bool:
    """As against a verb that is not known: "polish the cup", "file papers"."""
    first, second = [*(token.kind for token in tokenize(clause)), "end"][:2]
    if first == "noun":
        return second not in ("noun", "determiner", "it")
    return first in ("determiner", "number", "room", "color", "quality", "to") or clause.startswith("into ")


class Reading:
    """Remembers what has been mentioned, for "it", "them" and "there"."""

    def __init__(self) -> None:
        self.aims: list[Aim] = []
        self._mentions: list[str] = []

    def read(self, text: str) -> list[Aim]:
        """The aims that a text adds."""
        return [aim for clause, fit in _orders(text) for aim in self.add(clause, fit)]

    def add(self, clause: str, fit: Fit) -> list[Aim]:
        aims = self._aims(clause, fit)
        self.aims += aims
        self._mentions += [each for aim in aims for each in (aim.place, aim.thing) if each not in NO_OBJECT]
        return aims

    def _aims(self, clause: str, fit: Fit) -> list[Aim]:
        verb = cast(Verb, fit.meaning)
        match fit.meaning:
            case "remark":
                self._mentions += self._things(fit.thing) if fit.thing else []
                return []
            case "free":
                return [Aim(verb)]
            case "go" | "wait":
                return [Aim(verb, place=self._place(fit.place) if fit.place else self._where_it_is())]
            case "find":
                return [Aim("go", place=it) if room_of(it) else Aim(verb, it) for it in self._things(fit.thing)]
            case "open" | "close":
                return [Aim(verb, place=self._door(fit.place))]
            case "tidy" | "clean" if aim := self._tidying(fit):
                return [aim]
            case "gather":  # "pick up the cup", "pick up the toys"
                things = self._things(fit.thing, is_loose)
                return [Aim("hold", it) if quantity(it) else Aim("put", it, AWAY, "in") for it in things]
            case "hold" | "fetch":
                return [Aim(verb, thing) for thing in self._things(fit.thing, is_loose)]
            case "put" | "drop" if fit.place or fit.meaning == "drop":
                place = self._place(fit.place or FLOOR, lambda it: not is_loose(it) or is_kind(it, "dishes"))
                preposition = _preposition(fit.preposition, place)
                return [Aim("put", thing, place, preposition) for thing in self._things(fit.thing, is_loose)]
        words = {name: text[:80] for name, text in (fit._asdict() | {"clause": clause}).items()}
        raise Unclear(*(each.format(**words, can=_CAN) for each in table("sentences")["refusals"][fit.meaning]))

    def _things(self, text: str, fits: Callable[[str], bool] = bool) -> list[str]:
        phrase = noun_phrase(text)
        if phrase not in listed("pronoun"):
            return [phrase]
        last = self._earlier(phrase, fits)
        run = [each.thing for each in takewhile(lambda aim: aim.verb == self.aims[-1].verb, self.aims[::-1])][::-1]
        return [*dict.fromkeys(run)] if phrase in listed("them") and last in run else [last]

    def _place(self, text: str, fits: Callable[[str], bool] = bool) -> str:
        return self._earlier(text, fits) if text in listed("pronoun") else named_place(text) or noun_phrase(text)

    def _door(self, text: str) -> str:
        text = re.sub(r"^the door (?:of|to) |s? doors?$| up$", "", text)
        if text not in ("the", "it", "its", "door"):
            return noun_phrase(text)
        doors = [each for each in self._mentions if is_kind(each, "doors")]
        return doors[-1] if doors else self._place(text) if text == "it" else "the door"

    def _tidying(self, fit: Fit) -> Aim | None:
        """A room is tidied, furniture cleared, and things are put away. To clean anything but a room is to wash it."""
        meant = [each for each in self._mentions if room_of(each) or (fit.place == "it" and not is_loose(each))]
        place = [THIS_ROOM, *meant][-1] if fit.place in ("it", "there", THIS_ROOM) else self._place(fit.place)
        if place in (HOME, THIS_ROOM) or room_of(place):
            return Aim("tidy", place=place)
        if fit.meaning == "clean" or place in (START, AWAY):
            return None
        if place == FLOOR or is_loose(place):
            return Aim("put", f"all the things on {FLOOR}" if place == FLOOR else place, AWAY, "in")
        return Aim("clear", place=place)

    def _where_it_is(self) -> str:
        last = self.aims[-1] if self.aims else Aim("go", place=START)
        if last.verb in ("find", "fetch"):
            return last.thing if last.verb == "find" else START
        if last.place in NO_OBJECT and last.place != START:
            raise Unclear("no place to wait at is named", "Where should the robot wait?")
        return last.place

    def _earlier(self, word: str, fits: Callable[[str], bool]) -> str:
        if mention := next(filter(fits, reversed(self._mentions)), None):
            return mention
        raise Unclear(f"{word!r} refers to nothing that was named before", f"What do you mean by {word!r}?")


def _preposition(said: str, place: str) -> str:
    if place in NO_OBJECT or room_of(place):
        return {START: "at", FLOOR: "on"}.get(place, "in")
    if said == "on top of" and is_kind(place, "containers"):
        raise Unclear(f"the robot can put things in {place}, but not on top", f"Should it go in {place}?")
    return "in" if said.startswith("in") or (said in ("to", "at") and is_kind(place, "hollow")) else "on"
