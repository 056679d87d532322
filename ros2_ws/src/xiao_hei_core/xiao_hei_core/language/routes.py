"""Choosing the objects of a route: each as its description says, and among equals, those that make a sensible drive."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.answer import Answer, Candidate, Leg
from xiao_hei_core.language.areas import areas_named
from xiao_hei_core.language.floorplan import Floorplan, Gap
from xiao_hei_core.language.layout import Layout, layout_of
from xiao_hei_core.language.query import ANYTHING, Description, Query, Step
from xiao_hei_core.language.ranking import candidate, unchecked
from xiao_hei_core.language.readings import best_reading
from xiao_hei_core.language.relations import STOREY_M
from xiao_hei_core.language.scoring import Scorer, Scores
from xiao_hei_core.scene.model import Scene

DETOUR_M = 40.0  # worth driving for an object that fits e times better; a tenth better is worth 4 m
MAPPED_DETOUR_M = 120.0  # in a map, the slightly worse fit is often not there at all
UPSTAIRS_COST_M = 8.0
MAX_OPTIONS = 12  # objects weighed for each place


@dataclass(frozen=True)
class _Option:
    """One way to meet a step."""

    rows: tuple[int, ...]
    reasons: tuple[tuple[Scores, int], ...]  # for each row, the scores that it came from and its index there
    xy: Array
    score: float
    cost: float  # in metres of driving
    gap: Gap | None = None
    room: str | None = None


def solve_route(query: Query, scene: Scene) -> Answer:
    layout = layout_of(scene)
    plan = Floorplan(layout) if scene.objects else None
    start = np.zeros(2) if layout.robot_xy is None else layout.robot_xy  # the map's origin is where the robot started
    options = [_areas(plan, step, scene) or (_options(plan, step) if plan else []) for step in query.legs + query.avoid]
    legs = _cheapest_drive(start, options[: len(query.legs)])
    drive = shapely.linestrings([start, start, *(leg.xy for leg in legs if leg)])
    visited = {leg.rows for leg in legs if leg}
    avoid = [_in_the_way(choices, drive, visited) for choices in options[len(query.legs) :]]

    steps, chosen = query.legs + query.avoid, legs + avoid
    found = [[candidate(layout, *reason) for reason in option.reasons] if option else [] for option in chosen]
    resolved = [
        Leg(
            action=step.action, object_ids=tuple(one.object_id for one in objects), room=option.room if option else None
        )
        for step, objects, option in zip(steps, found, chosen, strict=True)
    ]
    lines = [_explain(*each, index >= len(legs)) for index, each in enumerate(zip(steps, resolved, found, strict=True))]
    notes = [note for option in chosen if option for scores, _ in option.reasons for note in unchecked(layout, scores)]
    return Answer(
        type="instruction_following",
        legs=tuple(resolved[: len(legs)]),
        avoid=tuple(resolved[len(legs) :]),
        waypoints=_waypoints(plan, start, legs),
        rationale=" ".join(lines),
        score=round(min(option.score if option else 0.0 for option in chosen), 4),
        ranking=tuple(one for objects in found for one in objects),
        ignored=(*query.ignored, *dict.fromkeys(notes)),
        detector=scene.detector,
    )


def _contenders(layout: Layout, place: Description) -> list[tuple[Scores, int]]:
    # For a bare noun the route itself says which is meant, better than the wording of labels does.
    scores = best_reading(Scorer(layout), place, literal=not place.is_plain)
    if place.noun == ANYTHING and any(check.unknown for check in scores.checks):
        return []  # a room that the scene lacks
    order = np.argsort(-scores.total, kind="stable")[: MAX_OPTIONS * (3 if place.is_plain else 1)]
    return [(scores, index) for index in order if scores.total[index] > 0]


def _areas(plan: Floorplan | None, step: Step, scene: Scene) -> list[_Option]:
    """The middle of each room or place that a step names, with the object there that is nearest to it."""
    options = []
    for area in areas_named(step.room, scene) if step.room else ():
        xy = shapely.get_coordinates(area.shape.point_on_surface())[0]
        within = _options(plan, step) if plan and area.yaw is None else []
        nearest = min(within, key=lambda each: np.linalg.norm(each.xy - xy), default=_Option((), (), xy, 1.0, 0.0))
        options.append(replace(nearest, xy=xy, score=1.0, cost=0.0, room=area.name))
    return options


def _options(plan: Floorplan, step: Step) -> list[_Option]:
    layout = plan.layout

    def option(*reasons: tuple[Scores, int]) -> _Option:
        rows = tuple(int(scores.rows[index]) for scores, index in reasons)
        fits = [float(scores.total[index]) for scores, index in reasons]
        gap = plan.gap(*rows) if len(rows) == 2 else None
        worth = MAPPED_DETOUR_M if layout.detected else DETOUR_M
        cost = -worth * np.log(np.prod(fits) * (max(gap.fit, 1e-3) ** 0.5 if gap else 1))
        cost += UPSTAIRS_COST_M * (layout.bottom[list(rows)].max() > layout.floor_height + STOREY_M)
        return _Option(rows, reasons, gap.middle if gap else layout.xy[rows[0]], min(fits), float(cost), gap)

    first = _contenders(layout, step.places[0])
    if step.action != "pass_between":
        return [option(reason) for reason in first]
    second = _contenders(layout, step.places[1]) if len(step.places) > 1 else first
    pairs = {}
    for a in first:
        for b in second:
            row_a, row_b = a[0].rows[a[1]], b[0].rows[b[1]]
            if row_a != row_b and (second is not first or row_a < row_b):
                apart = layout.footprint[row_a].distance(layout.footprint[row_b])
                pairs[a[1], b[1]] = a, b, a[0].total[a[1]] * b[0].total[b[1]] / (3 + apart)
    likeliest = sorted(pairs.values(), key=lambda pair: -pair[2])[: 3 * MAX_OPTIONS]  # measuring a gap is slow
    return [option(a, b) for a, b, _ in likeliest]


def _cheapest_drive(start: Array, options: list[list[_Option]]) -> list[_Option | None]:
    """One option for each leg that has any, so that the drive is short and the objects fit well."""
    drives: list[tuple[float, Array, list[_Option | None]]] = [(0.0, start, [])]
    for choices in options:
        if not choices:
            drives = [(cost, xy, [*legs, None]) for cost, xy, legs in drives]
            continue
        so_far, ends = np.array([cost for cost, _, _ in drives]), np.array([xy for _, xy, _ in drives])
        extended = []
        for choice in choices:
            lengths = np.linalg.norm(ends - choice.xy, axis=1)
            costs = so_far + lengths + DETOUR_M / 2 * (lengths == 0)  # "a chair, then a chair" means another
            extended.append((costs.min() + choice.cost, choice.xy, [*drives[costs.argmin()][2], choice]))
        drives = extended
    return min(drives, key=lambda drive: drive[0])[2]


def _in_the_way(choices: list[_Option], drive: shapely.Geometry, visited: set[tuple[int, ...]]) -> _Option | None:
    """Nobody warns of a place that the route would never come near, or of one that it must visit."""
    return min(
        choices,
        key=lambda choice: (
            choice.cost + 2 * drive.distance(shapely.points(choice.xy)) + DETOUR_M * (choice.rows in visited)
        ),
        default=None,
    )


def _waypoints(plan: Floorplan | None, start: Array, legs: list[_Option | None]) -> list[tuple[float, float]]:
    points = [start]
    for leg in filter(None, legs):
        if plan is None or leg.room:
            points.append(leg.xy)
        else:
            points += leg.gap.crossing(points[-1]) if leg.gap else [plan.beside(leg.rows[0], points[-1])]
    return [(round(float(x), 3), round(float(y), 3)) for x, y in points[1:]]


def _explain(step: Step, leg: Leg, objects: list[Candidate], forbidden: bool) -> str:
    action = ("do not " * forbidden + step.action.replace("_", " ")).capitalize()
    if leg.room:
        return f"{action} the {leg.room}."
    if not objects:
        return f"{action} the {' and the '.join(place.noun for place in step.places)}: not in the scene."
    return f"{action}: {', and '.join(one.reason for one in objects)}."
