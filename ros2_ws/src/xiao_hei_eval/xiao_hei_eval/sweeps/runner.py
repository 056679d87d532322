"""Jobs that each fill a folder and give a result. What an earlier run finished is not done again."""

import hashlib
import json
import logging
import tempfile
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from xiao_hei_core.files import room_kept, write_atomically
from xiao_hei_core.runs.claim import clear_folders, locked, saying_where
from xiao_hei_eval.sweeps.pools import Failed, outcomes

JOB_FILE, JOB_VERSION = "job.json", 1
_PACKAGES = ("xiao_hei_core", "perception_sidecar", "household_mcp_bridge", "xiao_hei_sim", "xiao_hei_eval")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    name: str  # of its folder
    inputs: object  # whose repr holds all that decides the result
    work: Callable[[Path], Any]  # it must pickle, and give what JSON can hold

    @property
    def key(self) -> str:
        return digest((self.inputs, _code_digest()))


def digest(inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def sweep(
    jobs: Sequence[Job],
    out: Path,
    workers: int = 1,
    scheduler: str | None = None,
    *,
    fresh: bool = False,
    start_from: Path | None = None,
) -> Generator[Any, None, None]:
    """Each job's result, or `Failed`, in order. A result is saved as soon as it comes."""
    with saying_where(out), locked(out):
        results = {} if fresh else {n: kept for n, job in enumerate(jobs) if (kept := _kept(job, out)) is not None}
        if results:
            logger.info("%d of %d are taken from the earlier run in %s", len(results), len(jobs), out)
        left = [number for number in range(len(jobs)) if number not in results]
        clear_folders(out, [jobs[number].name for number in left], start_from)
        calls = [
            partial(_on_worker, jobs[n].work, jobs[n].name)
            if scheduler
            else partial(_here, jobs[n].work, out / jobs[n].name)
            for n in left
        ]
        with closing(outcomes(calls, workers, scheduler)) as coming:
            for number in range(len(jobs)):
                while number not in results:
                    index, value = next(coming)
                    results[left[index]] = value if isinstance(value, Failed) else _keep(jobs[left[index]], out, *value)
                yield results.pop(number)


def _here(work: Callable[[Path], Any], folder: Path) -> tuple[Any, dict[str, bytes]]:
    (folder / JOB_FILE).unlink(missing_ok=True)  # of a folder that had to stay, since the run starts from it
    with room_kept(folder.parent):
        return work(folder), {}


def _on_worker(work: Callable[[Path], Any], name: str) -> tuple[Any, dict[str, bytes]]:
    """The folder comes back with the result, so no disk is shared."""
    with tempfile.TemporaryDirectory(prefix="xiao_hei_job_") as scratch:
        result = work(folder := Path(scratch) / name)
        return result, {
            str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()
        }


def _keep(job: Job, out: Path, result: Any, files: dict[str, bytes]) -> Any:
    for name, content in files.items():
        write_atomically(out / job.name / name, content)
    record = json.dumps({"format": "xiao_hei.job", "version": JOB_VERSION, "key": job.key, "result": result})
    write_atomically(out / job.name / JOB_FILE, record)
    return json.loads(record)["result"]


def _kept(job: Job, out: Path) -> Any:
    try:
        record = json.loads((out / job.name / JOB_FILE).read_bytes())
        return record["result"] if (record["version"], record["key"]) == (JOB_VERSION, job.key) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


@cache
def _code_digest() -> str:
    """A figure from other code is not resumed."""
    folders = [Path(spec.origin).parent for spec in map(find_spec, _PACKAGES) if spec and spec.origin]
    files = [
        file for folder in folders for file in sorted(folder.rglob("*")) if file.suffix in (".py", ".yaml", ".npz")
    ]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
