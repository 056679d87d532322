"""Running an exported model on the CPU."""

import os
import sys
from pathlib import Path

import onnxruntime

from xiao_hei_core.cache import MEND
from xiao_hei_core.errors import InputError

MAX_THREADS = 8  # beyond this the matrices are too small to share out


def open_model(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    options.intra_op_num_threads = min(MAX_THREADS, cores)
    # Spinning threads would take the core that the simulator and the brain need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors share no narrower class
        raise InputError(f"the cached model {path} does not load ({type(error).__name__}); {MEND}") from None
