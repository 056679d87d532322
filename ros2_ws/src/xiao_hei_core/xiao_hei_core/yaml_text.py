"""YAML that users write. Every scalar is left as text for pydantic to read, so that the key `on` is not True."""

from pathlib import Path
from typing import Any

import yaml

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import MAX_KEY_CHARACTERS
from xiao_hei_core.terminal import is_text

MAX_DEPTH = 8  # our formats nest six deep at most
MAX_VALUES = 200_000  # with every alias written out, by which a few lines can stand for billions
BLANK = ("", "~", "null")  # a key with such a value counts as left out
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # in C it is ten times as fast


def compose_yaml(text: str, source: Path | str, max_depth: int = MAX_DEPTH) -> yaml.Node | None:
    """The tree of nodes, which know their lines, and in which a key may still stand twice."""
    try:
        _check_extent(text, source, max_depth)
        root: yaml.Node | None = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        begun = f", {error.context} on line {error.context_mark.line + 1}" if error.context_mark else ""
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        near = "".join(text.split("\n")[max(line - 2, 0) : line])
        cure = "write plain spaces for its tabs or no-break spaces" if {*near} & {"\t", "\xa0"} else "mend it"
        raise InputError(f"{source} line {line}: not valid YAML ({error.problem}{begun}); {cure}") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError(f"{source}: a control character; mend the YAML") from None
    return root


def content_of(node: yaml.Node | None, source: Path | str, left_out: tuple[str, ...] = ()) -> Any:
    """Dictionaries, lists and text, without the keys whose values are among `left_out`."""
    if isinstance(node, yaml.SequenceNode):
        return [content_of(entry, source, left_out) for entry in node.value]
    if not isinstance(node, yaml.MappingNode):
        return node and node.value
    lines: dict[str, int] = {}
    for key, _ in node.value:
        if (name := key_of(key, source)) in lines:
            raise InputError(
                f"{source} line {line_of(key)}: a key is given twice, {name[:MAX_KEY_CHARACTERS]!r}, "
                f"here and on line {lines[name]}; keep one"
            )
        lines[name] = line_of(key)
    return {key.value: content_of(value, source, left_out) for key, value in node.value if value.value not in left_out}


def key_of(node: yaml.Node, source: Path | str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise InputError(f"{source} line {line_of(node)}: a key is a list or a mapping; mend the YAML")
    return str(node.value)


def line_of(node: Any) -> int:
    return int(node.start_mark.line) + 1


def _check_extent(text: str, source: Path | str, max_depth: int) -> None:
    """On the parser's events, since building the tree recurses."""
    anchored: dict[str | None, tuple[int, int]] = {}  # how many values each holds, and how deep they nest
    begun: list[tuple[str | None, int]] = []  # each open collection's anchor, and the count before it
    deepest, count = [0], 0  # within each open collection
    for event in yaml.parse(text, _LOADER):
        values, depth, problem = 0, 0, None
        if isinstance(event, yaml.CollectionStartEvent):
            begun.append((event.anchor, count))
            deepest.append(0)
            values = 1
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, before), depth = begun.pop(), deepest.pop() + 1
            anchored[anchor] = count - before, depth
        elif isinstance(event, yaml.AliasEvent):
            values, depth = anchored.get(event.anchor, (1, 0))
            problem = "an alias holds itself" if any(anchor == event.anchor for anchor, _ in begun) else None
        elif isinstance(event, yaml.ScalarEvent):
            values = 1 + len(event.value) // 100
            anchored[event.anchor] = values, 0
            problem = None if is_text(event.value) else "a NUL or half a character"
        count, deepest[-1] = count + values, max(deepest[-1], depth)
        if len(begun) + depth > max_depth:
            problem = f"it nests more than {max_depth} deep"
        elif count > MAX_VALUES:
            problem = f"it holds over {MAX_VALUES} values"
        if problem:
            raise InputError(f"{source} line {line_of(event)}: {problem}; mend the YAML")
