"""Strategies that turn the scene into an answer. XIAO_HEI_RESPONDER names a module here, or a plug-in.

The module has `create(settings, trace, adviser) -> Responder`, and sets `USES_MODEL = True` if it needs the adviser.
"""

from typing import Protocol

from xiao_hei_core.language import Answer, Query
from xiao_hei_core.world.situation import Situation


class Responder(Protocol):
    def answer(self, query: Query, situation: Situation, explored: bool) -> Answer | None:
        """Asked at every tick until it answers. It does not block; None means not yet."""
