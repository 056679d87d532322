"""A task: the front matter of its task.md, the body that an agent reads, and its folder's files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from pydantic import Field

from household_mcp_bridge.contract import Preset
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json, Record
from xiao_hei_eval.tasks.components import Modifiers
from xiao_hei_eval.tasks.rules import Constraint, Goal
from xiao_hei_sim import World
from xiao_hei_sim.faults import Faults
from xiao_hei_sim.homes.home_file import Furnished
from xiao_hei_sim.homes.written import build_home

TASK_FILE, SOLUTION_FILE = "task.md", "oracle/solve.sh"
RESULT_FILE = "result.json"  # in a trial's folder
TASK_VERSION = 1


class Component(Record):
    name: str = Field(min_length=1, max_length=60)
    version: int = Field(1, ge=1)


class Components(Record):
    embodiment: Component
    scene: Component
    task: Component


class Shove(Record):
    obj: str
    to: tuple[float, float]


class Spec(Record):
    format: Literal["xiao_hei.task"]
    version: int = Field(ge=1)
    id: str = Field(pattern=r"^\w[\w.-]{0,149}$")  # it names folders
    components: Components
    modifiers: Modifiers = Modifiers()
    seed: int = Field(0, ge=0, lt=2**31)
    draw: int = Field(0, ge=0, lt=2**31)  # which of the seed's drafts was accepted
    preset: Preset | None = None
    max_steps: int = Field(ge=1)
    timeout_s: float = Field(1800, gt=0, le=86400)
    goals: list[Goal] = Field(min_length=1, max_length=100)
    constraints: list[Constraint] = Field([], max_length=100)
    shove: Shove | None = None
    layout: Furnished


@dataclass(frozen=True)
class Task:
    """It holds its files, so it can be sent to a machine that has no such folder."""

    source: str  # where it was read from
    spec: Spec
    body: str
    files: Mapping[str, bytes]

    @cached_property
    def ids(self) -> dict[str, int]:
        """The simulator's number for each of the layout's ids."""
        return {thing.id: number for number, thing in enumerate(self.spec.layout.objects, start=1) if thing.id}

    @property
    def instruction(self) -> str:
        return instruction_in(self.body)

    def summary(self) -> Json:
        components = self.spec.components
        return {
            "task": self.spec.id,
            "template": components.task.name,
            "embodiment": components.embodiment.name,
            "scene": components.scene.name,
            "modifiers": self.spec.modifiers.model_dump(exclude_none=True),
            "instruction": self.instruction,
        }

    def world(self, settings: Settings) -> World:
        spec = self.spec
        home = build_home(spec.layout, spec.components.scene.name, f"{self.source}: layout", spec.seed, settings)
        world = World(home, spec.components.embodiment.name, spec.seed)
        world.faults = Faults(slippery=spec.modifiers.perturb == "dynamics")
        if spec.shove is not None:
            shoved = home.piece(self.ids[spec.shove.obj])
            world.faults = replace(world.faults, shove=(shoved.object_id, (*spec.shove.to, shoved.base[2])))
        return world


def instruction_in(body: str) -> str:
    """Its first paragraph that is no heading."""
    return " ".join(re.split(r"\n\s*\n", re.sub(r"(?m)^#.*$", "", body).strip())[0].split())
