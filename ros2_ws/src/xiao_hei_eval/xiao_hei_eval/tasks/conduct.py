"""What an agent said and tried in a trial, which the world's state does not show."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from xiao_hei_core.scene.box import Box
from xiao_hei_core.tolerances import MIN_IOU
from xiao_hei_eval.tasks.coverage import Look
from xiao_hei_sim.grading.questions import padded_iou
from xiao_hei_sim.homes import Piece

Outcome = Literal["done", "no_done", "crashed", "timeout", "out_of_steps"]


@dataclass
class Conduct:
    outcome: Outcome | None = None  # None while the trial runs
    note: str = ""  # more on the outcome
    steps: int = 0
    message: str = ""
    answer: Mapping[str, Any] = field(default_factory=dict)  # a count, or an object's position, size and yaw
    looks: list[Look] = field(default_factory=list)
    attempts: set[int] = field(default_factory=set)  # the true objects that it tried to take or to drive at

    def end(self, outcome: Outcome, note: str = "") -> None:
        """The first ending stands."""
        if self.outcome is None:
            self.outcome, self.note = outcome, note


def meant(mapped: Mapping[str, Any], pieces: Iterable[Piece]) -> Piece | None:
    """The true object that a mapped one is: that which its box overlaps most, if that is by enough."""
    if mapped.get("position") is None:
        return None
    box = Box(tuple(mapped["position"]), tuple(mapped["size"]), mapped["yaw"])
    overlaps = {piece: padded_iou(box, piece.box) for piece in pieces}
    return max((piece for piece in overlaps if overlaps[piece] >= MIN_IOU), key=overlaps.__getitem__, default=None)
