"""All the evidence about one object, and the belief that follows from it."""

import math
from collections import Counter
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.perception.cloud import Cloud
from xiao_hei_core.perception.confidence import Crowding, Evidence, confidence
from xiao_hei_core.perception.fitting import TRIM, completed, densest_part, fit_box
from xiao_hei_core.perception.lift import Sighting
from xiao_hei_core.perception.naming import (
    Opinion,
    best_form,
    label_odds,
    opinion_share,
    shares,
    size_cost,
    trust,
    with_opinions,
)
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import Kind, family_share, kind_of

MAX_VIEWPOINTS, MAX_OPINIONS = 12, 6
CUT_OFF_WEIGHT = 0.4
REFIT_GROWTH = 0.12  # fitting is the dear step, so it waits until the evidence has grown by this share
ENOUGH_HITS = 30  # more say no more
SURFACE_POINTS = 60
SIDES_APART_RAD = 0.5
LEAST_KEPT = 0.6  # of its surface; with less in its kind's size, it is a row of things or something else


@dataclass(frozen=True, eq=False)
class Belief:
    seen: Box  # around what the camera saw
    surface: Array  # a sample of that
    box: Box  # around the whole object
    label_scores: dict[str, float]  # best first
    form: Kind
    agreement: float = 1.0

    @property
    def label(self) -> str:
        return self.form.label


@dataclass(eq=False)
class Track:
    object_id: int
    cloud: Cloud
    first_seen: float
    last_seen: float
    # Sums over sightings, each weighted by how good and how new a view it was.
    weight: float = 0.0
    scores: Counter[str] = field(default_factory=Counter)
    opinions: tuple[Opinion, ...] = ()  # the weightiest second opinions
    color: Array = field(default_factory=lambda: np.zeros(3))
    facing: Array = field(default_factory=lambda: np.zeros(2))
    squareness: complex = 0j  # four times the direction of the wall behind it, so that all its sides agree
    supports: list[float] = field(default_factory=list)
    supported: int = 0  # sightings with a surface under it
    sightings: int = 0
    hits: float = 0.0  # distinct views in which it was detected...
    misses: float = 0.0  # ...and in which it should have been, and was not
    absences: float = 0  # views in a row that saw it gone
    whole_views: int = 0
    nearest_m: float = math.inf
    viewpoints: list[int] = field(default_factory=list)
    eyes: tuple[Array, ...] = ()  # where it was first seen from each of those
    distinct_from: set[int] = field(default_factory=set)  # detected beside it in one image, so other objects
    crowding: Crowding = field(default_factory=Crowding)
    record: SceneObject | None = None  # what it started from, if that was no sighting
    confirmed: bool = False  # `record` was measured from near, or is where the hand put it
    _belief: Belief | None = None
    _fitted_weight: float = 0.0
    _held_confidence: float | None = None
    _judged: tuple[object, float] = (None, 0.0)

    def hold(self, belief: Belief, confidence: float) -> None:
        """Believe this until new sightings outweigh it."""
        self._belief, self._fitted_weight, self._held_confidence = belief, self.weight, confidence

    @property
    def corrected(self) -> bool:
        return bool(self.record and self.record.corrected)

    @property
    def pinned(self) -> bool:
        """Whether `record` stands, whatever rougher views go on to make of it."""
        return self.confirmed or self.corrected

    @property
    def mean_scores(self) -> dict[str, float]:
        """Of each label, by the detector and the second opinions together."""
        return with_opinions({label: total / self.weight for label, total in self.scores.items()}, self.opinions)

    @property
    def belief(self) -> Belief:
        if self._belief is None:
            points, weights = self.cloud.agreed()
            seen = fit_box(points, weights, self.squareness / self.weight)
            labels = shares(label_odds(self.mean_scores, seen, self.whole_views * self.saw_two_sides_of(seen)))
            # Through a stool one sees the next stool, and the wall. If no kind is so large, the rest is not the thing.
            kept = densest_part(seen, points, weights, best_form(seen, kind_of(next(iter(labels)))))
            if LEAST_KEPT < weights[kept].sum() / weights.sum() < 1 - TRIM:
                points, weights = points[kept], weights[kept]
                seen = fit_box(points, weights, self.squareness / self.weight)
            # Spread by weight, so that the sample's middle is the surface's.
            marks = (np.arange(SURFACE_POINTS) + 0.5) / SURFACE_POINTS * weights.sum()
            surface = points[np.searchsorted(weights.cumsum(), marks)]
            self._belief = self._named(seen, surface, labels, float(weights.sum() / self.cloud.votes_for.sum()))
            self._fitted_weight, self._held_confidence = self.weight, None
        return self._belief

    @property
    def evidence(self) -> Evidence:
        belief, looked = self.belief, trust(self.opinions)
        seconded = math.sqrt(opinion_share(self.opinions, belief.label, with_family=True))
        return Evidence(
            strength=min(1.0, self.scores.total() / self.weight),
            log_hits=math.log(min(self.hits, ENOUGH_HITS)),
            hit_rate=self.hits / (self.hits + self.misses + 0.5),
            naming=math.log(max(0.1, family_share(belief.label_scores, belief.label))),
            size_cost=math.log1p(size_cost(belief.seen, belief.form)),
            agreement=belief.agreement,
            unsupported=(belief.form.place == "surface") * (1 - self.supported / self.sightings),
            seconded=looked * seconded,
            opposed=looked * (1 - seconded),
        )

    @property
    def confidence(self) -> float:
        """That this is a real object."""
        grounds = self.belief, self.sightings, self.misses, self.crowding
        if self._held_confidence is None and self._judged[0] != grounds:
            self._judged = grounds, confidence(self.evidence, self.crowding)
        return self._judged[1] if self._held_confidence is None else self._held_confidence

    def in_front(self, metres: float) -> tuple[float, float]:
        """A step from its centre towards where it was seen from; a shorter one, if that was from all round."""
        x, y = self.belief.box.position[:2] - metres * self.facing / self.weight
        return float(x), float(y)

    def saw_two_sides_of(self, box: Box) -> bool:
        """From one, the depth of a piece of furniture is a guess."""
        towards = (np.array(box.position) - np.reshape(self.eyes, (-1, 3))) @ [1, 1j, 0]
        return len(towards) > 1 and bool(np.ptp(np.angle(towards / towards[0])) >= SIDES_APART_RAD)

    def renamed(self, odds: Mapping[str, float]) -> "Track":
        """A copy whose labels have these log odds."""
        belief, other = self.belief, copy(self)
        if self._held_confidence is None:
            other._belief = self._named(belief.seen, belief.surface, shares(odds), belief.agreement)
        return other

    def crowded(self, crowding: Crowding) -> "Track":
        other = copy(self)
        other.crowding = crowding
        return other

    def add(self, sighting: Sighting, eye: Array, stamp: float, viewpoint: int, novelty: float) -> None:
        weight = weight_of(sighting, novelty)
        if self.sightings:
            self.cloud = self.cloud.joined(Cloud.of(sighting.points, weight, self.cloud.voxel_m))
        towards = sighting.points[:, :2].mean(axis=0) - eye[:2]
        self.weight += weight
        self.scores.update({label: weight * score for label, score in sighting.scores.items()})
        if sighting.second_opinion:
            self._keep_opinions(Opinion(sighting.second_opinion, weight_of(sighting, 1), not sighting.cut_off))
        self.color += weight * sighting.color
        self.facing += weight * towards / max(1e-6, math.hypot(*towards))
        self.squareness += weight * sighting.wall**4
        if sighting.support is not None:
            self.supports = [*self.supports[-14:], sighting.support]
            self.supported += 1
        self.sightings += 1
        self.hits += novelty
        self.absences = 0
        self.whole_views += not sighting.cut_off
        self.nearest_m = min(self.nearest_m, sighting.range_m)
        self.first_seen, self.last_seen = min(self.first_seen, stamp), max(self.last_seen, stamp)
        if viewpoint not in self.viewpoints:
            self.viewpoints = [*self.viewpoints, viewpoint][-MAX_VIEWPOINTS:]
            self.eyes = (*self.eyes, eye)[-MAX_VIEWPOINTS:]
        if self.weight > (1 + REFIT_GROWTH) * self._fitted_weight:
            self._belief = None

    def absorb(self, other: "Track") -> None:
        """Take in a track that has turned out to be the same object."""
        self.cloud = self.cloud.joined(other.cloud)
        self.weight += other.weight
        self.scores.update(other.scores)
        self._keep_opinions(*other.opinions)
        self.color += other.color
        self.facing += other.facing
        self.squareness += other.squareness
        self.supports = (self.supports + other.supports)[-15:]
        self.supported += other.supported
        self.sightings += other.sightings
        self.hits += other.hits
        self.misses = min(self.misses, other.misses)  # each missed the views that went to the other
        self.whole_views += other.whole_views
        self.nearest_m = min(self.nearest_m, other.nearest_m)
        self.first_seen, self.last_seen = min(self.first_seen, other.first_seen), max(self.last_seen, other.last_seen)
        self.viewpoints = list(dict.fromkeys(self.viewpoints + other.viewpoints))[-MAX_VIEWPOINTS:]
        self.eyes = (self.eyes + other.eyes)[-MAX_VIEWPOINTS:]
        self.distinct_from |= other.distinct_from
        self._belief = None

    def _keep_opinions(self, *more: Opinion) -> None:
        self.opinions = tuple(sorted((*self.opinions, *more), key=lambda each: -each.weight)[:MAX_OPINIONS])
        self._belief = None

    def _named(self, seen: Box, surface: Array, labels: dict[str, float], agreement: float) -> Belief:
        form = best_form(seen, kind_of(next(iter(labels))))
        support = sorted(self.supports)[len(self.supports) // 2] if self.supports else None
        box = completed(seen, surface, form, self.facing / self.weight, support)
        return Belief(seen, surface, box, labels, form, agreement)


def weight_of(sighting: Sighting, novelty: float) -> float:
    clarity = sighting.score**2 * (1 - 0.7 * sighting.spill) * (CUT_OFF_WEIGHT if sighting.cut_off else 1)
    return min(1.0, novelty) * clarity / max(1.5, sighting.range_m) ** 1.5
