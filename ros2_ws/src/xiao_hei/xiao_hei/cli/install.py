"""`xiao-hei fetch-assets`, `doctor` and `sidecar`."""

import os
from typing import Annotated

import typer

from perception_sidecar import DEFAULT_PORT
from xiao_hei.cli.options import Json, load_settings
from xiao_hei.cli.output import print_json


def fetch_assets(
    speech: Annotated[bool, typer.Option("--speech", help="Also Whisper, for the console: 300 MB.")] = False,
    as_json: Json = False,
) -> None:
    """Download and prepare the furniture and the detector, or mend them. After this, runs need no network."""
    from perception_sidecar import detectors, hearing
    from xiao_hei_sim import furniture
    from xiao_hei_sim.furniture.library import program_jar
    from xiao_hei_sim.raycast import has_open3d

    settings = load_settings()
    if has_open3d():  # or there is no simulator to furnish
        furniture.prepare(settings, thorough=True)
        if settings.furniture_dir is None:  # or there may be no apt
            program_jar(settings, thorough=True)
    detectors.prepare(settings, thorough=True)
    if speech:
        hearing.fetch(settings.speech_model)
    if as_json:
        print_json({"cache_dir": str(settings.cache_dir)})
    else:
        ready = "furniture and the detector are" if has_open3d() else "detector is"
        print(f"The {ready} ready in {settings.cache_dir}")


def doctor(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME:=VALUE]...", help="Those of `launch robot`. With any, a robot must be there."),
    ] = None,
    seconds: Annotated[int, typer.Option(min=2, max=600, help="How long to listen to the robot.")] = 4,
    as_json: Json = False,
) -> None:
    """Check the install and any robot that is running, and say how to mend what is wrong."""
    from xiao_hei.doctor import examine
    from xiao_hei.launching.arguments import split_arguments

    failed = False
    for finding in examine(split_arguments(arguments or []), seconds):
        failed |= finding.state == "failed"
        if as_json:
            print_json(finding._asdict())
        else:
            print(f"{finding.state:8}{finding.check}: {finding.detail}", flush=True)
    raise typer.Exit(int(failed))


def sidecar(
    host: Annotated[str, typer.Option(help="Any but loopback needs XIAO_HEI_PERCEPTION_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = DEFAULT_PORT,
) -> None:
    """Serve the detector over HTTP, for runs on this machine or another."""
    from perception_sidecar.detectors import sidecar_python
    from perception_sidecar.process import sidecar_environment

    settings = load_settings()
    python = str(sidecar_python(settings))
    command = [python, "-m", "perception_sidecar", f"--host={host}", f"--port={port}"]
    os.execve(python, command, sidecar_environment(settings))
