"""Running an exported model on the CPU."""

import os
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

import onnxruntime

from xiao_hei_core.cache import MEND
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array

MAX_THREADS = 8  # beyond this the matrices are too small to share out
MOST_AT_ONCE = 4

_running: set[int] = set()  # the threads that are in any model


def cores() -> int:
    return min(MAX_THREADS, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def at_once() -> int:
    return min(MOST_AT_ONCE, cores())


class Model:
    """A picture that comes alone gets all cores. Those that come together get a share each, which wastes less."""

    def __init__(self, path: Path) -> None:
        self._path, self._sessions = path, {cores(): open_model(path)}
        self._lock = threading.Lock()

    def run(self, inputs: Mapping[str, Array]) -> list[Array]:
        _running.add(threading.get_ident())
        try:
            threads = cores() // at_once() if len(_running) > 1 else cores()
            with self._lock:
                if threads not in self._sessions:
                    self._sessions[threads] = open_model(self._path, threads)
            return list(self._sessions[threads].run(None, inputs))
        finally:
            _running.remove(threading.get_ident())


def open_model(path: Path, threads: int | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or cores()
    # Spinning threads would take the core that the simulator and the brain need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors share no narrower class
        raise InputError(f"the cached model {path} does not load ({type(error).__name__}); {MEND}") from None
