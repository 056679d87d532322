"""`xiao-hei run` and `xiao-hei robo`. See docs/reference/tasks.md."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from xiao_hei.cli.options import Fresh, Jobs, Json, Out, Scheduler, load_settings
from xiao_hei.cli.output import print_json, remark
from xiao_hei.folders import run_folder
from xiao_hei_core.errors import InputError

FAILED = 1
PASSING_ALL_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def run(
    task: Annotated[Path, typer.Option(help="A task's folder, or a folder of tasks.")],
    harness: Annotated[str, typer.Option(help="oracle, noop, builtin, claude or command; several as a,b.")],
    command: Annotated[str | None, typer.Option(help="For the harness command: the agent's command line.")] = None,
    name: Annotated[str | None, typer.Option(help="What to call the agent in results.")] = None,
    simulator: Annotated[str, typer.Option(help="embedded or gazebo.")] = "embedded",
    camera: Annotated[bool, typer.Option("--camera", help="The detector names things, not the simulator.")] = False,
    timeout: Annotated[float | None, typer.Option(min=0.1, max=86400, help="Seconds, in place of the task's.")] = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> int:
    """Have agents play tasks, and grade the world. Prints a line of JSON for each trial."""
    from xiao_hei_eval.harnesses.harness import Harness
    from xiao_hei_eval.interop.folders import is_theirs
    from xiao_hei_eval.sweeps.comparison import PAGE, write_comparison
    from xiao_hei_eval.sweeps.trials import run_many, run_one
    from xiao_hei_eval.tasks.files import find_tasks, read_task

    settings, folder, kinds = load_settings(), run_folder(out), [*dict.fromkeys(map(str.strip, harness.split(",")))]
    if command is not None and "command" not in kinds:
        raise InputError("--command is for the harness command; give --harness command, or leave it out")
    if name is not None and len(kinds) > 1:
        raise InputError("--name is for one harness; run each by itself, into the same --out")
    folders = find_tasks(task)
    if theirs := [each for each in folders if is_theirs(each)]:
        if len(theirs) < len(folders) or scheduler or camera or name or simulator != "embedded":
            raise InputError(
                f"{theirs[0]} runs in robouse: give none of our tasks, --scheduler, --camera, --name or --simulator"
            )
        return _run_in_robouse(theirs, kinds, folder, timeout, command, jobs)
    harnesses = [
        Harness(kind, command if kind == "command" else None, name, simulator, camera, timeout) for kind in kinds
    ]
    for each in harnesses:
        each.check(settings, here=scheduler is None)
    if settings.keep_out_zones:
        remark("Keep-out zones in force: none, since each task has a simulated home of its own")
    if task.expanduser() in (folders[0], folders[0] / "task.md") and len(kinds) == 1 and scheduler is None:
        print_json(result := run_one(read_task(folders[0]), harnesses[0], settings, folder))
        return 0 if result["reward"] else FAILED
    rows = []
    for row in run_many(folders, harnesses, settings, folder, jobs, scheduler, fresh):
        rows.append(row)
        print_json(row)
    for agent, cell in write_comparison(folder, rows)["template"].get("all", {}).items():
        remark(
            "{}: {successes} of {trials} (95% interval {interval[0]:.0%} to {interval[1]:.0%})".format(agent, **cell)
        )
    remark(f"Comparison: {folder / PAGE}")
    return FAILED if any("error" in row for row in rows) else 0


def _run_in_robouse(
    folders: list[Path], kinds: list[str], out: Path, timeout: float | None, command: str | None, jobs: int
) -> int:
    from xiao_hei_eval.interop.running import run_trial
    from xiao_hei_eval.sweeps.pools import Failed, in_order

    trials, rows = [(each, kind) for each in folders for kind in kinds], list[dict[str, Any]]()
    results = in_order([partial(run_trial, each, kind, out, timeout, command) for each, kind in trials], jobs)
    for (each, kind), row in zip(trials, results, strict=True):
        if isinstance(row, Failed) and len(trials) == 1:
            raise InputError(row.message)
        rows.append({"task": each.name, "harness": kind, "error": row.message} if isinstance(row, Failed) else row)
        print_json(rows[-1])
    if len(rows) == 1:
        return 0 if rows[0]["reward"] else FAILED
    for kind in kinds:
        remark(f"{kind}: {sum(row.get('reward', 0) for row in rows if row['harness'] == kind):.0f} of {len(folders)}")
    remark(f"`robouse report {out}` has its figures")
    return FAILED if any("error" in row for row in rows) else 0


def robo(context: typer.Context) -> int:
    """Call a household tool of the bridge at ROBO_MCP_URL, as `robo` does in a trial."""
    from xiao_hei_eval.harnesses.robo import main

    return main(context.args)
