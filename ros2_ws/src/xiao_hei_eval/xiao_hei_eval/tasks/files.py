"""Reading and writing task folders."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.files import write_atomically, writing
from xiao_hei_core.runs.earlier import EARLIER, move_aside
from xiao_hei_eval.tasks.components import EMBODIMENTS
from xiao_hei_eval.tasks.model import RESULT_FILE, SOLUTION_FILE, TASK_FILE, TASK_VERSION, Spec, Task
from xiao_hei_eval.tasks.rules import ROBOT, TABLE_TOP_ONLY, InZone, Near, Zoned
from xiao_hei_sim.homes.home_file import MAX_BYTES, parse_yaml, worded

MANUAL = "docs/reference/tasks.md"
MAX_BODY_CHARACTERS = 10_000
MAX_ORACLE_BYTES = 5_000_000  # the folder travels with every trial
_RULE = re.compile(r"^---[ \t]*$", re.MULTILINE)


def find_tasks(folder: Path) -> list[Path]:
    """The folder itself if it is a task, or else the tasks at any depth under it. A trial's or earlier copy is none."""
    folder = folder.expanduser()
    if folder.name == TASK_FILE and folder.is_file():
        return [folder.parent]
    if (folder / TASK_FILE).exists():
        return [folder]
    holders = (file.parent for file in folder.rglob(TASK_FILE) if not file.with_name(RESULT_FILE).exists())
    found = sorted(each for each in holders if not each.match(f"{EARLIER}/[0-9]*"))
    if not found:
        raise InputError(f"there is no {TASK_FILE} in or under {folder}; give a task's folder, or a folder of tasks")
    return found


def read_task(folder: Path) -> Task:
    try:
        extras = sorted(file for file in (folder / SOLUTION_FILE).parent.rglob("*") if file.is_file())
        if (folder / TASK_FILE).stat().st_size > MAX_BYTES:
            raise InputError(f"{folder / TASK_FILE} is over {MAX_BYTES // 1000} kB; shorten it")
        if sum(file.stat().st_size for file in extras) > MAX_ORACLE_BYTES:
            raise InputError(f"{folder / 'oracle'} holds over {MAX_ORACLE_BYTES // 10**6} MB; keep data elsewhere")
        files = {str(file.relative_to(folder)): file.read_bytes() for file in (folder / TASK_FILE, *extras)}
    except OSError as error:
        raise InputError(f"cannot read {error.filename} ({error.strerror}); give a task's folder") from None
    return parse_task(files, folder)


def parse_task(files: Mapping[str, bytes], folder: Path) -> Task:
    path = folder / TASK_FILE
    texts = {name: _text(files[name], folder / name) for name in (TASK_FILE, SOLUTION_FILE) if name in files}
    before, *parts = _RULE.split(texts[TASK_FILE], maxsplit=2)
    if before.strip() or len(parts) < 2:
        raise InputError(f"{path} has no front matter; begin it with YAML between two lines of ---, as in {MANUAL}")
    spec, body = _spec(parse_yaml(before + parts[0], path), path), parts[1].strip()
    if not 0 < len(body) <= MAX_BODY_CHARACTERS:
        raise InputError(f"{path}: after the front matter, give the instruction in 1 to {MAX_BODY_CHARACTERS} letters")
    if "\0" in body:
        raise InputError(f"{path} has a NUL character in its body; remove it")
    try:
        _check_names(spec)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Task(str(path), spec, body, {**files, **{name: text.encode() for name, text in texts.items()}})


def front_matter(task: Task) -> Any:
    return parse_yaml(_RULE.split(task.files[TASK_FILE].decode(), maxsplit=2)[1], Path(task.source))


def render(front: Mapping[str, Any], body: str) -> bytes:
    """A task.md with a line for each key of a rule, and for each object of the layout."""

    def dumped(value: Any, flow: bool | None) -> str:
        return str(yaml.safe_dump(value, sort_keys=False, default_flow_style=flow, width=10_000))

    text = ""
    for key, value in front.items():
        if key in ("goals", "constraints") and value:
            text += f"{key}:\n"
            for rule in value:
                lines = [f"{name}: {dumped([given], True).strip()[1:-1]}" for name, given in rule.items()]
                text += "- " + "\n  ".join(lines) + "\n"
        elif key == "layout":
            text += "layout:\n"
            for part, entries in value.items():
                listed = [f"  - {dumped(entry, True)}" for entry in entries] if isinstance(entries, list) else []
                text += f"  {part}:\n{''.join(listed)}" if listed else f"  {part}: {dumped(entries, True)}"
        else:
            text += dumped({key: value}, None if isinstance(value, dict) else False)
    return f"---\n{text}---\n\n{body}\n".encode()


def write_task(files: Mapping[str, bytes], folder: Path) -> None:
    """task.md comes last, since it is what makes a folder a task. One that differs, as by edits, is kept."""
    with writing(folder):
        edited = [folder / name for name in files if (folder / name).is_file()]
        if any(file.read_bytes() != files[file.relative_to(folder).as_posix()] for file in edited):
            move_aside(folder, edited)
        for name in sorted(files, key=lambda name: name == TASK_FILE):
            write_atomically(folder / name, files[name])
        if SOLUTION_FILE in files:
            (folder / SOLUTION_FILE).chmod(0o755)


def _text(content: bytes, path: Path) -> str:
    try:
        return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def _spec(document: Any, path: Path) -> Spec:
    if not isinstance(document, dict):
        raise InputError(f"{path}: the front matter is no mapping of keys; see {MANUAL} for the format")
    version = document.get("version")
    if isinstance(version, str) and version.isdecimal() and float(version) > TASK_VERSION:
        raise InputError(f"{path} is a task of version {version[:9]}, and this release reads {TASK_VERSION}; upgrade")
    for key in ("goals", "constraints"):
        for number, rule in enumerate(document[key] if isinstance(document.get(key), list) else (), start=1):
            if isinstance(rule, dict) and rule.get("type") in TABLE_TOP_ONLY:
                raise InputError(
                    f"{path}: {key} #{number}: the type {rule['type']} is for table-top arms only; "
                    f"compose one with --embodiment gripper, or see {MANUAL} for a mobile robot's"
                )
            if isinstance(rule, dict) and "type" not in rule:
                raise InputError(f"{path}: {key} #{number}: it has no key type, only {', '.join(rule)[:80]}; add it")
    try:
        return Spec.model_validate(document)
    except ValidationError as error:
        raise InputError(f"{path}: {worded(error, Spec)[:400]}; see {MANUAL} for the format") from None


def _check_names(spec: Spec) -> None:
    robot, ids = spec.components.embodiment, [thing.id for thing in spec.layout.objects if thing.id]
    if EMBODIMENTS.get(robot.name) != robot.version:
        valid = (f"{name} version {version}" for name, version in EMBODIMENTS.items())
        raise unknown("embodiment", f"{robot.name} version {robot.version}", valid)
    named = [("shove", spec.shove.obj)] if spec.shove else []
    for key in ("goals", "constraints"):
        for number, rule in enumerate(getattr(spec, key), start=1):
            names = list(rule.names())
            named += [
                (f"{key} #{number}", name) for name in names[isinstance(rule, InZone | Near) and names[0] == ROBOT :]
            ]
            rooms = dict.fromkeys(room.name for room in spec.layout.rooms)
            if isinstance(rule, Zoned) and rule.room not in (None, *rooms):
                raise unknown(f"room in {key} #{number}:", rule.room, rooms)
    for place, name in named:
        if name not in ids:
            close = ", ".join(get_close_matches(name[:80], ids, n=3))
            raise InputError(
                f"{place}: unknown object {name[:80]!r}; use an id of layout.objects{close and ': '}{close}"
            )
