"""What can be made to go wrong in a simulated home, and the record of what the arm did."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from xiao_hei_core.errors import InputError

EventKind = Literal["pick", "put", "open", "close", "slip", "false_place", "moved_back", "shove"]


@dataclass(frozen=True)
class Faults:
    """The world's seed decides which attempts they strike."""

    slip: float = 0.0  # the share of grasps that fail, and leave the thing where it was
    false_place: float = 0.0  # the share of placements that report success, while the thing falls to the floor
    moved_back: int = 0  # how many placed things someone returns to where they first were, once the robot has left
    slippery: bool = False  # each thing slips from its first grasp, and maybe from the second
    shove: tuple[int, tuple[float, float, float]] | None = None  # a thing, and where the first grasp knocks it to

    def __post_init__(self) -> None:
        if not (0 <= self.slip <= 1 and 0 <= self.false_place <= 1 and self.moved_back >= 0):
            raise InputError(f"{self} cannot be; give shares from 0 to 1 and a count of 0 or more")


DISTURBED = Faults(slip=0.2, false_place=0.2, moved_back=1)


class Event(NamedTuple):
    kind: EventKind
    object_id: int
    time: float
    step: int  # how many poses of `World.path` lay behind
