"""`xiao-hei bench launched`. See docs/benchmarks.md."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from xiao_hei.cli.console import print_json, print_table, remark
from xiao_hei.cli.options import Home, Json, Out, Robot, Seeds, run_folder, seed_range
from xiao_hei_core.errors import unknown
from xiao_hei_core.settings import Settings, load_settings

SLOWEST = 20  # wall seconds for each of a question's, beyond which a launch is given up


def launched(
    seeds: Seeds = "0-4",
    home: Home = "apartment",
    robot: Robot = "rgbd",
    simulator: Annotated[str, typer.Option(help="embedded or gazebo.")] = "embedded",
    find: Annotated[str, typer.Option(help="The kind of object to ask for.")] = "sofa",
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Launch the whole ROS 2 stack in each home, ask for an object, and time it."""
    from xiao_hei_sim.homes import load_home

    settings, folder, rows = load_settings(), run_folder(out), []
    for seed in seed_range(seeds):
        if find not in (labels := {piece.label for piece in load_home(home, seed, settings).pieces}):
            raise unknown(f"object in {home} {seed}:", find, sorted(labels))
        remark(f"{home} {seed}")
        world = {"simulator": simulator, "home": home, "seed": seed, "robot": robot}
        rows.append({"seed": seed} | _try(world, find, folder / str(seed), settings))
        if as_json:
            print_json(rows[-1])
    if not as_json:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
    remark(f"Found in {sum(row['found'] for row in rows)} of {len(rows)} [detector: {settings.detector}]")


def _try(world: dict[str, Any], label: str, out: Path, settings: Settings) -> dict[str, Any]:
    from xiao_hei_core.scene.files import load_scene
    from xiao_hei_eval.questions import Question, grade

    text, cpu_before = f"Find the {label}.", _children_cpu_s()
    arguments = world | {"question": text, "once": "true", "out": out}
    command = [sys.executable, "-m", "xiao_hei", "launch", "sim", *(f"{k}:={v}" for k, v in arguments.items())]
    limit_s = SLOWEST * settings.nav_task1_max_question_s
    try:
        status = subprocess.run(command, stdout=subprocess.DEVNULL, timeout=limit_s).returncode
    except subprocess.TimeoutExpired:
        remark(f"the launch did not end within {limit_s:.0f} s; see {out}")
        status = 1
    if status:
        raise typer.Exit(status)  # the cause has been printed
    answer, timing, simulation = (
        json.loads((out / f"{name}.json").read_text()) for name in ("answer", "timing", "simulation")
    )
    truth = load_scene(out / "truth.json")
    meant = [thing.object_id for thing in truth.objects if thing.label == label]
    questions = (Question(text=text, type="object_reference", object_id=object_id) for object_id in meant)
    return {
        "found": any(grade(question, answer, [], truth) for question in questions),
        "seconds": simulation["seconds"],
        "contacts": simulation["contacts"],
        "real_time_factor": round(timing["robot_seconds"] / max(timing["seconds"], 1e-3), 2),
        "fused_hz": round((timing["frames_fused"] - 1) / max(timing["robot_seconds"], 1e-3), 2),
        "cpu_s": round(_children_cpu_s() - cpu_before),
    }


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
