"""Drawing routes that the base can drive from wherever it stands."""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import shapely

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.tolerances import FORBIDDEN_M, NEAR_M
from xiao_hei_eval.questions.describing import Describer, is_small
from xiao_hei_eval.questions.floor import Floor
from xiao_hei_eval.questions.meaning import Things
from xiao_hei_eval.questions.phrases import Phrase, Rng, one_of, say
from xiao_hei_eval.questions.question import Leg, Question
from xiao_hei_sim.grading.routes import gate

MARGIN_M = 0.25  # every leg can be met, and every region avoided, with this to spare
GAP_M = (0.8, 2.2)  # wide enough to drive through, and narrow enough to be a gap
GAP_SIDE_M = 0.35  # an object lower or narrower than this does not make one side of a path
RUN_UP_M = 0.45  # free floor before and beyond a gap
LEGS_APART_M = 1.0  # between where one leg is met and the next, so that their order matters
# n: near an object; b: between two; a: with a region to avoid
SHAPES = ("nbn", "nna", "nn", "nbn", "nna", "nnn", "bn", "nna", "nnn", "nn")


@dataclass(frozen=True, eq=False)
class _Place:
    things: Things  # one to be near, or two to be between
    spots: Array  # which points of the floor surely meet it


class Router:
    def __init__(self, truth: Scene, floor: Floor, describer: Describer) -> None:
        self._floor, self._describer, self._rng = floor, describer, describer.rng
        rooms = {room.room_id: floor.within(shapely.Polygon(room.outline), 0.1) for room in truth.rooms}
        everywhere = np.ones(len(floor.xy), bool)
        self._near: list[_Place] = []
        self._avoidable: list[_Place] = []
        standing = [thing for thing in truth.objects if thing.box.bottom < 0.05]
        for thing in truth.objects:
            own_room = rooms.get(thing.room or "", everywhere)
            if (spots := floor.within(thing.box.footprint, NEAR_M - MARGIN_M) & own_room).any():
                self._near.append(_Place([thing], spots))
            # A region that reaches through a wall would forbid what no person means to.
            if thing in standing and not (floor.within(thing.box.footprint, FORBIDDEN_M) & ~own_room).any():
                self._avoidable.append(_Place([thing], floor.within(thing.box.footprint, FORBIDDEN_M + MARGIN_M)))
        sides = [thing for thing in standing if min(max(thing.size[:2]), thing.size[2]) >= GAP_SIDE_M]
        self._gaps = [
            _Place(list(pair), floor.within(gate(*pair), MARGIN_M))
            for pair in combinations(sides, 2)
            if self._is_gap(*pair, standing)
        ]
        self._avoidable = [place for place in self._avoidable + self._gaps if floor.survives(place.spots)]

    def draw(self, shape: str, hard: bool) -> Question | None:
        """One try, which often fails."""
        avoiding = shape.endswith("a")
        pools = [self._near if letter == "n" else self._gaps for letter in shape.removesuffix("a")]
        pools = [[place for place in pool if hard or not any(map(is_small, place.things))] for pool in pools]
        if not all(pools):
            return None
        places = [pool[self._rng.integers(len(pool))] for pool in pools]
        if not self._distinct(places) or (avoided := self._in_the_way(places, hard) if avoiding else []) is None:
            return None
        named = [[self._name(thing, hard, len(place.things)) for thing in place.things] for place in places + avoided]
        phrases = [[phrase for phrase in row if phrase is not None] for row in named]
        things = [thing for place in places + avoided for thing in place.things]
        flat = [phrase for row in phrases for phrase in row]
        if len(flat) < len(things) or hard != (any(map(is_small, things)) or any(p.relations > 1 for p in flat)):
            return None

        passing = len(places) == 3 and len(places[1].things) == 1 and self._rng.random() < 0.5
        legs = [_leg(place, "pass_near" if passing and place is places[1] else "go_near") for place in places]
        avoid = [_leg(place, "pass_near") for place in avoided]
        landmarks = [thing for phrase in flat for thing in self._describer.meaning.landmarks(phrase)]
        return Question(
            text=_word(legs, avoid, [[say(phrase, self._rng) for phrase in row] for row in phrases], self._rng),
            type="instruction_following",
            hard=hard,
            object_ids=tuple(thing.object_id for thing in things),
            legs=tuple(legs),
            avoid=tuple(avoid),
            involved_ids=tuple(sorted({thing.object_id for thing in things + landmarks})),
        )

    def _is_gap(self, first: SceneObject, second: SceneObject, standing: Things) -> bool:
        if first.room != second.room or not GAP_M[0] <= self._describer.meaning.gap(first, second) <= GAP_M[1]:
            return False
        opening = gate(first, second).difference(first.box.footprint).difference(second.box.footprint)
        if any(opening.distance(t.box.footprint) < MARGIN_M for t in standing if t is not first and t is not second):
            return False
        start, end = shapely.get_coordinates(opening)[[0, -1]]
        across = (end - start)[::-1] * (-1, 1) / opening.length * RUN_UP_M
        return self._floor.covers(shapely.LineString([(start + end) / 2 - across, (start + end) / 2 + across]))

    def _distinct(self, places: list[_Place]) -> bool:
        ids = [thing.object_id for place in places for thing in place.things]
        reaches = [
            gate(*place.things) if len(place.things) == 2 else place.things[0].box.footprint.buffer(NEAR_M / 2)
            for place in places
        ]
        return len(set(ids)) == len(ids) and all(
            a.distance(b) > LEGS_APART_M + NEAR_M / 2 for a, b in pairwise(reaches)
        )

    def _in_the_way(self, places: list[_Place], hard: bool) -> list[_Place] | None:
        """A region that the shortest way enters, so that ignoring it is punished, yet that leaves every leg open."""
        way = shapely.points(self._floor.xy[self._floor.shortest_way([place.spots for place in places])])
        used = [thing for place in places for thing in place.things]
        for index in self._rng.permutation(len(self._avoidable)):
            region = self._avoidable[index]
            if any(thing in used or (is_small(thing) and not hard) for thing in region.things):
                continue
            if len(region.things) == 2:
                entered = len(way) > 1 and gate(*region.things).crosses(shapely.LineString(way))
            else:
                entered = bool(shapely.dwithin(region.things[0].box.footprint, way, FORBIDDEN_M).any())
            if entered and all((place.spots & ~region.spots).sum() > place.spots.sum() / 2 for place in places):
                return [region]
        return None

    def _name(self, thing: SceneObject, hard: bool, among: int) -> Phrase | None:
        """The sides of a gap are named simply, as "between A near B and C" can be read two ways."""
        wanted = [0] if among == 2 else [int(self._rng.choice([0, 1, 1, 2] if hard else [0, 0, 1])), 0, 1]
        return next(filter(None, (self._describer.single_out(thing, relations) for relations in wanted)), None)


def _leg(place: _Place, action: str) -> Leg:
    ids = tuple(thing.object_id for thing in place.things)
    return Leg.model_validate({"action": "pass_between" if len(ids) == 2 else action, "object_ids": ids})


def _word(legs: list[Leg], avoid: list[Leg], names: list[list[str]], rng: Rng) -> str:
    forms = {
        "go_near": ("go near {}", "go to {}"),
        "pass_near": ("pass by {}", "take the path near {}"),
        "pass_between": (
            "take the path between {} and {}",
            "take the path between {} and {}",
            "pass between {} and {}",
        ),
    }
    steps = [one_of(rng, *forms[leg.action]).format(*row) for leg, row in zip(legs[:-1], names, strict=False)]
    last = one_of(rng, "stop at {}", "stop at {}", "stop by {}", "go to {}").format(*names[len(legs) - 1])
    text = one_of(rng, "", "first, ", "first ") + one_of(rng, ", then ", ", then, ").join(steps)
    text += one_of(rng, ", and ", " and ", ", then ", ", and finally ") + last
    for row in names[len(legs) : len(legs) + len(avoid)]:
        path = "the path between {} and {}" if len(row) == 2 else "the path near {}"
        text += one_of(rng, ", avoiding ", ", avoiding ", ", and avoid ") + path.format(*row)
    return text[0].upper() + text[1:] + "."
