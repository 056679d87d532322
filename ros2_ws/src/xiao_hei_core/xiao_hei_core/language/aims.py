"""What one subtask is for. A prompt and a success check both compile to an `Aim`."""

from dataclasses import dataclass
from typing import Literal

from xiao_hei_core.errors import InputError

Verb = Literal["go", "wait", "find", "hold", "fetch", "put", "open", "close", "tidy", "clear", "free"]

# Places that are no object's description.
START, FLOOR, AWAY, HOME, THIS_ROOM = "the start", "the floor", "its place", "the home", "this room"
NO_OBJECT = ("", START, FLOOR, AWAY, HOME, THIS_ROOM)
MOVING = ("hold", "fetch", "put")

_WORDING: dict[Verb, tuple[str, str]] = {
    "go": ("go to {place}", "the robot has reached {place}"),
    "wait": ("wait at {place}", "the robot is at {place}"),
    "find": ("find {thing}", "the robot has seen {thing}"),
    "hold": ("pick up {thing}", "the robot holds {thing}"),
    "fetch": ("fetch {thing}", "the robot has fetched {thing}"),
    "put": ("put {thing} {preposition} {place}", "{thing} {be} {preposition} {place}"),
    "open": ("open {place}", "{place} is open"),
    "close": ("close {place}", "{place} is closed"),
    "tidy": ("tidy {place}", "{place} is tidy"),
    "clear": ("clear {place}", "{place} is clear"),
    "free": ("empty the hand", "the hand is empty"),
}


class Unclear(InputError):
    """Words that a person must explain or change. As an error it is the reason; `question` is what to ask them."""

    def __init__(self, reason: str, question: str) -> None:
        super().__init__(reason)
        self.question = question


@dataclass(frozen=True)
class Aim:
    verb: Verb
    thing: str = ""  # a noun phrase; within a run, the same words mean the same object
    place: str = ""
    preposition: str = ""  # of `put`: in, on or at

    @property
    def lasts(self) -> bool:
        """Whether it is a state, which can be undone. A visit or a sighting cannot."""
        return self.verb not in ("go", "find")

    @property
    def needs_arm(self) -> bool:
        return self.verb not in ("go", "wait", "find", "free")

    def prompt(self) -> str:
        return _WORDING[self.verb][0].format(**vars(self)).replace(f" in {AWAY}", " away")

    def check(self, plural: bool = False) -> str:
        said = _WORDING[self.verb][1].format(**vars(self), be="are" if plural else "is")
        return said.replace(f" in {AWAY}", " put away")
