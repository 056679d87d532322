"""From what a responder found to what is said."""

from concurrent.futures import Future
from dataclasses import replace

from xiao_hei_core.language import Answer, Conversation
from xiao_hei_core.language.talk.conversation import in_words, with_doubts
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.seeing import AnswerFromPicture, ask_of_picture, seen_in_picture
from xiao_hei_core.models.snapshot import Snapshot
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.skills.control import Control

SOLVED = ("find", "where", "count", "route")  # a responder's own kinds of question


class Replier:
    """For one question. `adviser` is given only where it may look at pictures."""

    def __init__(
        self, control: Control, conversation: Conversation, request: Request, guess: bool, adviser: Adviser | None
    ) -> None:
        self._control, self._conversation, self._request = control, conversation, request
        self._guess, self._adviser = guess, adviser
        self._seeing: tuple[SceneObject, Future[AnswerFromPicture]] | None = None

    def __call__(self, found: Answer, cut_short: bool) -> Answer | None:
        control, request, conversation = self._control, self._request, self._conversation
        if self._seeing is not None and not self._seeing[1].done():
            return None
        known = replace(control.world.knowledge(control.robot.now()), partial=cut_short)
        if self._seeing is not None and self._adviser is not None:
            answer = with_doubts(seen_in_picture(self._seeing[1], self._seeing[0], self._adviser), request, known)
            return conversation.note(request, answer.changed(sure=False), known)
        if self._guess or found.is_a_models:
            assert request.query is not None
            return conversation.note(request, in_words(found, request.query, known), known)
        if request.kind == "looks" and self._adviser is not None and control.situation is not None:
            answer = conversation.answer(replace(request, kind="find", answer=None), known)
            if answer.object_id is None:
                return answer
            thing = known.scene.by_id[answer.object_id]
            self._seeing = thing, ask_of_picture(request.text, thing, Snapshot.of(control.situation), self._adviser)
            return self(found, cut_short)
        answer = conversation.answer(request, known)
        return (
            answer.changed(answered_by="fallback", rationale=found.rationale)
            if found.answered_by == "fallback"
            else answer
        )
