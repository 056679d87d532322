"""What a phrase means in a true scene. Between clearly true and clearly false lies a margin, where it means nothing."""

import math
from dataclasses import replace

import numpy as np
import shapely

from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_eval.questions.phrases import SUPERLATIVES, Clause, Phrase

# Each pair is (clearly so up to, clearly not from), in metres between footprints unless it says otherwise.
NEAR_M = (0.6, 1.5)
OVER_M = (0.08, 0.6)
PLUMB_M = 0.12  # from the middle of what hangs above to the footprint of what stands below
OFF_LINE_M = (0.35, 1.0)  # from the line that joins two anchors
MAX_BETWEEN_M = 4.0
LEAD_M, LEAD_RATIO = 0.4, 1.2  # by how much the closest or farthest has to beat the next
HUNG_M = 0.6  # what starts this high and stands on nothing hangs on a wall
OTHER_COLOR = 120  # the RGB distance from which an unpainted thing is surely another colour

# What a person might also call by a label. Such a thing has to fail the phrase, or the phrase is unclear.
KIN = {
    "armchair": {"office chair"},
    "cabinet": {"kitchen cabinet", "tv stand", "dresser", "wardrobe", "nightstand", "sink"},
    "chair": {"armchair", "office chair", "stool"},
    "cup": {"wine glass"},
    "kitchen cabinet": {"sink"},
    "lamp": {"floor lamp"},
    "monitor": {"tv"},
    "stool": {"ottoman"},
    "toy": {"teddy bear", "ball"},
}

Things = list[SceneObject]
Verdict = bool | None  # None: reasonable people could differ


class UnclearError(Exception):
    """The phrase has no one clear meaning in this scene."""


def _within(value: float, limits: tuple[float, float]) -> Verdict:
    return True if value <= limits[0] else False if value >= limits[1] else None


def _any(verdicts: list[Verdict]) -> Verdict:
    return True if True in verdicts else None if None in verdicts else False


class Meaning:
    def __init__(self, truth: Scene) -> None:
        self.things = list(truth.objects)
        self.room_names = {room.room_id: room.name for room in truth.rooms}
        self._index = {thing.object_id: index for index, thing in enumerate(self.things)}
        footprints = np.array([thing.box.footprint for thing in self.things], object)
        self._gaps = shapely.distance(footprints[:, None], footprints)

    def gap(self, first: SceneObject, second: SceneObject) -> float:
        return float(self._gaps[self._index[first.object_id], self._index[second.object_id]])

    def resolve(self, phrase: Phrase) -> Things:
        """All that the phrase fits, whichever way its clauses are attached. Raises `UnclearError`."""
        found = self._read(phrase)
        if len(phrase.clauses) == 1 and (inner := phrase.clauses[0].anchors[-1]).clauses:
            # "The lamp on the table near the bed" may also be a lamp that is on a table and near the bed.
            outer = phrase.clauses[0]
            loose = replace(outer, anchors=(*outer.anchors[:-1], replace(inner, clauses=(), definite=False)))
            clauses = sorted((loose, *inner.clauses), key=lambda clause: clause.relation in SUPERLATIVES)
            if self._read(replace(phrase, clauses=tuple(clauses))) not in ([], found):
                raise UnclearError
        return found

    def landmarks(self, phrase: Phrase) -> Things:
        """The objects that the phrase leans on."""
        found, used = self._read(phrase), []
        for clause in phrase.clauses:
            for anchor in clause.anchors:
                named = self._read(anchor)
                if not anchor.definite:
                    named = [each for each in named if any(self.holds(clause.relation, thing, each) for thing in found)]
                used += named + self.landmarks(anchor)
        return used

    def holds(self, relation: str, thing: SceneObject, anchor: SceneObject) -> Verdict:
        if thing is anchor:
            return False
        if relation in ("carrying", "below"):
            return self.holds("on" if relation == "carrying" else "above", anchor, thing)
        gap, same_room = self.gap(thing, anchor), thing.room == anchor.room
        supports = [link.object_id for link in thing.relations if link.relation == "on"]
        if relation == "on":
            hovering = gap < OVER_M[0] and thing.box.bottom > anchor.box.bottom + 0.2
            return True if anchor.object_id in supports else None if hovering else False
        if relation == "above":
            verdict = _within(gap, OVER_M) if thing.position[2] > anchor.box.top else False
            sure = not supports and anchor.box.bottom < 0.05 and thing.box.bottom > max(HUNG_M, anchor.box.top)
            sure &= anchor.box.footprint.distance(shapely.Point(thing.position[:2])) < PLUMB_M  # not just by a corner
        else:
            verdict = _within(gap, NEAR_M)
            apart = max(thing.box.bottom - anchor.box.top, anchor.box.bottom - thing.box.top)
            sure = gap > 0 and apart < NEAR_M[0] / 2  # nobody says that a cup is near the table that it is on
        return None if verdict and not (sure and same_room) else verdict

    def between(self, thing: SceneObject, first: SceneObject, second: SceneObject) -> Verdict:
        if thing is first or thing is second:
            return False
        start, end, here = (np.array(each.position[:2]) for each in (first, second, thing))
        span = max(math.dist(start, end), 1e-6)
        share = float((here - start) @ (end - start)) / span**2
        verdict = _within(math.dist(here, start + share * (end - start)), OFF_LINE_M) if -0.1 < share < 1.1 else False
        sure = 0.2 < share < 0.8 and span < MAX_BETWEEN_M and thing.room == first.room == second.room
        sure &= all(self.gap(thing, each) > 0 and thing.box.bottom < each.box.top for each in (first, second))
        sure &= all(each.box.bottom < thing.box.top for each in (first, second))
        return None if verdict and not sure else verdict

    def _read(self, phrase: Phrase) -> Things:
        labels = {phrase.label} | KIN.get(phrase.label, set())
        verdicts = [(thing, [self._described(thing, phrase)]) for thing in self.things if thing.label in labels]
        for clause in phrase.clauses:
            anchors = [self._anchor(anchor) for anchor in clause.anchors]
            if clause.relation in SUPERLATIVES:
                winner = self._extreme(clause, [thing for thing, said in verdicts if False not in said], anchors[0])
                verdicts = [(thing, said) for thing, said in verdicts if thing is winner]
            elif clause.relation == "between":
                verdicts = [(t, [*said, self.between(t, anchors[0][0], anchors[1][0])]) for t, said in verdicts]
            else:
                for thing, said in verdicts:
                    said.append(_any([self.holds(clause.relation, thing, anchor) for anchor in anchors[0]]))
        fitting = [(thing, said) for thing, said in verdicts if False not in said]
        if any(None in said or thing.label != phrase.label for thing, said in fitting):
            raise UnclearError
        return [thing for thing, _ in fitting]

    def _anchor(self, phrase: Phrase) -> Things:
        found = self._read(phrase)
        if not found or (phrase.definite and len(found) > 1):
            raise UnclearError
        return found

    def _described(self, thing: SceneObject, phrase: Phrase) -> Verdict:
        if phrase.room is not None and self.room_names.get(thing.room or "") != phrase.room:
            return False
        if phrase.color is None or thing.color is not None:
            return phrase.color in (None, thing.color)
        examples = [each.color_rgb for each in self.things if each.color == phrase.color and each.color_rgb]
        distinct = thing.color_rgb and examples and math.dist(thing.color_rgb, examples[0]) >= OTHER_COLOR
        return False if distinct else None

    def _extreme(self, clause: Clause, rivals: Things, anchors: Things) -> SceneObject | None:
        """It has to win by a margin both between footprints and between centres."""
        if len(rivals) < 2:
            return next(iter(rivals), None)
        gaps = [min(self.gap(thing, anchor) for anchor in anchors) for thing in rivals]
        centres = [min(math.dist(thing.position, anchor.position) for anchor in anchors) for thing in rivals]
        ends = slice(0, 2) if clause.relation == "closest" else slice(-2, None)
        winners = set()
        for distances in (gaps, centres):
            near, far = np.argsort(distances)[ends]
            if distances[far] < max(distances[near] + LEAD_M, distances[near] * LEAD_RATIO):
                raise UnclearError
            winners.add(near if clause.relation == "closest" else far)
        winner = rivals[min(winners)]
        # Whether a thing behind a wall is the closest depends on whom one asks.
        if len(winners) > 1 or (clause.relation == "closest" and all(winner.room != each.room for each in anchors)):
            raise UnclearError
        return winner
