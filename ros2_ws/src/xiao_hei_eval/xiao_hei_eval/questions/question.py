"""A question and its true answer. `model_dump_json` and `model_validate_json` carry it to and from a file."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Leg(BaseModel):
    model_config = ConfigDict(frozen=True)

    action: Literal["go_near", "pass_near", "pass_between"]
    object_ids: tuple[int, ...]


class Question(BaseModel):
    """Ids are those of the true scene."""

    model_config = ConfigDict(frozen=True)

    format: Literal["xiao_hei.question"] = "xiao_hei.question"
    version: Literal[1] = 1
    text: str
    type: Literal["object_reference", "numerical", "instruction_following"]
    hard: bool = False  # it is about a small object, or one of its phrases has two relations
    object_id: int | None = None  # the answer to a reference
    count: int | None = None  # the answer to a count
    object_ids: tuple[int, ...] = ()  # what is referred to, counted, or named by a leg or an avoided region
    legs: tuple[Leg, ...] = ()
    avoid: tuple[Leg, ...] = ()
    involved_ids: tuple[int, ...] = ()  # `object_ids`, and the landmarks by which the text picks them out
