"""robouse's own command line, for the tasks that run there."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from xiao_hei_core.errors import InputError
from xiao_hei_core.processes import inherited_environment
from xiao_hei_core.user_files import Json
from xiao_hei_eval.tasks.files import write_task

LONGEST_S = 86_400.0  # it has deadlines of its own, for each trial
HARNESSES = {"builtin": "xiao-hei", "command": "xiao-hei-command"}  # any other has the same name there


def robouse(*words: object, variables: Mapping[str, str] | None = None) -> "subprocess.CompletedProcess[str]":
    if find_spec("robouse") is None:
        raise InputError("this runs in robouse; `pip install 'xiao-hei[robouse]'`, on Python 3.11 or newer")
    command, environment = [sys.executable, "-m", "robouse.cli", *map(str, words)], inherited_environment()
    return subprocess.run(
        command, env=environment | {**(variables or {})}, capture_output=True, text=True, timeout=LONGEST_S
    )


def last_words(ended: "subprocess.CompletedProcess[str]") -> str:
    return [
        f"robouse ended with status {ended.returncode}",
        *(ended.stderr.strip() or ended.stdout.strip()).splitlines(),
    ][-1]


def run_trial(
    folder: Path, harness: str, out: Path, timeout_s: float | None = None, command: str | None = None
) -> Json:
    """Raises `InputError` if it could not be run."""
    words = ["run", "--task", folder.absolute(), "--harness", HARNESSES.get(harness, harness), "--out", out]
    ended = robouse(*words, *["--timeout", timeout_s] * bool(timeout_s), variables={"ROBO_COMMAND": command or ""})
    try:
        result = json.loads(ended.stdout[ended.stdout.index("{") : ended.stdout.rindex("}") + 1])
    except ValueError:
        raise InputError(f"{folder}: {last_words(ended)}") from None
    if result.get("exception"):
        raise InputError(f"{folder}: {' '.join(str(result['exception']).split())[-400:]}")
    kept = {key: result[key] for key in ("trial", "reward", "outcome", "steps")}
    return kept | {
        "task": folder.name,
        "harness": harness,
        "simulator": "robouse",
        "folder": str(out / result["trial"]),
    }


def check(folder: Path, timeout_s: float | None = None) -> Json:
    """As ours are checked."""
    if (schema := robouse("tasks", "check", "--no-run", folder)).returncode:
        raise InputError(f"{folder}: {' '.join((schema.stdout + schema.stderr).split())[-400:]}")
    with tempfile.TemporaryDirectory() as out:
        trials = {name: run_trial(folder, name, Path(out), timeout_s) for name in ("noop", "oracle")}
    faults = ["the reference solution scores 0"] * (not trials["oracle"]["reward"])
    faults += ["the no-op control scores 1, so the goals hold from the start"] * bool(trials["noop"]["reward"])
    shown = {name: {key: each[key] for key in ("reward", "outcome", "steps")} for name, each in trials.items()}
    reason = "; ".join(faults) or "reference solution 1, no-op control 0"
    return {"task": folder.name, "accepted": not faults, "reason": reason} | shown


def write_if_accepted(files: Mapping[str, bytes], folder: Path) -> Json:
    with tempfile.TemporaryDirectory() as scratch:
        write_task(files, draft := Path(scratch, folder.name))
        verdict = check(draft)
    if verdict["accepted"]:
        write_task(files, folder)
    return verdict | ({"folder": str(folder)} if verdict["accepted"] else {})


def compose(words: Sequence[str], out: Path) -> list[Json]:
    """From robouse's own components, by the flags of its `tasks init`. A row for each combination."""
    with tempfile.TemporaryDirectory() as scratch:
        ended = robouse("tasks", "init", *words, "--out", scratch)
        if ended.returncode not in (0, 1):
            raise InputError(last_words(ended))
        rows = []
        for made in sorted(Path(scratch).iterdir()):
            write_task(
                {os.fspath(f.relative_to(made)): f.read_bytes() for f in made.rglob("*") if f.is_file()},
                out / made.name,
            )
            reason = "reference solution 1, no-op control 0"
            rows.append({"task": made.name, "accepted": True, "reason": reason, "folder": str(out / made.name)})
    refusals = [" ".join(line.split()[1:]) for line in ended.stdout.splitlines() if line.startswith("rejected")]
    refusals = refusals or [last_words(ended)] * (not rows)
    return rows + [{"task": " ".join(words), "accepted": False, "reason": each} for each in refusals]
