"""How likely a track is to be a real object, rightly named and boxed: a logistic model of a few plain measures."""

import math
from typing import NamedTuple


class Evidence(NamedTuple):
    """Of a track alone."""

    strength: float  # the detector's mean belief that it is a whole object
    log_hits: float  # distinct views in which it was detected...
    hit_rate: float  # ...as a share of those in which it should have been
    naming: float  # the log of its label's share, with its family's
    size_cost: float  # of its size and place to that label
    agreement: float  # the share of its surface that other views did not vote against
    unsupported: float  # for what should stand on furniture, the share of views that showed no surface under it
    seconded: float  # from 0 to 1: how far second opinions give it its label...
    opposed: float  # ...and how far they give it another


class Crowding(NamedTuple):
    """Of a track among surer ones; each from 0 to 1."""

    twin: float = 0.0  # its largest IoU with one
    repeat: float = 0.0  # how much of it lies in one of its own kind, or of such a one in it
    part: float = 0.0  # how much of it lies in one that has no room for it
    held: float = 0.0  # how much of it lies in one that has, such as a sofa
    group: float = 0.0  # how much of a piece of furniture lies in it


# `python -m xiao_hei_eval.tuning` fits these on simulated homes, which have little clutter. So strength, hits, repeats
# and parts are given more weight than it finds, and the bias is set so that 0.5 balances precision and recall.
BIAS = -7.8
EVIDENCE = Evidence(
    strength=5.5,
    log_hits=0.4,
    hit_rate=5.7,
    naming=3.4,
    size_cost=-3.4,
    agreement=2,
    unsupported=-1.2,
    seconded=1.1,
    opposed=-1.1,
)
CROWDING = Crowding(twin=-3.1, repeat=-2.5, part=-2.2, held=-0.6, group=-1.0)
CAUTION = 0.8  # of the log odds: a real room holds surprises that a simulated one lacks


def confidence(evidence: Evidence, crowding: Crowding) -> float:
    odds = BIAS + sum(weight * value for weight, value in zip(EVIDENCE + CROWDING, evidence + crowding, strict=True))
    return 1 / (1 + math.exp(-CAUTION * odds))
