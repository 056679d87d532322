"""What a plan's words have come to mean. It holds objects as they were, since ids do not outlive a run."""

import math
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator

from xiao_hei_core.language.aims import Aim
from xiao_hei_core.scene.box import Vector
from xiao_hei_core.scene.model import SceneObject

SAME_PLACE_M = 0.2  # two sightings of one kind this near to each other are one thing


class Order(BaseModel):
    """One piece of work for the robot's side of a plan."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["prepare", "carry_out", "check", "make_safe", "go_to"]
    subtask_id: str = ""
    aim: Aim | None = None
    ours: bool = True  # for a check: the robot did the work, and so knows which objects it was done to


class Item(BaseModel):
    """A loose thing that the plan is about."""

    now: SceneObject
    on: SceneObject | None = None  # what it lies on or in, if that is known
    origin: SceneObject
    origin_on: SceneObject | None = None
    placed: bool = False  # the arm gave `now`, so that is exact
    others: list[Vector] = []  # where its like lay, which must not be taken for it
    owner: str = ""  # the subtask that handled it last; an earlier one has no more say in where it lies
    lost: bool = False  # it is not at `now`


class Bindings(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    aims: dict[str, Aim] = {}  # of each subtask, in order
    careful: bool = True  # whether what is done is looked at
    since: float = 0.0  # on the robot's clock: earlier pictures are too old to say that a room is tidy
    start: tuple[float, float] | None = None
    start_room: str | None = None
    items: list[Item] = []
    things: dict[str, list[int]] = {}  # the items that some words have come to mean
    places: dict[str, SceneObject] = {}
    ruled_out: list[SceneObject] = []
    unreached: list[SceneObject] = []  # those of them that the present subtask meant to move
    hand: int | None = None  # the item that the hand was last sent for
    meant_for: SceneObject | None = None  # and where it was to put that down
    ajar: list[SceneObject] = []  # doors that were opened in passing, and may still be open
    doors: list[
        tuple[SceneObject, str, bool]
    ] = []  # those that a subtask worked: its id, and whether it left them open
    # What the robot's side tells the plan's.
    moves: int = 0  # as `Control.moves`
    holding: bool = False
    replans: list[str] = []
    caveats: list[str] = []  # what could not be seen, or was left on purpose

    @model_validator(mode="after")
    def _names_its_own_items(self) -> "Bindings":
        numbers = [self.hand or 0] * (self.hand is not None) + [at for some in self.things.values() for at in some]
        if not all(0 <= at < len(self.items) for at in numbers):
            raise ValueError("it names an item that it does not list")
        return self

    def item_at(self, thing: SceneObject) -> Item | None:
        """Ids help here, since two things may lie closer together than a place can tell."""
        near = [item for item in self.items if not item.lost and is_same(item.now, thing)]
        exact = [item for item in near if math.dist(item.now.position, thing.position) < SAME_PLACE_M / 4]
        return next((item for item in near if item.now.object_id == thing.object_id), next(iter(exact), None))

    def has_touched(self, item: Item) -> bool:
        return item.placed or self.hand == self.number_of(item)

    def number_of(self, item: Item) -> int:
        return next(at for at, each in enumerate(self.items) if each is item)

    def owned_by(self, subtask_id: str) -> list[Item]:
        return [item for item in self.items if item.owner == subtask_id]

    def is_ruled_out(self, thing: SceneObject) -> bool:
        return any(is_same(thing, other) for other in self.ruled_out)

    def door_owner(self, door: SceneObject) -> tuple[str, bool] | None:
        return next(((owner, is_open) for each, owner, is_open in reversed(self.doors) if is_same(each, door)), None)

    def is_superseded(self, subtask_id: str, check: Aim) -> bool:
        """Whether a later subtask has since moved the thing, or worked the door, on purpose."""
        if check.verb in ("open", "close"):
            owner = self.door_owner(self.places[check.place]) if check.place in self.places else None
            return owner is not None and owner[0] != subtask_id
        return check.verb in ("put", "hold", "fetch") and not self.owned_by(subtask_id)

    def has_used_the_arm(self, subtask_id: str) -> bool:
        held = self.hand is not None and self.items[self.hand].owner == subtask_id
        return held or any(owner == subtask_id for _, owner, _ in self.doors)

    def add_caveat(self, text: str) -> None:
        self.caveats += [text] * (text not in self.caveats)


def is_same(one: SceneObject, other: SceneObject) -> bool:
    reach = max(SAME_PLACE_M, min(one.size[:2]) / 2, min(other.size[:2]) / 2)
    return one.label == other.label and math.dist(one.position, other.position) <= reach


def from_version_1(part: Any) -> Any:
    """Version 1 of progress.json kept objects under the names that the tools' replies give their fields."""
    if isinstance(part, list):
        return list(map(from_version_1, part))
    if not isinstance(part, dict):
        return part
    if {"id", "category", "position"} <= part.keys():
        digits = "".join(filter(str.isdecimal, str(part["id"])))
        return part | {"object_id": digits or -1, "label": part["category"], "room": part.get("room_id")}
    if {"now", "origin"} <= part.keys() and isinstance(part["now"], dict):
        others = [each.get("position") for each in part.get("others", ()) if isinstance(each, dict)]
        part = part | {"placed": part["now"].get("exact", False), "others": others}
    return {key: from_version_1(value) for key, value in part.items()}
