"""Ctrl-C and its like, held off while work is being saved."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
WINDING_UP_S = 10.0  # a signal that comes this long after the first is taken to mean that something hangs


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A signal that would end the process does so only after the block."""
    noted: list[int] = []
    try:
        with _handled(lambda number, _: noted.append(number)):
            yield
    finally:
        if noted:
            signal.raise_signal(noted[0])


@contextmanager
def interrupted_once() -> Iterator[None]:
    """The first signal is a `KeyboardInterrupt`. Those that follow it closely must not cut the winding up short."""
    deaf_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal deaf_until
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + WINDING_UP_S
            raise KeyboardInterrupt

    with _handled(interrupt):
        yield


@contextmanager
def _handled(handler: Callable[[int, Any], None]) -> Iterator[None]:
    """Only the main thread is ever interrupted. What is ignored, as under nohup, stays so."""
    numbers = ENDINGS if threading.current_thread() is threading.main_thread() else ()
    heeded = [number for number in numbers if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, earlier in before.items():
            if signal.getsignal(number) is handler:
                signal.signal(number, earlier)
