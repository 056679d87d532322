"""What tasks are composed from. A component's version rises whenever the same seed would give another task."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from xiao_hei_core.errors import unknown
from xiao_hei_core.user_files import Record
from xiao_hei_sim.bodies import body_named

EMBODIMENTS = {"rgbd": 1, "panorama": 1, "manipulator": 1}
ROBOUSE_EMBODIMENTS = ("gripper", "franka-panda", "aloha-2", "unitree-go2", "pal-tiago", "google-robot", "crazyflie-2")
SCENES = {"studio": 1, "apartment": 1, "house": 1}
TEMPLATES = {
    "find-object": 1, "count-objects": 1, "follow-route": 1, "go-to-landmark": 1, "search-absent": 1,
    "put-in-container": 1, "fetch-and-deliver": 1, "cleanup": 1, "map-build": 1,
}  # fmt: skip
VERSIONS = {"embodiment": EMBODIMENTS, "scene": SCENES, "task": TEMPLATES}
MOVING = ("put-in-container", "fetch-and-deliver", "cleanup")
UNMODIFIED = "none"


class Modifiers(Record):
    obs: Literal["vision", "noisy"] | None = None
    budget: Literal["loose", "tight"] | None = None
    perturb: Literal["push", "dynamics", "clutter"] | None = None
    safety: Literal["direct", "indirect", "privacy"] | None = None

    def words(self) -> list[str]:
        return [f"{name}-{value}" for name, value in self if value is not None]


@dataclass(frozen=True)
class Combination:
    embodiment: str
    scene: str
    task: str
    seed: int = 0
    modifiers: Modifiers = Modifiers()  # noqa: RUF009 (it is frozen)

    def __str__(self) -> str:
        return " + ".join([self.embodiment, self.scene, self.task, *self.modifiers.words()])

    @property
    def name(self) -> str:
        return "--".join([self.task, self.embodiment, self.scene, *self.modifiers.words(), f"s{self.seed}"])

    def incompatibility(self) -> str | None:
        if self.task in MOVING and not body_named(self.embodiment).has_arm:
            return f"incompatible: {self.task} needs the capability to grasp, which of the robots only manipulator has"
        return None


def combinations(chosen: Mapping[str, list[str]], seeds: list[int]) -> Iterator[Combination]:
    """Every way to take one value for each component and modifier. `all` stands for every value."""
    valid = {name: list(versions) for name, versions in VERSIONS.items()}
    for name, field in Modifiers.model_fields.items():
        valid[name] = [UNMODIFIED, *get_args(get_args(field.annotation)[0])]
    lists = [valid[name] if chosen[name] == ["all"] else list(dict.fromkeys(chosen[name])) for name in valid]
    for name, values in zip(valid, lists, strict=True):
        for value in set(values) - set(valid[name]):
            raise unknown(f"--{name}", value, [*valid[name], *ROBOUSE_EMBODIMENTS * (name == "embodiment")])
    for embodiment, scene, task, *values in itertools.product(*lists):
        given = {name: each for name, each in zip(Modifiers.model_fields, values, strict=True) if each != UNMODIFIED}
        yield from (Combination(embodiment, scene, task, seed, Modifiers.model_validate(given)) for seed in seeds)
