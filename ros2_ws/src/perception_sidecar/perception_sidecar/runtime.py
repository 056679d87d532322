"""Running an exported model on the CPU."""

import os
import sys
from pathlib import Path

import onnxruntime

MAX_THREADS = 8  # beyond this the matrices are too small to share out


def open_model(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    options.intra_op_num_threads = min(MAX_THREADS, cores)
    # Spinning threads would take the core that the simulator and the brain need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
