"""Writing files so that an interruption or a full disk leaves the old content or the new, never half."""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from xiao_hei_core.errors import InputError
from xiao_hei_core.interrupts import uninterrupted

RESERVE_BYTES = 8_000_000  # several times a large home's scene, map and report

_reserves: list[IO[bytes]] = []


class CannotWrite(InputError):
    """The disk is full, or the place cannot be written to."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """A failure in the block is a `CannotWrite`. A full disk frees what `room_kept` has kept."""
    try:
        yield
    except OSError as error:
        for reserve in _reserves.copy() if is_full(error) else ():
            reserve.close()
        cure = "free some space, or choose another folder" if is_full(error) else "choose another folder"
        raise CannotWrite(f"cannot write {path} ({error.strerror or error}); {cure}") from None


def is_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def room_kept(folder: Path) -> Iterator[None]:
    """Keep some of the disk back, so that a run that fills it can still be saved. The file for that has no name."""
    with writing(folder):
        reserve = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
    with reserve:
        with suppress(OSError):  # random, since some file systems store zeros in no space
            reserve.write(os.urandom(min(RESERVE_BYTES, shutil.disk_usage(folder).free // 3)))
        _reserves.append(reserve)
        try:
            yield
        finally:
            _reserves.remove(reserve)


def write_atomically(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_json(path: Path, content: object) -> None:
    write_atomically(path, json.dumps(content, indent=1) + "\n")


def append_whole(path: Path, content: bytes) -> None:
    """All of it is added, or none."""
    with writing(path):
        size = path.stat().st_size if path.exists() else 0
        try:
            with path.open("ab") as file:
                file.write(content)
        except OSError:
            os.truncate(path, size)
            raise


def save_all(*saves: Callable[[], object]) -> None:
    """A run's last writes, the most precious first. Neither Ctrl-C nor one that fails stops the others."""
    failures = []
    with uninterrupted():
        for save in saves:
            try:
                try:
                    save()
                except CannotWrite:  # which has freed the room that was kept
                    save()
            except CannotWrite as failure:
                failures.append(failure)
        if failures:
            raise failures[0]
