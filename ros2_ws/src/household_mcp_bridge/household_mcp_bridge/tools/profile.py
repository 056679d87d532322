"""The MCP profile long-horizon: what an outside agent needs to follow the two skills."""

import ipaddress
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import Field

from household_mcp_bridge.contract import Refusal
from household_mcp_bridge.session import Session
from household_mcp_bridge.tools.goals import run_plan, unclear
from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.plan import Plan, Rollout, Subtask, completed, one_step, vetted
from xiao_hei_core.executive.record import ATTEMPTS, MAX_BYTES, append_line, default_folder
from xiao_hei_core.executive.results import SKILL, SUBTASK_SKILL
from xiao_hei_core.language.checks import read_check
from xiao_hei_core.skills import Arguments
from xiao_hei_core.skills.control import Steps
from xiao_hei_core.user_files import MAX_TEXT, Json

MAX_RECORD_BYTES, MAX_DEPTH, ATTEMPTS_SHOWN = 16_000, 4, 5
SKILLS = {
    SKILL: "How to carry out a goal of many steps, and keep its record.",
    SUBTASK_SKILL: "How to run one subtask under the monitor.",
}


class Monitored(Rollout, Arguments):
    pass


class Artifacts(Arguments):
    run_dir: str | None = Field(
        None, max_length=500, description="Within the bridge's run folder; left out, a new one."
    )
    global_goal: str = Field("goal", max_length=MAX_TEXT, description="Names a new folder.")


class Appended(Arguments):
    path: str = Field(min_length=1, max_length=500, description="A .jsonl file within the run folder: the log_path.")
    record: dict[str, Any]


def skill_text(name: str) -> str:
    file = files("household_mcp_bridge.horizon.skills") / name / "SKILL.md"
    return file.read_text(encoding="utf-8").split("---\n", 2)[2]


def run_monitored_subtask(session: Session, wanted: Monitored) -> Steps[Json]:
    subtask = _subtask(wanted, f"subtask-{len(session.memory.aims) + 1}")
    reply, record = yield from run_plan(session, Plan(subtasks=(subtask,)))
    if not record.attempts or record.attempts[-1]["status_text"] == "halted":
        raise Refusal("robot_unavailable", f"It was given up: {reply.get('reason')}.")
    shown = [{key: each[key] for key in each if key not in ("subtask_id", "parameters")} for each in record.attempts]
    return {
        "status": "succeeded" if reply["status"] == "done" else "failed",
        "parameters": subtask.parameters(),
        "attempts": shown[-ATTEMPTS_SHOWN:],
        "caveats": reply["caveats"],
    } | {key: shown[-1][key] for key in ("status_text", "verification_result", "failure_reason")}


def _subtask(wanted: Monitored, name: str) -> Subtask:
    if wanted.policy is not None and not _is_loopback(wanted.policy.host):
        raise Refusal("invalid_arguments", "policy.host must be on the bridge's own machine; tunnel to another.")
    try:
        order = None if wanted.policy else one_step(wanted.prompt)
        check = read_check(wanted.success_check) if wanted.success_check else order or one_step(wanted.prompt)
        subtask = completed(Subtask(subtask_id=name, **dict(wanted)), order, check)
        return vetted(Plan(subtasks=(subtask,))).subtasks[0]
    except InputError as error:
        raise unclear(error) from None


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def ensure_run_artifacts(session: Session, wanted: Artifacts) -> Json:
    folder = _within(session, wanted.run_dir or f"long-horizon/{default_folder(wanted.global_goal).name}")
    log = _within(session, str(folder / ATTEMPTS), MAX_DEPTH + 2)
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        log.open("ab").close()
    except OSError as error:
        raise Refusal("invalid_arguments", f"run_dir cannot be made ({error.strerror}). Choose another.") from None
    return {"run_dir": str(folder), "log_path": str(log)}


def append_jsonl_record(session: Session, wanted: Appended) -> Json:
    path = _within(session, wanted.path, MAX_DEPTH + 2)
    if path.suffix != ".jsonl" or path == _within(session, "trace.jsonl"):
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


def _within(session: Session, name: str, depth: int = MAX_DEPTH) -> Path:
    """Links are followed first, so that none leads out."""
    if session.agent.run.folder is None:
        raise Refusal("blocked_capability", "This bridge has no run folder.")
    root = session.agent.run.folder.resolve()
    try:
        path = (root / name).resolve()
        if len(path.relative_to(root).parts) <= depth:
            return path
    except (OSError, ValueError, RuntimeError):
        pass
    raise Refusal("invalid_arguments", f"Give a path within the run folder {root}, at most {depth} levels down.")
