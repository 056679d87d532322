"""A benchmark's homes as the jobs of a sweep."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings
from xiao_hei_core.zones import log_zones
from xiao_hei_eval.sweeps.pools import Failed
from xiao_hei_eval.sweeps.runner import Job, sweep
from xiao_hei_eval.worker_settings import arrived, travelling
from xiao_hei_sim import HOMES, World, open_world
from xiao_hei_sim.bodies import body_named
from xiao_hei_sim.homes import load_home

Show = Callable[[str], None]
Progress = Callable[[str], AbstractContextManager[Show]]


@dataclass(frozen=True)
class Homes:
    home: str
    seeds: range
    robot: str
    workers: int = 1
    scheduler: str | None = None
    fresh: bool = False

    def measured(
        self, measure: Callable[..., Any], settings: Settings, out: Path, progress: Progress, **options: Any
    ) -> Iterator[Any]:
        """For each seed, `measure(world, settings, folder, show, **options)`: a module's function that gives JSON."""
        body_named(self.robot)
        written, settings = None, settings.model_copy(update={"memory": None})  # that is of another home
        if self.home not in HOMES:
            load_home(self.home, self.seeds[0], settings)  # a fault in it is named before anything is written
            written = Path(self.home).expanduser().read_bytes()
        log_zones(settings.keep_out_zones)
        shown = progress if self.workers == 1 and self.scheduler is None else _quietly
        same = self.home, written, self.robot, travelling(settings), options
        jobs = [
            Job(
                str(seed),
                (measure.__name__, seed, same, settings.start_from),
                partial(_work, measure, shown, seed, *same),
            )
            for seed in self.seeds
        ]
        with closing(
            sweep(jobs, out, self.workers, self.scheduler, fresh=self.fresh, start_from=settings.start_from)
        ) as results:
            for result in results:
                if isinstance(result, Failed):
                    raise (InputError if result.bad_input else RuntimeError)(result.message)
                yield result


def _work(
    measure: Callable[..., Any],
    progress: Progress,
    seed: int,
    home: str,
    written: bytes | None,
    robot: str,
    chosen: dict[str, Any],
    options: dict[str, Any],
    folder: Path,
) -> Any:
    settings = arrived(chosen)
    world = _world(home, written, seed, robot, settings)
    with progress(f"{home} {seed}") as show:
        return measure(world, settings, folder, show, **options)


def _world(home: str, written: bytes | None, seed: int, robot: str, settings: Settings) -> World:
    if written is None:
        return open_world(home, seed, robot, settings)
    with tempfile.TemporaryDirectory() as scratch:
        (file := Path(scratch, Path(home).name)).write_bytes(written)
        return open_world(str(file), seed, robot, settings)


def _quietly(_: str) -> AbstractContextManager[Show]:
    return nullcontext(lambda _: None)
