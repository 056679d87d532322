"""Answers, as plain data."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from xiao_hei_core.language.query import Action, QuestionType
from xiao_hei_core.scene.box import Box, Vector

AnswerType = Literal[QuestionType, "yes_no", "list", "fact", "clarify", "cannot", "chore", "noted"]

_ALWAYS = {"type", "say", "sure", "rationale", "answered_by", "score", "ranking", "ignored", "detector"}
_FIELDS = {
    "object_reference": {"object_id", "label", "position", "size", "yaw"},
    "numerical": {"count", "object_ids"},
    "instruction_following": {"legs", "avoid", "waypoints"},
    "yes_no": {"value", "object_ids"},
    "list": {"object_ids"},
    "fact": {"value", "object_ids"},
    "clarify": {"object_ids"},
    "chore": {"plan"},
}
_IF_SET = ("arrived", "done")


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Candidate(_Record):
    object_id: int
    score: float  # 0 to 1; near 1 only when the noun and every qualifier are met
    reason: str
    anchor_ids: tuple[int, ...] = ()  # the objects that its qualifiers were measured against


class Leg(_Record):
    """A step of a route with its objects: one, two for a gap, or none where the scene lacks them."""

    action: Action
    object_ids: tuple[int, ...]
    room: str | None = None  # or a taught place, if it is to no object


class Answer(_Record):
    """The answer to a question of any type. The fields of the other types keep their defaults."""

    type: AnswerType
    say: str = ""  # for a person
    sure: bool = False  # it rests on nothing that is doubtful, out of date or not understood
    value: bool | float | str | None = None
    plan: tuple[dict[str, str], ...] = ()
    arrived: bool | None = None  # False once the drive that follows the answer has failed
    done: bool | None = None  # of a chore that a robot has tried
    object_id: int | None = None
    label: str | None = None
    position: Vector | None = None
    size: Vector | None = None
    yaw: float | None = None
    count: int | None = None
    object_ids: tuple[int, ...] = ()
    legs: tuple[Leg, ...] = ()
    avoid: tuple[Leg, ...] = ()
    waypoints: list[tuple[float, float]] = []
    rationale: str = ""
    answered_by: Literal["solver", "claude", "model", "fallback"] = "solver"
    score: float = 0.0  # of the chosen object; for a count or a route, of its weakest part
    ranking: tuple[Candidate, ...] = ()
    ignored: tuple[str, ...] = ()
    detector: str | None = None

    @property
    def box(self) -> Box | None:
        """The box of the object referred to."""
        return None if self.position is None or self.size is None else Box(self.position, self.size, self.yaw or 0.0)

    @property
    def is_a_models(self) -> bool:
        return self.answered_by in ("claude", "model")

    @property
    def named(self) -> tuple[int, ...]:
        """The ids of what it speaks of, or leads to."""
        if self.object_id is not None:
            return (self.object_id,)
        return self.object_ids or tuple(number for leg in self.legs for number in leg.object_ids)

    def changed(self, **fields: object) -> "Answer":
        return self.model_copy(update=fields)

    def adding(self, sentence: str, **fields: object) -> "Answer":
        return self.changed(say=f"{self.say} {sentence}".strip(), **fields)

    def shifted(self, offset: Sequence[float]) -> "Answer":
        """The same answer in a frame that has its origin elsewhere."""
        if not any(offset):
            return self

        def shift(point: Sequence[float]) -> tuple[float, ...]:
            return tuple(round(at + by, 3) for at, by in zip(point, offset, strict=False))

        position = self.position and shift(self.position)
        return self.model_copy(update={"position": position, "waypoints": list(map(shift, self.waypoints))})

    def to_json(self) -> dict[str, Any]:
        """The fields of this type of answer, ready for `json.dumps`."""
        # Callers put lists where tuples are declared, through `model_copy`; both become JSON arrays.
        fields = {*_ALWAYS, *_FIELDS.get(self.type, ()), *(name for name in _IF_SET if getattr(self, name) is not None)}
        content = self.model_dump(mode="json", include=fields, warnings=False)
        for leg in (*content.get("legs", ()), *content.get("avoid", ())):
            if leg["room"] is None:
                del leg["room"]
        return content
