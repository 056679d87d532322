"""Reading the small YAML files that users write for the bridge."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.scene.files import read_limited

MAX_BYTES = 100_000
MAX_DEPTH = 8


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)


SomeRecord = TypeVar("SomeRecord", bound=Record)


class _Loader(yaml.BaseLoader):
    """Leaves every scalar as text for pydantic to read."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is given twice", problem_mark=node.start_mark)
        return mapping


def read_record(path: Path, model: type[SomeRecord]) -> SomeRecord:
    try:
        return model.model_validate(read_yaml(path, "docs/mcp.md")[0] or {})
    except ValidationError as error:
        raise InputError(f"{path}: {first_fault(error)}; see docs/mcp.md for the format") from None


def read_yaml(path: Path, docs: str) -> tuple[Any, yaml.Node | None]:
    """The content, and its tree of nodes, which know their lines."""
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1000} kB; shorten it")
    text, depth = read_limited(path, MAX_BYTES), 0
    try:
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise InputError(f"{path} nests more than {MAX_DEPTH} deep; see {docs} for the format")
        return yaml.load(text, _Loader), yaml.compose(text, _Loader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        raise InputError(f"{path}{f' line {mark.line + 1}' if mark else ''}: {problem}; mend the YAML") from None


def first_fault(error: ValidationError) -> str:
    # A misspelt key is both unknown and missing, and the first says more.
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    place = ".".join(str(part)[:40] for part in fault["loc"]) or "content"
    return f"{place}: {'no such key' if fault['type'] == 'extra_forbidden' else fault['msg']}"
