"""What commands tell a person: an answer in words, and the doctor's findings."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from xiao_hei_core.terminal import one_line

_SOLVED = ("object_reference", "numerical", "instruction_following")


class Finding(NamedTuple):
    check: str
    state: Literal["ok", "absent", "failed"]  # what is absent is optional, or comes unasked
    detail: str


def answer_in_words(answer: Mapping[str, Any]) -> str:
    """One line, from an answer's JSON."""
    if answer["type"] not in _SOLVED:
        return one_line(answer["say"])
    if answer.get("position"):
        position, size = (", ".join(f"{value:.2f}" for value in answer[key]) for key in ("position", "size"))
        words = f"{answer['label']} {answer['object_id']} at ({position}), size ({size}) m"
    elif answer["type"] == "instruction_following":
        words = ", then ".join(map(_leg, answer["legs"])) + "".join(f"; never {_leg(leg)}" for leg in answer["avoid"])
    else:
        words = str(answer.get("count", "nothing found"))
    return one_line(words + (f" [detector: {answer['detector']}]" if answer.get("detector") else ""))


def answer_with_reason(answer: Mapping[str, Any]) -> str:
    details = f"Answer: {answer_in_words(answer)}\nWhy: {one_line(answer['rationale'])}\n"
    return details * (answer["type"] in _SOLVED) + one_line(answer["say"])


def _leg(leg: Mapping[str, Any]) -> str:
    place = leg.get("room") or " and ".join(map(str, leg["object_ids"])) or "what was not found"
    return f"{leg['action'].replace('_', ' ')} {place}"
