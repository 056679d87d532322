"""Claude answers a reference from the scene graph and pictures. Counts and routes stay with the solver."""

from xiao_hei_core.language import Answer, Query
from xiao_hei_core.models.adviser import Adviser, Allowance
from xiao_hei_core.models.choosing import Choice
from xiao_hei_core.models.snapshot import Snapshot
from xiao_hei_core.responders.perception import PerceptionResponder
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace
from xiao_hei_core.world.situation import Situation

USES_MODEL = True


class SceneClaudeResponder:
    def __init__(self, adviser: Adviser) -> None:
        self._adviser, self._solver = adviser, PerceptionResponder()
        self._choice: Choice | None = None
        self._made_under: Allowance | None = None

    def answer(self, query: Query, situation: Situation, explored: bool) -> Answer | None:
        if query.type != "object_reference":
            return self._solver.answer(query, situation, explored)
        if not explored or situation.perception.recalling:
            return None
        if self._choice is None or self._made_under is not self._adviser.allowance:  # each question has its own
            self._choice, self._made_under = Choice(query, self._adviser), self._adviser.allowance
        return self._choice.advance(situation.scene, lambda: Snapshot.of(situation))


def create(settings: Settings, trace: Trace, adviser: Adviser) -> SceneClaudeResponder:
    return SceneClaudeResponder(adviser)
