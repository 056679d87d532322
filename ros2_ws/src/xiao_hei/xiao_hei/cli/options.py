"""Options that several commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from xiao_hei_core.errors import InputError

if TYPE_CHECKING:
    from xiao_hei_core.settings import Settings

MAX_SEED, MAX_SEEDS = 2**31 - 1, 1000

Json = Annotated[bool, typer.Option("--json", help="Print only JSON on stdout, a line for each result.")]
Home = Annotated[str, typer.Option(help="studio, apartment, house, or a home's YAML or .sh3d file.")]
Seed = Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Chooses the floor plan and the furniture.")]
Seeds = Annotated[str, typer.Option(metavar="A-B", help="The seeds of the homes, both ends included.")]
Robot = Annotated[str, typer.Option(help="rgbd, panorama or manipulator.")]
Out = Annotated[Path | None, typer.Option(help="The folder for the results; unset, a new one under runs/.")]
Jobs = Annotated[int, typer.Option(min=1, max=256, help="How many processes work side by side.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Run again what --out already holds.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers do the work.")]


def seed_range(text: str, flag: str = "--seeds") -> range:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?", text)
    seeds = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not 0 < len(seeds) <= MAX_SEEDS:
        raise InputError(f"{flag} {text!r}: give one seed, or a rising range of at most {MAX_SEEDS}, such as 0-9")
    return seeds


def load_settings(**overrides: Any) -> "Settings":
    from xiao_hei_core import settings  # half of what `--help` would take

    return settings.load_settings(**overrides)
