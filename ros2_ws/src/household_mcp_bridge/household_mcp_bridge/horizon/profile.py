"""The MCP profile long-horizon: what an outside agent needs to follow the two skills."""

import ipaddress
import json
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import Field

from household_mcp_bridge.contract import Refusal
from household_mcp_bridge.horizon.attempts import Worker
from household_mcp_bridge.horizon.errands import Errands
from household_mcp_bridge.horizon.links import in_process
from household_mcp_bridge.horizon.memory import Memory
from household_mcp_bridge.horizon.replies import SKILL, SUBTASK_SKILL
from household_mcp_bridge.horizon.robot import Failure, Halt, Robot
from household_mcp_bridge.household import Household
from household_mcp_bridge.motion import Control
from household_mcp_bridge.state import State
from household_mcp_bridge.tools.arguments import Nothing
from household_mcp_bridge.tools.table import Tool
from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.plan import Plan, Rollout, Subtask, completed, one_step, vetted
from xiao_hei_core.executive.record import ATTEMPTS, MAX_BYTES, Begun, append_line, default_folder, now
from xiao_hei_core.language.aims import Aim, Unclear
from xiao_hei_core.language.checks import read_check
from xiao_hei_core.user_files import MAX_TEXT, Json

MAX_RECORD_BYTES, MAX_DEPTH, ATTEMPTS_SHOWN = 16_000, 4, 5
SKILLS = {
    SKILL: "How to carry out a goal of many steps, and keep its record.",
    SUBTASK_SKILL: "How to run one subtask under the monitor.",
}


class Monitored(Rollout, Nothing):
    pass


class Artifacts(Nothing):
    run_dir: str | None = Field(
        None, max_length=500, description="Within the bridge's run folder; left out, a new one."
    )
    global_goal: str = Field("goal", max_length=MAX_TEXT, description="Names a new folder.")


class Appended(Nothing):
    path: str = Field(min_length=1, max_length=500, description="A .jsonl file within the run folder: the log_path.")
    record: dict[str, Any]


PROFILE_TOOLS = {
    tool.name: tool
    for tool in (
        Tool(
            "run_monitored_subtask", "handles", Monitored, None,
            "Run one subtask to its end, with a time limit, retries and a fresh look at its success_check. After a "
            "failure the robot is stopped and reset. status is succeeded or failed; log each of `attempts`.",
        ),
        Tool(
            "ensure_run_artifacts", "writes", Artifacts, None,
            "Make a goal's folder and its empty log, unless they exist. Gives run_dir and log_path.",
        ),
        Tool(
            "append_jsonl_record", "writes", Appended, None,
            "Add one JSON object as a line to a log within the run folder. Nothing is ever overwritten.",
        ),
    )
}  # fmt: skip


def skill_text(name: str) -> str:
    return (files(__package__) / "skills" / name / "SKILL.md").read_text(encoding="utf-8").split("---\n", 2)[2]


class Profile:
    """It remembers what words have come to mean, so "the cup" is the same cup from one subtask to the next."""

    def __init__(self) -> None:
        self._memory, self._aims = Memory(), dict[str, Aim]()

    def bound(self, name: str, household: Household, control: Control) -> Tool:
        runs: dict[str, Any] = {
            "run_monitored_subtask": partial(self._run, household, control),
            "ensure_run_artifacts": partial(_ensure, household),
            "append_jsonl_record": partial(_append, household),
        }
        return replace(PROFILE_TOOLS[name], run=runs[name])

    def _run(self, household: Household, control: Control, _: State, wanted: Monitored) -> Json:
        subtask = _subtask(wanted, f"subtask-{len(self._aims) + 1}")
        self._aims[subtask.subtask_id] = subtask.check if subtask.policy else subtask.order
        errands = Errands(Robot(in_process(household, outer=control)), self._memory, self._aims, lambda: None, True)
        worker, records = Worker(errands, True, lambda *_: None), list[Json]()
        try:
            worker.check_safety()
            while True:
                begun = Begun(subtask_id=subtask.subtask_id, attempt_index=len(records) + 1, started_at=now())
                records.append((attempt := worker.attempt(subtask)).record(subtask, begun))
                if attempt.failure is None or attempt.failure.final or len(records) > worker.retries(subtask):
                    break
        except (Halt, Failure) as error:
            stopped = control.cancelled.is_set()
            raise Refusal("cancelled" if stopped else "robot_unavailable", f"It was given up: {error}.") from None
        shown = [
            {key: each[key] for key in each if key not in ("subtask_id", "parameters")}
            for each in records[-ATTEMPTS_SHOWN:]
        ]
        return {
            "status": "failed" if attempt.failure else "succeeded",
            "parameters": subtask.parameters(),
            "attempts": shown,
        } | {key: records[-1][key] for key in ("status_text", "verification_result", "failure_reason")}


def _subtask(wanted: Monitored, name: str) -> Subtask:
    if wanted.policy is not None and not _is_loopback(wanted.policy.host):
        raise Refusal("invalid_arguments", "policy.host must be on the bridge's own machine; tunnel to another.")
    try:
        order = None if wanted.policy else one_step(wanted.prompt)
        check = read_check(wanted.success_check) if wanted.success_check else order or one_step(wanted.prompt)
        subtask = completed(Subtask(subtask_id=name, **dict(wanted)), order, check)
        return vetted(Plan(subtasks=(subtask,))).subtasks[0]
    except InputError as error:
        raise Refusal("invalid_arguments", f"{error}. {error.question if isinstance(error, Unclear) else ''}") from None


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _ensure(household: Household, _: State, wanted: Artifacts) -> Json:
    folder = _within(household, wanted.run_dir or f"long-horizon/{default_folder(wanted.global_goal).name}")
    log = _within(household, str(folder / ATTEMPTS), MAX_DEPTH + 2)
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        log.open("ab").close()
    except OSError as error:
        raise Refusal("invalid_arguments", f"run_dir cannot be made ({error.strerror}). Choose another.") from None
    return {"run_dir": str(folder), "log_path": str(log)}


def _append(household: Household, _: State, wanted: Appended) -> Json:
    path = _within(household, wanted.path, MAX_DEPTH + 2)
    if path.suffix != ".jsonl" or path == _within(household, "trace.jsonl"):
        raise Refusal("invalid_arguments", "path must be a .jsonl file, and not the bridge's own trace.")
    try:
        if len(json.dumps(wanted.record, allow_nan=False)) > MAX_RECORD_BYTES:
            raise ValueError(f"it is over {MAX_RECORD_BYTES // 1000} kB")
        if path.exists() and path.stat().st_size > MAX_BYTES:
            raise ValueError(f"the log is over {MAX_BYTES // 1_000_000} MB")
        append_line(path, wanted.record)
    except (OSError, ValueError, RecursionError) as error:
        raise Refusal("invalid_arguments", f"The record was not written: {error}.") from None
    return {"path": str(path)}


def _within(household: Household, name: str, depth: int = MAX_DEPTH) -> Path:
    """Links are followed first, so that none leads out."""
    if household.artifacts.folder is None:
        raise Refusal("blocked_capability", "This bridge has no run folder.")
    root = household.artifacts.folder.resolve()
    try:
        path = (root / name).resolve()
        if len(path.relative_to(root).parts) <= depth:
            return path
    except (OSError, ValueError, RuntimeError):
        pass
    raise Refusal("invalid_arguments", f"Give a path within the run folder {root}, at most {depth} levels down.")
