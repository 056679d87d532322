"""The response contract: one JSON object, whose status is done, ask_human or continue."""

from household_mcp_bridge.horizon.report import write_report
from xiao_hei_core.executive.plan import Plan, Subtask
from xiao_hei_core.executive.record import RECORD_VERSION, Progress, RunFolder
from xiao_hei_core.files import save_all
from xiao_hei_core.user_files import Json

SKILL, SUBTASK_SKILL = "long-horizon-execution", "monitored-subtask-execution"
INTERVENTIONS = ("drift", "replan", "resume", "ask_human")


def ask_human(question: str, reason: str) -> Json:
    return {"status": "ask_human", "selected_skill": SKILL, "question": question, "reason": reason}


def planned(plan: Plan) -> Json:
    return {"status": "planned", "selected_skill": SKILL, "plan": plan.to_json()}


def done(plan: Plan, verified: bool) -> Json:
    checks = [*(each.success_check for each in plan.subtasks), *plan.completion_criteria]
    return {"status": "done", "selected_skill": SKILL, "completion_check": {"verified": verified, "checks": checks}}


def delegation(subtask: Subtask, progress: Progress) -> Json:
    """`skill_args` are the arguments of the tool run_monitored_subtask, as they are."""
    return {
        "status": "continue",
        "selected_skill": SKILL,
        "next_skill": SUBTASK_SKILL,
        "skill_args": {"prompt": subtask.prompt} | subtask.parameters(),
        "subtask_id": subtask.subtask_id,
        "attempt_index": progress.attempts[subtask.subtask_id],
    }


def finished(reply: Json, plan: Plan, folder: RunFolder) -> Json:
    """The reply with its summary, which also goes into the folder beside the report."""
    attempts, events = folder.attempts(), folder.events()
    summary = {
        "global_goal": plan.global_goal,
        "subtasks": [
            {
                "subtask_id": each.subtask_id,
                "prompt": each.prompt,
                "state": "done" if each.subtask_id in folder.progress.done else "pending",
                "attempts": sum(attempt["subtask_id"] == each.subtask_id for attempt in attempts),
            }
            for each in plan.subtasks
        ],
        "attempts": len(attempts),
        "failures": [
            {key: each[key] for key in ("subtask_id", "attempt_index", "failure_reason")}
            for each in attempts
            if each["failure_reason"]
        ],
        "interventions": [
            {key: each[key] for key in ("event", "subtask_id", "detail", "at")}
            for each in events
            if each["event"] in INTERVENTIONS
        ],
    }
    reply = reply | {"summary": summary, "detector": folder.progress.detector, "run_dir": str(folder.path)}
    save_all(
        lambda: folder.write("result.json", {"format": "xiao_hei.goal_result", "version": RECORD_VERSION} | reply),
        lambda: write_report(folder.path / "report.html", reply, attempts, events),
    )
    return reply
