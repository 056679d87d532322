"""`xiao-hei chat`. See docs/reference/talking.md."""

import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from xiao_hei.cli.listeners import (
    AnyHome,
    AnyRobot,
    AnySeed,
    Guess,
    Listener,
    Memory,
    Saved,
    Simulated,
    open_listener,
    open_server,
)
from xiao_hei.cli.options import Json, Out, load_settings
from xiao_hei.cli.output import print_json, remark
from xiao_hei_core.errors import InputError
from xiao_hei_core.files import CannotWrite, writing
from xiao_hei_core.terminal import one_line

MAX_LINE, HISTORY_LINES = 20_000, 500
_PHOTO = re.compile(
    r"""(?i)"([^"]+\.(?:jpe?g|png|webp))"|(?<!\w)'([^']+\.(?:jpe?g|png|webp))'|(\S+\.(?:jpe?g|png|webp))\b"""
)


class _Stopped(BaseException):
    """By Ctrl-C. No handler in the stack may take it for a fault to recover from."""


def chat(
    home: AnyHome = None,
    seed: AnySeed = None,
    robot: AnyRobot = None,
    scene: Saved = None,
    server: Annotated[str | None, typer.Option(metavar="URL", help="A running robot's bridge.")] = None,
    memory: Memory = None,
    guess: Guess = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Talk with a robot, a sentence a line. Ctrl-C stops the base, and Ctrl-D ends the chat."""
    settings, simulated = load_settings(memory=memory, guess=guess or None), Simulated(home, seed, robot)
    if (server is not None) + (scene is not None) + bool(simulated.given()) > 1:
        raise InputError("give only one of --server, --scene, and --home with --seed and --robot")
    if server is not None and (memory or guess):
        raise InputError("a running robot has its own memory and settings; launch it with memory:=DIR or guess:=true")
    with (
        open_listener(settings, scene, simulated, out, learns=True)
        if server is None
        else open_server(server, settings) as listener
    ):
        for line in _typed(settings.memory) if sys.stdin.isatty() else _piped():
            if line.strip():
                _reply(line.strip(), listener, as_json)
    if listener.home.report:
        remark(f"Report: {listener.home.report}")


def _reply(line: str, listener: Listener, as_json: bool) -> None:
    from xiao_hei_core.language import Answer

    told = ""

    def tell(answer: Answer | None) -> None:
        """An answer comes before the drive, which may add to it."""
        nonlocal told
        if answer and not as_json and answer.say != told:
            print(one_line(answer.say.removeprefix(told).strip()), flush=True)
            told = answer.say

    photos = [Path("".join(each)).expanduser() for each in _PHOTO.findall(line[:MAX_LINE])]
    try:
        with _stoppable(listener, tell):
            answer = listener.say(_PHOTO.sub("", line[:MAX_LINE]).strip(" :,") if photos else line, photos)
    except _Stopped:
        listener.home.stop()
        answer = Answer(type="noted", say="I have stopped.")
    except CannotWrite:
        raise
    except InputError as error:
        answer = Answer(type="cannot", say=f"{str(error)[:1].upper()}{str(error)[1:]}.")
    print_json(answer.to_json()) if as_json else tell(answer)


@contextmanager
def _stoppable(listener: Listener, tell: Any) -> Iterator[None]:
    """At a terminal, Ctrl-C ends only the sentence. A simulator finishes its tick first, or its map would be torn."""
    pressed = False

    def on_tick(answer: object) -> None:
        if pressed:
            raise _Stopped
        tell(answer)

    def on_signal(*_: object) -> None:
        nonlocal pressed
        if pressed or listener.home.report is None:
            raise KeyboardInterrupt if pressed else _Stopped
        pressed = True

    listener.on_tick, before = on_tick, signal.getsignal(signal.SIGINT)
    if sys.stdin.isatty():
        signal.signal(signal.SIGINT, on_signal)
    try:
        yield
    finally:
        if sys.stdin.isatty():
            signal.signal(signal.SIGINT, before)


def _piped() -> Iterator[str]:
    while line := sys.stdin.buffer.readline(MAX_LINE):
        yield line.decode("utf-8-sig", "surrogateescape")
        while line and not line.endswith(b"\n"):  # the rest of one that has been refused for its length
            line = sys.stdin.buffer.readline(MAX_LINE)


def _typed(memory: Path | None) -> Iterator[str]:
    import readline

    history = memory and memory / "history.txt"
    readline.set_history_length(HISTORY_LINES)
    if history and history.exists():
        readline.read_history_file(history)
    remark('Ask me where something is, or say "what can you do?". Ctrl-C stops me, and Ctrl-D ends the chat.')
    with suppress(EOFError):
        while (line := input("> " * sys.stdout.isatty())).strip().lower() not in ("quit", "exit"):
            if history:
                with writing(history):
                    readline.write_history_file(history)
            yield line
