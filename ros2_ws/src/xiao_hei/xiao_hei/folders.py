"""The folder that a run writes to."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path


def run_folder(out: Path | None) -> Path:
    from xiao_hei_app.options import new_run_folder

    return new_run_folder() if out is None else out.expanduser().absolute()


@contextmanager
def own_folder(folder: Path, writes: Collection[str], start_from: Path | None, *reads: Path | None) -> Iterator[None]:
    """This run's alone for the block. Enter it when the input has been checked: it moves an earlier run aside."""
    from xiao_hei_core.perception.atlas import read_earlier
    from xiao_hei_core.runs.claim import claimed, saying_where

    read_earlier(start_from)
    with saying_where(folder), claimed(folder, writes, (start_from, *reads)):
        yield
