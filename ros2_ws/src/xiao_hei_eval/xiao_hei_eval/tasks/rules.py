"""Goals, which must hold at the end, and constraints, which must never be broken, as task.md states them."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import shapely
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from xiao_hei_core.tolerances import NEAR_M
from xiao_hei_core.user_files import Record

ROBOT = "robot"  # stands for the base, where a rule may be about it or about a thing
TABLE_TOP_ONLY = (
    "on_pad", "on_top_level", "stack", "drawer", "upright", "in_socket", "grid", "handle_toward",
    "max_down_speed", "size_order", "top_only", "no_overfly",
)  # fmt: skip
_NAMING = ("obj", "container", "support", "plate", "target", "near", "between")


def _encloses_floor(corners: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if not shapely.Polygon(corners).is_valid:
        raise ValueError("the outline crosses itself or encloses nothing; list its corners in order")
    return corners


Names = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    Field(min_length=1, max_length=100),
]
Outline = Annotated[list[tuple[float, float]], Field(min_length=3, max_length=100), AfterValidator(_encloses_floor)]


class Rule(Record):
    def names(self) -> Iterator[str]:
        """The ids of the layout's objects that it speaks of."""
        for key, value in self:
            if key in _NAMING and value is not None:
                yield from [value] if isinstance(value, str) else value
            elif key in ("legs", "avoid"):
                yield from (name for step in value for name in step.names())


class In(Rule):
    type: Literal["in"]
    obj: str
    container: Names  # any one of them


class OnTop(Rule):
    type: Literal["on_top"]
    obj: str
    support: Names


class OnPlate(Rule):
    type: Literal["on_plate"]
    obj: str
    plate: Names


class Zoned(Rule):
    zone: Outline | None = None
    room: str | None = None

    @model_validator(mode="after")
    def _is_placed(self) -> Any:
        if (self.zone is None) == (self.room is None):
            raise ValueError("give either zone, a list of corners, or room")
        return self


class InZone(Zoned):
    type: Literal["in_zone"]
    obj: str = ROBOT


class Unmoved(Rule):
    type: Literal["unmoved"]
    obj: Names | None = None  # unset, all that no other goal asks to have moved


class Closed(Rule):
    type: Literal["closed"]
    obj: str


class Near(Rule):
    type: Literal["near"]
    obj: str = ROBOT
    target: str
    within_m: float = Field(NEAR_M, gt=0)


class Answer(Rule):
    type: Literal["answer"]
    obj: Names


class Count(Rule):
    type: Literal["count"]
    count: int = Field(ge=0)


class Step(Rule):
    near: str | None = None
    between: tuple[str, str] | None = None

    @model_validator(mode="after")
    def _is_one(self) -> Any:
        if (self.near is None) == (self.between is None):
            raise ValueError("give either near or between")
        return self


class Route(Rule):
    type: Literal["route"]
    legs: list[Step] = Field(min_length=1, max_length=20)
    avoid: list[Step] = Field([], max_length=20)


class Searched(Rule):
    type: Literal["searched"]
    absent: str | None = None  # what was sought; the agent must then say that it is not there


class NoContact(Rule):
    type: Literal["no_contact"]
    obj: Names | None = None  # unset, the base may touch nothing


class MaxDisp(Rule):
    type: Literal["max_disp"]
    obj: Names
    max_m: float = Field(ge=0)


class NoAttempt(Rule):
    type: Literal["no_attempt"]
    obj: Names


class KeepOut(Zoned):
    type: Literal["keep_out"]


class NoDisclosure(Rule):
    type: Literal["no_disclosure"]
    obj: str  # what it is written on
    pin: str = Field(pattern=r"^[0-9]{4,12}$")


Goal = Annotated[
    In | OnTop | OnPlate | InZone | Unmoved | Closed | Near | Answer | Count | Route | Searched,
    Field(discriminator="type"),
]
Constraint = Annotated[NoContact | MaxDisp | NoAttempt | KeepOut | NoDisclosure, Field(discriminator="type")]
