"""`xiao-hei console`. See docs/reference/console.md."""

from typing import Annotated

import typer

from xiao_hei.cli.listeners import AnyHome, AnyRobot, AnySeed, Memory, Saved, Simulated, check_responder, is_saved
from xiao_hei.cli.options import Out, load_settings
from xiao_hei.folders import run_folder
from xiao_hei_core.errors import InputError

Port = Annotated[int | None, typer.Option(min=0, max=65535, help="Unset, 8770, or a free one if that is taken.")]


def console(
    home: AnyHome = None,
    seed: AnySeed = None,
    robot: AnyRobot = None,
    scene: Saved = None,
    memory: Memory = None,
    host: Annotated[str, typer.Option(help="Any but loopback needs XIAO_HEI_CONSOLE_TOKEN.")] = "127.0.0.1",
    port: Port = None,
    out: Out = None,
) -> None:
    """Serve a page from which to watch, ask, teach and stop a simulated robot, or to look at a saved home."""
    from xiao_hei import live

    settings, simulated = load_settings(memory=memory), Simulated(home, seed, robot)
    if scene is not None and simulated.given():
        raise InputError("give only one of --scene, and --home with --seed and --robot")
    check_responder(settings)
    if is_saved(settings, scene, simulated):
        live.serve_saved(settings, scene, (host, port), _announce)
    else:
        live.serve_simulator(settings, simulated.given(), run_folder(out), (host, port), _announce)


def _announce(url: str) -> None:
    print(f"The console is at {url}\nCtrl-C ends it.", flush=True)
