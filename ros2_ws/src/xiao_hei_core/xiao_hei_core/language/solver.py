"""The best guess at a query, however poorly it fits. `resolving` says whether it is more than a guess."""

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.language.answer import Answer, Candidate
from xiao_hei_core.language.layout import Layout, layout_of
from xiao_hei_core.language.query import Description, Qualifier, Query
from xiao_hei_core.language.ranking import candidate, candidates, unchecked
from xiao_hei_core.language.readings import best_reading
from xiao_hei_core.language.relations import TRUE_FROM
from xiao_hei_core.language.routes import solve_route
from xiao_hei_core.language.scoring import Scorer, Scores
from xiao_hei_core.scene.model import Scene, SceneObject

RANKING_LENGTH = 5  # candidates kept in an answer, beyond those counted
NEAR_MISS_FIT = 0.3  # people seldom ask where there are none, so before answering 0 this much will do
MIN_COUNTED_CONFIDENCE = 0.5  # below this an object is more likely a detector's mistake


def best_guess(query: Query, scene: Scene) -> Answer:
    if query.type == "instruction_following" or query.target is None:
        return solve_route(query, scene)
    answer = _count(query.target, scene) if query.type == "numerical" else _find(query.target, scene)
    return answer.model_copy(update={"ignored": query.ignored + answer.ignored, "detector": scene.detector})


def _find(target: Description, scene: Scene) -> Answer:
    layout = layout_of(scene)
    scores = best_reading(Scorer(layout), target)
    if not len(scores.rows):
        return Answer(type="object_reference", rationale=f"Nothing in the scene could be the {target.noun}.")
    ranking = candidates(layout, scores, RANKING_LENGTH)
    thing = layout.objects[scores.rows[scores.total.argmax()]]
    return Answer(
        type="object_reference",
        object_id=thing.object_id,
        label=thing.label,
        position=thing.position,
        size=thing.size,
        yaw=thing.yaw,
        rationale=rationale_of(ranking[0], thing),
        score=ranking[0].score,
        ranking=tuple(ranking),
        ignored=tuple(unchecked(layout, scores)),
    )


def rationale_of(candidate: Candidate, thing: SceneObject) -> str:
    doubt = f" Its kind is unsure: {' or '.join([thing.label, *thing.rival_labels])}." if thing.rival_labels else ""
    return f"{candidate.reason}.{doubt}"


def _count(target: Description, scene: Scene) -> Answer:
    layout = layout_of(scene)
    scores = best_reading(Scorer(layout, counting=True), target)
    counted = _counted(layout, scores)
    count = int(counted.sum())
    order = np.lexsort((-scores.total, ~counted))[: count + RANKING_LENGTH]
    ranking = [candidate(layout, scores, index) for index in order]
    reasons = "".join(f" {one.reason}." for one in ranking[: min(count, RANKING_LENGTH)])
    return Answer(
        type="numerical",
        count=count,
        object_ids=tuple(sorted(one.object_id for one in ranking[:count])),
        rationale=f"Counted {count} of the {len(scores.rows)} objects that could be the {target.noun}.{reasons}",
        score=min((one.score for one in ranking[:count]), default=0.0),
        ranking=tuple(ranking),
        ignored=tuple(unchecked(layout, scores)),
    )


def _counted(layout: Layout, scores: Scores) -> Array:
    real = layout.confidence[scores.rows] >= MIN_COUNTED_CONFIDENCE
    fits = np.array([scores.noun, *(check.fit for check in scores.checks)])
    counted = real & (fits > TRUE_FROM).all(axis=0)
    if not counted.any():
        rough = [layout.detected, *(_is_rough(check.qualifier) and not check.unknown for check in scores.checks)]
        counted = real & (fits > np.where(rough, NEAR_MISS_FIT, TRUE_FROM)[:, None]).all(axis=0)
    return np.asarray(counted)


def _is_rough(said: Qualifier) -> bool:
    """Whether a box that is a little off decides it."""
    return said.relation in ("on", "supporting", "above", "below") and not said.negated
