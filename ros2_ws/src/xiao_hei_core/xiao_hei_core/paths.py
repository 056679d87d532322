"""Paths as users type them."""

import os
import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from xiao_hei_core.errors import InputError


def check_tilde(text: str) -> None:
    """`~runs`, a slip for `~/runs`, is the home of a user who does not exist, and `Path.expanduser` would raise."""
    if re.match(r"~[^/\s]+(/|$)", text) and os.path.expanduser(text) == text:  # noqa: PTH111
        raise InputError(f"{text[:80]!r} is in no user's home folder; begin it with ~/ for your own")


def _checked(path: Path) -> Path:
    check_tilde(str(path))
    return path


UserPath = Annotated[Path, AfterValidator(_checked)]
