"""Answers from the scene graph, by the solver."""

from xiao_hei_core.language import Answer, Query, best_guess
from xiao_hei_core.world.situation import Situation


class PerceptionResponder:
    def answer(self, query: Query, situation: Situation, explored: bool) -> Answer | None:
        return best_guess(query, situation.scene) if explored else None


def create(*_: object) -> PerceptionResponder:
    return PerceptionResponder()
