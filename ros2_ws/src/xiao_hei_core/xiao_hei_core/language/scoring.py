"""Scoring the objects of a scene against one reading of a description."""

from dataclasses import dataclass, field

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language import orderings, properties
from xiao_hei_core.language.labels import noun_fit
from xiao_hei_core.language.layout import Layout
from xiao_hei_core.language.orderings import View
from xiao_hei_core.language.query import COMPARISONS, ORDERINGS, SURFACES, Description, Qualifier
from xiao_hei_core.language.relations import RELATIONS, Pairs, between

MIN_NOUN_FIT = 0.04
SURE_CONFIDENCE = 0.7  # from here up an object is taken to exist
NO_ANCHOR = 0.3  # the fit of a relation to something that the scene lacks
MIN_FIT = 0.02  # speakers and boxes err, so one unmet qualifier leaves the others a say
MIN_COLOR_FIT = 0.15  # colours err most
PEER_SHARE = 0.7  # of the best fit: what is compared with, or measured from
MAX_ROWS = 300  # the best fitting objects that are scored at all; bounds the work on a huge scene
MAX_ANCHORS = 40
_NOWHERE = np.array([], int)


@dataclass(frozen=True)
class Check:
    """One qualifier, tried on each object."""

    qualifier: Qualifier
    fit: Array
    anchors: Array | None = None  # (objects, 1 or 2): the rows that served best
    unknown: bool = False  # the scene cannot tell


@dataclass(frozen=True)
class Scores:
    """The objects that the noun could mean, as rows of the layout, and how each fares."""

    rows: Array
    noun: Array
    total: Array
    checks: tuple[Check, ...] = ()

    @property
    def best(self) -> float:
        return float(self.total.max(initial=0))

    def leaders(self, share: float = PEER_SHARE) -> Array:
        """The rows that do nearly as well as the best, best first."""
        order = np.argsort(-self.total, kind="stable")[:MAX_ANCHORS]
        return np.asarray(self.rows[order[self.total[order] >= share * self.best]])


@dataclass
class Scorer:
    """Scores descriptions in one scene, from one viewpoint."""

    layout: Layout
    counting: bool = False  # every object is judged by itself, and not against the best
    view: View = View(_NOWHERE, _NOWHERE)
    _known: dict[tuple[Description, bool], Scores] = field(default_factory=dict)

    def adopt_view(self, description: Description) -> None:
        places = (description.looking_at, description.standing_at)
        self.view = View(*(self.score(place).leaders() if place else _NOWHERE for place in places))
        self._known.clear()

    def score(self, description: Description, literal: bool = True) -> Scores:
        key = description, literal
        if key not in self._known:
            self._known[key] = self._score(description, literal and not self.counting)
        return self._known[key]

    def _score(self, description: Description, literal: bool) -> Scores:
        fits = noun_fit(self.layout, description.noun, description.plural, literal)
        rows = np.flatnonzero(fits >= MIN_NOUN_FIT)
        if len(rows) > MAX_ROWS and not self.counting:
            rows = np.sort(rows[np.argsort(-fits[rows], kind="stable")[:MAX_ROWS]])
        noun = fits[rows]
        total = noun * np.clip(self.layout.confidence[rows] / SURE_CONFIDENCE, 0.05, 1)
        if not len(rows):
            return Scores(rows, noun, total)
        peers = total >= PEER_SHARE * total.max()
        checks = [self._check(rows, peers, said) for said in description.qualifiers if said.relation not in ORDERINGS]
        for check in checks:
            total = total * check.fit
        # "The closest red chair" is the closest of the red ones, so orderings come last.
        ordered = [self._order(rows, total, said) for said in description.qualifiers if said.relation in ORDERINGS]
        for check in ordered:
            total = total * check.fit
        return Scores(rows, noun, total, (*checks, *ordered))

    def _check(self, rows: Array, peers: Array, said: Qualifier) -> Check:
        anchors = None
        if said.relation in COMPARISONS:
            fit = properties.compare(self.layout, rows, peers, said.relation)
        elif not said.anchors:
            fit = properties.check(self.layout, rows, said)
        elif surface := self._missing_surface(said):
            fit = properties.against_surface(self.layout, rows, surface, said.relation)
        elif not all(len(self.score(anchor).rows) for anchor in said.anchors):
            return Check(said, np.full(len(rows), 1.0 if said.negated else NO_ANCHOR), unknown=True)
        elif said.relation == "between":
            fit, anchors = self._between(rows, said)
        else:
            fit, anchors = self._relate(rows, peers, said)
        unknown = np.isnan(fit)
        floor = MIN_COLOR_FIT if said.relation == "color" else MIN_FIT
        fit = floor + (1 - floor) * (1 - fit if said.negated else fit)
        return Check(said, np.where(unknown, properties.UNCHECKED, fit), anchors, bool(unknown.all()))

    def _missing_surface(self, said: Qualifier) -> str | None:
        noun = said.anchors[0].noun
        return noun if noun in SURFACES and said.relation != "between" and noun not in self.layout.kind else None

    def _weighted(self, anchor: Description, limit: int) -> tuple[Array, Array]:
        scores = self.score(anchor)
        order = np.argsort(-scores.total, kind="stable")[:limit]
        weights = scores.total[order]
        if self.counting:  # a count must not shrink because its anchor is only fairly sure
            weights = orderings.rivalry(weights) * min(1.0, 2 * scores.best)
        return scores.rows[order], weights

    def _relate(self, rows: Array, peers: Array, said: Qualifier) -> tuple[Array, Array]:
        others, weights = self._weighted(said.anchors[0], MAX_ROWS)
        gaze = self.view.gaze(self.layout, rows[peers]) if said.relation in ("left_of", "right_of") else None
        fits = RELATIONS[said.relation](Pairs(self.layout, rows[:, None], others[None, :], gaze))
        itself = rows[:, None] == others
        if said.relation == "far":  # from all of them, where any one will do for the other relations
            fits = np.where(itself | (weights < PEER_SHARE * weights.max()), 1, fits)
            return fits.min(axis=1) * weights.max() * ~itself.all(axis=1), others[fits.argmin(axis=1), None]
        fits = np.where(itself, 0, fits * weights)
        return fits.max(axis=1), others[fits.argmax(axis=1), None]

    def _between(self, rows: Array, said: Qualifier) -> tuple[Array, Array]:
        (first, first_weights), (second, second_weights) = (
            self._weighted(said.anchors[i], MAX_ANCHORS) for i in (0, -1)
        )
        distinct = (
            (first[:, None] != second) & (rows[:, None, None] != first[:, None]) & (rows[:, None, None] != second)
        )
        fits = between(self.layout, rows, first, second) * distinct * first_weights[:, None] * second_weights
        fits = fits.reshape(len(rows), -1)
        i, j = np.unravel_index(fits.argmax(axis=1), (len(first), len(second)))
        return fits.max(axis=1), np.c_[first[i], second[j]]

    def _order(self, rows: Array, so_far: Array, said: Qualifier) -> Check:
        anchors, sureness, eligible = None, 1.0, np.ones(len(rows), bool)
        sign = -1 if said.relation == "closest" else 1
        if said.relation in properties.SCALES:
            values = properties.scale(self.layout, rows, said.relation)
        elif not said.anchors:
            group = rows[so_far >= PEER_SHARE * so_far.max()]
            gaze = self.view.gaze(self.layout, group)
            gaze = orderings.natural_gaze(self.layout, group) if gaze is None else gaze
            values = orderings.along_view(self.layout, rows, gaze, said.relation)
        elif surface := self._missing_surface(said):
            values = sign * properties.surface_gap(self.layout, rows, surface)
        elif len((scores := self.score(said.anchors[0])).rows):
            others, sureness = scores.leaders(), scores.best
            distances = np.where(rows[:, None] == others, np.inf, Pairs(self.layout, rows[:, None], others).distance)
            eligible = np.isfinite(distances).any(axis=1)  # nothing is closest to itself
            values, anchors = (
                sign * np.where(eligible, distances.min(axis=1), 0),
                others[distances.argmin(axis=1), None],
            )
        else:
            return Check(said, np.full(len(rows), NO_ANCHOR), unknown=True)
        rivals = orderings.rivalry(so_far * eligible)
        chance = orderings.place_fit(values, rivals, said.ordinal) * eligible
        if said.ordinal <= np.count_nonzero(rivals > 0.1):  # then one of them holds that place, however narrowly
            chance = np.minimum(chance / max(chance[(chance * so_far).argmax()], 1e-12), 1)
        fit = MIN_FIT + (1 - MIN_FIT) * (1 - chance if said.negated else chance)
        return Check(said, fit * sureness, anchors)
