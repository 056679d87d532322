"""`scene_claude` on a saved scene: the graph alone, with no robot and no pictures."""

import time

from xiao_hei_core.language import Answer, Query, best_guess
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.choosing import Choice
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace

_POLL_S = 0.01


def answer_from_scene(
    question: str, query: Query | None, scene: Scene, settings: Settings, refusal: str | None = None
) -> tuple[Query, Answer]:
    """With no `query`, Claude reads the question first. Raises `InputError` without a key, or if none can read it."""
    settings = settings.model_copy(update={"responder": "scene_claude"})
    adviser = Adviser(settings, Trace(None, time.monotonic), time.monotonic, lockstep=False)
    deadline = time.monotonic() + settings.nav_task1_max_question_s
    adviser.new_question(deadline, deadline, spent=int(query is None))
    if query is None:
        query = adviser.read(question, deadline).query(refusal)
    if query.type != "object_reference":
        return query, best_guess(query, scene)
    choice = Choice(query, adviser)
    while (answer := choice.advance(scene)) is None:  # every call ends by its deadline, and the tries are few
        time.sleep(_POLL_S)
    return query, answer
