"""`xiao-hei launch`."""

from typing import Annotated

import typer

from xiao_hei.cli.options import Json


def launch(
    name: Annotated[str, typer.Argument(metavar="sim|robot|replay")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...")] = None,
    as_json: Json = False,
) -> None:
    """Run the nodes of `ros2 launch xiao_hei NAME.launch.py`, without the ros2 command."""
    from xiao_hei.launching import run

    raise typer.Exit(run(name, arguments or [], json_output=as_json))
