"""The explorer and responder that the settings choose."""

import logging
from collections.abc import Callable

from xiao_hei_core.errors import InputError
from xiao_hei_core.explorers import Explorer
from xiao_hei_core.language import Answer, Conversation
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.engine import SET_A_KEY, check_access
from xiao_hei_core.models.reading import check_question, is_for_claude
from xiao_hei_core.plugins import EXPLORERS, RESPONDERS, load
from xiao_hei_core.responders import Responder
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace

__all__ = ["check_question", "check_sentence", "check_settings", "choose_strategies", "open_adviser"]

logger = logging.getLogger(__name__)


def check_settings(settings: Settings) -> None:
    """Raise `InputError` if the chosen strategies cannot start. It makes no call."""
    if _uses_model(RESPONDERS, name := settings.responder) and settings.anthropic_api_key is None:
        raise InputError(f"the responder {name} needs a key; {SET_A_KEY}, or use the responder perception")
    if _calls_model(settings):
        check_access(settings)


def check_sentence(text: str, settings: Settings) -> Answer | None:
    """Before a robot is started for it: the reply, if no robot would make sense of it. May raise `InputError`."""
    if settings.guess:
        check_question(text, settings)
        return None
    request = Conversation().read(text, Knowledge(Scene()))
    may_be_taught = settings.memory is not None or settings.start_from is not None  # it may hold a name
    return request.answer if request.unread and not (may_be_taught or is_for_claude(request, settings)) else None


def open_adviser(settings: Settings, trace: Trace, clock: Callable[[], float], lockstep: bool) -> Adviser | None:
    """None if nothing will call Claude."""
    check_settings(settings)
    return Adviser(settings, trace, clock, lockstep) if _calls_model(settings) else None


def choose_strategies(settings: Settings, trace: Trace, adviser: Adviser | None) -> tuple[Explorer, Responder]:
    name = settings.exploration_strategy
    if adviser is None and _uses_model(EXPLORERS, name):
        logger.warning("%s needs a key, so frontier explores instead; %s", name, SET_A_KEY)
        trace.add("handed_over", reason=f"{name} has no key")
        name = "frontier"
    explorer, responder = load(EXPLORERS, name), load(RESPONDERS, settings.responder)
    return explorer.create(settings, trace, adviser), responder.create(settings, trace, adviser)


def _uses_model(package: str, name: str) -> bool:
    return getattr(load(package, name), "USES_MODEL", False)


def _calls_model(settings: Settings) -> bool:
    chosen = _uses_model(RESPONDERS, settings.responder) or _uses_model(EXPLORERS, settings.exploration_strategy)
    return chosen and settings.anthropic_api_key is not None
