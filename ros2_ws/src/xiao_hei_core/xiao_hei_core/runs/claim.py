"""One run at a time in a folder. The system frees a lock when its process ends, however that happens."""

import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

import psutil
from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import room_kept, write_atomically, writing
from xiao_hei_core.runs.earlier import holds_a_run, move_aside, set_aside

LOCK, LAUNCHER = ".xiao_hei.lock", ".xiao_hei.launcher"

logger = logging.getLogger(__name__)


class _Launcher(BaseModel):
    """A launch's nodes come and go, so between them the folder is its launcher's for as long as that lives."""

    format: Literal["xiao_hei.launcher"] = "xiao_hei.launcher"
    version: Literal[1] = 1
    pid: int
    started: float  # which tells it from a later process with the same number


@contextmanager
def locked(folder: Path) -> Iterator[bool]:
    """The folder is this process's for the block. Gives whether a launch has made it ready for this process."""
    busy = InputError(f"another run is using {folder}; let it finish, or choose another folder")
    with ExitStack() as stack:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / LOCK, timeout=0, thread_local=False))
            except Timeout:
                raise busy from None
        launcher, process = _launcher(folder), psutil.Process()
        if launcher is not None and launcher not in (process, *process.parents()):
            raise busy
        stack.enter_context(room_kept(folder))
        yield launcher not in (None, process)


@contextmanager
def claimed(folder: Path, writes: Collection[str], reads: Iterable[Path | None] = ()) -> Iterator[None]:
    """Locked, and with any earlier run moved aside: see `set_aside`."""
    with locked(folder):
        set_aside(folder, writes, reads)
        yield


@contextmanager
def saying_where(folder: Path) -> Iterator[None]:
    """After Ctrl-C, the last line says where the work is."""
    try:
        yield
    except KeyboardInterrupt:
        logger.warning("Interrupted; what was done so far is in %s", folder)
        raise


def clear_folders(parent: Path, names: Iterable[str], start_from: Path | None = None) -> None:
    """Move aside, whole, those of a sweep's folders that hold a run. The one that it starts from is copied."""
    used = [parent / name for name in names if holds_a_run(parent / name)]
    for folder in used:
        with locked(folder):
            pass
    copied = [each for each in used if start_from and start_from.resolve().is_relative_to(each.resolve())]
    if used:
        move_aside(parent, [each for each in used if each not in copied], copied)


def claim_for_launch(folder: Path, writes: Collection[str], reads: Iterable[Path | None], launcher_pid: int) -> None:
    """Make the folder ready for the nodes that a launcher will start, and refuse it to all others."""
    with claimed(folder, writes, reads):
        launcher = _Launcher(pid=launcher_pid, started=psutil.Process(launcher_pid).create_time())
        write_atomically(folder / LAUNCHER, launcher.model_dump_json())


def _launcher(folder: Path) -> psutil.Process | None:
    with suppress(OSError, ValueError, ValidationError, psutil.Error):
        noted = _Launcher.model_validate_json((folder / LAUNCHER).read_bytes())
        process = psutil.Process(noted.pid)
        if process.create_time() == noted.started and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None
