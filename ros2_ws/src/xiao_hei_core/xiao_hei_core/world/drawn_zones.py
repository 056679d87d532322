"""Keep-out zones that a person has drawn. They are kept beside the map, and add to those of the settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.keys import fault_text
from xiao_hei_core.settings import Settings
from xiao_hei_core.text_files import read_limited
from xiao_hei_core.zones import Outline, Zones

FILE, MAX_BYTES = "zones.json", 1_000_000


class _File(BaseModel):
    format: Literal["xiao_hei.zones"] = "xiao_hei.zones"
    version: Literal[1] = 1
    zones: Zones  # in the frame of goals


def drawn_zones(settings: Settings) -> tuple[Outline, ...]:
    """The memory's, or else those of the run that it starts from."""
    for file in (folder / FILE for folder in (settings.memory, settings.start_from) if folder):
        if file.exists():
            try:
                return _File.model_validate_json(read_limited(file, MAX_BYTES)).zones
            except ValidationError as error:
                raise InputError(f"{file}: {fault_text(error)}; mend it, or remove it and draw them again") from None
    return ()


def zones_in_force(settings: Settings) -> tuple[Outline, ...]:
    return (*settings.keep_out_zones, *drawn_zones(settings))


def save_zones(folder: Path, zones: Sequence[Outline]) -> None:
    if zones or (folder / FILE).exists():
        write_atomically(folder / FILE, _File.model_construct(zones=tuple(zones)).model_dump_json() + "\n")
