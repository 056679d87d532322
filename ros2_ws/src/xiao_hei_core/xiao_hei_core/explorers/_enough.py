"""Whether what has been seen already answers a question."""

import math
from collections.abc import Collection

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language import Description, Query, rank
from xiao_hei_core.language.areas import areas_named
from xiao_hei_core.scene.vocabulary import household, kind_of
from xiao_hei_core.world.situation import Situation
from xiao_hei_core.world.targets import DOUBT, MIN_GAIN, SURFACE, Targets, targets_of
from xiao_hei_core.world.wanting import kind_test

SURE_SCORE = 0.75
RIVAL_MARGIN_M = 0.5


def may_stop_early(query: Query) -> bool:
    """Not for a count, since one more may be anywhere. Which pair forms a gap depends on all the candidates too."""
    return query.type != "numerical" and all(step.action != "pass_between" for step in query.legs + query.avoid)


def early_stop_reason(query: Query, situation: Situation, tried: Collection[int]) -> str | None:
    """Why no more exploring is needed, if none is. The `tried` objects have had every second look that they will."""
    if not may_stop_early(query):
        return None
    rooms = [
        step.places[0] for step in query.legs + query.avoid if step.room and areas_named(step.room, situation.scene)
    ]
    if not all(each in rooms or _found(each, situation, tried) for each in query.descriptions()):
        return None
    if query.target is None:
        return "every place on the route has been seen well"
    return f"the {query.target.noun} has been seen well" + ", and rivals are ruled out" * query.target.needs_whole_scene


def _found(description: Description, situation: Situation, tried: Collection[int]) -> bool:
    ranking = rank(description, situation.scene)
    if not ranking or ranking[0].score < SURE_SCORE:
        return False
    best = ranking[0]
    thing, world = situation.scene.by_id[best.object_id], situation.world
    for each in (situation.scene.by_id[number] for number in (best.object_id, *best.anchor_ids)):
        likely = min(each.confidence, each.label_scores.get(each.label, 1.0)) >= SURE_SCORE
        is_settled = (likely and each.object_id in tried) or world.objects.is_confirmed(each)
        if not is_settled and not situation.perception.mapper.well_seen(each.object_id):
            return False
    if description.noun in household() and not kind_test(world, description.noun)(thing.label):
        return False  # a mere chair, where the detector has a word for an office chair
    on_a_route = situation.query is not None and situation.query.target is None
    if not world.is_fresh(thing) and not (on_a_route and not world.objects.is_portable(thing)):
        return False
    if not description.needs_whole_scene:
        return True
    targets = targets_of(situation.grid, (), with_floor=True)
    places = rivals_places(description, targets, situation)
    return places is not None and bool(targets.worth @ places < MIN_GAIN)


def rivals_places(description: Description, targets: Targets, situation: Situation) -> Array | None:
    """For "the X closest to the Y", once both are known: the targets where a nearer X may yet be."""
    ranking = rank(description, situation.scene)
    if not description.needs_whole_scene or not ranking or ranking[0].score < SURE_SCORE or not ranking[0].anchor_ids:
        return None
    qualifier, *others = description.qualifiers
    if others or qualifier.relation != "closest" or qualifier.negated or qualifier.anchors[0].needs_whole_scene:
        return None
    thing, anchor = (situation.scene.by_id[number] for number in (ranking[0].object_id, ranking[0].anchor_ids[0]))
    radius = math.dist(thing.position[:2], anchor.position[:2]) + RIVAL_MARGIN_M
    hides_it = (targets.names != DOUBT) & ((targets.names != SURFACE.name) | (not kind_of(thing.label).is_furniture))
    return np.asarray(targets.near(situation.grid, anchor.box, radius) & hides_it)
