"""Results go to stdout; progress and remarks go to stderr."""

import json
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Column, Table
from rich.text import Text

from xiao_hei.wording import answer_in_words
from xiao_hei_core.terminal import guard_output, one_line, unguarded

if TYPE_CHECKING:
    from xiao_hei_eval.episode import Episode
    from xiao_hei_eval.questions_file import Row

LOG_EVERY_S = 15.0  # where stderr is a file or a pipe


def remark(text: object) -> None:
    print(text, file=sys.stderr, flush=True)


class Remarks(logging.Handler):
    """Logs to whatever stderr is by then, so that a line goes above a spinner and not through it."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # nobody is listening any more
            remark(self.format(record))


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(result), flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*(Column(_plain(heading)) for heading in headings), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(_plain(f"{cell:.2f}" if isinstance(cell, float) else str(cell)) for cell in row))
    Console(file=unguarded(sys.stdout)).print(table)


def print_rows(rows: Iterable["Row"], as_json: bool) -> None:
    """The answers to a questions file as they come, then the score."""
    from xiao_hei_eval.questions_file import score

    def shown(row: "Row") -> "Row":
        if as_json:
            print_json(row.result)
        else:
            verdict = {None: "", True: " [right]", False: " [wrong]"}[row.correct]
            print(f"{row.number}: {row.result.get('error') or answer_in_words(row.result)}{verdict}")
        return row

    remark(score(map(shown, rows)))


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows how things stand: in place on a terminal, and now and then in a log."""
    console, logged_at = Console(file=unguarded(sys.stderr)), time.monotonic()

    def log(text: str) -> None:
        nonlocal logged_at
        if time.monotonic() - logged_at >= LOG_EVERY_S:
            logged_at = time.monotonic()
            remark(text)

    if console.is_terminal:
        spinner = Spinner("dots", _plain(first))
        with Live(spinner, console=console, transient=True, redirect_stdout=unguarded(sys.stdout).isatty()):
            guard_output()  # rich has put in streams of its own, which obey colour codes
            yield lambda text: spinner.update(text=_plain(text))
    else:
        if first:
            remark(first)
        yield log


def _plain(text: str) -> Text:
    """Shown as it is written: neither rich's markup nor a control code in it is obeyed."""
    return Text(one_line(text))


def episode_status(episode: "Episode") -> str:
    agent, world = episode.agent, episode.world
    objects, waypoint = len(agent.world.scene().objects), agent.control.base.waypoint
    doing = f"{agent.phase} ({waypoint.reason})" if waypoint else agent.phase
    return f"{world.home.name} {world.seed}: {agent.problem or doing}, {world.time:.0f} s, {objects} objects"
