"""The parameters of a node that is started by itself, from the words after `--ros-args`."""

import re
from collections.abc import Sequence
from pathlib import Path

from xiao_hei_app.parameters.files import Parameter, read_parameters
from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import MAX_KEY_CHARACTERS
from xiao_hei_core.terminal import is_text
from xiao_hei_core.yaml_text import compose_yaml, content_of


def typed_parameters(words: Sequence[str]) -> list[Parameter]:
    """`words` are the command line's, without the program's name."""
    for word in words:
        if not is_text(word):
            raise InputError(f"{word[:MAX_KEY_CHARACTERS]!r} is not UTF-8 text; type it again")
    parameters, rest, for_ros = list[Parameter](), iter(words), False
    for word in rest:
        if word in ("--ros-args", "--"):
            for_ros = word != "--"
        elif for_ros and word == "--params-file":
            parameters += read_parameters(Path(next(rest, "")))
        elif for_ros and word in ("-p", "--param"):
            parameters.append(_assigned(next(rest, "")))
        elif for_ros and word in ("-r", "--remap", "--log-level"):
            next(rest, "")
        elif not for_ros or ":=" in word:  # rcl would take it for a topic's new name, or not look at it
            name = word.partition(":=")[0][:MAX_KEY_CHARACTERS]
            raise InputError(f"{name!r} sets nothing; write --ros-args, then -p NAME:=VALUE or --params-file FILE")
    return parameters


def _assigned(word: str) -> Parameter:
    if not (found := re.fullmatch(r"(?:([^:]+):)?([^:]+):=(.*)", word, re.DOTALL)):
        raise InputError(f"-p {word[:MAX_KEY_CHARACTERS]!r} is not NAME:=VALUE")
    place = f"-p {found[2][:MAX_KEY_CHARACTERS]}"
    value = content_of(compose_yaml(found[3], place), place)
    return Parameter((found[1] or "**").strip("/"), found[2], value or "", place)
