"""Trials as the jobs of a sweep."""

import re
import secrets
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import room_kept, writing
from xiao_hei_core.runs.claim import saying_where
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_eval.harnesses.harness import Harness
from xiao_hei_eval.harnesses.trial import REPORT_FILE, run_trial
from xiao_hei_eval.sweeps.pools import Failed
from xiao_hei_eval.sweeps.runner import Job, digest, sweep
from xiao_hei_eval.tasks.files import read_task
from xiao_hei_eval.tasks.model import Task
from xiao_hei_eval.worker_settings import arrived, travelling


def run_one(task: Task, harness: Harness, settings: Settings, out: Path) -> Json:
    """Always a new trial."""
    harness.check_task(task)
    world, folder = task.world(settings), out / _name(task, harness.agent(settings), secrets.token_hex())
    with writing(out):
        folder.mkdir(parents=True)
    with saying_where(folder), room_kept(folder):
        return _with_report(run_trial(task, harness, settings, folder, world), out)


def run_many(
    folders: Sequence[Path],
    harnesses: Sequence[Harness],
    settings: Settings,
    out: Path,
    workers: int = 1,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Iterator[Json]:
    """A row for each task and harness, in order: its result, or an `error`."""
    twins = Counter[str]()
    planned = [row for folder in folders for row in _plan(folder, harnesses, settings, twins)]
    with closing(sweep([job for _, job in planned if job], out, workers, scheduler, fresh=fresh)) as results:
        for row, job in planned:
            if job is None:
                yield row
            elif isinstance(result := next(results), Failed):
                yield row | {"error": result.message}
            else:
                yield _with_report(result, out)


def _plan(
    folder: Path, harnesses: Sequence[Harness], settings: Settings, twins: Counter[str]
) -> Iterator[tuple[Json, Job | None]]:
    """`twins` counts the tasks so far by their content, so that an unchanged copy gets trials of its own."""
    try:
        task = read_task(folder)
        for harness in harnesses:
            harness.check_task(task)
    except InputError as error:
        yield {"task": folder.name, "error": str(error)}, None
        return
    twins[content := digest(sorted(task.files.items()))] += 1
    for harness in harnesses:
        agent, chosen = harness.agent(settings), travelling(settings)
        inputs = content, twins[content], harness, chosen
        job = Job(_name(task, agent, digest(inputs)), inputs, partial(_work, task, harness, chosen))
        yield {"task": task.spec.id, "agent": agent}, job


def _work(task: Task, harness: Harness, chosen: dict[str, Any], folder: Path) -> Json:
    harness.check(settings := arrived(chosen))
    shutil.rmtree(folder, ignore_errors=True)  # of a go at this same trial whose worker was lost
    return run_trial(task, harness, settings, folder)


def _name(task: Task, agent: str, token: str) -> str:
    return f"{task.spec.id}__{re.sub(r'[^A-Za-z0-9+.-]', '-', agent)[:60]}__{token[:6]}"


def _with_report(result: Json, out: Path) -> Json:
    return result | {"report": str(out / result["trial"] / REPORT_FILE)}
