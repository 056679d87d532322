"""`xiao-hei mcp`, `xiao-hei bench cleanup` and `xiao-hei bench replies`. See docs/reference/mcp.md."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from household_mcp_bridge.contract import DEFAULT_LANE, Goal
from xiao_hei.cli.options import Fresh, Home, Jobs, Json, Out, Robot, Scheduler, Seed, Seeds, load_settings, seed_range
from xiao_hei.cli.output import print_json, print_table, progress, remark
from xiao_hei.folders import own_folder, run_folder
from xiao_hei_core.errors import InputError, unknown

Lane = Annotated[str, typer.Option(help="camera-grounded-labels, world-public-labels or camera-raw-fpv.")]


def mcp(
    home: Home = "apartment",
    seed: Seed = 0,
    robot: Robot = "manipulator",
    preset: Annotated[str | None, typer.Option(help="cleanup or map-build; unset, the run is open-ended.")] = None,
    goal: Annotated[str | None, typer.Option(help="The operator's goal, which the agent is told.")] = None,
    lane: Lane = DEFAULT_LANE,
    profile: Annotated[str | None, typer.Option(help="long-horizon adds the tools of its two skills.")] = None,
    http: Annotated[int | None, typer.Option(min=0, max=65535, help="Serve on this port instead of stdio.")] = None,
    host: Annotated[str, typer.Option(help="With --http; any but loopback needs XIAO_HEI_MCP_TOKEN.")] = "127.0.0.1",
    destinations: Annotated[Path | None, typer.Option(help="A YAML file of where things belong.")] = None,
    start_from: Annotated[Path | None, typer.Option(help="An earlier run's folder, whose map is taken up.")] = None,
    base_map: Annotated[bool, typer.Option(help="Give the tools the floor plan; without it they explore.")] = True,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Serve the household tools to an MCP client, with a simulated robot behind them."""
    from household_mcp_bridge.serving.dispatcher import Dispatcher
    from household_mcp_bridge.serving.transports import over_http, over_stdio
    from xiao_hei_core.runs.earlier import BRIDGE, SIMULATED
    from xiao_hei_core.world.destinations import load_destinations
    from xiao_hei_core.world.drawn_zones import zones_in_force
    from xiao_hei_core.zones import log_zones
    from xiao_hei_eval.household import open_household
    from xiao_hei_sim import open_world

    settings, dispatcher = load_settings(start_from=start_from), Dispatcher(Goal.of(goal, preset, lane, profile))
    policy, folder = load_destinations(destinations), run_folder(out)
    # The server comes first: a client gives up on a slow handshake, and a first run has downloads to make.
    with over_stdio(dispatcher) if http is None else over_http(dispatcher, host, http, settings.mcp_token) as url:
        if url is not None and as_json:
            print_json({"url": url, "out": str(folder)})
        world = open_world(home, seed, robot, settings)
        with (
            own_folder(folder, (*BRIDGE, *SIMULATED), settings.start_from),
            open_household(world, dispatcher.goal, settings, folder, policy, base_map=base_map) as household,
        ):
            log_zones(zones_in_force(settings))
            remark(f"Ready, with the detector {household.session.rig.detector.name}; the run folder is {folder}")
            while not dispatcher.closed.is_set():
                dispatcher.serve_next(household)
                household.idle()


def cleanup(
    seeds: Seeds = "0-9",
    home: Home = "apartment",
    lane: Lane = DEFAULT_LANE,
    client: Annotated[str, typer.Option(help="skill follows the skill; next-actions only the replies.")] = "skill",
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Have a scripted client tidy each home through the household tools, and grade the home."""
    from xiao_hei_eval.benchmarks.cleanup import CLIENTS, clean_home, summary
    from xiao_hei_eval.sweeps.homes import Homes

    settings, goal, folder, rows = load_settings(), Goal.of(None, "cleanup", lane), run_folder(out), []
    if client not in CLIENTS:
        raise unknown("client", client, CLIENTS)
    if lane == "camera-raw-fpv":
        raise InputError(
            "a scripted client cannot draw boxes; use the lane camera-grounded-labels or world-public-labels"
        )
    homes = Homes(home, seed_range(seeds), "manipulator", jobs, scheduler, fresh)
    for row in homes.measured(clean_home, settings, folder, progress, goal=goal, client=client):
        rows.append(row)
        if as_json:
            print_json(row)
        else:
            left = ", ".join(thing["label"] for thing in row["mess"] if not thing["restored"]) or "nothing"
            print(f"{row['seed']}: {row['status']}; left {left}; {row['disturbance_count']} disturbances", flush=True)
    if as_json:
        print_json(summary(rows))
    else:
        print_table(("figure", "value"), summary(rows).items())
        print(f"Reports: {folder / '*' / 'report.html'}")


def replies(home: Home = "apartment", seed: Seed = 0, out: Out = None, as_json: Json = False) -> None:
    """Time the household tools that neither move nor detect, from an MCP client on stdio."""
    from xiao_hei_core.remote.client import connect
    from xiao_hei_eval.benchmarks.replies import time_replies
    from xiao_hei_sim.homes import load_home

    if not any(piece.label == "sofa" for piece in load_home(home, seed, load_settings(), untidy=True).pieces):
        raise InputError(f"{home} has no sofa to ask about; choose a home with one")
    options = ["--home", home, "--seed", str(seed), "--lane", "world-public-labels", "--out", str(run_folder(out))]
    with connect([sys.executable, "-m", "xiao_hei", "mcp", *options]) as bridge, progress("Starting") as show:
        rows = list(time_replies(bridge, show))
    if as_json:
        for row in rows:
            print_json(row)
    else:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
