"""The settings' variables, in the environment and in `.env`. One that would be passed over in silence is refused."""

import io
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from dotenv.parser import parse_stream

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import MAX_KEY_CHARACTERS, instead_of, nearest
from xiao_hei_core.zones import ZONES, meant_as_zones

PREFIX = "XIAO_HEI_"
ENV_FILE = ".env"
MAX_ENV_CHARACTERS, MAX_ENV_LINES = 300_000, 2000
NO_ZONES = "none"  # as the variable's value, it leaves out the zones of .env
SLIP = 0.85  # the likeness from which a name is taken for one of ours; more than for keys, as the prefix adds to it
_COMMON = (
    "DETECTOR",
    "RESPONDER",
    "MCP_TOKEN",
    "START_FROM",
    "DEPTH_SCALE",
    "MEMORY",
    "GUESS",
)  # others have these too
_ANYONES = ("CACHE_DIR", "LLM_BASE_URL", "LLM_MODEL", "LLM_API_KEY", "SPEECH_MODEL", "CONSOLE_TOKEN")  # even in .env
_BARE = ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL")  # read without the prefix as well
_OURS = re.compile(rf"({PREFIX}\w{{1,60}}|{ZONES})\s*=", re.IGNORECASE)


class Assignment(NamedTuple):
    name: str  # in capitals
    value: str
    line: int | None = None  # of .env

    @property
    def place(self) -> str:
        return f"{ENV_FILE} line {self.line}: " if self.line else ""


def variable(setting: str) -> str:
    return PREFIX + setting.upper()


def checked_zones(settings: Collection[str]) -> list[Assignment]:
    """Check every variable against the names of the settings, and give each that sets keep-out zones."""
    environment = [Assignment(name.upper(), value) for name, value in os.environ.items()]
    written, valid = list(_read_env_file()), list(map(variable, settings))
    for source in (environment, written):
        firsts = {each.name: each for each in reversed(source)}
        for each in source:
            _check_name(each, valid, firsts)
            first = firsts[each.name]
            if each.name in (*valid, *_BARE) and each.name != variable(ZONES) and first.value != each.value:
                also = f"here and on line {first.line}" if first.line else "in capitals and not"
                raise InputError(f"{each.place}{each.name} is given twice, {also}; keep one")
    if (none := Assignment(variable(ZONES), NO_ZONES)) in environment:
        return [each for each in environment if each.name == none.name and each != none]
    return [each for each in (*environment, *written) if each.name == variable(ZONES)]


def _check_name(given: Assignment, valid: list[str], beside: Collection[str]) -> None:
    name, shown = given.name, given.name[:MAX_KEY_CHARACTERS]
    if name in (*valid, *_BARE):
        return
    if name.startswith(PREFIX):
        bare = instead_of(name.removeprefix(PREFIX), [each.removeprefix(PREFIX) for each in valid])
        raise InputError(f"{given.place}unknown setting {shown}; use {', '.join(map(variable, bare.split(', ')))}")
    if meant_as_zones(name, given.value):
        raise InputError(f"{given.place}{shown} would set no keep-out zone; use {variable(ZONES)}")
    # Anything may stand in the environment, whereas the .env of this folder is most likely written for us.
    others = _ANYONES if given.line else (*_ANYONES, *_COMMON)
    bare_names = [bare for each in valid if (bare := each.removeprefix(PREFIX)) not in (*others, *_BARE)]
    meant = nearest(name, bare_names, SLIP if given.line else 1.0)
    if meant and variable(meant) not in beside:
        raise InputError(f"{given.place}{shown} lacks the prefix; use {variable(meant)}")
    if name.startswith(("X", "HEI")) and (meant := nearest(name, valid, SLIP)):
        raise InputError(f"{given.place}unknown setting {shown}; use {meant}")


def _read_env_file() -> Iterator[Assignment]:
    path = Path(ENV_FILE)
    try:
        if path.is_dir() or not path.exists():  # some name their virtual environment so
            return
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_ENV_CHARACTERS + 1)
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {ENV_FILE} ({error}); it must be a text file in UTF-8") from None
    if "\0" in text:
        raise InputError(f"{ENV_FILE} holds a NUL; it must be a text file in UTF-8")
    if len(text) > MAX_ENV_CHARACTERS or text.count("\n") > MAX_ENV_LINES:
        raise InputError(f"{ENV_FILE} has over {MAX_ENV_LINES} lines or {MAX_ENV_CHARACTERS} characters; shorten it")
    for key, value, (original, line), faulty in parse_stream(io.StringIO(text)):
        line += original[: len(original) - len(original.lstrip())].count("\n")
        # Only the name is quoted: the rest of the line may be a secret.
        name = re.split(r"[^\w.-]", original.strip().removeprefix("export").strip())[0][:MAX_KEY_CHARACTERS]
        place = f"{ENV_FILE} line {line}: {name or 'it'}"
        if swallowed := _OURS.search(original.strip().partition("\n")[2] if faulty else value or ""):
            raise InputError(f"{place} takes in {swallowed[1][:MAX_KEY_CHARACTERS]}; close its quote, or end its line")
        if faulty or (key is not None and value is None and not key.isidentifier()):
            raise InputError(f"{place} cannot be read; write NAME=VALUE on one line, and close each quote")
        if key is not None and value is not None:
            yield Assignment(key.upper(), value, line)
