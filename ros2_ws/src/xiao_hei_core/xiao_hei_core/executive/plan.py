"""A plan: subtasks in the order in which they are done."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, model_validator

from xiao_hei_core.errors import InputError
from xiao_hei_core.language import limits
from xiao_hei_core.language.aims import Aim, Unclear
from xiao_hei_core.language.checks import read_check
from xiao_hei_core.language.goals import Reading, read_goal
from xiao_hei_core.language.things import described, quantity
from xiao_hei_core.user_files import MAX_TEXT, Record

MAX_SUBTASKS = 50
RETRIES, POLICY_RETRIES = 5, 1  # the tools recover before each try; a policy that failed will mostly fail again
TIMEOUT_S, SWEEP_TIMEOUT_S, POLICY_TIMEOUT_S = 1200.0, 3600.0, 90.0  # a real base may first search the whole home

Text = Annotated[str, StringConstraints(min_length=1, max_length=MAX_TEXT)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=80)]


class Policy(Record):
    """Where an outside policy serves MCP."""

    host: str = Field(default="127.0.0.1", max_length=253, pattern=r"^[A-Za-z0-9_.:-]+$")
    port: int = Field(ge=1, le=65535)


class Rollout(Record):
    """What the monitor needs. What is left out is filled in by `completed`."""

    prompt: Text = Field(description="One step, such as 'put the cup in the sink'; for a policy, any words.")
    success_check: Text | None = Field(
        default=None, description="Such as 'the cup is in the sink'; left out, the prompt's."
    )
    max_retries: int | None = Field(default=None, ge=0, le=20)
    reset_after: bool = Field(default=False, description="Reset after a success too.")
    timeout_s: float | None = Field(default=None, gt=0, le=86400)
    poll_interval_s: float = Field(default=1.0, ge=0.01, le=3600)
    policy: Policy | None = Field(
        default=None, description="An outside policy's MCP server; left out, the household tools."
    )
    step_interval: float | None = Field(default=None, gt=0, description="Passed on to the policy.")

    @model_validator(mode="before")
    @classmethod
    def _nested(cls, given: Any) -> Any:
        """`policy.host` may be written as one key."""
        if not isinstance(given, dict) or "policy" in given:
            return given
        dotted = {key: given[key] for key in ("policy.host", "policy.port") if key in given}
        policy = {"policy": {key.removeprefix("policy."): value for key, value in dotted.items()}} if dotted else {}
        return {key: value for key, value in given.items() if key not in dotted} | policy


class Subtask(Rollout):
    subtask_id: Name = ""
    objective: Text = ""
    preconditions: tuple[Text, ...] = Field(default=(), max_length=MAX_SUBTASKS)  # other subtasks' ids, or checks

    @property
    def order(self) -> Aim:
        """What the household tools are to do."""
        return one_step(self.prompt)

    @property
    def check(self) -> Aim:
        return read_check(self.success_check or "")

    def parameters(self) -> dict[str, Any]:
        return self.model_dump(include=set(Rollout.model_fields) - {"prompt"}, exclude_none=True)


class Plan(Record):
    format: Literal["xiao_hei.plan"] = "xiao_hei.plan"
    version: Literal[1, "1"] = 1
    global_goal: Text = ""
    subtasks: tuple[Subtask, ...] = Field(min_length=1, max_length=MAX_SUBTASKS)
    completion_criteria: tuple[Text, ...] = Field(
        default=(), max_length=MAX_SUBTASKS
    )  # checks, besides the subtasks' own

    def to_json(self) -> dict[str, Any]:
        subtasks = [
            {"subtask_id": "", "objective": ""} | each.model_dump(mode="json", exclude_none=True)
            for each in self.subtasks
        ]
        return self.model_dump(mode="json") | {"subtasks": subtasks}

    def dependants(self, subtask_id: str) -> list[Subtask]:
        """The subtask, and all that depend on it, directly or not."""
        found: dict[str, Subtask] = {}
        for each in self.subtasks:
            if each.subtask_id == subtask_id or found.keys() & each.preconditions:
                found[each.subtask_id] = each
        return list(found.values())


def one_step(prompt: str, reading: Reading | None = None) -> Aim:
    aims = (reading or Reading()).read(prompt)
    if len(aims) != 1:
        raise Unclear(f"{prompt[:80]!r} is {len(aims)} steps, not one", "Give each step a subtask of its own.")
    return aims[0]


def plan_goal(goal: str) -> Plan:
    """By the grammar. Raises `Unclear` where a person must be asked."""
    check_goal(goal)
    return plan_aims(goal, read_goal(goal))


def check_goal(goal: str) -> None:
    if len(goal) > MAX_TEXT:
        raise InputError(f"the goal has {len(goal)} characters; keep it to {MAX_TEXT}")
    if not goal.strip() or any("\ud800" <= character <= "\udfff" for character in goal):
        raise InputError("the goal is empty or is not UTF-8 text; give one such as 'put the cup in the sink'")
    limits.check_words(goal)


def plan_aims(goal: str, aims: Sequence[Aim]) -> Plan:
    """Each subtask depends on the one before it."""
    if len(aims) > MAX_SUBTASKS:
        raise InputError(f"the goal has more than {MAX_SUBTASKS} steps; give it in parts")
    subtasks: list[Subtask] = []
    for aim, name in zip(aims, names(aims), strict=True):
        limits.check_safety(aim)
        limits.check_ability(aim)
        after = tuple(each.subtask_id for each in subtasks[-1:])
        subtasks.append(completed(Subtask(subtask_id=name, prompt=_prompt(aim), preconditions=after), aim, aim))
    return vetted(Plan(global_goal=goal, subtasks=tuple(subtasks)))


def completed(subtask: Subtask, order: Aim | None, check: Aim) -> Subtask:
    """With its defaults, and without pronouns. A policy's subtask has no `order`."""
    several = check.verb in ("tidy", "clear") or (bool(check.thing) and quantity(check.thing) != 1)
    defaults = {
        "objective": subtask.prompt[:1].upper() + subtask.prompt[1:],
        "max_retries": RETRIES if order else POLICY_RETRIES,
        "timeout_s": POLICY_TIMEOUT_S if not order else SWEEP_TIMEOUT_S if several else TIMEOUT_S,
    }
    filled = {key: value for key, value in defaults.items() if getattr(subtask, key) in (None, "")}
    if order is not None and not _reads_as(subtask.prompt, order):
        filled["prompt"] = _prompt(order)
    if not _reads_as(subtask.success_check or "", check, is_check=True):
        filled["success_check"] = check.check(check.verb == "put" and described(check.thing).plural)
    return subtask.model_copy(update=filled)


def vetted(plan: Plan) -> Plan:
    """Raises `Unclear` for a plan that is unsafe, or that the arm cannot carry out."""
    for subtask in plan.subtasks:
        limits.check_words(subtask.prompt)
        limits.check_safety(subtask.check)
        if subtask.policy is None:
            limits.check_safety(subtask.order)
            limits.check_ability(subtask.order)
    if all(subtask.policy is None for subtask in plan.subtasks):
        limits.check_hand(subtask.order for subtask in plan.subtasks)
    return plan


def names(aims: Sequence[Aim]) -> list[str]:
    """Such as put-cup, and put-cup-2 for the next."""
    used, found = Counter[str](), []
    for aim in aims:
        noun = described(aim.thing).noun if aim.thing else re.sub("^(the|an?) ", "", aim.place)
        used[name := slug(f"{aim.verb} {noun}")] += 1
        found.append(name if used[name] == 1 else f"{name}-{used[name]}")
    return found


def slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:40].strip("-") or "goal"


def _prompt(aim: Aim) -> str:
    """ "Into" and "onto" only where "the cup on the table in the sink" could be cut elsewhere."""
    if aim.verb != "put" or _reads_as(aim.prompt(), aim):
        return aim.prompt()
    return f"put {aim.thing} {aim.preposition}to {aim.place}"


def _reads_as(text: str, aim: Aim, is_check: bool = False) -> bool:
    try:
        return (read_check(text) if is_check else one_step(text)) == aim
    except Unclear:
        return False
