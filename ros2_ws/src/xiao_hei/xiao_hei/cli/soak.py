"""`xiao-hei bench soak`."""

from typing import Annotated

import typer

from xiao_hei.cli.options import Home, Json, Out, Seed, load_settings
from xiao_hei.cli.output import print_json, print_table, remark
from xiao_hei.folders import own_folder, run_folder
from xiao_hei_core.errors import InputError


def soak(
    minutes: Annotated[float, typer.Option(min=0.05, max=10_000, help="How long new questions keep coming.")] = 60,
    kill_every: Annotated[float, typer.Option(min=0.05, max=10_000, help="Minutes between kills of the sidecar.")] = 10,
    home: Home = "apartment",
    seed: Seed = 0,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Keep the launched ROS 2 stack answering while its sidecar is killed, and watch its memory."""
    from xiao_hei.launching.plans import check_ros

    if not minutes + kill_every > 0:
        raise InputError("--minutes and --kill-every are numbers of minutes, and nan is none")
    check_ros()
    from xiao_hei.soak import soak
    from xiao_hei_core.runs.earlier import AGENT, SIMULATED

    settings, folder = load_settings(), run_folder(out)
    with own_folder(folder, (*AGENT, *SIMULATED), settings.start_from):
        pass  # before the log is opened; from then on the folder is the launch's
    remark(f"The launch's log is {folder / 'launch.log'}")
    for row in soak(home, seed, minutes, kill_every, settings, folder):
        if as_json:
            print_json(row)
        elif "passed" in row:
            print_table(("figure", "value"), row.items())
        else:
            print(
                f"{row['minute']:5.1f} min {'answered' if row['answered'] else 'UNANSWERED'}: {row['question']}",
                flush=True,
            )
    raise typer.Exit(int(not row["passed"]))
