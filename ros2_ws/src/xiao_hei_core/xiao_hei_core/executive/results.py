"""The response contract: one JSON object, whose status is done, ask_human or continue."""

from xiao_hei_core.executive.plan import Plan, Subtask
from xiao_hei_core.executive.record import Progress, Record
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


def in_words(reply: Json) -> str:
    """A sentence or two for a person."""
    if reply["status"] == "planned":
        return "\n".join(f"{at}. {each['objective']}" for at, each in enumerate(reply["plan"]["subtasks"], 1))
    if reply["status"] == "continue":
        return f"Next: {reply['skill_args']['prompt']}."
    caveats = "".join(f" But {each}." for each in reply.get("caveats", ()))
    if reply["status"] == "done":
        return f"Done: {'; '.join(reply['completion_check']['checks'])}.{caveats}"
    return f"Not done: {reply['reason']}.{caveats} {reply['question']}"


def summarised(reply: Json, plan: Plan, record: Record) -> Json:
    attempts, events = record.attempts, record.events
    summary = {
        "global_goal": plan.global_goal,
        "subtasks": [
            {
                "subtask_id": each.subtask_id,
                "prompt": each.prompt,
                "state": "done" if each.subtask_id in record.progress.done else "pending",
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
    return reply | {"caveats": record.progress.memory.caveats, "summary": summary, "detector": record.progress.detector}
