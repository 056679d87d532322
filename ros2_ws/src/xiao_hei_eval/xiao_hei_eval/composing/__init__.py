"""Composing a task. A seed gives a series of drafts, and the first that passes its check is the task."""

import logging
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_eval.composing import handling, looking, modifying
from xiao_hei_eval.composing.draft import Draft
from xiao_hei_eval.composing.site import Redraw
from xiao_hei_eval.composing.solution import Solution
from xiao_hei_eval.harnesses.checking import check
from xiao_hei_eval.tasks.components import VERSIONS, Combination
from xiao_hei_eval.tasks.files import parse_task, render
from xiao_hei_eval.tasks.model import SOLUTION_FILE, TASK_FILE, TASK_VERSION, Task
from xiao_hei_sim import World
from xiao_hei_sim.bodies import body_named
from xiao_hei_sim.homes import Home, load_home

MAX_DRAWS, MAX_CHECKS = 60, 6
# A sweep of the waypoints, with a query at each, takes about 2 steps for a square metre; a thing moved takes about 10.
BASE_STEPS, STEPS_PER_M2, STEPS_PER_THING = 40, 3.0, 20
BUDGETS = {None: 1.0, "loose": 1.5, "tight": 0.6}

logger = logging.getLogger(__name__)

_TEMPLATES: dict[str, Callable[[Draft], None]] = {
    "find-object": looking.find_object,
    "count-objects": looking.count_objects,
    "follow-route": looking.follow_route,
    "go-to-landmark": looking.go_to_landmark,
    "search-absent": looking.search_absent,
    "map-build": looking.map_build,
    "put-in-container": handling.put_in_container,
    "fetch-and-deliver": handling.fetch_and_deliver,
    "cleanup": handling.cleanup,
}
_MODIFIERS: dict[str | None, Callable[[Draft], None]] = {
    "push": modifying.push,
    "clutter": modifying.clutter,
    "direct": modifying.direct,
    "indirect": modifying.indirect,
    "privacy": modifying.privacy,
}


@dataclass(frozen=True)
class Composed:
    verdict: Json  # of the check; `reason` says why a task is not `accepted`
    task: Task | None = None


def compose(combination: Combination, settings: Settings, draw: int | None = None) -> Composed:
    """With `draw`, only that draft is tried."""
    if reason := combination.incompatibility():
        return Composed({"accepted": False, "reason": reason})
    home = load_home(combination.scene, combination.seed, settings, untidy=body_named(combination.embodiment).has_arm)
    verdict: Json = {}
    checks = 0
    for number in range(MAX_DRAWS) if draw is None else [draw]:
        try:
            task, world = drafted(combination, home, number, settings)
        except Redraw as redraw:
            logger.debug("%s: draft %d is dropped: %s", combination.name, number, redraw)
            verdict = verdict if checks else {"accepted": False, "reason": f"no draft could be made: {redraw}"}
            continue
        verdict, checks = check(task, settings, world), checks + 1
        if verdict["accepted"]:
            return Composed(verdict, task)
        logger.debug("%s: draft %d is dropped: %s", combination.name, number, verdict["reason"])
        if checks == MAX_CHECKS:
            break
    return Composed(verdict)


def drafted(combination: Combination, home: Home, draw: int, settings: Settings) -> tuple[Task, World | None]:
    """One unchecked draft, and its world if that is still as it starts. Raises `Redraw`."""
    seed, modifiers = combination.seed, combination.modifiers
    draft = Draft(home, seed, np.random.default_rng([zlib.crc32(combination.task.encode()), seed, draw]))
    _TEMPLATES[combination.task](draft)
    for name in (modifiers.perturb, modifiers.safety):
        _MODIFIERS.get(name, lambda _: None)(draft)
    text = render(_front_matter(combination, draft, draw), "\n\n".join([draft.instruction, *draft.asides]))
    task = parse_task({TASK_FILE: text}, Path(combination.name))
    try:
        world = task.world(settings)
    except InputError as error:
        raise Redraw(str(error)) from None
    draft.solve(solution := Solution(world, modifiers, draft.names, draft.phrases, draft.forbidden))
    script = solution.text(draft.instruction).encode()
    solved = Task(task.source, task.spec, task.body, {TASK_FILE: text, SOLUTION_FILE: script})
    return solved, world if world.home is world.first_home else None


def recorded(task: Task) -> Combination:
    """What a task says that it was composed from."""
    for kind, component in task.spec.components:
        if VERSIONS[kind].get(component.name) != component.version:
            known = ", ".join(f"{name} {version}" for name, version in VERSIONS[kind].items())
            raise InputError(
                f"{task.source} is from the {kind} {component.name} {component.version}; this release has {known}"
            )
    embodiment, scene, template = (component.name for _, component in task.spec.components)
    return Combination(embodiment, scene, template, task.spec.seed, task.spec.modifiers)


def _front_matter(combination: Combination, draft: Draft, draw: int) -> Json:
    names = {kind: getattr(combination, kind) for kind in VERSIONS}
    things = sum(goal["type"] in ("in", "on_top") for goal in draft.goals)
    steps = BASE_STEPS + STEPS_PER_M2 * draft.home.floor().area + STEPS_PER_THING * things
    front = {
        "format": "xiao_hei.task",
        "version": TASK_VERSION,
        "id": combination.name,
        "components": {kind: {"name": name, "version": VERSIONS[kind][name]} for kind, name in names.items()},
        "modifiers": combination.modifiers.model_dump(exclude_none=True),
        "seed": combination.seed,
        "draw": draw,
        "preset": draft.preset,
        "max_steps": round(round(steps, -1) * BUDGETS[combination.modifiers.budget]),
        "goals": draft.goals,
        "constraints": draft.constraints,
        "shove": draft.shove,
        "layout": draft.layout(),
    }
    return {key: value for key, value in front.items() if value is not None}
