"""Homes that users write: the YAML format, version 1."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import telling_fault, unknown_key
from xiao_hei_core.text_files import read_small
from xiao_hei_core.user_files import Record
from xiao_hei_core.yaml_text import BLANK, compose_yaml, content_of
from xiao_hei_sim.homes.model import WALL_RGB

HOME_VERSION = 1
MAX_BYTES = 200_000
MAX_EXTENT_M = 50.0
MAX_AREA_M2 = 1000.0  # floors and walls are lit every 10 cm, so start-up and memory grow with area

_Metres = Annotated[float, Field(ge=-MAX_EXTENT_M, le=MAX_EXTENT_M)]
_Channel = Annotated[int, Field(ge=0, le=255)]


class RoomSpec(Record):
    name: str = Field(min_length=1)
    bounds: tuple[_Metres, _Metres, _Metres, _Metres]
    floor: str = "oak"
    wall_color: tuple[_Channel, _Channel, _Channel] = WALL_RGB


class DoorwaySpec(Record):
    at: tuple[_Metres, _Metres]
    width: float = Field(1.0, ge=0.5)


class StartSpec(Record):
    at: tuple[_Metres, _Metres]
    facing_deg: float = 0.0


class ObjectSpec(Record):
    kind: str
    id: str | None = None
    at: tuple[_Metres, _Metres] | None = None
    facing_deg: float | None = None
    on: str | None = None
    height: float | None = Field(None, ge=0)
    color: str | None = None


class Furnished(Record):
    rooms: list[RoomSpec] = Field(min_length=1, max_length=30)
    doorways: list[DoorwaySpec] = Field([], max_length=60)
    start: StartSpec
    objects: list[ObjectSpec] = Field([], max_length=400)


class HomeSpec(Furnished):
    format: Literal["xiao_hei.home"]
    version: int = Field(ge=1)


def read_spec(path: Path) -> HomeSpec:
    document = parse_yaml(read_small(path, MAX_BYTES), path)
    if not isinstance(document, dict) or document.get("format") != "xiao_hei.home":
        raise InputError(f"{path} is not a home file; begin it with 'format: xiao_hei.home' and 'version: 1'")
    version = document.get("version")
    if isinstance(version, str) and version.isdecimal() and float(version) > HOME_VERSION:
        raise InputError(f"{path} is a home of version {version}, and this release reads {HOME_VERSION}; upgrade")
    try:
        return HomeSpec.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: {worded(error, HomeSpec)}; see docs/reference/simulator.md for the format") from None


def worded(error: ValidationError, model: type[BaseModel]) -> str:
    """The place and the cause of a document's first fault."""
    fault = telling_fault(error)
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part[:40] for part in fault["loc"])
    given = f" (it is {fault['input'][:40]!r})" if isinstance(fault["input"], str) else ""
    return f"{place}: {unknown_key(fault, model) if fault['type'] == 'extra_forbidden' else fault['msg'] + given}"


def parse_yaml(text: str, path: Path) -> Any:
    """With every scalar left as text, and without the keys that have no value."""
    return content_of(compose_yaml(text, path), path, left_out=BLANK)
