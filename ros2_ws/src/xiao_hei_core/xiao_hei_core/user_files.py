"""Reading the small YAML files that users write."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import telling_fault, unknown_key
from xiao_hei_core.text_files import read_small
from xiao_hei_core.yaml_text import compose_yaml, content_of

MAX_BYTES = 100_000
MAX_TEXT = 1000  # characters of a goal, a reason or a note

Json = dict[str, Any]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


SomeRecord = TypeVar("SomeRecord", bound=Record)


def read_record(path: Path, model: type[SomeRecord]) -> SomeRecord:
    try:
        return model.model_validate(read_yaml(path)[0] or {})
    except ValidationError as error:
        raise InputError(f"{path}: {first_fault(error, model)}; see docs/reference/mcp.md for the format") from None


def read_yaml(path: Path) -> tuple[Any, yaml.Node | None]:
    """The content, and its tree of nodes, which know their lines."""
    root = compose_yaml(read_small(path, MAX_BYTES), path)
    return content_of(root, path), root


def first_fault(error: ValidationError, model: type[BaseModel] | None = None) -> str:
    """With the `model` that was asked for, an unknown key is given the nearest valid one."""
    fault = telling_fault(error)
    place = ".".join(str(part)[:40] for part in fault["loc"]) or "content"
    if fault["type"] != "extra_forbidden":
        return f"{place}: {fault['msg']}"
    return f"{place}: {unknown_key(fault, model) if model else 'no such key'}"
