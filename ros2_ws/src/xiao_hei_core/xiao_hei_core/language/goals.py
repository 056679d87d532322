"""From a goal in plain words to its aims, in order. Whatever is not understood raises `Unclear`."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from xiao_hei_core.language.aims import AWAY, FLOOR, HOME, MOVING, NO_OBJECT, START, THIS_ROOM, Aim, Unclear
from xiao_hei_core.language.clauses import Clause, clauses
from xiao_hei_core.language.limits import CONTAINERS, DISHES, has_door
from xiao_hei_core.language.things import (
    described,
    is_a,
    is_described,
    is_furniture,
    may_be_carried,
    quantity,
    room_of,
)
from xiao_hei_core.language.tokens import tokenize

VERBS_KNOWN = "go to, wait by, find, fetch, pick up, put, open, close and tidy"
_TAKING = ("hold", "fetch")
_ONE, _SEVERAL = (
    ("it", "that", "this", "that one", "this one"),
    ("them", "those", "these", "both", "them all", "all of them"),
)
_START = (
    r"here|home|back|me|us|(?:the |your )?start(?:ing)?(?: point| position| place| spot)?"
    r"|where (?:you|it) (?:started|began|were)(?: from)?"
)
_TOWARDS = (
    r"^(?:(?:back|over|up|on|straight|right|down) )*"
    r"(?:(?:next|close|near) to|in front of|to|into|inside|in|towards?|near|by|beside|at|for) "
)
_ONTO = (
    r"(?<!next)(?<!close)(?<!closest)(?<!nearest)(?<!closer)(?<!adjacent) (?:(?:back|over|down|away|up) )*"
    r"(in ?to|on ?to|to|inside(?: of)?|in|on top of|on|upon|at) "
)
_WHOLE_HOME = (
    r"(?:(?:the|my|our|this) )?(?:whole |entire )?(?:home|house|apartment|flat|place|mess)"
    r"|every(?:thing|where| room)|all(?: the)? rooms|"
)


def read_goal(goal: str) -> list[Aim]:
    aims = Reading().read(goal)
    if not aims:
        raise Unclear("the goal names nothing to do", f"What should the robot do? It can {VERBS_KNOWN}.")
    aims = [aim for at, aim in enumerate(aims) if not _is_one_of_several_taken(aim, aims[:at], aims[at + 1 :])]
    return [_fetching(aim, aims[at + 1 :]) for at, aim in enumerate(aims)]


def _is_one_of_several_taken(aim: Aim, earlier: list[Aim], later: list[Aim]) -> bool:
    """In "pick up the cups and put them away" the hand takes each in its turn, so the putting is all that is left."""
    if aim.verb not in _TAKING or not any(each.verb == "put" and each.thing == aim.thing for each in later):
        return False
    return quantity(aim.thing) != 1 or any(each.verb in _TAKING for each in (*earlier[-1:], *later[:1]))


def _fetching(aim: Aim, later: list[Aim]) -> Aim:
    """What is fetched is set down at the start, unless it is the last step's or has further to go."""
    if aim.verb != "fetch":
        return aim
    handled = next((each for each in later if each.verb in (*MOVING, "tidy")), None)
    if handled is not None and handled.thing == aim.thing:
        return replace(aim, verb="hold")
    return Aim("put", aim.thing, START, "at") if later or quantity(aim.thing) != 1 else aim


class Reading:
    """Remembers what has been mentioned, for "it", "them" and "there"."""

    def __init__(self) -> None:
        self.aims: list[Aim] = []
        self._mentions: list[str] = []

    def read(self, text: str) -> list[Aim]:
        """The aims that a text adds."""
        before, waiting, said = len(self.aims), clauses(text), Clause("", "", "")
        for at, clause in enumerate(waiting):
            if not clause.verb and not (said.verb and _is_phrase(clause.rest)):
                question = f"What do you mean by {clause.rest[:80]!r}? The robot can {VERBS_KNOWN}."
                raise Unclear(f"{clause.rest[:80]!r} is no instruction that the robot knows", question)
            said = clause if clause.verb else said._replace(rest=clause.rest, goes_on=True)
            for aim in self._aims(said, _listed_after(waiting[at + 1 :])):
                self._add(aim)
        return self.aims[before:]

    def putting(self, text: str) -> list[Aim] | None:
        """ "The cup in the sink"; None if the text names no destination."""
        text = re.sub(r"^((?:\w+ )+?)(?:back |away )?where (?:it|they) (?:belongs?|go(?:es)?)$", r"\1away", text)
        text = re.sub(r"^(away|down|back|over|off) (.+)", lambda found: _particle_last(*found.groups()), text)
        if ending := re.fullmatch(
            r"(.+?) (?:back )?(?:(away|in (?:its|their) places?)|(down)|((?:in |on |over )?there))", text
        ):
            place = AWAY if ending[2] else FLOOR if ending[3] else self._earlier("there", _is_place)
            return self._put(ending[1], place, "in" if text.endswith("in there") else "to")
        if ending := re.fullmatch(r"(.+?) (in|inside)", text):
            return self._put(ending[1], self._earlier(ending[2], _is_place), "in")
        if ending := re.fullmatch(r"(.+?) (?:back |over )?here", text):
            return self._put(ending[1], START, "to")
        splits = [(text[: at.start()], text[at.end() :], at[1]) for at in re.finditer(_ONTO, text)]
        splits = [split for split in splits if not split[1].startswith(("front of", "top of", "the left", "the right"))]
        if not splits:
            return None
        thing, place, preposition = max(reversed(splits), key=lambda split: _likeliness(*split))
        return self._put(thing, self._place(place, _is_place), preposition)

    def things(self, phrase: str, fits: Callable[[str], bool] = lambda _: True) -> list[str]:
        if phrase in _ONE:
            return [self._earlier(phrase, fits)]
        if phrase in _SEVERAL:
            last = self._earlier(phrase, fits)
            run = [each.thing for each in self.aims[-_run_length(self.aims) :] if each.thing]
            return list(dict.fromkeys(run if last in run else [last]))
        phrase = re.sub(r" (?:off(?: of)?|from on) ", " on ", re.sub(r" (?:out of|from inside) ", " in ", phrase))
        phrase = re.sub(r" from (.+)", lambda found: _source(found[1], phrase), phrase)
        phrase = re.sub("^(?:everything|all the stuff) ", "all the things ", phrase)
        return [_with_article(phrase)]

    def place(self, phrase: str) -> str:
        return self._place(phrase, lambda _: True)

    def _aims(self, clause: Clause, listed: list[str]) -> Iterator[Aim]:
        verb, rest = clause.verb, clause.rest
        if verb in ("go", "wait"):
            here = verb == "wait" and rest in ("", "there")
            place = (
                self._where_it_is()
                if here
                else self.place(re.sub(_TOWARDS, "", rest or "back" * (clause.said == "return")))
            )
            yield Aim("go" if verb == "go" else "wait", place=place)
        elif verb == "find":
            yield from [Aim("go", place=rest)] if room_of(rest) else (Aim("find", each) for each in self.things(rest))
        elif verb in ("open", "close"):
            yield Aim("open" if verb == "open" else "close", place=self._door(rest))
        elif verb == "tidy":
            yield self._tidying(rest)
        else:
            yield from self._moving(clause, listed)

    def _moving(self, clause: Clause, listed: list[str]) -> list[Aim]:
        said, rest = clause.said.split()[-1], clause.rest
        carried = clause.verb == "put" and said not in ("get", "take", "bring", "carry")
        if carried or re.search(
            r"\b(?:to|into|onto|here|there|away)\b",
            re.sub(r"\b(?:next|close|\w+est) to", "", " ".join([rest, *listed])),
        ):
            for text in (rest, *listed):  # "the cup and the plate in the sink"
                if (aims := self.putting(text)) is not None:
                    last = aims[-1]
                    return aims if text is rest else self._put(rest, last.place, last.preposition)
        if (
            clause.goes_on and self.aims and (last := self.aims[-1]).verb == "put"
        ):  # "the cup in the sink, the bowl too"
            return self._put(rest, last.place, last.preposition)
        things = self.things(re.sub(r" (?:up|out|back)$|^(?:out|back) ", "", rest), _is_loose)
        if said in ("drop", "leave", "set"):
            return [Aim("put", thing, FLOOR, "on") for thing in things]
        if carried:
            raise Unclear(f"{clause.said} {rest!r} says what, but not where", f"Where should {things[0]} go?")
        fetches = clause.verb == "fetch" or said in ("get", "bring")
        return [Aim("fetch" if fetches else "hold", thing) for thing in things]

    def _put(self, phrase: str, place: str, preposition: str) -> list[Aim]:
        if place in (START, FLOOR, AWAY) or room_of(place):
            preposition = {START: "at", FLOOR: "on"}.get(place, "in")
        elif preposition == "on top of" and is_a(described(place).noun, *CONTAINERS):
            raise Unclear(f"the robot can put things in {place}, but not on top", f"Should it go in {place}?")
        elif preposition in ("to", "at"):
            preposition = (
                "in"
                if is_a(described(place).noun, *CONTAINERS, "bowl") and not is_a(described(place).noun, "shelf")
                else "on"
            )
        return [
            Aim("put", thing, place, preposition[:2].replace("up", "on")) for thing in self.things(phrase, _is_loose)
        ]

    def _place(self, phrase: str, fits: Callable[[str], bool]) -> str:
        if phrase in (*_ONE, "there"):
            return self._earlier(phrase, fits)
        if re.fullmatch(_START, phrase):
            return START
        if re.fullmatch("(?:the )?(?:floor|ground)", phrase):
            return FLOOR
        if not phrase:
            raise Unclear("no place is named", "Where should the robot go?")
        return _with_article(phrase)

    def _door(self, phrase: str) -> str:
        phrase = re.sub(r"^the door (?:of|to) |s? doors?$| up$", "", phrase)
        earlier = [each for each in self._mentions if _is_door(each)]
        if phrase in ("the", "it", "its", "door"):
            return earlier[-1] if earlier else self._earlier(phrase, lambda _: True) if phrase == "it" else "the door"
        return _with_article(phrase)

    def _tidying(self, phrase: str) -> Aim:
        phrase = re.sub(r"^(?:up )?(?:in|around) | up$", "", phrase)
        if re.fullmatch(_WHOLE_HOME, phrase):
            return Aim("tidy", place=HOME)
        if re.fullmatch("(?:the |this |my )?room|here|it|there", phrase):
            rooms = [each for each in self._mentions if room_of(each)]
            return Aim("tidy", place=rooms[-1] if rooms else THIS_ROOM)
        if room_of(phrase):
            return Aim("tidy", place=_with_article(phrase))
        if not _is_loose(_with_article(phrase)):
            raise Unclear(f"{phrase!r} is no room", "Which room should be tidied, or what should be put away?")
        return Aim("put", _with_article(phrase), AWAY, "in")

    def _where_it_is(self) -> str:
        last = self.aims[-1] if self.aims else Aim("go", place=START)
        if last.verb == "find" or last.place not in ("", FLOOR, AWAY, HOME, THIS_ROOM):
            return last.place or last.thing
        if last.verb == "fetch":
            return START
        raise Unclear("no place to wait at is named", "Where should the robot wait?")

    def _earlier(self, word: str, fits: Callable[[str], bool]) -> str:
        for mention in reversed(self._mentions):
            if fits(mention):
                return mention
        raise Unclear(f"{word!r} refers to nothing that was named before", f"What do you mean by {word!r}?")

    def _add(self, aim: Aim) -> None:
        self.aims.append(aim)
        self._mentions += [each for each in (aim.place, aim.thing) if each not in NO_OBJECT]


def _listed_after(later: list[Clause]) -> list[str]:
    """The clauses that go on with the same verb."""
    ends = next((at for at, clause in enumerate(later) if clause.verb), len(later))
    return [clause.rest for clause in later[:ends]]


def _run_length(aims: list[Aim]) -> int:
    """How many of the last aims have one verb."""
    return next((at for at, aim in enumerate(reversed(aims)) if aim.verb != aims[-1].verb), len(aims))


def _is_phrase(text: str) -> bool:
    """As against a verb that is not known: "wash the cup"."""
    first = text.split()[0]
    if re.match(r"(?:the|an?|all|every|each|both|my|your|some|another|two|three|to|back|into)\b", text):
        return True
    return bool(room_of(text)) or (not re.match(r"\w+ (?:the|an?|it|them|all|my|me|up)\b", text) and _is_known(first))


def _is_known(word: str) -> bool:
    return any(token.kind in ("noun", "color", "quality", "room") for token in tokenize(word))


def _with_article(phrase: str) -> str:
    if not room_of(phrase):
        described(phrase)
    bare = re.sub(r"^(?:the|my|your|our|this|that|these|those) ", "", phrase)
    return (
        bare
        if re.match(r"(?:an?|all|every|each|both|some|any|another|one|two|three|four|five|\d+) ", bare)
        else f"the {bare}"
    )


def _source(place: str, phrase: str) -> str:
    """ "From the table" says where it lies; "farthest from the table" is the language package's business."""
    if re.search(r"\b(?:far|farthest|furthest|away|across) from ", phrase):
        return f" from {place}"
    inside = room_of(place) or (
        is_described(place) and is_a(described(place).noun, "refrigerator", "sink", "toy bin", "basket")
    )
    return f" {'in' if inside else 'on'} {place}"


def _particle_last(particle: str, rest: str) -> str:
    return rest if particle != "away" and re.search(_ONTO, rest) else f"{rest} {particle}"


def _likeliness(thing: str, place: str, preposition: str) -> tuple[bool, bool, bool]:
    """Of one way to cut "the cup on the table in the sink". Among equals, the last cut is taken."""
    furniture = is_described(place) and (is_furniture(described(place).noun) or is_a(described(place).noun, *DISHES))
    return preposition.endswith("to"), furniture or place in _ONE, is_described(thing)


def _is_loose(phrase: str) -> bool:
    return not room_of(phrase) and may_be_carried(described(phrase).noun)


def _is_place(phrase: str) -> bool:
    return not _is_loose(phrase) or is_a(described(phrase).noun, *DISHES)


def _is_door(phrase: str) -> bool:
    return not room_of(phrase) and has_door(described(phrase).noun)
