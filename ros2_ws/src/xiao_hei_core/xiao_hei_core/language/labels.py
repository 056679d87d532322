"""How well each object of a scene fits a noun, from the evidence for its labels."""

from functools import cache

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.layout import Layout
from xiao_hei_core.language.nouns import Match, canonical, is_plural, match
from xiao_hei_core.language.query import ANYTHING, Description
from xiao_hei_core.language.relations import fade
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.scene.vocabulary import household

# Where a scene has the very word, a speaker who meant a "coffee table" would seldom have said just "table"...
OTHER_NAME_FIT = 0.5
# ...unless it has only one "table", which would have needed no describing.
CLOSE_NAME_FIT = 0.85
LOOSE_NAME_FIT = 0.5  # an armchair, beside real chairs: this takes it below what is counted
WRONG_SIZE = 0.4  # in logarithms: half again as long or as tall as the kind ever is
MAX_KEPT_NOUNS = 1000


def noun_fit(layout: Layout, description: Description, literal: bool = True) -> Array:
    """From 0 to 1 for each object; above 0.5 it is one. With `literal`, labels in the speaker's own words lead."""
    # A detector's choice between "table" and "dining table" says little about what a person would call it.
    key = _scene_noun(layout, description), description.plural, description.is_plain, literal and not layout.detected
    if key not in layout.noun_fits:
        if len(layout.noun_fits) >= MAX_KEPT_NOUNS:
            layout.noun_fits.clear()
        fits = _label_fits(layout, *key)
        evidence = (thing.label_scores or {thing.label: 1.0} for thing in layout.objects)
        layout.noun_fits[key] = np.array([_weigh(shares, fits) for shares in evidence]) * _size_fit(layout, key[0])
    if description.called is not None:
        return np.array([thing.name == description.called for thing in layout.objects], float)
    if description.among is not None:
        among = np.isin([thing.object_id for thing in layout.objects], description.among)
        return np.asarray(among * (1.0 if description.noun == ANYTHING else layout.noun_fits[key]))
    return layout.noun_fits[key]


def of_the_kind(layout: Layout, description: Description) -> Array:
    """Which objects a person would call by the noun. A detector that knows the very word would have used it."""
    fit, noun = noun_fit(layout, description, literal=False), _scene_noun(layout, description)
    if description.called is not None:
        return np.asarray(fit > 0)
    has_the_word = layout.detected and is_detectable(noun)

    def passes(thing: SceneObject, fit: float) -> bool:
        least = Match.KIND if has_the_word and not thing.label.endswith(noun) else Match.LOOSE
        is_likely = sum(share for label, share in thing.label_scores.items() if match(noun, label) >= Match.KIND) > 0.5
        return fit > 0 and (is_likely or match(noun, thing.label) >= least)

    return np.array([passes(*each) for each in zip(layout.objects, fit, strict=True)], bool)


def is_detectable(noun: str) -> bool:
    return canonical(noun) in _detectable()


@cache
def _detectable() -> frozenset[str]:
    return frozenset(map(canonical, household()))


def _size_fit(layout: Layout, noun: str) -> Array:
    """Among things labelled just "table", the "coffee table" is one of a coffee table's size."""
    kind = household().get(canonical(noun))
    vague = np.array([Match.NONE < match(noun, thing.label) < Match.KIND for thing in layout.objects], bool)
    if kind is None or layout.detected or not vague.any():  # the mapper has weighed sizes already
        return np.ones(len(vague))
    sizes, (least, most) = np.c_[layout.size[:, :2].max(axis=1), layout.size[:, 2]], np.array([kind.long, kind.tall]).T
    fit = fade(np.abs(np.log(sizes / sizes.clip(least, most))).sum(axis=1), WRONG_SIZE)
    return np.where(vague, fit / fit[vague].max(), 1)


def best_match(layout: Layout, description: Description) -> Match:
    noun = _scene_noun(layout, description)
    return max((match(noun, label) for label in layout.labels), default=Match.NONE)


def _scene_noun(layout: Layout, description: Description) -> str:
    """The noun, or the words as typed where a label has them: "round table", or what only looked misspelt."""
    words = (description.wording or "").split()
    for start in range(len(words) - len(description.noun.split()) + 1):
        longer = " ".join(words[start:])
        if any(match(longer, label) is Match.SAME for label in layout.labels):
            return longer
    return description.noun


def _label_fits(layout: Layout, noun: str, plural: bool, plain: bool, literal: bool) -> dict[str, float]:
    matches = {label: match(noun, label) for label in layout.labels}
    if any(found is Match.SAME and is_plural(label) == plural for label, found in matches.items()):
        # Some scans label a run of "cabinets" as one object, apart from each "cabinet".
        matches |= {
            label: Match.SYNONYM
            for label, found in matches.items()
            if found is Match.SAME and is_plural(label) != plural
        }
    chosen = [matches[thing.label] for thing in layout.objects]
    best = max(chosen, default=Match.NONE)
    other = 1.0 if not literal else OTHER_NAME_FIT if plain or chosen.count(best) > 1 else CLOSE_NAME_FIT
    return {
        label: found * (1.0 if found >= best or best < Match.KIND else other if found >= Match.KIND else LOOSE_NAME_FIT)
        for label, found in matches.items()
    }


def _weigh(shares: dict[str, float], fits: dict[str, float]) -> float:
    """The evidence for the noun against that for its strongest rival, so that a plurality is enough to pass 0.5."""
    support = sum(max(share, 0) * fits[label] for label, share in shares.items())
    against = max(max(share, 0) * (1 - fits[label]) for label, share in shares.items())
    return support / (support + against) if support else 0.0
