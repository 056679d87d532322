"""Which models exist, what each is called, and which seeds may use it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from xiao_hei_core.scene.box import Vector
from xiao_hei_core.text_files import read_shipped

CATALOGUE_FILE = Path(__file__).with_name("catalogue.yaml")
TUNING_SEEDS = range(1000, 2000)  # every other seed is furnished from models that these never show


@dataclass(frozen=True)
class Entry:
    name: str  # "sofa-3": the kind and the model's place in its list
    kind: str
    label: str
    number: int
    source: str | None = None  # None for a generated model
    size: Vector | None = None
    turn: float = 0.0
    paint: bool = False
    dark_glass: bool = False
    without: tuple[str, ...] = ()


@cache
def entries() -> dict[str, Entry]:
    found = {}
    for kind, listed in read_shipped(CATALOGUE_FILE)["kinds"].items():
        for number, fields in enumerate(listed.get("models") or [{}] * listed["generated"], start=1):
            name = f"{kind.replace(' ', '-')}-{number}"
            frozen: dict[str, Any] = {
                key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()
            }
            found[name] = Entry(name, kind, listed.get("label", kind), number, **frozen)
    return found


def choices(kind: str, seed: int) -> list[Entry]:
    """The half of a kind's models that `seed` may use."""
    models = [entry for entry in entries().values() if entry.kind == kind]
    return models[0 if seed in TUNING_SEEDS else 1 :: 2] or models
