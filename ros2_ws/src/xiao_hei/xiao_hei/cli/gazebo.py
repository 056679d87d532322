"""`xiao-hei export-gazebo`. See docs/reference/gazebo.md."""

from pathlib import Path
from typing import Annotated

import typer

from xiao_hei.cli.options import Home, Json, Seed, load_settings
from xiao_hei.cli.output import print_json
from xiao_hei.folders import own_folder, run_folder


def export_gazebo(
    out: Annotated[Path, typer.Option(help="The folder for world.sdf, its meshes, robot.urdf and ros_gz_bridge.yaml.")],
    home: Home = "apartment",
    seed: Seed = 0,
    robot: Annotated[str, typer.Option(help="rgbd or manipulator.")] = "rgbd",
    as_json: Json = False,
) -> None:
    """Write a home and its robot as files for your own Gazebo. This needs no Gazebo."""
    from xiao_hei_core.runs.earlier import EXPORT
    from xiao_hei_core.scene.files import save_scene
    from xiao_hei_sim.bodies import body_named
    from xiao_hei_sim.gazebo.export import Export, check_robot
    from xiao_hei_sim.homes import load_home

    check_robot(robot)
    furnished, folder = load_home(home, seed, load_settings(), untidy=body_named(robot).has_arm), run_folder(out)
    with own_folder(folder, EXPORT, None):
        world = Export(folder, furnished, robot).write()
        save_scene(furnished.truth(), folder / "truth.json")
    if as_json:
        print_json({"world": str(world), "objects": len(furnished.pieces)})
    else:
        print(world)
