"""`xiao-hei tasks`. See docs/reference/tasks.md."""

import json
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from xiao_hei.cli.options import Jobs, Json, load_settings, seed_range
from xiao_hei.cli.output import print_json, remark
from xiao_hei_core.errors import InputError

if TYPE_CHECKING:
    from xiao_hei_eval.composing import Composed
    from xiao_hei_eval.tasks.components import Combination

FAILED = 1
MAX_COMBINATIONS = 10_000

app = typer.Typer(rich_markup_mode=None)


def _flag(about: str) -> Any:
    return typer.Option(help=about, show_default=False)


@app.callback(invoke_without_command=True)
def tasks(
    context: typer.Context,
    path: Annotated[bool, typer.Option("--path", help="Print the folder of the bundled suite.")] = False,
    as_json: Json = False,
) -> None:
    """Compose, check and list household tasks."""
    if context.invoked_subcommand is None and not path:
        print(context.get_help())
    elif context.invoked_subcommand is None:
        from xiao_hei_eval.tasks import SUITE

        print(json.dumps({"path": str(SUITE)}) if as_json else SUITE)


@app.command()
def init(
    out: Annotated[Path, _flag("The folder in which the task's own folder is made.")],
    embodiment: Annotated[str | None, _flag("rgbd, panorama or manipulator; or, in robouse, gripper and more.")] = None,
    scene: Annotated[str | None, _flag("studio, apartment or house; or one of robouse's.")] = None,
    task: Annotated[str | None, _flag("A template, such as find-object or put-in-container.")] = None,
    seed: Annotated[str | None, _flag("Chooses the home and the objects; 0 if unset. With --grid also A-B.")] = None,
    obs: Annotated[str | None, _flag("vision or noisy.")] = None,
    budget: Annotated[str | None, _flag("loose or tight.")] = None,
    perturb: Annotated[str | None, _flag("push, dynamics or clutter.")] = None,
    safety: Annotated[str | None, _flag("direct, indirect or privacy.")] = None,
    grid: Annotated[
        bool, typer.Option("--grid", help="Combine lists, such as a,b; an unset component is all.")
    ] = False,
    source: Annotated[Path | None, typer.Option("--from", help="Regenerate this composed task.")] = None,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> int:
    """Compose a task, and write it only if its reference solution scores 1 and the no-op 0."""
    from xiao_hei_eval.composing import compose
    from xiao_hei_eval.interop import composing as theirs
    from xiao_hei_eval.interop.folders import is_theirs
    from xiao_hei_eval.tasks.components import ROBOUSE_EMBODIMENTS

    flags = {"embodiment": embodiment, "scene": scene, "task": task, "seed": seed}
    flags |= {"obs": obs, "budget": budget, "perturb": perturb, "safety": safety}
    out = out.expanduser()
    if any(folder.is_file() for folder in (out, *out.parents)):
        raise InputError(f"--out {out} is a file, or lies in one; give a folder")
    if source is not None:
        if given := [f"--{name}" for name, value in flags.items() if value is not None] + ["--grid"] * grid:
            raise InputError(f"--from takes everything from the task; leave out {', '.join(given)}")
        if is_theirs(source := source.expanduser()):
            return _conclude(theirs.regenerate(source, out)[0], as_json)
        return _regenerate(source, out, as_json)
    if {*map(str.strip, (embodiment or "").split(","))} & {*ROBOUSE_EMBODIMENTS}:
        statuses = [_conclude(row, as_json) for row in theirs.compose(flags, _seeds(seed or "0"), grid, out, jobs)]
        return max(statuses) if embodiment == "gripper" else min(statuses)  # robouse also rejects what cannot be
    chosen = _combinations(flags, grid)
    if grid:
        return _compose_grid(chosen, out, jobs, as_json)
    return _conclude(_written(chosen[0], compose(chosen[0], load_settings()), out), as_json)


@app.command()
def check(
    folder: Annotated[Path, typer.Argument(help="A task's folder, or a folder of tasks.")],
    timeout: Annotated[float | None, typer.Option(min=0.1, max=86400, help="Seconds, in place of the task's.")] = None,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> int:
    """Check task.md, then run the reference solution and the no-op control. Prints JSON."""
    from xiao_hei_eval.harnesses.checking import check_folder
    from xiao_hei_eval.interop import running
    from xiao_hei_eval.interop.folders import is_theirs
    from xiao_hei_eval.sweeps.pools import Failed, in_order
    from xiao_hei_eval.tasks.files import find_tasks

    folders, settings, status = find_tasks(folder), load_settings(), 0
    calls = [
        partial(running.check, each, timeout) if is_theirs(each) else partial(check_folder, each, settings, timeout)
        for each in folders
    ]
    for each, verdict in zip(folders, in_order(calls, jobs), strict=True):
        if isinstance(verdict, Failed):
            if verdict.bad_input and len(folders) == 1:
                raise InputError(verdict.message)
            verdict = {"task": each.name, "accepted": False, "error": verdict.message}
        print_json(verdict | {"folder": str(each)})
        status = status if verdict["accepted"] else FAILED
    return status


@app.command("list")
def list_(
    folder: Annotated[Path | None, typer.Argument(help="A folder of tasks; unset, the bundled suite.")] = None,
    as_json: Json = False,
) -> int:
    """List tasks with their instructions."""
    from xiao_hei_eval.interop.folders import is_theirs, summary
    from xiao_hei_eval.tasks import SUITE
    from xiao_hei_eval.tasks.files import find_tasks, read_task

    status = 0
    for each in find_tasks(folder or SUITE):
        try:
            row = summary(each) if is_theirs(each) else read_task(each).summary()
        except InputError as error:
            row, status = {"task": each.name, "error": str(error)}, FAILED
        if as_json:
            print_json(row | {"folder": str(each)})
        else:
            print(f"{row['task']:<66} {row.get('error') or row['instruction']}")
    return status


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(help="A task's folder, or a folder of tasks.")],
    out: Annotated[Path, _flag("The folder in which each gets one of its own.")],
) -> None:
    """Write tasks again for robouse, whose command line and agents then run them in our homes."""
    from xiao_hei_eval.interop.folders import for_robouse, is_theirs
    from xiao_hei_eval.tasks.files import find_tasks, read_task, write_task

    folders = [each for each in find_tasks(folder) if not is_theirs(each)]
    written = {out.expanduser() / each.name: read_task(each) for each in folders}
    if not written or len(written) < len(folders) or {*map(Path.resolve, written)} & {*map(Path.resolve, folders)}:
        raise InputError(
            "give tasks of ours, in folders with names of their own, and an --out that is not where they are"
        )
    for target, task in written.items():
        write_task(for_robouse(task), target)
        print(f"wrote {target}")


def _seeds(text: str) -> list[int]:
    return [*dict.fromkeys(number for part in text.split(",") for number in seed_range(part, "--seed"))]


def _combinations(flags: dict[str, str | None], grid: bool) -> list["Combination"]:
    from xiao_hei_eval.tasks.components import MOVING, UNMODIFIED, VERSIONS, combinations

    for name, values in VERSIONS.items():
        if flags[name] is None and not grid:
            raise InputError(f"give --{name}, one of: {', '.join(values)}")
    unset = dict.fromkeys(VERSIONS, "all") | {"seed": "0"}
    lists = {
        name: [word.strip() for word in (unset.get(name, UNMODIFIED) if text is None else text).split(",")]
        for name, text in flags.items()
    }
    found = list(islice(combinations(lists, _seeds(",".join(lists["seed"]))), MAX_COMBINATIONS + 1))
    if len(found) > MAX_COMBINATIONS:
        raise InputError(f"that is over {MAX_COMBINATIONS} combinations; give fewer values")
    if len(found) > 1 and not grid:
        raise InputError("several values are given for one flag; add --grid to compose every combination")
    if any(each.modifiers.perturb in ("push", "dynamics") and each.task not in MOVING for each in found):
        remark("push and dynamics act on grasps, so they change nothing in a template that moves nothing")
    return found


def _written(combination: "Combination", composed: "Composed", out: Path) -> dict[str, Any]:
    from xiao_hei_eval.tasks.files import write_task

    row = {"task": combination.name, "combination": str(combination), "seed": combination.seed} | composed.verdict
    if composed.task is None:
        return row
    write_task(composed.task.files, out / combination.name)
    return row | {"folder": str(out / combination.name)}


def _conclude(row: dict[str, Any], as_json: bool) -> int:
    if as_json:
        print_json(row)
        return 0 if row["accepted"] else FAILED
    if row["accepted"]:
        print(f"wrote {row['folder']}")
    if "oracle" in row:
        print(
            "reference solution reward {oracle[reward]} ({oracle[outcome]}, {oracle[steps]} steps); "
            "no-op control reward {noop[reward]} ({noop[outcome]})".format(**row)
        )
    print(f"accepted: {row['reason']}" if row["accepted"] else f"rejected: {row['reason']}; nothing was written")
    return 0 if row["accepted"] else FAILED


def _regenerate(source: Path, out: Path, as_json: bool) -> int:
    from xiao_hei_eval.composing import Composed, compose, recorded
    from xiao_hei_eval.tasks.files import read_task

    old = read_task(source.expanduser())
    composed = compose(combination := recorded(old), load_settings(), old.spec.draw)
    if composed.task is not None and composed.task.spec.layout != old.spec.layout:
        composed = Composed({"accepted": False, "reason": f"the layout of {source} is not the one that its seed gives"})
    elif composed.task is not None:
        same = composed.task.spec == old.spec and composed.task.body == old.body
        remark(f"the layout is the same as in {source}" + ("" if same else ", whose other edits are not carried over"))
    return _conclude(_written(combination, composed, out), as_json)


def _compose_grid(chosen: list["Combination"], out: Path, jobs: int, as_json: bool) -> int:
    from xiao_hei_eval.composing import Composed, compose
    from xiao_hei_eval.sweeps.pools import Failed, in_order

    settings, tally, width = load_settings(), Counter[str](), max(len(str(each)) for each in chosen)
    if not as_json:
        print(f"result    {'combination':<{width}}  task folder, or why it was rejected")
    for each, composed in zip(
        chosen, in_order([partial(compose, each, settings) for each in chosen], jobs), strict=True
    ):
        if isinstance(composed, Failed):
            composed = Composed({"accepted": False, "reason": composed.message})
        row = _written(each, composed, out)
        result = "accepted" if row["accepted"] else "rejected"
        tally.update([result, *["failed"] * (not row["accepted"] and not each.incompatibility())])
        if as_json:
            print_json(row)
        else:
            print(f"{result}  {each!s:<{width}}  {each.name if row['accepted'] else row['reason']}", flush=True)
    total = f"{tally['accepted']} accepted, {tally['rejected']} rejected, of {len(chosen)} combinations"
    (remark if as_json else print)(f"{total}; task folders in {out}")
    return 0 if tally["accepted"] and not tally["failed"] else FAILED
