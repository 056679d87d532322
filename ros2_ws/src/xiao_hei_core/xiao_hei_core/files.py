"""Writing files so that an interruption leaves the old content or the new, never half."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from xiao_hei_core.errors import InputError

PREPARE_WAIT_S = 1800  # another process may be downloading the same thing over a slow line


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def prepare_once(folder: Path, build: Callable[[Path], None]) -> Path:
    """Return `folder`, first having `build` fill it if it is absent. It appears whole or not at all."""
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.with_name(f".{folder.name}.lock"), timeout=PREPARE_WAIT_S):
            if folder.is_dir():
                return folder
            prefix = f".{folder.name}.partial-"
            for abandoned in folder.parent.glob(f"{prefix}*"):
                shutil.rmtree(abandoned)
            with tempfile.TemporaryDirectory(prefix=prefix, dir=folder.parent) as scratch:
                staged = Path(scratch) / folder.name
                staged.mkdir()
                build(staged)
                staged.rename(folder)
    except Timeout as error:
        raise InputError(f"another process is still preparing {folder}; let it finish, or end it") from error
    return folder
