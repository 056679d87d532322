"""`xiao-hei bench launched`. See docs/benchmarks.md."""

from typing import Annotated

import typer

from xiao_hei.cli.options import Fresh, Home, Json, Out, Robot, Seeds, load_settings, seed_range
from xiao_hei.cli.output import print_json, print_table, progress, remark
from xiao_hei.folders import run_folder


def launched(
    seeds: Seeds = "0-4",
    home: Home = "apartment",
    robot: Robot = "rgbd",
    simulator: Annotated[str, typer.Option(help="embedded or gazebo.")] = "embedded",
    find: Annotated[str, typer.Option(help="The kind of object to ask for.")] = "sofa",
    slow: Annotated[float, typer.Option(min=0, max=30, help="Slow the detector to so many seconds a picture.")] = 0,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Launch the whole ROS 2 stack in each home, one at a time, ask for an object, and time it."""
    from xiao_hei_eval.benchmarks.launched import find_launched
    from xiao_hei_eval.sweeps.homes import Homes

    settings, homes, rows = load_settings(), Homes(home, seed_range(seeds), robot, fresh=fresh), []
    options = {"simulator": simulator, "label": find, "slowed_s": slow}
    for row in homes.measured(find_launched, settings, run_folder(out), progress, **options):
        rows.append(row)
        if as_json:
            print_json(row)
    if not as_json:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    remark(f"Found in {sum(row['found'] for row in rows)} of {len(rows)} [detector: {settings.detector}]")
