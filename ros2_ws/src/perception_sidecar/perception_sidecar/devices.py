"""Choosing between the GPU and the CPU."""

import logging
import os
import shutil
import warnings
from collections.abc import Callable
from typing import TypeVar

Loaded = TypeVar("Loaded")

log = logging.getLogger(__name__)


def on_gpu(load: Callable[[], Loaded]) -> Loaded | None:
    """What `load` puts on CUDA. None where there is no GPU, or with one line where it cannot be used."""
    # Asking torch would cost a machine with no GPU seconds and memory. A Jetson may lack nvidia-smi.
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1") or not any(map(shutil.which, ("nvidia-smi", "tegrastats"))):
        return None
    import torch

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            torch.ones(8, 8, device="cuda").matmul(torch.ones(8, 8, device="cuda")).cpu()  # too old a GPU fails here
        return load()
    except (RuntimeError, AssertionError, OSError) as error:
        log.warning("The GPU cannot be used (%s), so the CPU detects.", str(error).strip().partition("\n")[0][:160])
        return None
