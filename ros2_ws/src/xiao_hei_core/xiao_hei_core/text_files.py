"""Reading a text file that a user named, up to a size."""

from pathlib import Path
from typing import Any

import yaml

from xiao_hei_core.errors import InputError


def read_limited(path: Path, max_bytes: int) -> str:
    """The text of a file that a user named, or an `InputError` that says why not."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(max_bytes + 1)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {str(path)!r}: {getattr(error, 'strerror', error)}; check the path") from error
    if len(text) > max_bytes:
        raise InputError(f"{path} is larger than {max_bytes // 1_000_000} MB; split it")
    return text


def read_small(path: Path, max_bytes: int) -> str:
    """`read_limited` for a file that is written by hand."""
    if path.is_file() and path.stat().st_size > max_bytes:
        raise InputError(f"{path} is over {max_bytes // 1000} kB; shorten it")
    return read_limited(path, max_bytes)


def read_shipped(file: Path) -> Any:
    """A YAML file of the project's own."""
    return yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))  # the first is ten times as fast
