"""The launched stack under a stream of questions, with its sidecar killed now and then."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain, cycle, pairwise, zip_longest
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from xiao_hei.launching.runner import STOP_S
from xiao_hei.nodes.asker import Asker
from xiao_hei_app.nodes.process import Process, open_process
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings
from xiao_hei_eval.episode import DRIVE_S
from xiao_hei_eval.questions import Question, generate, grade
from xiao_hei_sim import open_world

START_S = 600.0  # for the first frame to be fused
QUESTION_S = 120  # each one's deadline: with the usual ten minutes, the first count would take a sixth of an hour
SLOWEST = 5  # seconds on the wall for a simulated one, beyond which a question counts as unanswered
PER_TYPE = 60
WINDOWS = 12  # memory is the median of each, since a sidecar that has just been killed holds none
FLAT = 0.10

Row = dict[str, Any]


@dataclass
class _Tally:
    launcher: psutil.Popen
    kill_every_s: float
    began: float = field(default_factory=time.monotonic)
    kills: int = 0
    memory: list[float] = field(default_factory=list)  # MB, about each second

    def elapsed(self) -> float:
        return time.monotonic() - self.began

    def sample(self, killing: bool) -> None:
        total = 0
        with suppress(psutil.NoSuchProcess):  # one that has just ended
            for member in (self.launcher, *self.launcher.children(recursive=True)):
                total += member.memory_info().rss
                # Half a period in, so that an hour has six kills, and the last is recovered from.
                due = killing and self.elapsed() >= (self.kills + 0.5) * self.kill_every_s
                if due and "perception_sidecar" in member.cmdline():
                    member.kill()
                    self.kills += 1
            self.memory.append(total / 1e6)


def soak(home: str, seed: int, minutes: float, kill_every_min: float, settings: Settings, out: Path) -> Iterator[Row]:
    """A row for each question, and last the summary."""
    if settings.detector == "sim-labels" or settings.perception_base_url:
        raise InputError(
            "the soak kills a sidecar of its own; unset XIAO_HEI_DETECTOR and XIAO_HEI_PERCEPTION_BASE_URL"
        )
    world = open_world(home, seed, "rgbd", settings)
    truth, rows = world.truth(), list[Row]()
    questions = _mixed(generate(truth, seed, PER_TYPE, floor=world.reachable_floor()))
    if len(questions) < 2:
        raise InputError(f"{home} has too little in it to ask about; choose another home")
    del world
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"  # no robot on the network may hear these questions
    namespace = f"/soak_{os.getpid()}"
    with open_process("xiao_hei_soak", []) as process, _launch(home, seed, namespace, out) as launcher:
        asker = Asker(process.node, namespace)
        process.spin(time.monotonic() + START_S, lambda: _fused(asker) > 0 or launcher.poll() is not None)
        if not _fused(asker):
            raise InputError(f"the stack did not start; see {out / 'launch.log'}")
        tally = _Tally(launcher, 60 * kill_every_min)
        for question in cycle(questions):
            if tally.elapsed() >= 60 * minutes or launcher.poll() is not None:
                break
            row = _put(question, process, asker, tally, 60 * minutes)
            # A route is judged by the true path since its question, which is not to be had from outside.
            rows.append(row | {"correct": None if question.legs else grade(question, asker.answer, [], truth)})
            yield rows[-1]
        seconds = tally.elapsed()
    yield _summary(rows, tally, seconds, out) | {"frames_fused": _fused(asker), "detector": settings.detector}


def _mixed(questions: list[Question]) -> list[Question]:
    by_type: dict[str, list[Question]] = {}
    for question in questions:
        by_type.setdefault(question.type, []).append(question)
    return list(filter(None, chain.from_iterable(zip_longest(*by_type.values()))))


def _fused(asker: Asker) -> int:
    return int(asker.health.get("frames_fused", 0))


@contextmanager
def _launch(home: str, seed: int, namespace: str, out: Path) -> Iterator[psutil.Popen]:
    given = {"home": home, "seed": seed, "out": out, "namespace": namespace, "nav_task1_max_question_s": QUESTION_S}
    command = [sys.executable, "-m", "xiao_hei", "launch", "sim", *(f"{key}:={value}" for key, value in given.items())]
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / "simulation.json").unlink(missing_ok=True)
        log = (out / "launch.log").open("wb")
    except OSError as error:
        raise InputError(f"cannot write the run folder {out} ({error.strerror}); choose another") from None
    with log, psutil.Popen(command, stdout=log, stderr=log) as launcher:
        try:
            yield launcher
        finally:
            with suppress(psutil.NoSuchProcess):
                launcher.terminate()
            launcher.wait(3 * STOP_S)


def _put(question: Question, process: Process, asker: Asker, tally: _Tally, kill_until_s: float) -> Row:
    asked_at = tally.elapsed()
    asker.ask(question.text)
    while not asker.finished and tally.launcher.poll() is None:
        if tally.elapsed() - asked_at > SLOWEST * (QUESTION_S + DRIVE_S):
            break
        asker.ask(question.text)
        process.spin(time.monotonic() + 1)
        tally.sample(killing=tally.elapsed() < kill_until_s)
    return {
        "minute": round(asked_at / 60, 1),
        "question": question.text,
        "answered": "type" in (asker.answer or {}),
        "seconds": round(tally.elapsed() - asked_at, 1),
        "memory_mb": round(tally.memory[-1]) if tally.memory else None,
    }


def _summary(rows: list[Row], tally: _Tally, seconds: float, out: Path) -> Row:
    record, samples = out / "simulation.json", tally.memory or [1.0]
    simulation = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    cuts = sorted({len(samples) * window // WINDOWS for window in range(WINDOWS + 1)})
    memory = [round(median(samples[start:end])) for start, end in pairwise(cuts)]
    answered, spread = sum(row["answered"] for row in rows), max(memory) / min(memory) - 1
    marks = [row["correct"] for row in rows if row["correct"] is not None]
    crashes = (out / "launch.log").read_text(encoding="utf-8", errors="replace").count("crashed with status")
    sound = tally.launcher.returncode == 0 and not crashes and simulation.get("contacts") == 0
    return {
        "passed": sound and answered == len(rows) and spread <= FLAT,
        "minutes": round(seconds / 60, 1),
        "simulated_minutes": round(simulation.get("seconds", 0) / 60, 1),
        "questions": len(rows),
        "answered": answered,
        "graded": len(marks),
        "correct": sum(marks),
        "contacts": simulation.get("contacts"),
        "sidecar_kills": tally.kills,
        "node_crashes": crashes,
        "memory_mb": memory,
        "memory_spread": round(spread, 3),
    }
