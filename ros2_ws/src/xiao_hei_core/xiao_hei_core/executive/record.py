"""The run folder: the plan, how far it has got, and the logs."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from household_mcp_bridge.horizon.memory import Memory
from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.plan import Plan, slug
from xiao_hei_core.files import append_whole, write_atomically, writing
from xiao_hei_core.runs.claim import locked
from xiao_hei_core.scene.files import read_limited
from xiao_hei_core.user_files import Json, first_fault

RECORD_VERSION = 1
ATTEMPTS, EVENTS = "logs/subtasks.jsonl", "logs/events.jsonl"
MAX_BYTES = 20_000_000

_Saved = TypeVar("_Saved", bound=BaseModel)


class Begun(BaseModel):
    """An attempt that has no line in the log yet."""

    subtask_id: str
    attempt_index: int
    started_at: str
    handed_out: bool = False  # to an outside agent, by --step


class Progress(BaseModel):
    format: Literal["xiao_hei.progress"] = "xiao_hei.progress"
    version: Literal[1] = 1
    connection: dict[str, str | None] = {}  # how the command line reached the robot, so that a resume need not say
    detector: str | None = None
    done: list[str] = []
    doubted: list[str] = []  # pending again for another's drift, so they get a look before any work
    attempts: dict[str, int] = {}
    misses: dict[str, int] = {}  # failures since a subtask last became pending
    drifts: dict[str, int] = {}
    begun: Begun | None = None
    asked: bool = False  # the run ended with a question, so taking it up again is a person's doing
    memory: Memory = Memory()


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds")


def default_folder(goal: str) -> Path:
    name = Path("runs", "long-horizon", f"{slug(goal)}-{time.strftime('%Y%m%d-%H%M%S')}").absolute()
    return next(each for each in (name, *(Path(f"{name}-{n}") for n in range(2, 100))) if not each.exists())


def append_line(path: Path, record: Json) -> None:
    """A last line that a kill has torn is dropped first, or it would spoil this one too."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path), path.open("a+b", buffering=0) as file:
        file.seek(max(0, file.tell() - 1))
        if file.read(1) not in (b"", b"\n"):
            file.seek(0)
            whole, newline, last = file.read().rpartition(b"\n")
            if _parsed(last) is None:
                file.truncate(len(whole + newline))
            else:
                file.write(b"\n")
        append_whole(path, json.dumps(record).encode() + b"\n")
        os.fsync(file.fileno())


def read_lines(path: Path) -> list[Json]:
    lines = path.read_bytes().splitlines() if path.exists() else []
    return [record for record in map(_parsed, lines) if record is not None]


def _parsed(line: bytes) -> Json | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.progress = self._read("progress.json", Progress) or Progress()

    @property
    def plan(self) -> Plan | None:
        """None until a run has begun here."""
        return self._read("plan.json", Plan)

    def begin(self, plan: Plan) -> None:
        self.save()
        with writing(self.path / ATTEMPTS):
            (self.path / ATTEMPTS).parent.mkdir(exist_ok=True)
            (self.path / ATTEMPTS).touch()
        self.write("plan.json", plan.to_json())

    def save(self) -> None:
        write_atomically(self.path / "progress.json", self.progress.model_dump_json(indent=1))

    def write(self, name: str, content: Json) -> None:
        write_atomically(self.path / name, json.dumps(content, indent=1) + "\n")

    def log_attempt(self, record: Json) -> None:
        append_line(self.path / ATTEMPTS, record | {"version": RECORD_VERSION})

    def log_event(self, event: str, subtask_id: str | None, detail: str) -> None:
        record = {"at": now(), "event": event, "subtask_id": subtask_id, "detail": detail, "version": RECORD_VERSION}
        append_line(self.path / EVENTS, record)

    def attempts(self) -> list[Json]:
        """An outside agent may have added lines of its own."""
        return [each for each in read_lines(self.path / ATTEMPTS) if {"version", "attempt_index"} <= each.keys()]

    def events(self) -> list[Json]:
        return read_lines(self.path / EVENTS)

    def _read(self, name: str, model: type[_Saved]) -> _Saved | None:
        if not (self.path / name).exists():
            return None
        try:
            return model.model_validate_json(read_limited(self.path / name, MAX_BYTES))
        except ValidationError as error:
            raise InputError(f"{self.path / name} is damaged ({first_fault(error)}); start a new run") from None


@contextmanager
def open_folder(path: Path) -> Iterator[RunFolder]:
    """For one run at a time."""
    with locked(path):
        yield RunFolder(path)
