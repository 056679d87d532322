"""Which objects a description truly fits, as against those that merely miss it least."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.answer import Candidate
from xiao_hei_core.language.labels import is_detectable, of_the_kind
from xiao_hei_core.language.layout import layout_of
from xiao_hei_core.language.query import ORDERINGS, SURFACES, Description, Qualifier
from xiao_hei_core.language.ranking import candidate
from xiao_hei_core.language.readings import best_reading
from xiao_hei_core.language.relations import TRUE_FROM
from xiao_hei_core.language.scoring import Check, Scorer, Scores
from xiao_hei_core.language.solver import MIN_COUNTED_CONFIDENCE, RANKING_LENGTH
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.scene.vocabulary import kind_of

EQUAL_SHARE = 0.9  # of the best score: what fits so well is not told apart by the words
ROUGHLY_TRUE = 0.2  # people say "near" and "left of" of what is only more so than the rest
NEARLY_TRUE = 0.33  # a box or a colour is a little off; what merely stands beside another is "in" it by 0.3
SURE_ENOUGH = 0.7
HUNG_M = 1.1  # above counters
_CRISP = frozenset({"room", "color", "on", "in", "above", "below", "supporting", "containing"})


class Truth(IntEnum):
    """Of one qualifier. It takes one that holds to make up for one that is unmet, and two for a contradicted one."""

    CONTRADICTED = 0
    UNMET = 1
    DOUBTFUL = 2
    MET = 3


@dataclass(frozen=True)
class Resolution:
    """Each list has the best first."""

    fits: list[SceneObject]
    equals: list[SceneObject]  # those fits that the words do not tell from the best
    kin: list[SceneObject]  # of the kind, whatever else was said
    ranking: tuple[Candidate, ...]  # the fits, then the nearest misses
    reading: Description
    unmet: list[Qualifier]  # of the best fit, or by all where the scene cannot tell


def resolve(description: Description, scene: Scene) -> Resolution:
    """For "the cup by the sofa", which takes for granted that there is one."""
    scorer = Scorer(layout_of(scene))
    return _resolution(scorer, best_reading(scorer, description))


def select(description: Description, scene: Scene) -> Resolution:
    """For "are there cups by the sofa", where each is judged by itself and there may be none."""
    scorer = Scorer(layout_of(scene), counting=True)
    each_anchor = description.mapped(lambda part: part.changed(any_one=True))
    return _resolution(scorer, best_reading(scorer, each_anchor))


def _resolution(scorer: Scorer, scores: Scores) -> Resolution:
    layout, passing = scorer.layout, _passing(scorer, scores)
    if scorer.counting and (named := passing & (scores.noun > TRUE_FROM)).any():
        passing = named  # an armchair counts as a chair only where there is no other
    order = np.lexsort((-scores.total, ~passing))
    fits, of_kind = order[: passing.sum()], of_the_kind(layout, scores.reading)[scores.rows]
    sureness = scores.noun * layout.confidence[scores.rows]  # of two sure cups, the surer is no more the one meant
    worth = scores.total / np.where(layout.detected & (sureness > SURE_ENOUGH), sureness, 1)
    things = [layout.objects[row] for row in scores.rows]
    unmet = [
        check.qualifier
        for check in scores.checks
        if len(fits) and _truth(scorer, scores.rows, check)[fits[0]] < Truth.MET
    ]
    return Resolution(
        fits=[things[at] for at in fits],
        equals=[things[at] for at in fits if worth[at] >= EQUAL_SHARE * worth[fits[0]]],
        kin=[things[at] for at in order if of_kind[at]],
        ranking=tuple(
            candidate(layout, scores, at) for at in order[: max(RANKING_LENGTH, len(fits) * scorer.counting)]
        ),
        reading=scores.reading,
        unmet=unmet,
    )


def _passing(scorer: Scorer, scores: Scores) -> Array:
    layout = scorer.layout
    passing = of_the_kind(layout, scores.reading)[scores.rows]
    passing &= layout.confidence[scores.rows] >= MIN_COUNTED_CONFIDENCE
    held, owed = np.zeros(len(passing)), np.zeros(len(passing))
    for check in (check for check in scores.checks if check.qualifier.anchors or not check.unknown):
        truth = _truth(scorer, scores.rows, check)
        held, owed = held + (truth >= Truth.DOUBTFUL), owed + (Truth.DOUBTFUL - truth).clip(min=0)
        if scorer.counting or check.qualifier.relation == "room":
            passing &= truth == Truth.MET
    # Who says much of a thing has it before their eyes, and may slip; the answer then says what was not met.
    return np.asarray(passing & (held >= owed))


def _truth(scorer: Scorer, rows: Array, check: Check) -> Array:
    layout, said, fit = scorer.layout, check.qualifier, check.fit
    is_crisp = said.relation in _CRISP or said.negated
    if check.unknown and not said.negated:
        would_show = layout.detected and (is_crisp or any(is_detectable(each.noun) for each in said.anchors))
        return np.full(len(fit), Truth.CONTRADICTED if would_show else Truth.UNMET)
    anchors = Truth.MET + np.zeros(len(fit), int)
    if check.anchors is not None and not said.negated:
        for side, anchor in zip(check.anchors.T, (said.anchors[0], said.anchors[-1]), strict=False):
            scores = scorer.score(anchor, literal=said.relation in ORDERINGS or not anchor.is_plain)
            at = np.searchsorted(scores.rows, side).clip(max=len(scores.rows) - 1)
            # A detector names by one list. People who label a scan each have words of their own.
            other = Truth.CONTRADICTED if layout.detected else Truth.DOUBTFUL
            anchors = np.where(_passing(scorer, scores)[at] | (anchor.noun in SURFACES), anchors, other)
            fit = fit / (1 if scorer.counting else scores.total[at])  # a doubtful anchor makes it no less true
            if scorer.counting and said.relation == "near":
                fit = fit * (layout.room_index[rows] == layout.room_index[side])
    if scorer.counting and said.relation == "on" and said.anchors[0].noun == "wall" and not said.negated:
        hangs = [kind_of(layout.objects[row].label).place == "wall" for row in rows]
        fit = fit * (hangs | (layout.bottom[rows] > layout.floor_height + HUNG_M))
    least, failed = (NEARLY_TRUE, Truth.CONTRADICTED) if is_crisp else (ROUGHLY_TRUE, Truth.UNMET)
    return np.asarray(
        np.minimum(anchors, np.select([fit > TRUE_FROM, fit > least], [Truth.MET, Truth.DOUBTFUL], failed))
    )
