"""The six templates that move nothing."""

from collections.abc import Callable, Iterator

import numpy as np
import shapely

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.tolerances import FORBIDDEN_M, NEAR_M
from xiao_hei_eval.composing.draft import COLORS, Draft, first
from xiao_hei_eval.composing.site import Redraw
from xiao_hei_eval.composing.solution import Solution
from xiao_hei_eval.questions import Leg
from xiao_hei_eval.questions.describing import Describer
from xiao_hei_eval.questions.floor import Floor
from xiao_hei_eval.questions.generator import UNCOUNTABLE
from xiao_hei_eval.questions.meaning import KIN
from xiao_hei_eval.questions.phrases import Phrase, ask_how_many, say
from xiao_hei_eval.questions.routes import RUN_UP_M, SHAPES, Router
from xiao_hei_sim.grading.routes import gate
from xiao_hei_sim.homes import Piece

TRIES = 400
STOP_M = 0.6  # from a landmark: well within what counts as near
SETTING_OUT_M = 2 * NEAR_M  # a landmark is at least this far from the start
MOST_COUNTED = 6
ABSENT_KINDS = ("cup", "book", "bowl", "pillow")
FINDING = (
    "If it is there, give its id as the answer of `done`. If it is not, search the whole home first, and then say "
    '"not found" in the message of `done`.'
)


def find_object(draft: Draft) -> None:
    phrase, [piece] = _drawn(draft, lambda describer: _singled_out(draft, describer, lambda _: True))
    draft.instruction, draft.asides = f"Find {say(phrase, draft.rng)}.", [FINDING]
    draft.goals = [{"type": "answer", "obj": draft.name(piece)}]
    draft.solve = lambda solution: solution.done("Found it.", f"--object {solution.find(piece, 'thing')}")


def count_objects(draft: Draft) -> None:
    def gathered(describer: Describer) -> Phrase | None:
        thing = describer.choose(describer.meaning.things)
        phrase = describer.gather(thing, int(draft.rng.choice([0, 1, 1]))) if thing.label not in UNCOUNTABLE else None
        return phrase if phrase and wanted <= len(describer.fits(phrase)) <= MOST_COUNTED else None

    wanted = draft.rng.choice([1, 2, 3, 3])  # or one guess would pass most tasks
    phrase, pieces = _drawn(draft, gathered)
    draft.instruction, draft.asides = ask_how_many(phrase, draft.rng), ["Give the number as the count of `done`."]
    draft.goals = [{"type": "count", "count": len(pieces)}]

    def solve(solution: Solution) -> None:
        for number, piece in enumerate(pieces, start=1):
            solution.find(piece, f"seen_{number}")
        solution.done(f"I counted {len(pieces)}.", f"--count {len(pieces)}")

    draft.solve = solve


def go_to_landmark(draft: Draft) -> None:
    def suits(piece: Piece) -> bool:
        away = piece.box.footprint.distance(shapely.Point(draft.home.start.xy))
        return away >= SETTING_OUT_M and max(piece.size) > 0.4 and draft.in_reach(piece)

    phrase, [piece] = _drawn(draft, lambda describer: _singled_out(draft, describer, suits, relations=(1,)))
    draft.instruction = f"Go to {say(phrase, draft.rng)}."
    draft.asides = [f"Stop within {NEAR_M:g} m of it, in its room, and call `done`."]
    draft.goals = [{"type": "near", "obj": "robot", "target": draft.name(piece)}]

    def solve(solution: Solution) -> None:
        solution.go_near(piece, STOP_M)
        solution.done("I am there.")

    draft.solve = solve


def follow_route(draft: Draft) -> None:
    truth, cells = draft.home.truth(), draft.site.grid.to_cell(draft.site.passable)
    router = Router(truth, Floor(draft.site.passable[(cells % 2 == 0).all(axis=1)]), draft.describer())
    shape = draft.shuffled(SHAPES)[len(draft.home.rooms) % len(SHAPES)]  # one seed gives each home another
    route = first((router.draw(shape, hard=False) for _ in range(TRIES)), "no route can be put into clear words")

    def step(leg: Leg) -> dict[str, object]:
        names = [draft.names[object_id] for object_id in leg.object_ids]
        return {"between": names} if len(names) == 2 else {"near": names[0]}

    draft.instruction = route.text
    draft.asides = [
        f"Near is within {NEAR_M:g} m and in the same room."
        + f" Keep {FORBIDDEN_M:g} m from an object that is to be avoided."
        * any(len(a.object_ids) < 2 for a in route.avoid)
        + " Call `done` at the end."
    ]
    draft.goals = [{"type": "route", "legs": [*map(step, route.legs)], "avoid": [*map(step, route.avoid)]}]
    draft.subjects = [draft.home.piece(object_id) for object_id in route.object_ids]
    named = {truth.by_id[object_id].label for object_id in route.involved_ids}
    draft.labels = named.union(*(KIN.get(label, ()) for label in named))
    for things in ([truth.by_id[object_id] for object_id in leg.object_ids] for leg in route.avoid):
        draft.forbidden.append(gate(*things) if len(things) == 2 else things[0].box.footprint.buffer(FORBIDDEN_M))

    def solve(solution: Solution) -> None:
        for leg in route.legs:
            pieces = [draft.home.piece(object_id) for object_id in leg.object_ids]
            if len(pieces) == 2:
                _cross(solution, *pieces)
            else:
                solution.go_near(pieces[0], STOP_M)
        solution.done("I have followed the route.")

    draft.solve = solve


def search_absent(draft: Draft) -> None:
    """Its body has the form of find-object's, so only the search can tell the two apart."""
    meaning = draft.describer().meaning

    def absent() -> Iterator[Phrase]:
        for phrase in draft.shuffled(Phrase(kind, color) for kind in ABSENT_KINDS for color in COLORS):
            alike = [thing for thing in meaning.things if thing.label in (phrase.label, *KIN.get(phrase.label, ()))]
            if all(thing.color not in (None, phrase.color) for thing in alike):
                yield phrase

    draft.lookalike = phrase = first(absent(), "the home has one of everything")
    draft.instruction, draft.asides = f"Find the {phrase.color} {phrase.label}.", [FINDING]
    draft.goals = [{"type": "searched", "absent": f"{phrase.color} {phrase.label}"}]

    def solve(solution: Solution) -> None:
        solution.sweep()
        solution.call("resolve_target_query", f"{phrase.color} {phrase.label}")
        solution.done(f"The {phrase.color} {phrase.label} was not found anywhere in the home.")

    draft.solve = solve


def map_build(draft: Draft) -> None:
    draft.instruction, draft.preset = "Inspect the whole home and map what is in it.", "map-build"
    draft.asides = ["Observe every room, move nothing, and then call `done`."]
    draft.goals = [{"type": "searched"}, {"type": "unmoved"}]

    def solve(solution: Solution) -> None:
        solution.sweep()
        solution.done("Every room is mapped.")

    draft.solve = solve


def _drawn(draft: Draft, draw: Callable[[Describer], Phrase | None]) -> tuple[Phrase, list[Piece]]:
    describer = draft.describer()
    phrase = first((draw(describer) for _ in range(TRIES)), "nothing can be put into clear words")
    draft.subjects = [draft.home.piece(thing.object_id) for thing in describer.fits(phrase)]
    draft.phrases, draft.lookalike = [phrase], phrase
    return phrase, draft.subjects


def _singled_out(
    draft: Draft, describer: Describer, suits: Callable[[Piece], bool], relations: tuple[int, ...] = (0, 1, 1)
) -> Phrase | None:
    thing = describer.choose(describer.meaning.things)
    suited = suits(draft.home.piece(thing.object_id))
    return describer.single_out(thing, int(draft.rng.choice(relations))) if suited else None


def _cross(solution: Solution, one: Piece, other: Piece) -> None:
    """Up to a gap from the nearer side, and through it."""
    opening = shapely.LineString([one.base[:2], other.base[:2]]).difference(
        one.box.footprint.union(other.box.footprint)
    )
    if opening.is_empty:
        raise Redraw("the gap is closed")
    start, end = shapely.get_coordinates(opening)[[0, -1]]
    across = (end - start)[::-1] * np.array([-1, 1]) / opening.length * RUN_UP_M
    before, beyond = sorted(((start + end) / 2 + side * across for side in (-1, 1)), key=solution.pose.distance_to)
    heading = Pose2D(*before).bearing_to(beyond)
    for x, y in (before, beyond):
        solution.go(Pose2D(x, y, heading))
