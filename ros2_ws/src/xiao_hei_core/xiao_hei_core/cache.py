"""Folders of the user's cache. Each appears whole or not at all, and is made again if it is found damaged."""

import hashlib
import logging
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import CannotWrite, write_atomically, writing

PREPARE_WAIT_S = 1800  # another process may be downloading the same thing over a slow line
CONTENTS = ".contents.json"
MEND = "run `xiao-hei fetch-assets`, which mends the cache"

logger = logging.getLogger(__name__)


class _File(BaseModel):
    stamp: tuple[int, int]  # its size and the second of its last change, which is all that archives keep
    sha256: str


class _Contents(BaseModel):
    format: Literal["xiao_hei.cache"] = "xiao_hei.cache"
    version: Literal[1] = 1
    files: dict[str, _File]


def prepare_once(
    folder: Path,
    build: Callable[[Path], None],
    thorough: bool = False,
    is_whole: Callable[[Path], bool] = lambda _: False,
) -> Path:
    """Return `folder`, first having `build` fill it if it is absent or damaged.

    Only files that have been touched are read, unless `thorough`. Then `is_whole` judges a folder with no checksums.
    """
    if folder.is_dir() and not thorough and _fault(folder, False, is_whole) is None:
        return folder
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        if (
            folder.is_dir() and thorough and _fault(folder, True, is_whole) is None
        ):  # with no lock, in a read-only cache
            return folder
        try:
            with FileLock(folder.with_name(f".{folder.name}.lock"), timeout=PREPARE_WAIT_S):
                if folder.is_dir():
                    if (fault := _fault(folder, thorough, is_whole)) is None:
                        return folder
                    logger.warning("%s; making it again.", fault)
                _build(folder, build)
        except Timeout as error:
            raise InputError(f"another process is still preparing {folder}; let it finish, or end it") from error
    return folder


def sha256_of(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as content:
        while block := content.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _build(folder: Path, build: Callable[[Path], None]) -> None:
    prefix = f".{folder.name}.partial-"
    for abandoned in folder.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=folder.parent) as scratch:
        staged = Path(scratch) / folder.name
        staged.mkdir()
        build(staged)
        _note_contents(staged)
        if folder.is_dir():
            folder.rename(Path(scratch) / "replaced")
        staged.rename(folder)


def _fault(folder: Path, thorough: bool, is_whole: Callable[[Path], bool]) -> str | None:
    try:
        contents = _Contents.model_validate_json((folder / CONTENTS).read_bytes())
    except (OSError, ValidationError):
        if thorough and not is_whole(folder):
            return f"{folder} is damaged, or has no checksums to tell"
        if thorough:
            with suppress(CannotWrite):
                _note_contents(folder)
        return None
    touched = False
    for name, known in contents.files.items():
        try:
            stamp = _stamp(folder / name)
            if (thorough or stamp != known.stamp) and sha256_of(folder / name) != known.sha256:
                return f"{folder / name} is damaged"
        except OSError as error:
            return f"{folder / name} cannot be read ({error.strerror})"
        touched, known.stamp = touched or stamp != known.stamp, stamp
    if touched:  # as by a copy, which must not slow every start
        with suppress(CannotWrite):
            write_atomically(folder / CONTENTS, contents.model_dump_json())
    return None


def _note_contents(folder: Path) -> None:
    """What lies in subfolders is added as the cache is used, and is checked by what reads it."""
    files = (file for file in sorted(folder.iterdir()) if file.is_file() and not file.name.startswith("."))
    contents = _Contents(files={file.name: _File(stamp=_stamp(file), sha256=sha256_of(file)) for file in files})
    write_atomically(folder / CONTENTS, contents.model_dump_json())


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, int(status.st_mtime)
