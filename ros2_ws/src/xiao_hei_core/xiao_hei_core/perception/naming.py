"""Which kind an object is, from what the detector called it and from its size and place."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.vocabulary import NO_OBJECT, Kind, Range, family_share, household, kind_of

SHARPNESS = 1.5  # a mean over many views is surer than one score, though the views share their mistakes
UNKNOWN_KIND_COST = 1.0  # a noun from a question fits any size, which must not put it above the kinds that really fit
KEPT_SHARE, KEPT_LABELS = 0.002, 6  # a faint second name still points to the likeliest place when nothing has the first
# How far a measured side may fall under and over a kind's range, as the deviation of its logarithm.
LONG_SPREAD, SHORT_SPREAD, TOP_SPREAD, TALL_SPREAD = (0.28, 0.14), (3.5, 0.25), (0.11, 0.13), (0.25, 0.16)
WHOLE_SPREAD, AMPLE_WHOLE_VIEWS = 0.1, 4
HUNG_FROM_M, TABLE_M = 2.0, 0.7
RARE_ODDS = -1.0
SIZE_NOISE = 0.4  # added to the logarithm of a kind's range of sizes
OPINION_DOUBT, CUT_OFF_LOOK = 0.8, 0.2  # in looks at a whole thing
UNSCORED, UNMENTIONED = 0.005, 0.002  # what a label has that the detector or an opinion left out


class Opinion(NamedTuple):
    shares: Mapping[str, float]
    weight: float  # of the sighting
    whole: bool  # a picture of a thing's corner could be of anything


def best_form(seen: Box, kind: Kind) -> Kind:
    return min(kind.forms, key=lambda form: size_cost(seen, form)) if kind.also else kind


def least_size_cost(seen: Box, label: str, whole_views: int = 0) -> float:
    costs = (size_cost(seen, form, whole_views) for form in kind_of(label).forms)
    return min(costs) if label in household() else UNKNOWN_KIND_COST


def size_cost(seen: Box, kind: Kind, whole_views: int = 0) -> float:
    """How badly a box suits a kind, as a negative log likelihood.

    Too small is excused more, since parts may be hidden; but less in furniture, the more `whole_views` show it.
    """
    long, short, tall = seen.size
    on_floor = kind.place == "floor"
    under, over = LONG_SPREAD
    under += (WHOLE_SPREAD - under) * min(1, whole_views / AMPLE_WHOLE_VIEWS) * kind.is_furniture
    cost = _outside(long, kind.long, under, over) + _outside(short, kind.short, *SHORT_SPREAD)
    cost += _outside(seen.top, kind.tall, *TOP_SPREAD) if on_floor else _outside(tall, kind.tall, *TALL_SPREAD)
    if on_floor:
        hidden_m = TABLE_M if kind.tucks_under else 0.3
        cost += min(3.0, (max(0.0, seen.bottom - hidden_m) / 0.45) ** 2) * (not kind.set_in)
    elif kind.place == "surface":
        cost += 1.0 * (seen.bottom < 0.12)
    elif kind.place == "wall":  # a curtain is long enough to hang to the floor
        cost += 2.0 * (seen.bottom < min(0.6, HUNG_FROM_M - kind.tall[1]))
    return cost


def with_opinions(scores: Mapping[str, float], opinions: Sequence[Opinion]) -> dict[str, float]:
    """The detector's scores, shared out anew in the light of second opinions."""
    if not opinions:
        return dict(scores)
    power, floor = trust(opinions), UNSCORED * max(scores.values())
    labels = dict.fromkeys([*scores, *(label for each in opinions for label in each.shares if label != NO_OBJECT)])
    # A noun from a question may be newer than the opinions, which then say nothing against it.
    least = {label: 0.0 if label in household() else scores.get(label, 0) / sum(scores.values()) for label in labels}
    seconded = {label: max(least[label], opinion_share(opinions, label)) for label in labels}
    joint = {label: (scores.get(label, 0) + floor) * seconded[label] ** power for label in labels}
    scale = sum(scores.values()) / sum(joint.values())
    return {label: scale * value for label, value in joint.items()}


def trust(opinions: Sequence[Opinion]) -> float:
    """From 0, towards 1 as the looks add up."""
    looks = sum(1 if each.whole else CUT_OFF_LOOK for each in opinions)
    return looks / (looks + OPINION_DOUBT)


def opinion_share(opinions: Sequence[Opinion], label: str, with_family: bool = False) -> float:
    """A label's mean share of the opinions. A geometric mean would let one look at an occluder veto it."""
    found = [family_share(each.shares, label) if with_family else each.shares.get(label, 0) for each in opinions]
    total = sum(each.weight * math.sqrt(share + UNMENTIONED) for each, share in zip(opinions, found, strict=True))
    return (total / (sum(each.weight for each in opinions) or 1)) ** 2


def label_odds(scores: Mapping[str, float], seen: Box, whole_views: int = 0) -> dict[str, float]:
    """Log odds, up to a constant, of each label that has a mean detector score."""
    floor = 0.02 * max(scores.values())
    return {
        label: SHARPNESS * math.log(score) - least_size_cost(seen, label, whole_views) + RARE_ODDS * kind_of(label).rare
        for label, score in scores.items()
        if score > floor
    }


def loose_shares(scores: Mapping[str, float], seen: Box) -> dict[str, float]:
    """The likely labels of a small thing that may lie anywhere, as a towel does on the floor."""
    raised = Box((*seen.position[:2], seen.position[2] + TABLE_M * (seen.bottom < TABLE_M)), seen.size, seen.yaw)
    on_floor, on_table = label_odds(scores, seen), label_odds(scores, raised)
    odds = {label: (on_floor if kind_of(label).place == "floor" else on_table)[label] for label in on_floor}
    return shares({label: value + _size_odds(raised, label) for label, value in odds.items()})


def _size_odds(seen: Box, label: str) -> float:
    """To be of an apple's usual size says more than to be of a toy's, or to be a very large book."""
    if label not in household():
        return -3 * math.log(SIZE_NOISE)
    form = best_form(seen, kind_of(label))
    low, high = np.log([form.long, form.short, form.tall]).T
    spread = (high - low + SIZE_NOISE) / 4
    off = (np.log(np.maximum(seen.size, 1e-3)).clip(low, high) - (low + high) / 2) / spread
    return -float(np.sum(np.log(spread) + off**2 / 2))


def shares(odds: Mapping[str, float]) -> dict[str, float]:
    """The likely labels, best first, with their shares of the evidence."""
    best = max(odds.values())
    weights = {
        label: math.exp(value - best) for label, value in sorted(odds.items(), key=lambda item: -item[1])[:KEPT_LABELS]
    }
    total = sum(weights.values())
    return {label: round(weight / total, 3) for label, weight in weights.items() if weight / total >= KEPT_SHARE}


def _outside(value: float, usual: Range, under: float, over: float) -> float:
    slack = 0.025  # metres of sensor noise, which matter to small things only
    off = max(math.log(usual[0] / (value + slack)) / under, math.log(value / (usual[1] + slack)) / over, 0.0)
    return off * off / 2 if off < 2 else 2 * off - 2
