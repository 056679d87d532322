"""A language model on a saved scene: the graph alone, with no robot and no pictures."""

import time

from xiao_hei_core.language import Answer, Query, best_guess
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.choosing import Choice
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace

_POLL_S = 0.01


class Consultation:
    """For one question. Raises `InputError` if the settings could make no call."""

    def __init__(self, settings: Settings) -> None:
        self._adviser = Adviser(settings, Trace(None, time.monotonic), time.monotonic, lockstep=False)
        self._deadline = time.monotonic() + settings.nav_task1_max_question_s
        self._adviser.new_question(self._deadline, self._deadline)

    def read(self, question: str, grammars: Request | None) -> Request:
        """May raise `Unread`."""
        self._adviser.allowance.calls -= 1
        return self._adviser.read(question, grammars, self._deadline).request()

    def choose(self, query: Query, scene: Scene) -> Answer:
        if query.type != "object_reference":
            return best_guess(query, scene)
        choice = Choice(query, self._adviser)
        while (answer := choice.advance(scene)) is None:  # every call ends by its deadline, and the tries are few
            time.sleep(_POLL_S)
        return answer
