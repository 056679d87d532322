"""Scoring the objects of a scene against one reading of a description."""

from dataclasses import dataclass, field

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language import orderings, properties
from xiao_hei_core.language.labels import BARELY_OUTWORDED, noun_fit
from xiao_hei_core.language.layout import Layout
from xiao_hei_core.language.orderings import View
from xiao_hei_core.language.query import COMPARISONS, ORDERINGS, SURFACES, Description, Qualifier
from xiao_hei_core.language.relations import RELATIONS, Pairs, between

MIN_NOUN_FIT = 0.04
SURE_CONFIDENCE = 0.7  # from here up an object is taken to exist
NO_ANCHOR = 0.3  # the fit of a relation to something that the scene lacks
MIN_FIT = 0.02  # speakers and boxes err, so one unmet qualifier leaves the others a say
MIN_COLOR_FIT = 0.15  # colours err most
RUNNER_UP = 0.4  # "the table closest to the door" is one table, however narrowly
PEER_SHARE = 0.7  # of the best fit: what is compared with, or measured from
MIN_RELATIVE_FIT = 0.12  # about 2.7 m: beyond this, "near" is not merely nearer than the rest
MAX_ROWS = 300  # the best fitting objects that are scored at all; bounds the work on a huge scene
MAX_ANCHORS = 40
_RELATIVE = ("near", "far", "left_of", "right_of", "in_front_of", "behind")
_NOWHERE = np.array([], int)
_ANY_VIEW = View(_NOWHERE, _NOWHERE)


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

    reading: Description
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
    view: View = _ANY_VIEW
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
        fits = noun_fit(self.layout, description, literal)
        rows = np.flatnonzero(fits >= MIN_NOUN_FIT)
        if len(rows) > MAX_ROWS and not self.counting:
            rows = np.sort(rows[np.argsort(-fits[rows], kind="stable")[:MAX_ROWS]])
        noun = fits[rows]
        total = noun * np.clip(self.layout.confidence[rows] / SURE_CONFIDENCE, 0.05, 1)
        if not len(rows):
            return Scores(description, rows, noun, total)
        peers = total >= PEER_SHARE * total.max()
        filters = [said for said in description.qualifiers if said.relation not in ORDERINGS]
        checks = [self._check(rows, peers, said, filters) for said in filters]
        for check in checks:
            total = total * check.fit
        # "The closest red chair" is the closest of the red ones, so orderings come last.
        ordered = [self._order(rows, total, said) for said in description.qualifiers if said.relation in ORDERINGS]
        for check in ordered:
            total = total * check.fit
        return Scores(description, rows, noun, total, (*checks, *ordered))

    def _check(self, rows: Array, peers: Array, said: Qualifier, beside: list[Qualifier]) -> Check:
        anchors = None
        if said.relation in COMPARISONS:
            fit = properties.compare(self.layout, rows, peers, said.relation)
        elif said.relation == "color" and not said.negated:  # a "red and white" box may measure as either
            colors = [one for one in beside if one.relation == "color" and not one.negated]
            fit = np.max([properties.check(self.layout, rows, color) for color in colors], axis=0)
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
            if said.relation in _RELATIVE and not (self.counting or said.negated):
                # These can mean just "nearer" or "farther", so a worse name does not win by them alone.
                fit = np.minimum(fit, max(fit[peers].max(), MIN_RELATIVE_FIT))
        unknown = np.isnan(fit)
        floor = MIN_COLOR_FIT if said.relation == "color" and not self.counting else MIN_FIT
        fit = floor + (1 - floor) * (1 - fit if said.negated else fit)
        return Check(said, np.where(unknown, properties.UNCHECKED, fit), anchors, bool(unknown.all()))

    def _missing_surface(self, said: Qualifier) -> str | None:
        noun = said.anchors[0].noun
        return noun if noun in SURFACES and said.relation != "between" and noun not in self.layout.kind else None

    def _weighted(self, anchor: Description, limit: int, literal: bool) -> tuple[Array, Array]:
        """The rows that an anchor could be, best first, and how well each fits."""
        scores = self.score(anchor, literal or not anchor.is_plain)
        total = scores.total
        if anchor.is_plain and not literal:  # a vase on a "tv cabinet" is on a cabinet, whatever else is so labelled
            total = total * np.where(noun_fit(self.layout, anchor)[scores.rows] < scores.noun, BARELY_OUTWORDED, 1)
        order = np.argsort(-total, kind="stable")[:limit]
        weights = total[order]
        if not anchor.plural and any(said.relation in ORDERINGS for said in anchor.qualifiers):
            weights[1:] *= RUNNER_UP
        if self.counting:  # a count must not shrink because its anchor is only fairly sure
            weights = orderings.rivalry(weights) * min(1.0, 2 * scores.best)
        return scores.rows[order], weights

    def _relate(self, rows: Array, peers: Array, said: Qualifier) -> tuple[Array, Array]:
        others, weights = self._weighted(said.anchors[0], MAX_ROWS, said.relation in _RELATIVE)
        gaze = self.view.gaze(self.layout, rows[peers]) if said.relation in ("left_of", "right_of") else None
        pairs = Pairs(self.layout, rows[:, None], others[None, :], gaze)
        fits = RELATIONS[said.relation](pairs)
        if said.relation == "near" and (self.counting or self.layout.rooms):  # a scan's walls are too rough to rank by
            fits = fits * pairs.together
        itself = rows[:, None] == others
        if said.relation == "far":  # from all of them, where any one will do for the other relations
            fits = np.where(itself | (weights < PEER_SHARE * weights.max()), 1, fits)
            return fits.min(axis=1) * weights.max() * ~itself.all(axis=1), others[fits.argmin(axis=1), None]
        if said.relation in _RELATIVE:  # something is always near some doubtful anchor
            weights = weights * (weights / max(weights.max(), 1e-12)) ** 2
        fits = np.where(itself, 0, fits * weights)
        return fits.max(axis=1), others[fits.argmax(axis=1), None]

    def _between(self, rows: Array, said: Qualifier) -> tuple[Array, Array]:
        first, first_weights = self._weighted(said.anchors[0], MAX_ANCHORS, literal=False)
        second, second_weights = self._weighted(said.anchors[-1], MAX_ANCHORS, literal=False)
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
