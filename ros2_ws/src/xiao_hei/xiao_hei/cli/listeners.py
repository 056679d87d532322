"""Whom `ask` and `chat` talk to: a saved scene, a simulated robot, or a running one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from xiao_hei.cli.options import MAX_SEED
from xiao_hei.cli.output import episode_status, progress
from xiao_hei.folders import run_folder

if TYPE_CHECKING:
    from xiao_hei.homes import Home
    from xiao_hei_core.language import Answer
    from xiao_hei_core.settings import Settings
    from xiao_hei_eval.episode import Episode

Saved = Annotated[Path | None, typer.Option("--scene", help="Answer from this saved scene, with no simulator.")]
Memory = Annotated[Path | None, typer.Option(metavar="DIR", help="Where the home and all that is taught are kept.")]
Guess = Annotated[bool, typer.Option("--guess", help="Always name the best candidate, however poorly it fits.")]
AnyHome = Annotated[str | None, typer.Option(help="studio, apartment (unset), house, or a YAML or .sh3d file.")]
AnySeed = Annotated[int | None, typer.Option(min=0, max=MAX_SEED, help="Chooses the plan and furniture.")]
AnyRobot = Annotated[str | None, typer.Option(help="rgbd (unset), panorama or manipulator.")]
_Json = dict[str, Any]


@dataclass(frozen=True)
class Simulated:
    """What is not given is as in the memory, or else the default."""

    home: str | None = None
    seed: int | None = None
    robot: str | None = None

    def given(self) -> _Json:
        return {name: value for name, value in vars(self).items() if value is not None}


def check_responder(settings: "Settings") -> None:
    if settings.talks_with_model:
        from xiao_hei_core.strategies import check_settings

        check_settings(settings)


def is_saved(settings: "Settings", scene: Path | None, simulated: Simulated) -> bool:
    """A memory that is of no simulator is talked to as it is."""
    from xiao_hei_core.runs.home import remembers
    from xiao_hei_core.world.memory import Memory as Kept

    earlier = Kept.load(settings.memory).simulated
    return scene is not None or (remembers(settings.memory) and earlier is None and not simulated.given())


@dataclass
class Listener:
    """A home, and the progress that is shown while it is asked."""

    home: "Home"
    on_tick: Callable[["Answer | None"], None] | None = None  # a simulator calls it, with the answer once there is one
    show: Callable[[str], None] | None = None

    def say(self, text: str, photos: Sequence[Path]) -> "Answer":
        from xiao_hei.homes import Saved as AtOnce

        with nullcontext() if isinstance(self.home, AtOnce) else progress("") as self.show:
            return self.home.ask(text, photos)


@contextmanager
def open_listener(
    settings: "Settings", scene: Path | None, simulated: Simulated, out: Path | None, learns: bool
) -> Iterator[Listener]:
    """Without `learns`, a saved scene is taught nothing unless it has a memory."""
    from xiao_hei import homes
    from xiao_hei_core.saved import open_saved

    def watch(episode: "Episode") -> None:
        if listener.show is not None:
            listener.show(episode_status(episode))
        if listener.on_tick is not None:
            listener.on_tick(episode.agent.answer)

    check_responder(settings)
    if is_saved(settings, scene, simulated):
        with open_saved(scene, settings, learns) as saved:
            yield Listener(homes.Saved(saved, settings))
    else:
        with homes.simulated(settings, simulated.given(), run_folder(out), watch) as simulator:
            yield (listener := Listener(simulator))


@contextmanager
def open_server(url: str, settings: "Settings") -> Iterator[Listener]:
    from xiao_hei.homes import running

    with running(url, settings) as robot:
        yield Listener(robot)
