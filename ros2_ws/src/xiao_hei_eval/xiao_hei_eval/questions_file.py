"""Answering a file of questions, one JSON object a line, and scoring the answers that it expects."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import check_slips, unique_keys
from xiao_hei_core.language import Answer, Leg, solve
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.text_files import read_limited
from xiao_hei_core.tolerances import MIN_IOU

MAX_QUESTIONS_BYTES = 50_000_000  # some 300,000 rows
KEPT_SCENES = 256
_EXPECTATIONS = {"object_id", "count", "legs", "avoid"}

Answerer = Callable[[str, Scene], Answer]
_Same = Callable[[int, int], bool]  # whether a given id is an expected one


class _Question(BaseModel):
    question: str
    scene: str | None = None
    object_id: int | None = None
    count: int | None = Field(None, ge=0)
    legs: list[list[int]] | None = None
    avoid: list[list[int]] | None = None

    @field_validator("legs", "avoid", mode="before")
    @classmethod
    def _accept_answers(cls, steps: Any) -> Any:
        """A step is a list of ids, or an object with `object_ids` as answers have it."""
        if not isinstance(steps, list):
            return steps
        return [step.get("object_ids") if isinstance(step, dict) else step for step in steps]


@dataclass(frozen=True)
class Row:
    number: int  # the line of the file
    result: dict[str, Any]  # the answer's JSON, or {"error": ...}
    correct: bool | None  # None where the row expects nothing

    @property
    def declined(self) -> bool:
        """It gave no answer that could be wrong."""
        kind = self.result.get("type")
        return kind in ("cannot", "clarify") or (kind == "object_reference" and self.result["object_id"] is None)


@dataclass(frozen=True)
class Score:
    rows: int
    errors: int
    graded: int
    correct: int
    declined: int = 0  # of those that are not correct

    @property
    def rate(self) -> float | None:
        return self.correct / self.graded if self.graded else None

    def __str__(self) -> str:
        answered = f"{self.rows - self.errors} of {self.rows} rows answered"
        if self.rate is None:
            return answered
        wrong = (self.graded - self.correct - self.declined) / self.graded
        others = f", {self.declined} declined, {wrong:.1%} wrong" * bool(self.declined)
        return f"{self.correct} of {self.graded} right ({self.rate:.1%}){others}; {answered}"


def score(rows: Iterable[Row]) -> Score:
    """A row that failed counts as wrong if it expected something."""
    outcomes = [("error" in row.result, row.correct, row.declined) for row in rows]
    return Score(
        rows=len(outcomes),
        errors=sum(failed for failed, _, _ in outcomes),
        graded=sum(correct is not None for _, correct, _ in outcomes),
        correct=sum(correct is True for _, correct, _ in outcomes),
        declined=sum(correct is False and declined for _, correct, declined in outcomes),
    )


def answer_rows(
    path: Path | str, scene: Scene | None = None, answer: Answerer = solve, truth: Scene | None = None
) -> Iterator[Row]:
    """Answer each row, from `scene` if given and else from the scene file that the row names.

    With `truth`, the expected ids are that scene's, and an object is right if its box overlaps the expected one.
    A file that cannot be read at all raises `InputError` at once; a faulty row gives an error and the rest go on.
    """
    path = Path(path)
    # Not splitlines: JSON strings may hold characters that it takes for line ends.
    lines = [(n, line) for n, line in enumerate(read_limited(path, MAX_QUESTIONS_BYTES).split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f'{path} holds no questions; write one {{"question": ..., "scene": ...}} a line')
    if lines[0][1].lstrip().startswith("[") and lines[-1][1].rstrip().endswith("]"):
        raise InputError(f"{path} is one JSON array; write one object a line, with no brackets or commas between them")

    @lru_cache(maxsize=KEPT_SCENES)
    def named_scene(name: str) -> Scene | str:
        try:
            return load_scene(path.parent / name)
        except InputError as error:
            return str(error)  # kept too, so that a faulty scene is read once and not once a row

    def answer_row(number: int, line: str) -> Row:
        expects = False
        try:
            fields = _decode(line)
            expects = bool(_EXPECTATIONS & fields.keys())
            asked = _validate(fields)
            source = scene or named_scene(asked.scene) if scene or asked.scene else "missing; name a scene file"
            if isinstance(source, str):
                raise InputError(f"field scene: {source}")
            try:
                given = answer(asked.question, source)
            except InputError as error:
                raise InputError(f"field question: {error}") from error
            return Row(number, given.to_json(), _judge(asked, given, _sameness(asked, source, truth)))
        except InputError as error:
            return Row(number, {"error": f"{path.name}, row {number}, {error}"}, False if expects else None)

    return (answer_row(number, line) for number, line in lines)


def _decode(line: str) -> dict[str, Any]:
    try:
        fields = json.loads(line, object_pairs_hook=unique_keys)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"column {error.colno}: not valid JSON ({error.msg}); write one object a line") from error
    except (RecursionError, ValueError) as error:
        raise InputError("not a question: it nests too deeply or holds too long a number") from error
    if not isinstance(fields, dict):
        raise InputError('not a JSON object; write {"question": ..., "scene": ...}')
    return fields


def _validate(fields: dict[str, Any]) -> _Question:
    check_slips(fields.keys() - {"object_ids"}, _Question.model_fields)  # which a count may list beside it
    try:
        return _Question.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = "missing; add it" if fault["type"] == "missing" else f"{fault['input']!r:.60}: {fault['msg'].lower()}"
        raise InputError(f"field {fault['loc'][0]}: {cause}") from error


def _sameness(asked: _Question, scene: Scene, truth: Scene | None) -> _Same:
    if truth is None:
        return lambda given, expected: given == expected
    single = [] if asked.object_id is None else [[asked.object_id]]
    named = {"object_id": single, "legs": asked.legs or [], "avoid": asked.avoid or []}
    for field, steps in named.items():
        for object_id in (object_id for step in steps for object_id in step):
            if object_id not in truth.by_id:
                raise InputError(f"field {field}: the true scene has no object {object_id}; use one of its ids")
    return lambda given, expected: scene.by_id[given].box.iou(truth.by_id[expected].box) >= MIN_IOU


def _judge(asked: _Question, given: Answer, same: _Same) -> bool | None:
    if asked.legs is not None or asked.avoid is not None:
        legs = asked.legs is None or _in_order(given.legs, asked.legs, same)
        avoid = asked.avoid is None or _in_any_order(given.avoid, asked.avoid, same)
        return given.type == "instruction_following" and legs and avoid
    if asked.count is not None:
        return given.count == asked.count
    if asked.object_id is not None:
        return given.object_id is not None and same(given.object_id, asked.object_id)
    if "object_id" in asked.model_fields_set:  # null: nothing in the scene should be meant
        return given.type == "object_reference" and given.object_id is None
    return None


def _meets(leg: Leg, expected: list[int], same: _Same) -> bool:
    """A step may list several objects that would each do; a gap needs both its sides among them."""
    return bool(leg.object_ids) and all(any(same(given, one) for one in expected) for given in leg.object_ids)


def _in_order(legs: Sequence[Leg], expected: list[list[int]], same: _Same) -> bool:
    return len(legs) == len(expected) and all(_meets(leg, ids, same) for leg, ids in zip(legs, expected, strict=True))


def _in_any_order(legs: Sequence[Leg], expected: list[list[int]], same: _Same) -> bool:
    return len(legs) == len(expected) and all(any(_meets(leg, ids, same) for leg in legs) for ids in expected)
