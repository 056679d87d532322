"""`xiao-hei export`. See docs/reference/formats.md."""

from pathlib import Path
from typing import Annotated

import typer

from xiao_hei.cli.options import Json
from xiao_hei.cli.output import print_json
from xiao_hei_core.errors import InputError


def export(
    scene: Annotated[Path, typer.Argument(help="A scene's file, or a run's or a memory's folder.")],
    to: Annotated[Path, typer.Option(help="By its suffix: .graphml, .sparkdsg or .json (Spark-DSG), .glb or .csv.")],
    as_json: Json = False,
) -> None:
    """Write a scene graph for other programs."""
    from xiao_hei_core.scene.export import export_scene
    from xiao_hei_core.scene.files import load_scene

    file = scene.expanduser() / "scene.json" if scene.expanduser().is_dir() else scene.expanduser()
    loaded, to = load_scene(file), to.expanduser()
    if to.exists() and to.samefile(file):
        raise InputError(f"--to {to} is the scene itself; choose another name")
    export_scene(loaded, to)
    if as_json:
        print_json({"file": str(to), "objects": len(loaded.objects), "rooms": len(loaded.rooms)})
    else:
        print(f"Wrote {len(loaded.objects)} objects to {to}")
