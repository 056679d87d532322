"""Runs a program so that nothing of it outlives the trial, even if it detaches children or the trial is killed.

The trial holds this process's stdin open; its end is the order to stop. The arguments are the file that the program
reads as its own stdin, the seconds that it gets to end by itself, and the program.
"""

import ctypes
import os
import select
import subprocess
import sys
from contextlib import suppress

import psutil

POLL_S = 0.02
MAX_LOG_BYTES = 20_000_000  # then the log starts again, or a program that babbles would fill the disk
NOT_STARTED, SIGNALLED = 127, 128  # exit statuses, as a shell gives them
_PR_SET_CHILD_SUBREAPER = 36


def main(input_file: str, grace_s: str, *program: str) -> int:
    getattr(ctypes.CDLL(None), "prctl", lambda *_: 0)(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # orphans come here
    try:
        child = subprocess.Popen(program, stdin=os.open(input_file, os.O_RDONLY), start_new_session=True)
    except OSError as error:
        print(f"cannot start {program[0]}: {error.strerror}", file=sys.stderr)
        return NOT_STARTED
    while child.poll() is None and not select.select([sys.stdin], [], [], POLL_S)[0]:
        if os.fstat(sys.stdout.fileno()).st_size > MAX_LOG_BYTES:
            os.ftruncate(sys.stdout.fileno(), 0)
    child.terminate()
    with suppress(subprocess.TimeoutExpired):
        child.wait(float(grace_s))
    child.kill()
    status = child.wait()
    while left := psutil.Process().children(recursive=True):
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        os.wait()
    return status if status >= 0 else SIGNALLED - status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
