"""A goal's record: the plan, how far it has got, and the logs."""

import json
import os
import time
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError, model_validator

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.bindings import Bindings, from_version_1
from xiao_hei_core.executive.plan import Plan, slug
from xiao_hei_core.files import append_whole, write_atomically, write_json, writing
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
    version: Literal[2] = 2
    connection: dict[str, str | None] = {}  # how the command line reached the robot, so that a resume need not say
    detector: str | None = None
    done: list[str] = []
    doubted: list[str] = []  # pending again for another's drift, so they get a look before any work
    attempts: dict[str, int] = {}
    misses: dict[str, int] = {}  # failures since a subtask last became pending
    drifts: dict[str, int] = {}
    begun: Begun | None = None
    asked: bool = False  # the run ended with a question, so taking it up again is a person's doing
    memory: Bindings = Bindings()

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("version") == 1:
            return given | {"version": 2, "memory": from_version_1(given.get("memory", {}))}
        return given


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


class Record:
    """With no folder it is kept in memory only."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.progress = self._read("progress.json", Progress) or Progress()
        lines, self.events = ([], []) if path is None else (read_lines(path / ATTEMPTS), read_lines(path / EVENTS))
        self.attempts = [each for each in lines if {"version", "attempt_index"} <= each.keys()]  # agents add their own

    @property
    def plan(self) -> Plan | None:
        """None until a run has begun here."""
        return self._read("plan.json", Plan)

    def begin(self, plan: Plan) -> None:
        assert self.path is not None
        self.save()
        with writing(self.path / ATTEMPTS):
            (self.path / ATTEMPTS).parent.mkdir(exist_ok=True)
            (self.path / ATTEMPTS).touch()
        write_json(self.path / "plan.json", plan.to_json())

    def save(self) -> None:
        if self.path is not None:
            write_atomically(self.path / "progress.json", self.progress.model_dump_json(indent=1))

    def log_attempt(self, line: Json) -> None:
        self._log(ATTEMPTS, self.attempts, line)

    def log_event(self, event: str, subtask_id: str | None, detail: str) -> None:
        self._log(EVENTS, self.events, {"at": now(), "event": event, "subtask_id": subtask_id, "detail": detail})

    def _log(self, name: str, lines: list[Json], line: Json) -> None:
        if self.path is not None:
            append_line(self.path / name, line | {"version": RECORD_VERSION})
        lines.append(line)

    def _read(self, name: str, model: type[_Saved]) -> _Saved | None:
        if self.path is None or not (self.path / name).exists():
            return None
        try:
            return model.model_validate_json(read_limited(self.path / name, MAX_BYTES))
        except ValidationError as error:
            raise InputError(f"{self.path / name} is damaged ({first_fault(error)}); start a new run") from None
