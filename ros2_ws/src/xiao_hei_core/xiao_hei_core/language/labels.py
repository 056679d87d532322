"""How well each object of a scene fits a noun, from the evidence for its labels."""

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.layout import Layout
from xiao_hei_core.language.nouns import Match, is_plural, match

# Where a scene has the very word, a speaker who meant a "coffee table" would seldom have said just "table".
OUTWORDED = 0.6
OUTNUMBERED = 0.8  # likewise "cabinets" for what is labelled "cabinet"
OUTCLASSED = 0.5  # an armchair, beside real chairs: this takes it below what is counted
MAX_KEPT_NOUNS = 1000


def noun_fit(layout: Layout, noun: str, plural: bool = False, literal: bool = True) -> Array:
    """From 0 to 1 for each object; above 0.5 it is one. With `literal`, labels in the speaker's own words lead."""
    key = noun, plural, literal
    if key not in layout.noun_fits:
        if len(layout.noun_fits) >= MAX_KEPT_NOUNS:
            layout.noun_fits.clear()
        # A detector's choice between "table" and "dining table" says little about what a person would call it.
        fits = _label_fits(layout, noun, plural, literal and not layout.detected)
        layout.noun_fits[key] = np.array(
            [_weigh(thing.label_scores or {thing.label: 1}, fits) for thing in layout.objects]
        )
    return layout.noun_fits[key]


def _label_fits(layout: Layout, noun: str, plural: bool, literal: bool) -> dict[str, float]:
    matches = {label: match(noun, label) for thing in layout.objects for label in (thing.label, *thing.label_scores)}
    best = max((matches[thing.label] for thing in layout.objects), default=Match.NONE)
    same_number = any(found is Match.SAME and is_plural(label) == plural for label, found in matches.items())
    fits = {}
    for label, found in matches.items():
        fits[label] = found.value
        if found < Match.KIND <= best:
            fits[label] *= OUTCLASSED
        elif literal and Match.KIND <= found < best:
            fits[label] *= OUTWORDED
        elif literal and same_number and found is Match.SAME and is_plural(label) and not plural:
            fits[label] *= OUTNUMBERED
    return fits


def _weigh(shares: dict[str, float], fits: dict[str, float]) -> float:
    """The evidence for the noun against that for its strongest rival, so that a plurality is enough to pass 0.5."""
    support = sum(max(share, 0) * fits[label] for label, share in shares.items())
    against = max(max(share, 0) * (1 - fits[label]) for label, share in shares.items())
    return support / (support + against) if support else 0.0
