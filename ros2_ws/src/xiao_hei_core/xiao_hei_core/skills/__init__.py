"""What the robot can do, one to a file. See `control` for how one is written.

A file here that sets `SKILL` is also served to agents as a tool, with no other change.
"""

import importlib
import logging
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint
from typing import Any

from pydantic import BaseModel, ConfigDict

from xiao_hei_core.errors import InputError
from xiao_hei_core.plugins import SKILLS
from xiao_hei_core.skills.control import Control, Steps
from xiao_hei_core.user_files import Json


class Arguments(BaseModel):
    """A name that is not listed is refused, not dropped."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True, coerce_numbers_to_str=True
    )


@dataclass(frozen=True)
class Skill:
    description: str  # for an agent
    arguments: type[Arguments]
    run: Callable[[Control, Any], Steps[Json]]  # what it returns joins the reply
    handles: bool = False  # whether it needs the arm


def load_skill(entry: EntryPoint) -> Skill:
    if not isinstance(skill := SKILLS.member_of(SKILLS.load_entry(entry)), Skill):
        raise SKILLS.broken(entry, f"{entry.value} is no Skill")
    return skill


def named_skills() -> dict[str, Skill]:
    """By their files' or their entry points' names. One that is broken is named and left out."""
    modules = {each.name: importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)}
    skills = {name: module.SKILL for name, module in modules.items() if hasattr(module, "SKILL")}
    for entry in SKILLS.entries():
        try:
            skills.setdefault(entry.name, load_skill(entry))
        except InputError as error:
            _warn_once(str(error))
    return skills


@cache
def _warn_once(text: str) -> None:
    logging.getLogger(__name__).warning("%s", text)
