"""The `xiao-hei` command. Each command imports what it needs when it runs, so that the others start at once."""

import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from xiao_hei.cli import (
    ask,
    bench,
    chat,
    console,
    gazebo,
    goals,
    household,
    install,
    launch,
    launched,
    replay,
    tasks,
    trials,
)
from xiao_hei.cli.export import export
from xiao_hei.cli.output import Remarks
from xiao_hei.cli.plugins import plugins
from xiao_hei.cli.real import real
from xiao_hei.cli.soak import soak
from xiao_hei.cli.speed import speed
from xiao_hei_core.errors import InputError
from xiao_hei_core.files import is_full
from xiao_hei_core.interrupts import interrupted_once
from xiao_hei_core.paths import check_tilde
from xiao_hei_core.terminal import guard_output

BAD_INPUT, INTERRUPTED = 2, 130

app = typer.Typer(
    help="Talk to a home robot: it explores, builds a 3D scene graph, and finds, counts and drives by plain language.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"xiao-hei {version('xiao-hei')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


app.command()(ask.ask)
app.command()(chat.chat)
app.command()(console.console)
app.command()(launch.launch)
app.command()(replay.replay)
app.command()(export)
app.command()(household.mcp)
app.command()(goals.do)
bench.app.command()(real)
bench.app.command()(household.cleanup)
bench.app.command()(household.replies)
bench.app.command()(goals.goals)
bench.app.command()(soak)
bench.app.command()(speed)
bench.app.command()(launched.launched)
app.command()(gazebo.export_gazebo)
app.add_typer(bench.app, name="bench")
app.add_typer(tasks.app, name="tasks")
app.command()(trials.run)
app.command(context_settings=trials.PASSING_ALL_ON)(trials.robo)
app.command()(plugins)
app.command()(install.fetch_assets)
app.command()(install.doctor)
app.command()(install.sidecar)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a user's words, in a terminal that lacks their letters
    guard_output()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin, on cores that the detector needs
    logging.basicConfig(format="%(message)s", handlers=[Remarks()])
    for package in (
        "xiao_hei",
        "xiao_hei_core",
        "xiao_hei_app",
        "xiao_hei_console",
        "xiao_hei_sim",
        "xiao_hei_eval",
        "perception_sidecar",
        "household_mcp_bridge",
    ):
        logging.getLogger(package).setLevel(logging.INFO)
    with interrupted_once():
        try:
            return _run(list(sys.argv[1:] if arguments is None else arguments))
        finally:
            if arguments is None:  # the process is on its way out, where a Ctrl-C would only be a traceback
                signal.signal(signal.SIGINT, signal.SIG_IGN)


def _run(arguments: list[str]) -> int:
    try:
        for word in arguments:
            check_tilde(word.partition("=")[2] if word.startswith("--") else word)
        return int(app(arguments or ["--help"], prog_name="xiao-hei", standalone_mode=False) or 0)
    except InputError as error:
        return _refuse(str(error))
    except typer.TyperException as error:
        return _refuse(f"{error.format_message()} (--help lists what is valid)")
    except (typer.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except OSError as error:  # from a library's own files, or from stdout
        if not is_full(error):
            raise
        return _refuse(f"cannot write {error.filename or 'a file'} ({error.strerror}); free some space")


def _refuse(message: str) -> int:
    print(f"xiao-hei: {' '.join(message.splitlines())}", file=sys.stderr)
    return BAD_INPUT
