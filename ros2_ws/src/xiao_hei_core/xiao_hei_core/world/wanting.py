"""Which leads a description could mean, and where to look for it first."""

from collections.abc import Callable
from functools import cache

from xiao_hei_core.language import Description
from xiao_hei_core.language.lexicon import table
from xiao_hei_core.language.nouns import Match, match, room_marks
from xiao_hei_core.language.query import SURFACES
from xiao_hei_core.language.things import is_a, kinds_meant
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.world.leads import Lead
from xiao_hei_core.world.matching import matches
from xiao_hei_core.world.objects import LISTED
from xiao_hei_core.world.world import World


def kind_test(world: World, noun: str) -> Callable[[str], bool]:
    """A mere cabinet does not pass for "the tv stand" where the detector has that very word.

    Nor does a paper towel for "the towel": a thing that belongs somewhere else is another kind.
    """
    group_of = world.objects.destinations.group_of
    group = group_of(noun) if noun in household() else None
    nouns = (noun, *world.objects.destinations.also_called(noun))
    labels = (*household(), *world.perception.vocabulary.added)
    least = max(Match.LOOSE, min(Match.KIND, max(match(each, label) for each in nouns for label in labels)))
    return cache(lambda label: group in (None, group_of(label)) and any(match(each, label) >= least for each in nouns))


def fitting(world: World, description: Description, found: list[Lead]) -> list[Lead]:
    """Those that would fit, were each of its kind. None does while an object that it relates to is unseen."""
    if description.is_plain or not found:
        return found
    scene, destinations = world.scene(LISTED), world.objects.destinations
    believed = tuple(each.model_copy(update={"confidence": 1.0}) for each in scene.objects)  # the words imply as much
    scene = scene.model_copy(update={"objects": believed})
    for anchor in [*description.walk()][1:]:
        if anchor.noun not in SURFACES and not matches(Description(noun=anchor.noun), scene, destinations):
            return []
    by_id = {lead.thing.object_id: lead for lead in found}
    supposed = (lead.thing.model_copy(update={"label_scores": {}, "confidence": 1.0}) for lead in found)
    others = (each for each in scene.objects if each.object_id not in by_id)
    scene = Scene(detector=scene.detector, objects=(*others, *supposed), rooms=scene.rooms)
    scores = matches(description, scene, destinations)
    order = scores if description.needs_whole_scene else by_id
    return [by_id[number] for number in order if number in scores and number in by_id]


def likely_room(description: Description) -> str | None:
    """By its own kind, or by that of what it is on or near."""
    for part in description.walk():
        marked = (room for room in table("nouns")["rooms"] if is_a(part.noun, *room_marks(room)))
        if room := next(filter(None, (*(kind.room for kind in kinds_meant(part.noun)), *marked)), None):
            return str(room)
    return None
