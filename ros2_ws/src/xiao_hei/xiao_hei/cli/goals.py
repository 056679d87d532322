"""`xiao-hei do` and `xiao-hei bench goals`. See docs/reference/long-goals.md."""

import sys
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from household_mcp_bridge.contract import DEFAULT_LANE, Goal
from xiao_hei.cli.options import Fresh, Home, Jobs, Json, Out, Robot, Scheduler, Seed, Seeds, load_settings, seed_range
from xiao_hei.cli.output import print_json, print_table, progress, remark
from xiao_hei.folders import run_folder
from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.terminal import one_line, unguarded

if TYPE_CHECKING:
    from xiao_hei_core.executive.plan import Plan
    from xiao_hei_core.executive.record import Record
    from xiao_hei_core.remote.goal import Call
    from xiao_hei_core.settings import Settings
    from xiao_hei_sim import World

PLANNERS = ("grammar", "model", "claude")
_LANES = "camera-grounded-labels or world-public-labels."
Disturb = Annotated[
    bool, typer.Option("--disturb", help="A fifth of grasps slip, a fifth of placements miss, one thing is moved back.")
]


def do(
    goal: Annotated[
        str | None, typer.Argument(help="Such as 'put the cup in the sink, then wait by the sofa'.")
    ] = None,
    plan: Annotated[Path | None, typer.Option(help="A YAML file of subtasks, in place of planning.")] = None,
    planner: Annotated[str | None, typer.Option(help="grammar or model; unset, a model if the grammar fails.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the plan, and move nothing.")] = False,
    run_dir: Annotated[Path | None, typer.Option(help="Unset, a new folder under runs/long-horizon/.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --run-dir.")] = False,
    step: Annotated[bool, typer.Option("--step", help="Hand out the next subtask, for an outside agent.")] = False,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="A running bridge, in place of the simulator.")
    ] = None,
    home: Home = "apartment",
    seed: Seed = 0,
    robot: Robot = "manipulator",
    lane: Annotated[str | None, typer.Option(help=f"{_LANES} Unset, the first.")] = None,
    disturb: Disturb = False,
    as_json: Json = False,
) -> None:
    """Carry out a goal of many steps: plan, act, check the world and recover. Piped, it prints one JSON object."""
    from xiao_hei.homes import open_bridge
    from xiao_hei_core.executive import results
    from xiao_hei_core.executive.record import Record, default_folder
    from xiao_hei_core.language.aims import Unclear
    from xiao_hei_core.remote.goal import run_goal
    from xiao_hei_core.runs.claim import locked, saying_where
    from xiao_hei_core.runs.earlier import GOAL, SIMULATED, set_aside
    from xiao_hei_core.world.drawn_zones import zones_in_force
    from xiao_hei_core.zones import log_zones

    def tell(reply: dict[str, Any]) -> None:
        if as_json or not unguarded(sys.stdout).isatty():
            print_json(reply | {"say": results.in_words(reply)})
        else:
            print(*map(one_line, results.in_words(reply).splitlines()), sep="\n")
            if "run_dir" in reply:
                print(f"The report is {Path(reply['run_dir'], 'report.html')}")

    settings = load_settings()
    if resume and run_dir is None:
        raise InputError("--resume needs the run's folder; add --run-dir DIR")
    if server == "":
        raise InputError("--server is empty; give an address such as http://127.0.0.1:8765/mcp")
    if server is not None and (disturb or lane):
        raise InputError("--lane and --disturb are the simulator's; with --server, the bridge has its own")
    _labelled(lane or DEFAULT_LANE)
    run_dir = run_dir and run_dir.expanduser().absolute()
    try:
        wanted = _plan(goal, plan, planner, settings, earlier := _earlier(run_dir, resume or step or dry_run))
    except Unclear as unclear:
        tell(results.ask_human(unclear.question, str(unclear)))
        raise typer.Exit(1) from None
    if dry_run:
        return tell(results.planned(wanted))
    run_dir = run_dir or default_folder(wanted.global_goal)
    connection = _connection(Record(run_dir) if earlier else None, server, lane)
    with ExitStack() as stack:
        # What may be refused comes before the folder, so that bad input leaves none behind.
        call = (
            stack.enter_context(open_bridge(url, settings, ("verify_object", "wait"))).call
            if (url := connection["server"])
            else None
        )
        world = None if url or earlier else _world(home, seed, robot, disturb, settings)
        stack.enter_context(saying_where(run_dir))
        stack.enter_context(locked(run_dir))
        if (folder := Record(run_dir)).plan != earlier:
            raise InputError(f"another run has just used {run_dir}; choose another --run-dir")
        if earlier is None:  # it may hold a run of another kind
            set_aside(run_dir, GOAL if url else (*GOAL, *SIMULATED), [settings.start_from])
        folder.progress.connection = connection
        call, sections = (
            (call, dict) if call else stack.enter_context(_simulator(folder, run_dir, wanted, world, settings))
        )
        if earlier is None:
            folder.begin(wanted)
        if url is None:
            log_zones(zones_in_force(settings))
        remark(f"The run folder is {run_dir}")
        show = stack.enter_context(progress("Starting"))
        reply = run_goal(wanted, call, folder, step=step, stand_in=url is None, show=show, sections=sections)
    tell(reply)
    raise typer.Exit(int(reply["status"] == "ask_human"))


def _earlier(run_dir: Path | None, may_go_on: bool) -> "Plan | None":
    from xiao_hei_core.executive.record import Record

    earlier = None if run_dir is None else Record(run_dir).plan
    if earlier is not None and not may_go_on:
        raise InputError(f"another run is using {run_dir}, or has used it; add --resume, or choose another --run-dir")
    return earlier


def _plan(
    goal: str | None, file: Path | None, planner: str | None, settings: "Settings", earlier: "Plan | None"
) -> "Plan":
    from xiao_hei_core.executive.plan import check_goal, plan_goal
    from xiao_hei_core.executive.plan_file import read_plan

    if planner not in (None, *PLANNERS):
        raise unknown("planner", planner, PLANNERS)
    if goal is not None:
        check_goal(goal := goal.strip())
    written = None if file is None else read_plan(file, goal)
    if earlier is not None:
        if (written.subtasks != earlier.subtasks) if written else goal not in (None, earlier.global_goal):
            raise InputError(
                f"that folder's run has another plan, for {earlier.global_goal[:80]!r}; choose another --run-dir"
            )
        return earlier
    if written is not None:
        return written
    if goal is None:
        raise InputError("there is no goal; give one, or --plan FILE, or --resume with the --run-dir of an earlier run")
    from xiao_hei_core.executive.planner import plan_either_way, plan_with_model

    if planner in ("claude", "model") or (planner is None and settings.responder == "scene_claude"):
        return plan_with_model(goal, settings)
    return plan_goal(goal) if planner == "grammar" or not settings.talks_with_model else plan_either_way(goal, settings)


def _connection(earlier: "Record | None", server: str | None, lane: str | None) -> dict[str, str | None]:
    """A run that goes on keeps its robot and its lane, though a bridge may have a new address."""
    saved = earlier.progress.connection if earlier else {}
    if server is not None and earlier and saved.get("server") is None:
        raise InputError(f"the run in {earlier.path} is in its own simulator; leave out --server")
    return {"server": server or saved.get("server"), "lane": lane or saved.get("lane")}


def _labelled(lane: str) -> str:
    if Goal.of(lane=lane).lane == "camera-raw-fpv":
        raise InputError(f"the executor cannot draw boxes; use the lane {_LANES[:-1]}")
    return lane


def _world(home: str, seed: int, robot: str, disturb: bool, settings: "Settings") -> "World":
    from xiao_hei_sim import open_world
    from xiao_hei_sim.faults import DISTURBED

    world = open_world(home, seed, robot, settings)
    if disturb:
        world.faults = DISTURBED
    return world


def _simulator(
    record: "Record", folder: Path, plan: "Plan", new_world: "World | None", settings: "Settings"
) -> AbstractContextManager[tuple["Call", Any]]:
    from xiao_hei_eval.goals.running import WORLD_FILE, open_simulator
    from xiao_hei_sim.state import load_world, save_world

    world = new_world or load_world(folder / WORLD_FILE, settings)
    save_world(world, folder / WORLD_FILE)
    goal = Goal.of(plan.global_goal, None, record.progress.connection["lane"] or DEFAULT_LANE)
    return open_simulator(world, goal, settings, folder)


def goals(
    seeds: Seeds = "0-29",
    home: Home = "apartment",
    lane: Annotated[str, typer.Option(help=_LANES)] = "world-public-labels",
    disturb: Disturb = False,
    verify: Annotated[bool, typer.Option(help="Without, each subtask is tried once and believed.")] = True,
    kills: Annotated[int, typer.Option(min=0, max=100, help="Run each goal again, killed so many times.")] = 0,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Carry out a seeded goal of three to six steps in each home, and grade it from the simulator's state."""
    from xiao_hei_eval.benchmarks.goals import summary, try_goal
    from xiao_hei_eval.sweeps.homes import Homes
    from xiao_hei_sim import HOMES

    if kills and not verify:
        raise InputError("a run resumes by verifying; leave out --kills or --no-verify")
    if kills and scheduler and home not in HOMES:
        raise InputError("a killed run reads its home's file again, which a worker lacks; leave out --scheduler")
    homes, folder, rows = Homes(home, seed_range(seeds), "manipulator", jobs, scheduler, fresh), run_folder(out), []
    options = {"home": home, "lane": _labelled(lane), "disturb": disturb, "verify": verify, "kills": kills}
    for row in homes.measured(try_goal, load_settings(), folder, progress, **options):
        rows.append(row)
        if as_json:
            print_json(row)
        else:
            unmet = "; ".join(row["unmet"]) or "nothing"
            print(f"{row['seed']}: {row['status']}; unmet: {unmet} ({row['goal']})", flush=True)
    if as_json:
        print_json(summary(rows))
    else:
        print_table(("figure", "value"), summary(rows).items())
        print(f"Reports: {folder / '*' / 'report.html'}")
