"""Homes that users write: the YAML format, version 1."""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from xiao_hei_core.errors import InputError

HOME_VERSION = 1
MAX_BYTES = 200_000
MAX_DEPTH = 8  # the format itself nests four deep
MAX_EXTENT_M = 50.0

_Metres = Annotated[float, Field(ge=-MAX_EXTENT_M, le=MAX_EXTENT_M)]
_Channel = Annotated[int, Field(ge=0, le=255)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


class RoomSpec(_Record):
    name: str = Field(min_length=1)
    bounds: tuple[_Metres, _Metres, _Metres, _Metres]
    floor: str = "oak"
    wall_color: tuple[_Channel, _Channel, _Channel] = (232, 226, 214)


class DoorwaySpec(_Record):
    at: tuple[_Metres, _Metres]
    width: float = Field(1.0, ge=0.5)


class StartSpec(_Record):
    at: tuple[_Metres, _Metres]
    facing_deg: float = 0.0


class ObjectSpec(_Record):
    kind: str
    id: str | None = None
    at: tuple[_Metres, _Metres] | None = None
    facing_deg: float | None = None
    on: str | None = None
    height: float | None = Field(None, ge=0)
    color: str | None = None


class Furnished(_Record):
    rooms: list[RoomSpec] = Field(min_length=1, max_length=30)
    doorways: list[DoorwaySpec] = Field([], max_length=60)
    start: StartSpec
    objects: list[ObjectSpec] = Field([], max_length=400)


class HomeSpec(Furnished):
    format: Literal["xiao_hei.home"]
    version: int = Field(ge=1)


class _Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]  # in C it is ten times as fast
    """Leaves every scalar as text for pydantic to read, so that the key `on` is not taken for True."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is given twice", problem_mark=node.start_mark)
        return {key: value for key, value in mapping.items() if value not in ("", "~", "null")}


def read_spec(path: Path) -> HomeSpec:
    document = _read_yaml(path)
    if not isinstance(document, dict) or document.get("format") != "xiao_hei.home":
        raise InputError(f"{path} is not a home file; begin it with 'format: xiao_hei.home' and 'version: 1'")
    version = document.get("version")
    if isinstance(version, str) and version.isdecimal() and float(version) > HOME_VERSION:
        raise InputError(f"{path} is a home of version {version}, and this release reads {HOME_VERSION}; upgrade")
    try:
        return HomeSpec.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: {worded(error)}; see docs/simulator.md for the format") from None


def worded(error: ValidationError) -> str:
    """The place and the cause of a document's first fault."""
    # A misspelt key is both unknown and missing, and the first says more.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part[:40] for part in fault["loc"])
    given = f" (it is {fault['input'][:40]!r})" if isinstance(fault["input"], str) else ""
    return f"{place}: {'no such key' if fault['type'] == 'extra_forbidden' else fault['msg'] + given}"


def _read_yaml(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES // 1000} kB, the most that a home file may be; shorten it")
        return parse_yaml(path.read_text(encoding="utf-8-sig"), path, "docs/simulator.md")
    except OSError as error:
        raise InputError(f"cannot read the home {path} ({error.strerror}); check the path") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error


def parse_yaml(text: str, path: Path, manual: str) -> Any:
    """With every scalar left as text."""
    try:
        depth = 0
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise InputError(f"{path} nests more than {MAX_DEPTH} deep; see {manual} for the format")
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        raise InputError(f"{path}{f' line {mark.line + 1}' if mark else ''}: {problem}; mend the YAML") from error
