"""Ambiguous attachment: the ways to read a description, and the scene's choice among them.

In "the pillow on the sofa closest to the lamp", either the sofa or the pillow is closest.
"""

import itertools
import math
from functools import lru_cache

from xiao_hei_core.language.query import ORDERINGS, SURFACES, Description, Qualifier
from xiao_hei_core.language.scoring import Scorer, Scores

MAX_READINGS = 12
# How likely a qualifier is to belong to the noun before last, against 1 for the last.
LIFT_ORDERING = 0.9
LIFT_POSSESSION = 0.5  # "with a lamp on it" clings to its noun
LIFT_OTHER = 0.75
PAST_ORDERING = 0.45  # people end on the superlative: "the bowl near the sink closest to the rack"
KEPT_BY_SURFACE = 0.4  # in "the box on the floor near the bed" it is hardly the floor that is near
NEEDLESS_ORDERING = 0.6  # nobody says "the sofa closest to the lamp" of the only sofa
UNIQUENESS = 0.5  # "the" promises one object: the power to which a reading's share of clear winners counts

Reading = tuple[Description, float]  # with its likelihood before the scene is consulted


@lru_cache(maxsize=1024)
def readings(description: Description) -> tuple[Reading, ...]:
    """The likeliest readings, best first."""
    if not any(said.loose for part in description.walk() if part is not description for said in part.qualifiers):
        return ((description, 1.0),)
    options: list[tuple[tuple[Qualifier, ...], float]] = [((), 1.0)]
    for said in description.qualifiers:
        options = [(head + tail, p * q) for head, p in options for tail, q in _attachments(said)]
        options = sorted(options, key=lambda option: -option[1])[:MAX_READINGS]
    return tuple((description.model_copy(update={"qualifiers": qualifiers}), p) for qualifiers, p in options)


def _attachments(said: Qualifier) -> list[tuple[tuple[Qualifier, ...], float]]:
    """A qualifier, followed by each run of clauses that its last anchor could give up to the noun above."""
    if not said.anchors:
        return [((said,), 1.0)]
    options = []
    for anchor, likelihood in readings(said.anchors[-1]):
        movable = len(list(itertools.takewhile(lambda clause: clause.loose, reversed(anchor.qualifiers))))
        for kept in range(len(anchor.qualifiers), len(anchor.qualifiers) - movable - 1, -1):
            trimmed = anchor.model_copy(update={"qualifiers": anchor.qualifiers[:kept]})
            lifted = anchor.qualifiers[kept:]
            shortened = said.model_copy(update={"anchors": (*said.anchors[:-1], trimmed)})
            odds = [_lift(clause) * (PAST_ORDERING if said.relation in ORDERINGS else 1) for clause in lifted]
            odds += [KEPT_BY_SURFACE] * (anchor.noun in SURFACES and kept > len(anchor.qualifiers) - movable)
            options.append(((shortened, *lifted), likelihood * math.prod(odds)))
    return options


def _lift(said: Qualifier) -> float:
    if said.relation in ORDERINGS:
        return LIFT_ORDERING
    return LIFT_POSSESSION if said.relation in ("supporting", "containing", "with") else LIFT_OTHER


def best_reading(scorer: Scorer, description: Description, literal: bool = True) -> Scores:
    """The scores under the reading that makes most sense in this scene."""
    scorer.adopt_view(description)
    options = readings(description)
    if scorer.counting:
        return scorer.score(max(options, key=lambda option: _plausibility_as_count(scorer, *option))[0])
    if len(options) == 1:
        return scorer.score(description, literal)
    scored = [(scorer.score(each, literal), odds * _needless_penalty(scorer, each)) for each, odds in options]
    return max(scored, key=lambda option: option[1] * _plausibility(option[0], description.plural))[0]


def _needless_penalty(scorer: Scorer, reading: Description) -> float:
    parts = (part for part in reading.walk() if not part.is_plain)
    return NEEDLESS_ORDERING ** sum(check.needless for part in parts for check in scorer.score(part).checks)


def _plausibility(scores: Scores, plural: bool) -> float:
    if plural or not scores.best:
        return scores.best
    return float(scores.best / ((scores.total / scores.best) ** 4).sum() ** UNIQUENESS)


def _plausibility_as_count(scorer: Scorer, reading: Description, likelihood: float) -> float:
    """A count may be zero, so a reading is judged by whether its anchors exist. No one counts the closest."""
    lifted = [said for said in reading.qualifiers if said.loose]
    if any(said.relation in ORDERINGS for said in lifted):
        return 0.0
    anchors = [anchor for said in reading.qualifiers for anchor in said.anchors]
    return likelihood * math.prod(min(1.0, 2 * scorer.score(anchor).best) + 1e-3 for anchor in anchors)
