"""Which objects of a scene a target query means."""

from xiao_hei_core.language import Description, rank
from xiao_hei_core.language.nouns import canonical
from xiao_hei_core.language.query import EITHER
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.world.destinations import Destinations

MATCHED = 0.5  # the solver's score from which an object is what was asked for


def matches(description: Description, scene: Scene, destinations: Destinations) -> dict[int, float]:
    """Scores by object id, best first. The policy's own words, such as "linen", are understood too."""
    description = _in_labels(description, destinations)
    others = [
        description.model_copy(update={"noun": noun, "wording": None})
        for noun in destinations.also_called(description.noun)
    ]
    scores: dict[int, float] = {}
    found = (candidate for reading in (description, *others) for candidate in rank(reading, scene))
    for candidate in sorted(found, key=lambda candidate: -candidate.score):
        if candidate.score >= MATCHED:
            scores.setdefault(candidate.object_id, round(candidate.score, 2))
    return scores


def _in_labels(description: Description, destinations: Destinations) -> Description:
    """With its anchors in the detector's words: "the book on the counter"."""

    def anchor(part: Description) -> Description:
        labels = destinations.aliases.get(canonical(part.noun), ())
        named = part.model_copy(update={"noun": EITHER.join((part.noun, *labels)), "wording": None}) if labels else part
        return _in_labels(named, destinations)

    qualifiers = (
        each.model_copy(update={"anchors": tuple(map(anchor, each.anchors))}) for each in description.qualifiers
    )
    return description.model_copy(update={"qualifiers": tuple(qualifiers)})
