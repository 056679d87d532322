"""What one subtask is for. A prompt and a success check both compile to an `Aim`."""

from dataclasses import dataclass
from typing import Literal

from xiao_hei_core.errors import InputError
from xiao_hei_core.language.lexicon import table

Verb = Literal["go", "wait", "find", "hold", "fetch", "put", "open", "close", "tidy", "clear", "free"]

# Places that are no object's description.
START, FLOOR, AWAY, HOME, THIS_ROOM = "the start", "the floor", "its place", "the home", "this room"
NO_OBJECT = ("", START, FLOOR, AWAY, HOME, THIS_ROOM)
MOVING = ("hold", "fetch", "put")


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
        return str(table("sentences")["aims"][self.verb][0]).format(**vars(self)).replace(f" in {AWAY}", " away")

    def check(self, plural: bool = False) -> str:
        said = str(table("sentences")["aims"][self.verb][1])
        return said.format(**vars(self), be="are" if plural else "is").replace(f" in {AWAY}", " put away")
