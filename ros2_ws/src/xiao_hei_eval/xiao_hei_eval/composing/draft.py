"""A task while it is being composed: its home, its words, its rules, and the acts that solve it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

import shapely

from household_mcp_bridge.contract import Preset
from xiao_hei_core.geometry import Array
from xiao_hei_eval.composing.site import Redraw, Site
from xiao_hei_eval.composing.solution import Solution
from xiao_hei_eval.questions.describing import Describer
from xiao_hei_eval.questions.meaning import Meaning
from xiao_hei_eval.questions.phrases import Phrase, Rng
from xiao_hei_sim.furniture.catalogue import choices
from xiao_hei_sim.homes import Home, Piece
from xiao_hei_sim.homes.resting import SHELVED, is_free, resting_places
from xiao_hei_sim.homes.tidiness import portable

COLORS = ("red", "blue", "green", "yellow", "purple")  # that no camera takes for another
TABLES = ("dining table", "coffee table", "desk", "nightstand", "dresser", "kitchen cabinet")
ARM_M = 0.7  # from where the base can stand, which leaves the arm some slack
FINGER_ROOM_M = 0.07  # round a thing that is added
EDGE_M = 0.04
LARGE_M2 = 0.45  # such a table has room for a shove and for distractors

Some = TypeVar("Some")


@dataclass(eq=False)
class Draft:
    home: Home
    seed: int
    rng: Rng
    instruction: str = ""
    asides: list[str] = field(default_factory=list)  # paragraphs after the instruction
    goals: list[dict[str, Any]] = field(default_factory=list)
    constraints: list[dict[str, Any]] = field(default_factory=list)
    preset: Preset | None = None
    shove: dict[str, Any] | None = None
    subjects: list[Piece] = field(default_factory=list)  # what the task is about; the first is the task object
    phrases: list[Phrase] = field(default_factory=list)  # whose meaning nothing that is added may change
    labels: set[str] = field(default_factory=set)  # of which, for the same reason, no more may be added
    lookalike: Phrase | None = None  # what a distractor should resemble, in all but colour
    forbidden: list[shapely.Geometry] = field(default_factory=list)  # floor that the solution keeps off
    solve: Callable[[Solution], None] = lambda _: None

    def __post_init__(self) -> None:
        self.start_from(self.home)

    def start_from(self, home: Home) -> None:
        self.home, self.names = home, dict[int, str]()
        for piece in self.home.pieces:
            self._give_name(piece)

    @cached_property
    def site(self) -> Site:
        """As it was before anything was added to the floor."""
        return Site(self.home)

    def describer(self, *added: Piece) -> Describer:
        return Describer(Meaning(replace(self.home, pieces=(*self.home.pieces, *added)).truth()), self.rng)

    def name(self, piece: Piece) -> str:
        return self.names[piece.object_id]

    def shuffled(self, options: Iterable[Some]) -> list[Some]:
        listed = list(options)
        return [listed[index] for index in self.rng.permutation(len(listed))]

    def of_kinds(self, kinds: Sequence[str]) -> list[Piece]:
        return self.shuffled(piece for piece in self.home.pieces if piece.kind in kinds)

    def new(self, kind: str, color: str | None = None) -> Piece:
        """A piece that has yet to be given its place."""
        library = self.home.library
        models = [entry.name for entry in choices(kind, self.seed) if not color or library.model(entry.name).paintable]
        model = first(self.shuffled(models), f"no {kind} takes paint")
        return Piece(len(self.home.pieces) + 1, model, (0, 0, 0), library.model(model).size, 0.0, color)

    def spots(self, thing: Piece, support: Piece, near: Array | None = None) -> Iterable[Piece]:
        """The thing at each clear place on a support that an arm reaches, nearest to `near` first."""
        pieces = [piece for piece in self.home.pieces if piece.object_id != thing.object_id]
        others = [piece.box for piece in pieces if piece.on == support.object_id]
        near = self.site.nearest(support.pose.xy) if near is None else near
        top, (depth, width, height) = support.box.footprint.buffer(-EDGE_M), thing.size
        for placed in resting_places(self.home.library, pieces, thing, support, support.kind in SHELVED, near):
            roomy = replace(placed, size=(depth + 2 * FINGER_ROOM_M, width + 2 * FINGER_ROOM_M, height))
            if top.contains(placed.box.footprint) and is_free(roomy, others) and self.in_reach(placed):
                yield placed

    def in_reach(self, piece: Piece) -> bool:
        return self.site.gap(piece.pose.xy, self.home.room_at(*piece.base[:2])) <= ARM_M

    def set_out(self, thing: Piece, near: Piece | None = None) -> Piece:
        """Add a thing on a table: the nearest to another piece, or any, and rather a large one."""
        tables = sorted(self.of_kinds(TABLES), key=lambda table: table.box.footprint.area < LARGE_M2)
        if near is not None:
            tables.sort(key=lambda table: table.box.footprint.distance(near.box.footprint))
        fitting = (
            placed
            for table in tables
            if (placed := next(iter(self.spots(thing, table, near.pose.xy if near else None)), None))
            and self.is_harmless(placed)
        )
        return self.add(first(fitting, f"no table has room for a {thing.label}"))

    def is_harmless(self, added: Piece) -> bool:
        before, after = self.describer(), self.describer(added)
        return added.label not in self.labels and all(
            [each.object_id for each in before.fits(phrase)] == [each.object_id for each in after.fits(phrase)]
            for phrase in self.phrases
        )

    def add(self, piece: Piece) -> Piece:
        self.home = replace(self.home, pieces=(*self.home.pieces, piece))
        self._give_name(piece)
        return piece

    def layout(self) -> dict[str, Any]:
        """In the format of a home's file."""
        home = self.home
        rooms = [
            {
                "name": room.name,
                "bounds": _rounded(room.bounds),
                "floor": room.floor,
                "wall_color": [*map(int, room.wall_color)],
            }
            for room in home.rooms
        ]
        return {
            "rooms": rooms,
            "doorways": [
                {"at": _rounded(door.position), "width": round(float(door.width), 3)} for door in home.doorways
            ],
            "start": {"at": _rounded(home.start[:2]), "facing_deg": round(math.degrees(home.start.yaw), 1)},
            "objects": [self._entry(piece) for piece in home.pieces],
        }

    def _entry(self, piece: Piece) -> dict[str, Any]:
        support = self.home.piece(piece.on) if piece.on else None
        entry: dict[str, Any] = {"id": self.name(piece), "kind": piece.model, "at": _rounded(piece.base[:2])}
        entry["facing_deg"] = round(math.degrees(piece.yaw), 1)
        height = round(float(piece.base[2]), 3) if support is None or support.kind in SHELVED else None
        optional = {"color": piece.color, "on": support and self.name(support), "height": height}
        return entry | {key: value for key, value in optional.items() if value}

    def _give_name(self, piece: Piece) -> None:
        stem = "_".join(f"{piece.color if piece.color and portable(piece) else ''} {piece.kind}".split())
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        self.names[piece.object_id] = next(name for name in names if name not in self.names.values())


def first(options: Iterable[Some | None], lack: str) -> Some:
    for option in options:
        if option is not None:
            return option
    raise Redraw(lack)


def _rounded(values: Iterable[float]) -> list[float]:
    return [round(float(value), 3) for value in values]
