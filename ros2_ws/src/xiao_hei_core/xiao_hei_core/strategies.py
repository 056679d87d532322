"""The explorer and responder that the settings choose."""

import logging
from collections.abc import Callable

from xiao_hei_core.errors import InputError
from xiao_hei_core.explorers.frontier import FrontierExplorer
from xiao_hei_core.explorers.nav_task1 import NavTask1Explorer
from xiao_hei_core.explorers.nav_vlm import NavVlmExplorer
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.engine import SET_A_KEY, check_access
from xiao_hei_core.models.reading import check_question
from xiao_hei_core.ports import Explorer, Responder
from xiao_hei_core.responders.dummy import DummyResponder
from xiao_hei_core.responders.perception import PerceptionResponder
from xiao_hei_core.responders.scene_claude import SceneClaudeResponder
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace

__all__ = ["check_question", "check_settings", "choose_strategies", "open_adviser"]

logger = logging.getLogger(__name__)


def check_settings(settings: Settings) -> None:
    """Raise `InputError` if the chosen strategies cannot start. It makes no call."""
    if settings.responder == "scene_claude" and settings.anthropic_api_key is None:
        raise InputError(f"the responder scene_claude needs a key; {SET_A_KEY}, or use the responder perception")
    if _uses_claude(settings):
        check_access(settings)


def open_adviser(settings: Settings, trace: Trace, clock: Callable[[], float], lockstep: bool) -> Adviser | None:
    """None if nothing will call Claude."""
    check_settings(settings)
    return Adviser(settings, trace, clock, lockstep) if _uses_claude(settings) else None


def choose_strategies(settings: Settings, trace: Trace, adviser: Adviser | None) -> tuple[Explorer, Responder]:
    if adviser is not None and settings.responder == "scene_claude":
        responder: Responder = SceneClaudeResponder(adviser)
    else:
        responder = DummyResponder() if settings.responder == "dummy" else PerceptionResponder()
    return _explorer(settings.exploration_strategy, trace, adviser), responder


def _explorer(name: str, trace: Trace, adviser: Adviser | None) -> Explorer:
    if name == "frontier":
        return FrontierExplorer()
    if adviser is None:
        logger.warning("%s needs a key, so frontier explores instead; %s", name, SET_A_KEY)
        trace.add("handed_over", reason=f"{name} has no key")
        return FrontierExplorer()
    return NavVlmExplorer(adviser, trace) if name == "nav_vlm" else NavTask1Explorer(adviser, trace)


def _uses_claude(settings: Settings) -> bool:
    chosen = settings.responder == "scene_claude" or settings.exploration_strategy != "frontier"
    return chosen and settings.anthropic_api_key is not None
