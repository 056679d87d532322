"""Plans that users write in YAML. A fault is named by its line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import networkx as nx
import yaml
from pydantic import ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.plan import Plan, Subtask, completed, names, one_step, vetted
from xiao_hei_core.keys import advice_on, telling_fault
from xiao_hei_core.language import limits
from xiao_hei_core.language.aims import Aim, Unclear
from xiao_hei_core.language.checks import read_check
from xiao_hei_core.language.goals import Reading
from xiao_hei_core.user_files import read_yaml
from xiao_hei_core.yaml_text import BLANK

DOCS = "docs/reference/long-goals.md"
_OTHER_KEYS = {"subtask_plan": "subtasks", "goal": "global_goal"}
_LISTS = ("preconditions", "completion_criteria")
Where = Sequence[str | int]


class _File:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.document, self._root = read_yaml(path)

    def fault(self, where: Where, cause: str) -> InputError:
        """At the line of the key or the entry `where`, or of the nearest around it that exists."""
        node = self._root
        line = node.start_mark.line if node else 0
        for part in where[isinstance(node, yaml.SequenceNode) :]:
            if isinstance(node, yaml.MappingNode):
                pairs = [pair for pair in node.value if _OTHER_KEYS.get(pair[0].value, pair[0].value) == part]
                pairs = pairs or [pair for pair in node.value if pair[0].value == f"{part}.{where[-1]}"]
            else:
                entries = node.value if isinstance(node, yaml.SequenceNode) and isinstance(part, int) else []
                pairs = [(entry, entry) for at, entry in enumerate(entries) if at == part]
            if not pairs:
                break
            line, node = pairs[0][0].start_mark.line, pairs[0][1]
        return InputError(f"{self.path} line {line + 1}: {cause}")

    @contextmanager
    def blaming(self, *where: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            advice = f". {error.question}" if isinstance(error, Unclear) else ""
            raise self.fault(where, f"{error}{advice}") from None


def read_plan(path: Path, goal: str | None = None) -> Plan:
    """Raises `InputError` for a faulty file, and `Unclear` for a sound one that is unsafe or cannot be done."""
    file = _File(path.expanduser())
    plan, reading = _validated(file), Reading()
    aims = [_aims(file, at, subtask, reading) for at, subtask in enumerate(plan.subtasks)]
    subtasks = [
        completed(subtask.model_copy(update={"subtask_id": subtask.subtask_id or name}), *both)
        for subtask, both, name in zip(plan.subtasks, aims, names([check for _, check in aims]), strict=True)
    ]
    for at, criterion in enumerate(plan.completion_criteria):
        with file.blaming("completion_criteria", at):
            read_check(criterion)
    ordered = _in_order(file, subtasks)
    goal = plan.global_goal or goal or ", then ".join(each.prompt for each in ordered)[:1000]
    return vetted(plan.model_copy(update={"version": 1, "global_goal": goal, "subtasks": ordered}))


def _validated(file: _File) -> Plan:
    document = {"subtasks": file.document} if isinstance(file.document, list) else file.document or {}
    if isinstance(document, dict):
        renamed = {_OTHER_KEYS.get(key, key): value for key, value in document.items()}
        document = _tidied(renamed if len(renamed) == len(document) else document, Plan)
        if isinstance(document.get("subtasks"), list):
            document["subtasks"] = [_tidied(each, Subtask) for each in document["subtasks"]]
    try:
        return Plan.model_validate(document)
    except ValidationError as error:
        fault = telling_fault(error)
        where, key = fault["loc"], next((part[:40] for part in fault["loc"][::-1] if isinstance(part, str)), "the plan")
        if fault["type"] != "extra_forbidden":
            key = "version" if "version" in where else key
            raise file.fault(where, f"{key}: {fault['msg']}; see {DOCS} for the format") from None
        raise file.fault(where, f"no such key {key!r}; use {advice_on(fault, Plan)}") from None


def _tidied(entry: Any, model: type[Plan | Subtask]) -> Any:
    """A key with no value counts as left out, and one text may stand for a list of one."""
    if not isinstance(entry, dict):
        return entry
    given = {key: each for key, each in entry.items() if key not in model.model_fields or each not in BLANK}
    return {key: [each] if key in _LISTS and isinstance(each, str) else each for key, each in given.items()}


def _aims(file: _File, at: int, subtask: Subtask, reading: Reading) -> tuple[Aim | None, Aim]:
    """What the tools are to do, unless a policy does it, and what is checked."""
    limits.check_words(subtask.prompt)
    order = check = None
    if subtask.policy is None or subtask.success_check is None:
        with file.blaming("subtasks", at, "prompt"):
            order = check = one_step(subtask.prompt, reading)
    if subtask.success_check is not None:
        with file.blaming("subtasks", at, "success_check"):
            check = read_check(subtask.success_check, reading)
    if subtask.policy is None and subtask.step_interval is not None:
        raise file.fault(("subtasks", at, "step_interval"), "step_interval is for a policy; add policy.port")
    assert check is not None
    return None if subtask.policy else order, check


def _in_order(file: _File, subtasks: list[Subtask]) -> tuple[Subtask, ...]:
    """As written, except that a subtask follows its preconditions."""
    numbers: dict[str, int] = {}
    for at, subtask in enumerate(subtasks):
        if numbers.setdefault(subtask.subtask_id, at) != at:
            raise file.fault(("subtasks", at, "subtask_id"), f"the id {subtask.subtask_id!r} is taken; choose another")
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(subtasks)))
    for at, subtask in enumerate(subtasks):
        for entry, condition in enumerate(subtask.preconditions):
            if condition in numbers:
                graph.add_edge(numbers[condition], at)
                continue
            try:
                read_check(condition)
            except InputError:
                cause = f"the precondition {condition[:80]!r} is neither a subtask's id nor a known check; see {DOCS}"
                raise file.fault(("subtasks", at, "preconditions", entry), cause) from None
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [needs for _, needs in nx.find_cycle(graph)][::-1]
        story = " needs ".join(subtasks[at].subtask_id for at in (*cycle, cycle[0]))
        raise file.fault(("subtasks", cycle[0], "preconditions"), f"the preconditions form a cycle: {story}; break it")
    return tuple(subtasks[at] for at in nx.lexicographical_topological_sort(graph))
