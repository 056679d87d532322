"""`xiao-hei bench`. See docs/benchmarks.md."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from xiao_hei.cli.options import Fresh, Home, Jobs, Json, Out, Robot, Scheduler, Seeds, load_settings, seed_range
from xiao_hei.cli.output import episode_status, print_json, print_table, progress, remark
from xiao_hei.folders import run_folder

if TYPE_CHECKING:
    from xiao_hei_core.settings import Settings
    from xiao_hei_eval.mapping import Comparison
    from xiao_hei_sim import World

app = typer.Typer(help="Measure the stack on real data and in simulated homes.", rich_markup_mode=None)


@app.command()
def mapping(
    seeds: Seeds = "0-2",
    home: Home = "apartment",
    robot: Robot = "rgbd",
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Explore each home, and score the scene against the truth."""
    from pydantic import TypeAdapter

    from xiao_hei_eval.mapping import Comparison, summary
    from xiao_hei_eval.sweeps.homes import Homes

    homes, folder, comparisons = Homes(home, seed_range(seeds), robot, jobs, scheduler, fresh), run_folder(out), []
    for seed, (compared, walk) in zip(
        homes.seeds, homes.measured(_mapped, load_settings(), folder, progress), strict=True
    ):
        comparisons.append(comparison := TypeAdapter(Comparison).validate_python(compared))
        if as_json:
            print_json({"seed": seed} | walk | comparison.to_json())
        else:
            remark(
                f"{home} {seed}: precision {comparison.precision:.2f}, recall {comparison.recall:.2f}; "
                f"{walk['floor_seen']:.1%} of the floor seen in {walk['seconds']:.0f} s, {walk['contacts']} contacts"
            )
    if as_json:
        print_json(summary(comparisons))
    else:
        print_mapping(comparisons, folder / "*" / "mapping.png")


def _mapped(world: "World", settings: "Settings", out: Path, show: Callable[[str], None]) -> Any:
    from pydantic_core import to_jsonable_python

    from xiao_hei_eval.benchmarks.mapping import map_home

    return to_jsonable_python(map_home(world, settings, out, lambda now: show(episode_status(now))))


def print_mapping(comparisons: Sequence["Comparison"], picture: Path) -> None:
    from xiao_hei_eval.mapping import summary

    total = summary(comparisons)
    columns = ("true", "found", "matched", "mean_iou")
    rows = [(label, *(row[column] for column in columns)) for label, row in total["classes"].items()]
    print_table(("class", "true", "found", "matched", "mean IoU"), rows)
    print_table(("cause of a miss", "objects"), total["misses"].items())
    print(
        "Precision {precision:.3f}, recall {recall:.3f}, mean IoU {mean_iou:.3f}, {duplicates} duplicates "
        "[detector: {detector}]".format(**total)
    )
    print(f"Found against true boxes: {picture}")


@app.command()
def questions(
    seeds: Seeds = "0",
    home: Home = "apartment",
    robot: Robot = "rgbd",
    cold: Annotated[bool, typer.Option("--cold", help="Start afresh for each question, as in the challenge.")] = False,
    per_type: Annotated[int, typer.Option(min=1, max=100, help="Questions of each type in a home.")] = 10,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Ask references, counts and routes in each home, and grade the answers."""
    from xiao_hei_eval.benchmarks.questions import Trial, rates
    from xiao_hei_eval.sweeps.homes import Homes

    settings, folder, trials = load_settings(), run_folder(out), list[Trial]()
    homes = Homes(home, seed_range(seeds), robot, jobs, scheduler, fresh)
    for rows in homes.measured(_questioned, settings, folder, progress, per_type=per_type, cold=cold):
        for trial in map(Trial.model_validate, rows):
            trials.append(trial)
            if as_json:
                print_json(trial.model_dump(mode="json", exclude={"path"}))
            else:
                print(f"{trial.seed} {'right' if trial.correct else f'WRONG ({trial.lost_by})'}: {trial.question.text}")
    remark(f"Detector: {settings.detector}. Questions, answers and paths: {folder / '*' / 'trials.jsonl'}")
    if as_json:
        print_json(rates(trials))
    else:
        print_table(("type", "right"), rates(trials).items())
        print_table(("lost by", "questions"), Counter(trial.lost_by for trial in trials if trial.lost_by).items())


def _questioned(world: "World", settings: "Settings", out: Path, show: Callable[[str], None], **options: Any) -> Any:
    from xiao_hei_eval.benchmarks.questions import try_questions

    trials = try_questions(world, settings, out, watch=lambda now: show(episode_status(now)), **options)
    return [trial.model_dump(mode="json") for trial in trials]


@app.command()
def memory(
    seeds: Seeds = "0-1",
    home: Home = "apartment",
    robot: Robot = "rgbd",
    days: Annotated[int, typer.Option(min=2, max=365, help="Things are moved, added and taken away between them.")] = 5,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Keep a memory from day to day in each home, ask where things are, and teach some from photos."""
    from xiao_hei_eval.benchmarks.memory import summary, try_days
    from xiao_hei_eval.sweeps.homes import Homes

    homes, folder, rows = Homes(home, seed_range(seeds), robot, jobs, scheduler, fresh), run_folder(out), []
    for row in (
        row for found in homes.measured(try_days, load_settings(), folder, progress, days=days) for row in found
    ):
        rows.append(row)
        if as_json:
            print_json(row)
        elif "say" in row:
            verdict = "right" if row["right"] else "WRONG"
            print(f"{row['seed']}, day {row['day']}, {row['what']}, {verdict}: {row['question']} {row['say']}")
    print_json(summary(rows)) if as_json else print_table(("figure", "value"), summary(rows).items())


@app.command()
def search(
    seeds: Seeds = "0-1",
    home: Home = "apartment",
    robot: Robot = "rgbd",
    targets: Annotated[int, typer.Option(min=1, max=100, help="Kinds to find in each home.")] = 5,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Find named things from a cold start, beside nearest-frontier: success, SPL and the length of the path."""
    from xiao_hei_eval.benchmarks.search import try_searches
    from xiao_hei_eval.sweeps.homes import Homes

    homes, rows = Homes(home, seed_range(seeds), robot, jobs, scheduler, fresh), []
    for found in homes.measured(try_searches, load_settings(), run_folder(out), progress, targets=targets):
        for row in found:
            rows.append(row)
            verdict = "found" if row["found"] else "NOT FOUND"
            print_json(row) if as_json else print(
                "{seed} {target}, {explorer}: {0} in {path_m} m".format(verdict, **row)
            )
    _print_searches(rows, as_json)


def _print_searches(rows: Sequence[dict[str, Any]], as_json: bool) -> None:
    from xiao_hei_eval.benchmarks.search import summary

    means = summary(rows)
    if as_json:
        print_json(means)
    else:
        header = "explorer", "found", "SPL", "path, m", "shortest, m", "seconds", "contacts"
        print_table(header, [(explorer, *figures.values()) for explorer, figures in means.items()])
