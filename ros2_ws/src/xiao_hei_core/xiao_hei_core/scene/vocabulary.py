"""The kinds of thing that the detector is asked for, and what is known of each beforehand."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from xiao_hei_core.sensing.detection import Detection
from xiao_hei_core.text_files import read_shipped

Range = tuple[float, float]
MAX_ADDED = 100  # a long-lived robot hears many nouns; the oldest make room
# Asked for only so that they are not taken for something else: a doorway for a wardrobe, a drawer for a microwave.
BACKGROUND = (
    "wall", "floor", "ceiling", "doorway", "rug", "countertop", "drawer", "door handle", "light switch", "faucet",
)  # fmt: skip
LEAST_STRENGTH = 0.07  # faint sightings still add up across views, but fainter ones only blur the boxes
KIN = 0.7
SMALL_M = 0.65  # the longest side of what a hand might take
NO_OBJECT = "background"  # the label of them all, in a second opinion
UNNAMED = "object"  # the label of a thing that is there, but of no known kind


@dataclass(frozen=True)
class Kind:
    """See household.yaml. The defaults say next to nothing, as fits a noun from a question."""

    label: str
    long: Range = (0.03, 4.0)
    short: Range = (0.02, 3.0)
    tall: Range = (0.02, 2.8)
    place: Literal["floor", "surface", "wall", "any"] = "any"
    prompts: tuple[str, ...] = ()
    holds: bool = False
    roomy: bool = False
    hangs: bool = False
    contains: bool = False
    glass: Literal["clear", "dark"] | None = None
    set_in: tuple[str, ...] = ()
    tucks_under: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    found_on: tuple[str, ...] = ()
    family: str | None = None
    mistaken_for: tuple[str, ...] = ()
    rare: bool = False
    alive: bool = False
    room: str | None = None
    marks: tuple[tuple[str, int], ...] = ()
    also: tuple["Kind", ...] = ()

    @property
    def forms(self) -> tuple["Kind", ...]:
        return self, *self.also

    @property
    def is_furniture(self) -> bool:
        return self.place == "floor" and self.long[1] > 0.45

    @property
    def may_be_small(self) -> bool:
        return not self.is_furniture and any(max(form.long[0], form.tall[0]) < SMALL_M for form in self.forms)


@cache
def household() -> Mapping[str, Kind]:
    entries = read_shipped(Path(__file__).with_name("household.yaml"))
    return {label: _kind(label, entry) for label, entry in entries.items()}


def _kind(label: str, entry: Mapping[str, Any]) -> Kind:
    fields: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()}
    fields["marks"] = tuple(entry.get("marks", {}).items())
    fields["also"] = tuple(_kind(label, {**entry, "also": (), **form}) for form in entry.get("also", ()))
    return Kind(label, **fields)


def kind_of(label: str) -> Kind:
    return household().get(label) or Kind(label)


def family_share(shares: Mapping[str, float], label: str) -> float:
    """A label's share, with most of its kin's: "chair or armchair" is little doubt of what is there."""
    family = kind_of(label).family
    kin = sum(share for other, share in shares.items() if other != label and kind_of(other).family == family)
    return shares.get(label, 0) + KIN * kin * (family is not None)


def one_set_in_other(first: str, second: str) -> bool:
    """A sink and the row of cabinets around it share their space, yet are never one object."""
    return second in kind_of(first).set_in or first in kind_of(second).set_in


class Vocabulary:
    """The household list, and nouns added to it."""

    def __init__(self, added: Iterable[str] = ()) -> None:
        self.added = tuple(noun for noun in dict.fromkeys(added) if noun not in household())[-MAX_ADDED:]
        self._labels_of: dict[str, list[str]] = {}
        for kind in (*household().values(), *map(Kind, self.added)):
            for prompt in kind.prompts or (kind.label,):
                self._labels_of.setdefault(prompt, []).append(kind.label)
        for prompt in BACKGROUND:
            self._labels_of.setdefault(prompt, [])
        self.prompts = tuple(self._labels_of)

    def with_nouns(self, nouns: Iterable[str]) -> "Vocabulary":
        return Vocabulary((*self.added, *nouns))

    def labelled(self, detections: Iterable[Detection], least: float = LEAST_STRENGTH) -> list[Detection]:
        """A detector's boxes, scored by label instead of by prompt, without the faintest and those of background."""
        scored = (
            Detection(each.box, self.label_scores(each.scores), self.label_shares(each.second_opinion))
            for each in detections
        )
        return [detection for detection in scored if detection.strength >= least]

    def label_scores(self, prompt_scores: Mapping[str, float]) -> dict[str, float]:
        """Each label's best score among its prompts."""
        scores: dict[str, float] = {}
        for prompt, score in prompt_scores.items():
            for label in self._labels_of.get(prompt, (prompt,)):
                scores[label] = max(score, scores.get(label, 0.0))
        return scores

    def label_shares(self, prompt_shares: Mapping[str, float]) -> dict[str, float]:
        shares = Counter[str]()
        for prompt, share in prompt_shares.items():
            shares.update(dict.fromkeys(self._labels_of.get(prompt, (prompt,)) or (NO_OBJECT,), share))
        return dict(shares)
