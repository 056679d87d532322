"""Calls on several cores or machines. One whose worker is lost is made again on another."""

import logging
import multiprocessing
import os
import queue
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from xiao_hei_core.errors import InputError
from xiao_hei_core.terminal import guard_output

TRIES = 3  # a call that takes down so many workers is given up
CONNECT_S, NO_WORKERS_S = 15, 300.0
ENDING_S = 10.0  # for an interrupted worker to stop what it started
POLL_S = 1.0

Call = Callable[[], Any]  # it and its value must pickle
Outcomes = Generator[tuple[int, Any], None, None]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Failed:
    """In place of a call's value."""

    message: str
    bad_input: bool = False


def outcomes(calls: Sequence[Call], jobs: int = 1, scheduler: str | None = None) -> Outcomes:
    """Each call's number and value, as they come."""
    if scheduler is not None and calls:
        yield from _on_cluster(calls, scheduler)
    elif min(jobs, len(calls)) > 1:
        yield from _in_processes(calls, jobs)
    else:
        yield from enumerate(map(_attempt, calls))


def in_order(calls: Sequence[Call], jobs: int = 1) -> Iterator[Any]:
    early: dict[int, Any] = {}
    with closing(outcomes(calls, jobs)) as coming:
        for number in range(len(calls)):
            while number not in early:
                early.update([next(coming)])
            yield early.pop(number)


def _attempt(call: Call) -> Any:
    try:
        return call()
    except InputError as error:
        return Failed(str(error), bad_input=True)
    except Exception as error:  # one job's fault must not cost the others' results
        logger.exception("a job failed")
        return Failed(f"{type(error).__name__}: {error}")


def _in_processes(calls: Sequence[Call], jobs: int) -> Outcomes:
    """A pool of its own making, since the standard one breaks as a whole when one worker is killed."""
    context, waiting = multiprocessing.get_context("spawn"), [(number, 1) for number in range(len(calls))]
    workers: dict[Any, Any] = {}
    busy: dict[Any, tuple[int, int]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                if (line := next((line for line in workers if line not in busy), None)) is None:
                    line, far_end = context.Pipe()
                    workers[line] = context.Process(target=_work, args=(far_end,))
                    workers[line].start()
                    far_end.close()
                busy[line] = waiting.pop(0)
                with suppress(OSError):  # if it is lost, reading will tell
                    line.send(calls[busy[line][0]])
            for ready in busy.keys() & wait(list(busy)):
                number, tries = busy.pop(ready)
                try:
                    value = ready.recv()
                except (EOFError, OSError):
                    workers.pop(ready).join()
                    if tries < TRIES:
                        logger.warning("A worker was lost; its job starts again.")
                        waiting.insert(0, (number, tries + 1))
                        continue
                    value = Failed(f"{TRIES} workers were lost on it")
                yield number, value
    finally:
        for worker in workers.values():
            worker.terminate()
        for worker in workers.values():
            worker.join(ENDING_S)
            worker.kill()


def _work(line: Connection) -> None:
    def follow_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os.kill(os.getpid(), signal.SIGTERM)

    guard_output()
    signal.signal(signal.SIGINT, lambda *_: None)  # a terminal's Ctrl-C is for the parent to pass on, once
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=follow_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            line.send(_attempt(line.recv()))


def _on_cluster(calls: Sequence[Call], address: str) -> Outcomes:
    try:
        from distributed import Client
        from distributed import TimeoutError as Late
    except ImportError:
        raise InputError("--scheduler needs Dask; install it with: pip install 'xiao-hei[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error}); give one like tcp://host:8786") from None
    finished: queue.Queue[Any] = queue.Queue()
    with client:
        pending = {client.submit(_attempt, call, pure=False): number for number, call in enumerate(calls)}
        for future in pending:
            future.add_done_callback(finished.put)
        staffed_at = time.monotonic()
        while pending:
            try:
                future = finished.get(timeout=POLL_S)
                value = future.result(POLL_S * 30)
            except queue.Empty:
                staffed_at = time.monotonic() if client.status == "running" and client.nthreads() else staffed_at
                if time.monotonic() - staffed_at > NO_WORKERS_S:
                    raise InputError(
                        f"{address} has had no worker for {NO_WORKERS_S:.0f} s; start one, and run again"
                    ) from None
                continue
            except Late:  # its value was lost with its worker, and is being made again
                future.add_done_callback(finished.put)
                continue
            except (
                Exception
            ) as error:  # it took down too many workers, they lack this package, or the scheduler is gone
                value = Failed(f"{type(error).__name__}: {error}"[:400])
            yield pending.pop(future), value
            future.release()
