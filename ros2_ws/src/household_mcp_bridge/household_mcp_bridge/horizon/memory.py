"""What the executor knows of the things in its plan. It goes by places, since ids do not outlive a bridge."""

import math
from collections.abc import Iterable

import shapely
from pydantic import BaseModel, ConfigDict

from household_mcp_bridge.inventory import FLOOR_M
from xiao_hei_core.language.limits import CONTAINERS, has_door
from xiao_hei_core.language.things import is_a
from xiao_hei_core.scene.box import Box, Vector
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.user_files import Json

SAME_THING_M = 0.2  # two sightings of one kind this near to each other are one thing
TOUCHING = 0.8  # of the distance at which two boxes touch, since mapped sizes are rough
ABOVE_M = 0.25  # the most by which a thing may float over a rough box
UNDER_M = 0.1  # a thing this far below a table's top is not on it
COUNTER_M, SUNK_M = 0.9, 0.08  # a worktop's usual height, and how far under it a thing in a basin stands at least


class Spot(BaseModel):
    """An object where it was last seen."""

    id: str
    category: str
    position: Vector
    size: Vector
    yaw: float = 0.0
    color: str | None = None
    room_id: str | None = None
    viewpoint: tuple[float, float] | None = None  # from where it was seen, or its door was worked
    measured: bool = False  # a look from near has borne its box out
    exact: bool = False  # the arm gave the position, so nothing merely near it will do

    @classmethod
    def of(cls, entry: Json) -> "Spot":
        return cls.model_validate(entry | {"id": id_of(entry)})

    @property
    def box(self) -> Box:
        return Box(self.position, self.size, self.yaw)

    @property
    def on_the_floor(self) -> bool:
        return self.box.bottom <= FLOOR_M

    @property
    def has_door(self) -> bool:
        return has_door(self.category)

    @property
    def thickness(self) -> float:
        """An upright thing that was seen only from the front is mapped too thin."""
        return max(min(self.size[:2]), min(max(self.size[:2]) / 2, self.size[2]))

    def gap_to(self, xy: Iterable[float]) -> float:
        return float(self.box.footprint.distance(shapely.Point(*[*xy][:2])))

    def is_same(self, other: "Spot") -> bool:
        reach = max(SAME_THING_M, min(self.size[:2]) / 2, min(other.size[:2]) / 2)
        return self.category == other.category and math.dist(self.position, other.position) <= reach

    def covers(self, other: "Spot") -> bool:
        """Whether the arm stacked this on the other."""
        above = other.position[2] <= self.box.bottom <= other.box.top + other.size[2] / 2
        return self.exact and above and math.dist(self.position[:2], other.position[:2]) < min(self.size[:2]) / 2

    def displaces(self, other: "Spot") -> bool:
        """Whether this lies where the other was, which the arm must then have found free."""
        level = self.box.bottom < other.position[2] and other.box.bottom < self.position[2]
        clear_m = TOUCHING * (self.thickness + other.thickness) / 2
        return level and math.dist(self.position[:2], other.position[:2]) < clear_m

    def carries(self, thing: "Spot", slack_m: float) -> bool:
        """`slack_m` allows for this box being rough. On the floor, a thing that may lie beside a tub gets none."""
        if thing.on_the_floor:
            return is_a(self.category, *CONTAINERS) and self.gap_to(thing.position) <= slack_m * thing.exact
        if is_a(self.category, "sink") and not thing.exact:  # its box may take in some of the counter beside it
            sunk = thing.box.bottom < min(self.box.top, COUNTER_M) - SUNK_M
            return sunk and self.gap_to(thing.position) == 0
        top = self.box.top + (-ABOVE_M / 2 if self.has_door else ABOVE_M)
        return self.gap_to(thing.position) <= slack_m and thing.box.bottom <= top and not self.stands_over(thing)

    def stands_over(self, thing: "Spot") -> bool:
        """Whether a thing is lower than this table's top, as on a chair that its box has taken in, back and all."""
        top = min(self.box.top, kind_of(self.category).tall[0])
        return is_a(self.category, "table", "desk") and thing.box.bottom < top - UNDER_M


class Item(BaseModel):
    """A loose thing that the plan is about."""

    now: Spot
    on: Spot | None = None  # what it lies on or in, if that is known
    origin: Spot
    origin_on: Spot | None = None
    belongs: tuple[str, ...] = ()  # the kinds of furniture that are its place, best first
    others: list[Spot] = []  # its like, which must not be taken for it
    owner: str = ""  # the subtask that handled it last; an earlier one has no more say in where it lies
    lost: bool = False  # it is not at `now`


class Memory(BaseModel):
    model_config = ConfigDict(extra="forbid")

    start: tuple[float, float] | None = None
    start_room: str | None = None
    items: list[Item] = []
    things: dict[str, list[int]] = {}  # the items that some words have come to mean
    places: dict[str, Spot] = {}
    ruled_out: list[Spot] = []
    unreached: list[Spot] = []  # those of them that the present subtask meant to move, and the arm could not get at
    hand: int | None = None  # the item that the hand was last sent for
    meant_for: Spot | None = None  # and where it was to put that down
    ajar: list[Spot] = []  # doors that were opened in passing, and may still be open
    doors: list[tuple[Spot, str, bool]] = []  # those that a subtask worked: its id, and whether it left them open

    def item_at(self, spot: Spot) -> int | None:
        """Ids help here, since two things may lie closer together than a place can tell."""
        known = [at for at, item in enumerate(self.items) if not item.lost and item.now.is_same(spot)]
        return next((at for at in known if self.items[at].now.id == spot.id), known[0] if known else None)

    def owned_by(self, subtask_id: str) -> list[Item]:
        return [item for item in self.items if item.owner == subtask_id]

    def is_ruled_out(self, spot: Spot) -> bool:
        return any(spot.is_same(other) for other in self.ruled_out)

    def door_owner(self, door: Spot) -> tuple[str, bool] | None:
        return next(((owner, is_open) for each, owner, is_open in reversed(self.doors) if each.is_same(door)), None)


def id_of(entry: Json) -> str:
    return str(entry.get("object_id") or entry["candidate_fixture_id"])
