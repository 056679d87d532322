"""A seeded goal in each home: run by the executor, perhaps disturbed or killed, and graded by the simulator."""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.horizon import pursue
from xiao_hei_core.executive.record import Record
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_eval.goals.generator import LongGoal, generate_goal
from xiao_hei_eval.goals.grading import disturbed, unmet
from xiao_hei_eval.goals.running import WORLD_FILE, open_simulator
from xiao_hei_sim import World
from xiao_hei_sim.faults import DISTURBED, Faults
from xiao_hei_sim.state import WorldState, read_state

RUN_S = 1800.0  # of wall time, for one process
POLL_S, MOST_DELAY_S = 0.05, 0.3  # the delay moves a kill off the end of a call, to anywhere within the next


def try_goal(
    world: World,
    settings: Settings,
    out: Path,
    show: Callable[[str], None],
    *,
    home: str,
    lane: str,
    disturb: bool,
    verify: bool,
    kills: int,
) -> Json:
    """With `kills` the goal is run twice, and the row is that of the run that was killed."""
    if Record(out).plan is not None:  # of a go whose worker was lost, which the executor would take up
        shutil.rmtree(out)
    goal, world.faults = generate_goal(world.home, world.seed), DISTURBED if disturb else Faults()
    show(f"{world.seed}: {goal.text}")
    with open_simulator(world, Goal.of(goal.text, None, lane), settings, out) as (call, _):
        reply = pursue(goal.text, call, out, verify=verify)
    row = _graded(goal, reply, WorldState.of(world))
    return _try_kills(world, home, lane, row, kills, out / "killed") if kills else row


def _try_kills(world: World, home: str, lane: str, whole: Json, kills: int, out: Path) -> Json:
    """The same goal through `xiao-hei do`, killed outright at random points of the `whole` run's time and resumed."""
    goal, rng = generate_goal(world.first_home, world.seed), np.random.default_rng([world.seed, kills])
    options = ["--home", home, "--seed", str(world.seed), "--lane", lane, *["--disturb"] * (world.faults != Faults())]
    command = [sys.executable, "-m", "xiao_hei", "do", goal.text, "--run-dir", str(out), "--resume", *options]
    moments, killed_at = np.sort(rng.uniform(0, whole["seconds"], kills)).tolist(), []
    for moment in moments:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            deadline = time.monotonic() + RUN_S
            while process.poll() is None and _clock(out) < moment and time.monotonic() < deadline:
                time.sleep(POLL_S)
            time.sleep(rng.uniform(0, MOST_DELAY_S))
            killed_at += [_clock(out)] * (process.poll() is None)
            process.kill()
    reply = json.loads(subprocess.run(command, capture_output=True, timeout=RUN_S, check=False).stdout)
    row = _graded(goal, reply, read_state(out / WORLD_FILE))
    same = all(row[key] == whole[key] for key in ("status", "unmet", "disturbed"))
    return row | {"killed_at": killed_at, "same_outcome": same}


def summary(rows: Sequence[Json]) -> Json:
    """A success is a `done` with the goal met; a false one is a `done` without."""
    successes = sum(row["status"] == "done" and not row["unmet"] for row in rows)
    figures = {
        "detector": rows[0]["detector"],
        "goals": len(rows),
        "successes": successes,
        "success_rate": round(successes / len(rows), 3),
        "false_done": sum(row["status"] == "done" for row in rows) - successes,
        "asked_human": sum(row["status"] == "ask_human" for row in rows),
        "things_disturbed": sum(len(row["disturbed"]) for row in rows),
    }
    totals = {
        key: sum(row[key] for row in rows)
        for key in ("steps", "attempts", "slips", "false_places", "moved_back", "repeats")
    }
    if "killed_at" in rows[0]:
        totals["kills"] = sum(len(row["killed_at"]) for row in rows)
        totals["kills_with_same_outcome"] = sum(len(row["killed_at"]) for row in rows if row["same_outcome"])
    return figures | totals


def _clock(out: Path) -> float:
    return read_state(out / WORLD_FILE).time if (out / WORLD_FILE).exists() else -1.0


def _graded(goal: LongGoal, reply: Json, state: WorldState) -> Json:
    events, last = Counter(event.kind for event in state.events), dict[int, str]()
    repeats = 0
    for event in state.events:
        repeats += event.kind == "pick" and last.get(event.object_id) == "put"
        last[event.object_id] = event.kind if event.kind != "slip" else last.get(event.object_id, "")
    return {
        "seed": state.seed,
        "goal": goal.text,
        "detector": reply.get("detector"),
        "status": reply["status"],
        "reason": reply.get("reason"),
        "unmet": unmet(goal, state),
        "disturbed": disturbed(goal, state),
        "steps": len(goal.steps),
        "attempts": reply.get("summary", {}).get("attempts", 0),
        "slips": events["slip"],
        "false_places": events["false_place"],
        "moved_back": events["moved_back"],
        "repeats": repeats,  # things picked up again from where the arm had really put them
        "contacts": state.contacts,
        "seconds": state.time,
    }
