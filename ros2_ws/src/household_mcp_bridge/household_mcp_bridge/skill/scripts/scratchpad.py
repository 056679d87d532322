"""An agent's own notes, in a JSON file. The robot never reads them. Each command prints all the notes."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.scene.files import read_limited

MAX_BYTES = 1_000_000
LOCK_S = 10


class _Pad(BaseModel):
    format: Literal["xiao_hei.scratchpad"]
    version: Literal[1]
    notes: dict[str, str]


def update(path: Path, key: str | None, value: str | None) -> dict[str, str]:
    """Set a note, drop it if `value` is None, or with no key just read."""
    with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_S):
        pad = _Pad(format="xiao_hei.scratchpad", version=1, notes={})
        if path.exists():
            try:
                pad = _Pad.model_validate_json(read_limited(path, MAX_BYTES))
            except ValidationError:
                raise InputError(f"{path} is not a scratchpad of version 1; name another with --file") from None
        if key is not None:
            pad.notes = {name: text for name, text in (pad.notes | {key: value}).items() if text is not None}
            if len(content := pad.model_dump_json(indent=1)) > MAX_BYTES:
                raise InputError(f"{path} would be over 1 MB; drop some notes")
            write_atomically(path, content)
        return pad.notes


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, default=Path("scratchpad.json"))
    commands = parser.add_subparsers(required=True, metavar="show | set KEY VALUE | drop KEY")
    for name, words in (("show", ()), ("set", ("key", "value")), ("drop", ("key",))):
        command = commands.add_parser(name)
        for word in words:
            command.add_argument(word)
    given = vars(parser.parse_args(arguments))
    try:
        print(json.dumps(update(given["file"], given.get("key"), given.get("value"))))
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
