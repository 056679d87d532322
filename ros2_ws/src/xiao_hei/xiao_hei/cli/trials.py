"""`xiao-hei run` and `xiao-hei robo`. See docs/tasks.md."""

from pathlib import Path
from typing import Annotated

import typer

from xiao_hei.cli.console import print_json, remark
from xiao_hei.cli.options import Fresh, Jobs, Json, Out, Scheduler, load_settings, run_folder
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
    from xiao_hei_eval.sweeps.comparison import PAGE, write_comparison
    from xiao_hei_eval.sweeps.trials import run_many, run_one
    from xiao_hei_eval.tasks.files import find_tasks, read_task

    settings, folder, kinds = load_settings(), run_folder(out), [*dict.fromkeys(map(str.strip, harness.split(",")))]
    harnesses = [
        Harness(kind, command if kind == "command" else None, name, simulator, camera, timeout) for kind in kinds
    ]
    for each in harnesses:
        each.check(settings, here=scheduler is None)
    if command is not None and "command" not in kinds:
        raise InputError("--command is for the harness command; give --harness command, or leave it out")
    if name is not None and len(kinds) > 1:
        raise InputError("--name is for one harness; run each by itself, into the same --out")
    folders = find_tasks(task)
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


def robo(context: typer.Context) -> int:
    """Call a household tool of the bridge at ROBO_MCP_URL, as `robo` does in a trial."""
    from xiao_hei_eval.harnesses.robo import main

    return main(context.args)
