"""All the evidence about one object, and the belief that follows from it."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.cloud import Cloud
from xiao_hei_core.scene.fitting import completed, fit_box
from xiao_hei_core.scene.lift import Sighting
from xiao_hei_core.scene.naming import best_form, label_odds, misfit, shares
from xiao_hei_core.scene.vocabulary import kind_of

MAX_VIEWPOINTS = 12
CUT_OFF_WEIGHT = 0.4


@dataclass(frozen=True)
class Belief:
    seen: Box  # around what the camera saw
    box: Box  # around the whole object
    label_scores: dict[str, float]  # best first
    misfit: float

    @property
    def label(self) -> str:
        return next(iter(self.label_scores))


@dataclass(eq=False)
class Track:
    object_id: int
    cloud: Cloud
    first_seen: float
    last_seen: float
    # Sums over sightings, each weighted by how good and how new a view it was.
    weight: float = 0.0
    scores: Counter[str] = field(default_factory=Counter)
    color: Array = field(default_factory=lambda: np.zeros(3))
    facing: Array = field(default_factory=lambda: np.zeros(2))
    supports: list[float] = field(default_factory=list)
    sightings: int = 0
    hits: float = 0.0  # distinct views in which it was detected...
    misses: float = 0.0  # ...and in which it should have been, and was not
    absences: int = 0  # views in a row that saw through it
    whole_views: int = 0
    best_score: float = 0.0
    nearest_m: float = math.inf
    viewpoints: list[int] = field(default_factory=list)
    rivals: set[int] = field(default_factory=set)  # detected beside it in one image, so other objects
    _belief: Belief | None = None
    _held: tuple[Belief, float] | None = None

    def hold(self, belief: Belief, confidence: float) -> None:
        """Believe this until the next sighting."""
        self._belief, self._held = belief, (belief, confidence)

    @property
    def belief(self) -> Belief:
        if self._belief is None:
            seen = fit_box(*self.cloud.agreed())
            labels = shares(label_odds({label: total / self.weight for label, total in self.scores.items()}, seen))
            kind = best_form(seen, kind_of(next(iter(labels))))
            support = sorted(self.supports)[len(self.supports) // 2] if self.supports else None
            box = completed(seen, kind, self.facing / self.weight, support)
            self._belief = Belief(seen, box, labels, misfit(seen, kind))
        return self._belief

    @property
    def confidence(self) -> float:
        """That this is a real object."""
        if self._held is not None and self._held[0] is self._belief:
            return self._held[1]
        score = self.scores[self.belief.label] / self.weight
        rate = self.hits / (self.hits + self.misses + 1)
        odds = 1.3 * math.log(score / 0.25) + 1.0 * math.log(min(self.hits, 12) / 3) + 3 * (rate - 0.4)
        return 1 / (1 + math.exp(min(50.0, 0.7 * self.belief.misfit - odds)))

    def add(self, sighting: Sighting, eye: Array, stamp: float, viewpoint: int, novelty: float) -> None:
        weight = weight_of(sighting, novelty)
        if self.sightings:
            self.cloud = self.cloud.joined(Cloud.of(sighting.points, weight, self.cloud.voxel_m))
        towards = sighting.points[:, :2].mean(axis=0) - eye[:2]
        self.weight += weight
        self.scores.update({label: weight * score for label, score in sighting.scores.items()})  # type: ignore[arg-type]
        self.color += weight * sighting.color
        self.facing += weight * towards / max(1e-6, float(np.linalg.norm(towards)))
        if sighting.support is not None:
            self.supports = [*self.supports[-14:], sighting.support]
        self.sightings += 1
        self.hits += novelty
        self.absences = 0
        self.whole_views += not sighting.cut_off
        self.best_score = max(self.best_score, sighting.score)
        self.nearest_m = min(self.nearest_m, sighting.range_m)
        self.first_seen, self.last_seen = min(self.first_seen, stamp), max(self.last_seen, stamp)
        if viewpoint not in self.viewpoints:
            self.viewpoints = [*self.viewpoints, viewpoint][-MAX_VIEWPOINTS:]
        self._belief = None

    def absorb(self, other: "Track") -> None:
        """Take in a track that has turned out to be the same object."""
        self.cloud = self.cloud.joined(other.cloud)
        self.weight += other.weight
        self.scores.update(other.scores)
        self.color += other.color
        self.facing += other.facing
        self.supports = (self.supports + other.supports)[-15:]
        self.sightings += other.sightings
        self.hits += other.hits
        self.misses = min(self.misses, other.misses)  # each missed the views that went to the other
        self.whole_views += other.whole_views
        self.best_score = max(self.best_score, other.best_score)
        self.nearest_m = min(self.nearest_m, other.nearest_m)
        self.first_seen, self.last_seen = min(self.first_seen, other.first_seen), max(self.last_seen, other.last_seen)
        self.viewpoints = list(dict.fromkeys(self.viewpoints + other.viewpoints))[-MAX_VIEWPOINTS:]
        self.rivals |= other.rivals
        self._belief = None


def weight_of(sighting: Sighting, novelty: float) -> float:
    return (
        novelty * math.sqrt(sighting.score) / max(1.5, sighting.range_m) * (CUT_OFF_WEIGHT if sighting.cut_off else 1)
    )
