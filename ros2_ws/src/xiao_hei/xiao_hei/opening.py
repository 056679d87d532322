"""Opening a home from Python. `settings` are the XIAO_HEI_ variables, in lower case and without that prefix."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from xiao_hei.folders import own_folder
from xiao_hei.homes import Home, Saved, Simulator, running, simulated
from xiao_hei_core.errors import InputError
from xiao_hei_core.runs.home import remembers
from xiao_hei_core.saved import SavedHome, open_saved
from xiao_hei_core.settings import load_settings


def open_simulator(
    home: str | Path | None = None,
    seed: int | None = None,
    robot: str | None = None,
    *,
    out: str | Path | None = None,
    **settings: Any,
) -> AbstractContextManager[Simulator]:
    """`home` is studio, apartment, house, or a YAML or .sh3d file. With no `out`, no run folder is written."""
    given = {"home": home and str(home), "seed": seed, "robot": robot}
    given = {name: value for name, value in given.items() if value is not None}
    return simulated(load_settings(**settings), given, _folder(out))


@contextmanager
def open_scene(path: str | Path | None = None, **settings: Any) -> Iterator[Home]:
    """A scene's file or a run's folder, which is never changed; or, with only `memory`, what that holds."""
    chosen, file = load_settings(**settings), None if path is None else Path(path).expanduser()
    if file is None and not remembers(chosen.memory):
        raise InputError("give a scene's file, or a memory that holds a home")
    with open_saved(file, chosen, learns=True) as home:
        yield Saved(home, chosen)


@contextmanager
def open_recording(path: str | Path, *, out: str | Path | None = None, **settings: Any) -> Iterator[Home]:
    """Maps a bag, a folder of posed RGB-D images or a phone scan, which takes a while."""
    from perception_sidecar.client import open_detector
    from xiao_hei_app.recordings import read_recording
    from xiao_hei_core.replay import replay
    from xiao_hei_core.runs.earlier import AGENT

    chosen, file = load_settings(**settings).model_copy(update={"memory": None}), Path(path).expanduser()
    readings, folder = read_recording(file, chosen), _folder(out)
    with (
        own_folder(folder, AGENT, chosen.start_from, file) if folder else nullcontext(),
        open_detector(chosen) as detector,
    ):
        scene = replay(readings, detector, chosen, folder)
    home = Saved(SavedHome(scene, chosen, learns=True), chosen)
    home.report = folder and folder / "report.html"
    yield home


def open_robot(url: str = "http://127.0.0.1:8765/mcp", **settings: Any) -> AbstractContextManager[Home]:
    """One that was launched with mode:=mcp, or a simulator behind `xiao-hei mcp --http`."""
    return running(url, load_settings(**settings))


def _folder(out: str | Path | None) -> Path | None:
    return None if out is None else Path(out).expanduser().absolute()
