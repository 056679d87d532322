"""Which objects of a scene a target query means."""

from xiao_hei_core.language import Description, Query, best_guess, rank
from xiao_hei_core.language.nouns import canonical
from xiao_hei_core.language.parser import read_description
from xiao_hei_core.language.query import ANYTHING, EITHER
from xiao_hei_core.language.relations import TRUE_FROM
from xiao_hei_core.language.tokens import NOUNS
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.world.destinations import Destinations


def read_query(text: str) -> Description | None:
    """None where nothing can match, as the words that say what is wanted were not understood. Raises `InputError`."""
    found, reader = read_description(text)
    if found.noun == ANYTHING:
        return None if found.is_plain or reader.ignored() else found
    # In "something to cut the bread with", the bread is not what is wanted.
    at, first = next(((at, token) for at, token in enumerate(reader.tokens) if token.kind in NOUNS), (0, None))
    is_wanted = first is None or (at not in reader.skipped and canonical(first.meaning) != ANYTHING)
    return found if is_wanted or not reader.ignored() else None


def matches(description: Description, scene: Scene, destinations: Destinations) -> dict[int, float]:
    """Scores by object id, best first. The policy's own words, such as "linen", are understood too."""
    description = _in_labels(description, destinations)
    if description.noun == ANYTHING and not _can_be_checked(description, scene):
        return {}
    others = [
        description.model_copy(update={"noun": noun, "wording": None})
        for noun in destinations.also_called(description.noun)
    ]
    scores: dict[int, float] = {}
    found = (candidate for reading in (description, *others) for candidate in rank(reading, scene))
    for candidate in sorted(found, key=lambda candidate: -candidate.score):
        if candidate.score >= TRUE_FROM:
            scores.setdefault(candidate.object_id, round(candidate.score, 2))
    return scores


def _can_be_checked(description: Description, scene: Scene) -> bool:
    return not (description.is_plain or best_guess(Query(type="object_reference", target=description), scene).ignored)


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
