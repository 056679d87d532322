"""A model picks the object that a question refers to; the solver is what remains if it cannot."""

import logging
from collections.abc import Callable
from concurrent.futures import Future

from pydantic import Field

from xiao_hei_core.language import Answer, Query, best_guess, rank
from xiao_hei_core.models.adviser import ANSWER_TRIES, Adviser
from xiao_hei_core.models.graph_text import RANKED, graph_text, missing_nouns, quoted, ranking_text
from xiao_hei_core.models.messages import CallFailed, Picture, Prompt, Tool
from xiao_hei_core.models.pictures import crop_picture, map_picture, view_picture
from xiao_hei_core.models.prompts import ANSWERING
from xiao_hei_core.models.snapshot import Snapshot
from xiao_hei_core.scene.model import Scene

GRAPH_BYTES = 24_000  # about 300 objects
RATIONALE_CHARACTERS = 600

logger = logging.getLogger(__name__)


class AnswerObjectReference(Tool):
    """Give the one object that the question refers to."""

    name = "answer_object_reference"
    object_id: int | None = Field(description="Its id in the list of objects")
    label: str = Field(description="Its label in that list")
    rationale: str = Field(description="One or two sentences for the person who asked: what makes this the one")


class Choice:
    """The tries at one question."""

    def __init__(self, query: Query, adviser: Adviser) -> None:
        self._query, self._adviser = query, adviser
        self._reply: Future[AnswerObjectReference] | None = None
        self._failures: list[CallFailed] = []

    def advance(self, scene: Scene, look: Callable[[], Snapshot | None] = lambda: None) -> Answer | None:
        """Start a call, or take its reply. None means not yet."""
        if self._reply is None:
            if not scene.objects:
                return self._fall_back(scene, "the scene is empty")
            snapshot, failure = look(), self._failures[-1] if self._failures else None
            self._reply = self._adviser.answer(lambda: _prompt(self._query, scene, snapshot, failure))
        if not self._reply.done():
            return None
        reply, self._reply = self._reply, None
        try:
            return self._accept(reply.result(), scene)
        except CallFailed as failure:
            self._failures.append(failure)
            return (
                self._fall_back(scene, str(failure)) if failure.lasting or len(self._failures) >= ANSWER_TRIES else None
            )

    def _accept(self, pick: AnswerObjectReference, scene: Scene) -> Answer:
        solved, rationale = best_guess(self._query, scene), pick.rationale[:RATIONALE_CHARACTERS]
        if pick.object_id is None:
            if solved.object_id is not None:
                raise CallFailed(f"it found no match: {rationale.rstrip('.')}", lasting=True)
            return solved.model_copy(update={"answered_by": self._adviser.signature, "rationale": rationale})
        thing = scene.by_id.get(pick.object_id)  # the graph as it is now, with the newest box
        if thing is None:
            raise CallFailed(f"object {pick.object_id} is not in the graph")
        assert self._query.target is not None
        score = next((it.score for it in rank(self._query.target, scene) if it.object_id == thing.object_id), 0.0)
        fields = thing.model_dump(include={"object_id", "label", "position", "size", "yaw"})
        # It read the whole sentence, so nothing of it was ignored.
        return solved.model_copy(
            update=fields
            | {"answered_by": self._adviser.signature, "rationale": rationale, "score": score, "ignored": ()}
        )

    def _fall_back(self, scene: Scene, reason: str) -> Answer:
        logger.warning("%s gave no answer (%s); the solver answers", self._adviser.name, reason)
        solved = best_guess(self._query, scene)
        rationale = f"{solved.rationale} {self._adviser.name} gave no answer: {reason}."
        return solved.model_copy(update={"answered_by": "fallback", "rationale": rationale})


def _prompt(
    query: Query, scene: Scene, snapshot: Snapshot | None, failure: CallFailed | None
) -> Prompt[AnswerObjectReference]:
    assert query.target is not None
    ranking = rank(query.target, scene)[:RANKED]
    parts = [graph_text(scene, query, GRAPH_BYTES), ranking_text(ranking)]
    if missing := missing_nouns(scene, query):
        parts.append(f"Not among the objects detected: {quoted(missing)}.")
    if failure is not None:
        parts.append(f"An earlier try at this question failed: {failure}.")
    parts.append(f"Question: {quoted(query.text)}")
    pictures: list[Picture] = []
    if snapshot is not None:
        crops = (crop_picture(snapshot, scene.by_id[each.object_id]) for each in ranking)
        pictures = [view_picture(snapshot), map_picture(snapshot, ranking=ranking), *filter(None, crops)]
    return Prompt(ANSWERING, AnswerObjectReference, "\n\n".join(parts), pictures)
