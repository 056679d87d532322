"""Starting an outside program under the guardian."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

GUARDIAN = Path(__file__).with_name("guardian.py")
CLEARING_S = 30.0  # for the guardian to kill what is left, on a loaded machine
TAIL_BYTES = 4000


@contextmanager
def guarded(
    program: Sequence[str],
    log: Path,
    environment: Mapping[str, str],
    *,
    reading: Path = Path(os.devnull),
    folder: Path | None = None,
    grace_s: float = 1.0,
) -> Iterator["subprocess.Popen[bytes]"]:
    """When the block ends, so has the program with all that it started. It gets SIGTERM, and `grace_s` to heed that."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            [sys.executable, GUARDIAN, reading, str(grace_s), *program],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            cwd=folder,
            env=environment,
            start_new_session=True,  # a terminal's Ctrl-C must not end the guardian before its work
        )
    try:
        yield process
    finally:
        process.communicate(timeout=grace_s + CLEARING_S)


def resident_mb(pid: int) -> float:
    """The memory of all that a process has started."""
    total = 0
    for member in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total / 1e6


def tail(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - TAIL_BYTES))
        return file.read().decode(errors="replace").strip()


def last_line(log: Path) -> str:
    return tail(log).rpartition("\n")[2][:300]
