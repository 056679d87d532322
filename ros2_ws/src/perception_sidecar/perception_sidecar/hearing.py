"""Speech to text, by Whisper in a child process. It is always on this machine, wherever the detector is."""

import json
import subprocess
import sys
import threading
from concurrent.futures import wait
from contextlib import closing, suppress

import numpy as np

from xiao_hei_core.errors import InputError
from xiao_hei_core.processes import inherited_environment
from xiao_hei_core.threads import in_background

RATE, MAX_S = 16_000, 30  # Whisper hears no more at once
MAX_BYTES = 2 * RATE * MAX_S
QUIET, LEAST_S = 0.003, 0.15  # of full scale, and how long it must be louder: Whisper makes words up for silence
HEARING_S, FETCH_S = 300.0, 3600.0  # the first time, the model is fetched too


def fetch(model: str) -> None:
    """Raises `InputError` unless it can be had and hears."""
    with closing(Hearing(model, FETCH_S)) as hearing:
        hearing.words_in((8000 * np.sin(np.arange(RATE) / 6)).astype("<i2").tobytes())


class Hearing:
    def __init__(self, model: str, patience_s: float = HEARING_S) -> None:
        self._model, self._patience_s, self._lock = model, patience_s, threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def start(self) -> "subprocess.Popen[bytes]":
        """It takes some seconds to load, which may pass while a person speaks."""
        with self._lock:
            if self._child is None or self._child.poll() is not None:
                command = [sys.executable, "-m", "perception_sidecar.whisper", self._model]
                self._child = subprocess.Popen(
                    command,
                    env=inherited_environment(),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            return self._child

    def words_in(self, samples: bytes) -> str:
        """Of 16-bit samples at `RATE`, one call at a time."""
        if len(samples) % 2:
            raise InputError(f"speech is sent as 16-bit samples, {RATE} a second")
        if (np.abs(np.frombuffer(samples, "<i2") / 2**15) > QUIET).sum() < LEAST_S * RATE:
            return ""
        child = self.start()

        def ask() -> bytes:
            assert child.stdin is not None and child.stdout is not None
            with suppress(BrokenPipeError):  # its last words say why
                child.stdin.write(b"%d\n%s" % (len(samples), samples))
                child.stdin.flush()
            return child.stdout.readline()

        if not wait([reply := in_background(ask)], self._patience_s).done or not reply.result():
            self.close()
            raise InputError("the speech model gave no answer; try again, or type it")
        if "error" in (heard := json.loads(reply.result())):
            self.close()
            raise InputError(heard["error"])
        return str(heard["text"])

    def close(self) -> None:
        with self._lock:
            if self._child is not None:
                self._child.kill()
                self._child.wait()
