"""Scoring the objects of a scene against one reading of a description."""

from dataclasses import dataclass, field

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language import orderings, properties
from xiao_hei_core.language.labels import CLOSE_NAME_FIT, noun_fit
from xiao_hei_core.language.layout import Layout
from xiao_hei_core.language.orderings import FROM_SPEAKER, View, rival_weights
from xiao_hei_core.language.query import COMPARISONS, ORDERINGS, SURFACES, Description, Qualifier
from xiao_hei_core.language.relations import RELATIONS, Pairs, between, fade

MIN_NOUN_FIT = 0.04
MIN_ANCHOR_NOUN = 0.3  # a question takes its anchor to exist; the best label will do down to a quarter of this
NO_ANCHOR = 0.3  # the fit of a relation to something that the scene lacks
MIN_FIT = 0.02  # speakers and boxes err, so one unmet qualifier leaves the others a say
MIN_COLOR_FIT = 0.15  # colours err most
PEER_SHARE = 0.7  # of the best fit: what is compared with, or measured from
RUNNER_UP = 0.4  # "the table closest to the door" is one table, however narrowly
SAME_ANCHOR_SHARE = 0.85  # of the best fit: "the sofa" of a count is not also a bed that was half taken for one
MIN_RELATIVE_FIT = 0.12  # about 2.7 m: beyond this, "near" is not merely nearer than the rest
LANDMARK_M = 3.0  # people pick a landmark close by, which tells where labels are in doubt
TOO_FEW = 0.35  # the fit of "with two monitors" to a desk with one
MAX_ANCHORS, MAX_SIDES = 64, 16  # tried for each object, nearest first; bounds the work on a huge scene

# These often mean only "more so than the others", and are partly true of any anchor at all.
_RELATIVE = frozenset({"near", "far", "left_of", "right_of", "in_front_of", "behind"})
_HOLDING = frozenset({"supporting", "containing", "with", "below"})  # "with two pictures above it" needs both
_NOWHERE = np.array([], int)


@dataclass(frozen=True)
class Check:
    """One qualifier, tried on each object."""

    qualifier: Qualifier
    fit: Array
    anchors: Array | None = None  # (objects, 1 or 2): the rows that served best
    unknown: bool = False  # the scene cannot tell
    needless: bool = False  # an ordering that had only one object to choose from


@dataclass(frozen=True)
class Scores:
    """The objects that a reading's noun could mean, as rows of the layout, and how each fares."""

    reading: Description
    rows: Array
    noun: Array
    total: Array
    checks: tuple[Check, ...] = ()

    @property
    def best(self) -> float:
        return float(self.total.max(initial=0))

    def leaders(self) -> Array:
        """The rows that do nearly as well as the best, best first."""
        order = np.argsort(-self.total, kind="stable")
        return np.asarray(self.rows[order[self.total[order] >= PEER_SHARE * self.best]])


@dataclass
class Scorer:
    """Scores descriptions in one scene, from one viewpoint."""

    layout: Layout
    counting: bool = False  # every object is judged by itself, and not against the best
    view: View = field(default_factory=lambda: View(_NOWHERE, _NOWHERE))
    _known: dict[tuple[Description, bool], Scores] = field(default_factory=dict)

    def adopt_view(self, description: Description) -> None:
        places = (description.looking_at, description.standing_at)
        self.view = View(*(self.score(place).leaders() if place else _NOWHERE for place in places))
        self._known.clear()

    def score(self, description: Description, literal: bool = True) -> Scores:
        """`literal` is as for `noun_fit`."""
        key = description, literal and not self.counting
        if (scores := self._known.get(key)) is None:
            scores = self._known[key] = self._score(*key)
        return scores

    def _score(self, description: Description, literal: bool) -> Scores:
        fits = noun_fit(self.layout, description, literal)
        rows = np.flatnonzero(fits >= MIN_NOUN_FIT)
        total = fits[rows] * np.clip(self.layout.confidence[rows], 0.05, 1)
        if not len(rows):
            return Scores(description, rows, fits[rows], total)
        peers = total >= PEER_SHARE * total.max()
        filters = [said for said in description.qualifiers if said.relation not in ORDERINGS]
        checks = [self._check(rows, peers, said, filters) for said in filters]
        for check in checks:
            total = total * check.fit
        # "The closest red chair" is the closest of the red ones, so orderings come last.
        ordered = [self._order(rows, total, said) for said in description.qualifiers if said.relation in ORDERINGS]
        for check in ordered:
            total = total * check.fit
        return Scores(description, rows, fits[rows], total, (*checks, *ordered))

    def _check(self, rows: Array, peers: Array, said: Qualifier, filters: list[Qualifier]) -> Check:
        anchors = None
        if said.relation in COMPARISONS:
            fit = properties.compare(self.layout, rows, peers, said.relation)
        elif said.relation == "color" and not said.negated:  # a "red and white" box may measure as either
            colors = [one for one in filters if one.relation == "color" and not one.negated]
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
        unknown = np.isnan(fit)
        floor = MIN_COLOR_FIT if said.relation == "color" and not self.counting else MIN_FIT
        fit = floor + (1 - floor) * (1 - fit if said.negated else fit)
        return Check(said, np.where(unknown, properties.UNCHECKED, fit), anchors, bool(unknown.all()))

    def _missing_surface(self, said: Qualifier) -> str | None:
        noun = said.anchors[0].noun
        return noun if noun in SURFACES and said.relation != "between" and noun not in self.layout.kind else None

    def _anchor(self, anchor: Description, literal: bool) -> tuple[Array, Array]:
        """The rows that an anchor could be, and how well each fits."""
        scores = self.score(anchor, literal or not anchor.is_plain)
        weights, best = scores.total, scores.total.argmax()
        relations = set() if anchor.plural else {said.relation for said in anchor.qualifiers}
        if anchor.is_plain and not literal:  # a vase on a "tv cabinet" is on a cabinet, whatever else is so labelled
            weights = weights * np.where(noun_fit(self.layout, anchor)[scores.rows] < scores.noun, CLOSE_NAME_FIT, 1)
        elif relations & ORDERINGS:
            weights = weights * np.where(np.arange(len(weights)) == best, 1, RUNNER_UP)
        elif relations & _RELATIVE:  # "the table near the door" is the nearer, even if both are near
            weights = _sharpened(weights)
        if self.counting and self.layout.detected and not (anchor.plural or anchor.any_one):
            weights = weights * np.where(weights >= SAME_ANCHOR_SHARE * weights.max(), 1, RUNNER_UP)
        if self.counting:  # a count must not shrink because its anchor is only fairly sure, or goes by another name
            weights = rival_weights(weights) * min(1.0, 2 * scores.best / max(scores.noun.max(), MIN_ANCHOR_NOUN))
        return scores.rows, weights

    def _around(self, rows: Array, anchors: Array, weights: Array, limit: int) -> tuple[Array, Array]:
        """(rows, at most `limit`): the anchors worth trying for each object, and their weights."""
        if len(anchors) > limit:
            likely = weights >= weights.max() / 3
            anchors, weights = anchors[likely], weights[likely]
        chosen = self.layout.neighbours(rows, anchors, limit)
        return anchors[chosen], weights[chosen]

    def _relate(self, rows: Array, peers: Array, said: Qualifier) -> tuple[Array, Array]:
        relative = said.relation in _RELATIVE
        others, weights = self._anchor(said.anchors[0], literal=relative)
        if said.relation == "far":
            others, weights = _leading(others, weights)
        if relative and not self.layout.detected:  # a detector's evidence is a chance already, and not a wording
            weights = _sharpened(weights)
        others, weights = self._around(rows, others, weights, MAX_ANCHORS)
        gaze = self.view.gaze(self.layout, rows[peers]) if said.relation in ("left_of", "right_of") else None
        pairs = Pairs(self.layout, rows[:, None], others, gaze)
        itself = pairs.a == pairs.b
        fits = np.where(itself, 0, RELATIONS[said.relation](pairs))
        if said.relation in ("on", "supporting"):
            fits = _on_one_support(fits, pairs.a if said.relation == "on" else pairs.b)
        elif said.relation == "near":  # a wall caps the fit, and hardly changes the order of what is far anyway
            fits = fits / (1 + fits * (1 / pairs.together - 1))
        if said.relation == "far":  # from all of them, where any one will do for the other relations
            fits, served = fits * weights.max(), np.where(itself, np.inf, fits).argmin(axis=1, keepdims=True)
        else:
            fits, served = fits * weights, (fits * weights).argmax(axis=1, keepdims=True)
        fit = np.take_along_axis(fits, served, axis=1)[:, 0]
        if (number := said.anchors[0].number) == "most":
            amounts = (fits * (fits > 0.5 * fits.max())).sum(axis=1)
            fit = fit * np.minimum(amounts / max(amounts[peers].max(), 1e-9), 1) ** 4
        elif number > 1 and said.relation in _HOLDING:
            last = np.sort(fits, axis=1)[:, -number] if number <= fits.shape[1] else 0
            fit = TOO_FEW * fit + (1 - TOO_FEW) * last
        if relative and not (self.counting or said.negated):  # so that a worse name does not win by being nearer
            fit = np.minimum(fit, max(fit[peers].max(), MIN_RELATIVE_FIT))
        return fit, np.take_along_axis(others, served, axis=1)

    def _between(self, rows: Array, said: Qualifier) -> tuple[Array, Array]:
        first, first_weights = self._around(rows, *self._anchor(said.anchors[0], literal=False), MAX_SIDES)
        second, second_weights = self._around(rows, *self._anchor(said.anchors[-1], literal=False), MAX_SIDES)
        here, a, b = rows[:, None, None], first[:, :, None], second[:, None, :]
        fits = between(self.layout, here, a, b) * (a != b) * (here != a) * (here != b)
        fits = (fits * first_weights[:, :, None] * second_weights[:, None, :]).reshape(len(rows), -1)
        i, j = np.divmod(fits.argmax(axis=1), second.shape[1])
        each = np.arange(len(rows))
        return fits.max(axis=1), np.c_[first[each, i], second[each, j]]

    def _order(self, rows: Array, so_far: Array, said: Qualifier) -> Check:
        anchors, sureness, eligible = None, 1.0, np.ones(len(rows), bool)
        sign = -1 if said.relation == "closest" else 1
        if said.relation in properties.SCALES:
            values = properties.scale(self.layout, rows, said.relation)
        elif said.relation in FROM_SPEAKER and (spot := self.view.spot(self.layout)) is not None:
            values = FROM_SPEAKER[said.relation] * np.linalg.norm(self.layout.xy[rows] - spot, axis=1)
        elif not said.anchors:
            group = rows[so_far >= PEER_SHARE * so_far.max()]
            gaze = self.view.gaze(self.layout, group)
            gaze = orderings.natural_gaze(self.layout, group) if gaze is None else gaze
            values = orderings.along_view(self.layout, rows, gaze, said.relation)
        elif surface := self._missing_surface(said):
            values = sign * properties.surface_gap(self.layout, rows, surface)
        elif len(self.score(said.anchors[0]).rows):
            others, weights = self._around(rows, *_leading(*self._anchor(said.anchors[0], literal=True)), MAX_ANCHORS)
            distances = np.where(rows[:, None] == others, np.inf, Pairs(self.layout, rows[:, None], others).distance)
            eligible = np.asarray(np.isfinite(distances).any(axis=1))  # nothing is closest to itself
            values, sureness = sign * np.where(eligible, distances.min(axis=1), 0), weights.max()
            anchors = np.take_along_axis(others, distances.argmin(axis=1, keepdims=True), axis=1)
        else:
            return Check(said, np.full(len(rows), NO_ANCHOR), unknown=True)
        chance = orderings.place_fit(values, so_far * eligible, said.ordinal)
        if self.layout.detected and said.relation == "closest" and said.ordinal == 1 and not said.negated:
            nearness = fade(-values, LANDMARK_M)
            chance = np.minimum(chance * nearness / nearness[(so_far * chance * nearness).argmax()], 1)
        fit = MIN_FIT + (1 - MIN_FIT) * (1 - chance if said.negated else chance)
        return Check(said, fit * sureness, anchors, needless=bool((rival_weights(so_far) > 0.05).sum() < 2))


def _sharpened(weights: Array) -> Array:
    """The best weight as it is, and the others much less."""
    return np.asarray(weights * (weights / max(weights.max(), 1e-12)) ** 2)


def _leading(rows: Array, weights: Array) -> tuple[Array, Array]:
    leading = weights >= PEER_SHARE * weights.max()
    return rows[leading], weights[leading]


def _on_one_support(fits: Array, carried: Array) -> Array:
    """A cup where two tables meet is on only the one that it fits best."""
    carried = np.broadcast_to(carried, fits.shape)
    best = np.full(carried.max() + 1, 1e-9)
    np.maximum.at(best, carried, fits)
    return np.asarray(fits * (fits / best[carried]) ** 2)
