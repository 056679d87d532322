"""A ROS parameters file as a list of all that it says, with nothing merged or dropped."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import MAX_KEY_CHARACTERS, nearest
from xiao_hei_core.text_files import read_small
from xiao_hei_core.yaml_text import BLANK, compose_yaml, content_of, key_of, line_of
from xiao_hei_core.zones import ZONES

MAX_BYTES = 1 << 18
MAX_DEPTH = 16  # other nodes' parameters may nest as they like
MAX_PARAMETERS = 5000  # all of Nav2 has some 400
SECTION = "ros__parameters"


class Parameter(NamedTuple):
    node: str  # a name with any namespace, or a pattern such as **
    name: str  # with dots, where it is nested
    value: Any  # text, or lists of it
    place: str  # to blame it by
    file: Path | None = None  # none if it is typed on the command line

    @property
    def typed(self) -> bool:
        return self.file is None

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")


def read_parameters(path: Path) -> list[Parameter]:
    root = compose_yaml(read_small(path, MAX_BYTES), path, MAX_DEPTH)
    leaves = list(_leaves(root, (), path)) if isinstance(root, yaml.MappingNode) else []
    if len(leaves) > MAX_PARAMETERS:
        raise InputError(f"{path} has over {MAX_PARAMETERS} parameters; shorten it")
    inside = {key for keys, key, _ in leaves if SECTION in keys[:-1]}  # an anchor outside may be used inside
    parameters = []
    for keys, key, value in leaves:
        place, blank = f"{path} line {line_of(key)}", value.value in BLANK
        if SECTION in keys[:-1]:
            at = keys.index(SECTION)
            node = "/".join(filter(None, (part.strip("/") for part in keys[:at])))
            given = "" if blank else content_of(value, path)
            parameters.append(Parameter(node, ".".join(keys[at + 1 :]), given, place, path))
        elif key not in inside and not blank:
            raise InputError(f"{place}: {_outside(keys)}")
    if not parameters and not any(SECTION in keys for keys, _, _ in leaves):
        raise InputError(f"{path} has no {SECTION}; begin it with the lines '/**:' and '  {SECTION}:'")
    return parameters


def _outside(keys: tuple[str, ...]) -> str:
    if keys[-1] == SECTION:
        return f"{SECTION} must hold lines of 'name: value'"
    if slip := next((key for key in keys[:-1] if nearest(key, [SECTION], 0.7)), None):
        return f"unknown key {slip!r} above {keys[-1][:MAX_KEY_CHARACTERS]}; use {SECTION}"
    return f"{keys[-1][:MAX_KEY_CHARACTERS]} is under no {SECTION}; indent it as a parameter of /** or of a node"


def _leaves(
    mapping: yaml.MappingNode, above: tuple[str, ...], path: Path
) -> Iterator[tuple[tuple[str, ...], yaml.Node, yaml.Node]]:
    """Each value that is no mapping, with the keys that lead to it and the last key's node."""
    own = {key_of(key, path) for key, _ in mapping.value} - {ZONES, SECTION}
    for key, value in mapping.value:
        merged = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if key.value == "<<" and all(isinstance(each, yaml.MappingNode) for each in merged):
            inherited = (leaf for each in merged for leaf in _leaves(each, above, path))
            yield from (leaf for leaf in inherited if leaf[0][len(above)] not in own or ZONES in leaf[0])
        elif isinstance(value, yaml.MappingNode) and key.value != ZONES:
            yield from _leaves(value, (*above, key.value), path)
        else:
            yield (*above, key.value), key, value
