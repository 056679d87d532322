"""Answers at once that it knows nothing: for checking the wiring of topics without waiting for exploration."""

from xiao_hei_core.language import Answer, Query
from xiao_hei_core.world.situation import Situation


class DummyResponder:
    def answer(self, query: Query, situation: Situation, explored: bool) -> Answer | None:
        return Answer(
            type=query.type,
            count=0,
            rationale="The dummy responder does not look at the scene.",
            answered_by="fallback",
            detector=situation.scene.detector,
        )


def create(*_: object) -> DummyResponder:
    return DummyResponder()
