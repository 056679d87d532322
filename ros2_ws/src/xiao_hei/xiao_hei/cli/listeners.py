"""Whom `ask` and `chat` talk to: a saved scene, a simulated robot, or a running one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from xiao_hei.cli.console import episode_status, progress, remark
from xiao_hei.cli.options import MAX_SEED, own_folder, run_folder
from xiao_hei_core.errors import InputError

if TYPE_CHECKING:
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


@dataclass
class Listener:
    say: Callable[[str, Sequence[Path]], _Json]  # it returns when the robot is at rest again
    stop: Callable[[], object] = lambda: None
    report: Path | None = None
    on_tick: Callable[[_Json | None], None] | None = None  # a simulator calls it, with the answer once there is one


def check_responder(settings: "Settings") -> None:
    if settings.responder == "scene_claude":
        from xiao_hei_core.strategies import check_settings

        check_settings(settings)


@contextmanager
def open_listener(
    settings: "Settings", scene: Path | None, simulated: Simulated, out: Path | None, first: str | None = None
) -> Iterator[Listener]:
    """`first` is the one sentence that will be said, if there is only one."""
    from xiao_hei_core.runs.home import remembers
    from xiao_hei_core.world.memory import Memory as Kept

    check_responder(settings)
    earlier = Kept.load(settings.memory).simulated
    if scene is not None or (remembers(settings.memory) and earlier is None and not simulated.given()):
        with _saved(scene, settings, learns=first is None) as listener:
            yield listener
    else:
        with _simulator(settings, simulated, earlier or {}, out, first) as listener:
            yield listener


@contextmanager
def open_server(url: str, settings: "Settings") -> Iterator[Listener]:
    from xiao_hei.cli.goals import open_bridge

    with open_bridge(url, settings, needs=("ask", "wait")) as call:

        def say(text: str, photos: Sequence[Path]) -> _Json:
            if photos:
                raise InputError("photos cannot be sent to a running robot; teach its memory with ask --photo")
            with progress(""):
                reply = call("ask", {"question": text})
            if not reply.get("ok"):
                raise InputError(reply.get("recovery_hint") or reply.get("text") or "the robot gave no answer")
            return dict(reply["answer"])

        try:
            yield Listener(say, lambda: call("stop", {}))
        except KeyboardInterrupt:
            call("stop", {})
            raise


@contextmanager
def _saved(file: Path | None, settings: "Settings", learns: bool) -> Iterator[Listener]:
    from xiao_hei_core.saved import open_saved

    def opened() -> Any:
        from perception_sidecar.client import open_detector

        return open_detector(settings)

    with open_saved(file, settings, learns) as home:
        yield Listener(lambda text, photos: (home.show(text, photos, opened) if photos else home.ask(text)).to_json())


@contextmanager
def _simulator(
    settings: "Settings", simulated: Simulated, earlier: _Json, out: Path | None, first: str | None
) -> Iterator[Listener]:
    from xiao_hei_core.strategies import check_sentence, check_settings
    from xiao_hei_core.zones import log_zones

    check_settings(settings)
    if first is not None and (refusal := check_sentence(first, settings)) is not None:
        yield Listener(lambda *_: refusal.to_json())
        return
    from xiao_hei_core.runs.earlier import AGENT, SIMULATED
    from xiao_hei_eval.episode import open_episode
    from xiao_hei_sim import HOMES, open_world

    chosen: _Json = {"home": "apartment", "seed": 0, "robot": "rgbd"} | earlier | simulated.given()
    folder = run_folder(out)
    if (
        earlier.get("home") in HOMES
        and chosen["home"] in HOMES
        and any(chosen[k] != earlier[k] for k in ("home", "seed"))
    ):
        raise InputError(
            f"{settings.memory} remembers {earlier['home']} {earlier['seed']}; give each home its own memory"
        )
    world, show = open_world(chosen["home"], chosen["seed"], chosen["robot"], settings), None
    log_zones(settings.keep_out_zones)

    def watch(episode: "Episode") -> None:
        if show is not None:
            show(episode_status(episode))
        if listener.on_tick is not None:
            listener.on_tick(episode.agent.answer.to_json() if episode.agent.answer else None)

    def say(text: str, photos: Sequence[Path]) -> _Json:
        nonlocal show
        with progress("") as show:
            return episode.ask(text, photos=photos).to_json()

    remark(f"Starting the detector {settings.detector}")
    with (
        own_folder(folder, (*AGENT, *SIMULATED), settings.start_from),
        open_episode(world, settings, folder, watch) as episode,
    ):
        home = chosen["home"] if chosen["home"] in HOMES else str(Path(chosen["home"]).expanduser().absolute())
        episode.agent.world.memory.simulated = chosen | {"home": home}
        listener = Listener(say, episode.agent.cancel, folder / "report.html")
        yield listener
