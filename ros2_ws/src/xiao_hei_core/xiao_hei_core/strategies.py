"""The explorer and responder that the settings choose."""

import logging
from collections.abc import Callable

from xiao_hei_core.errors import InputError
from xiao_hei_core.explorers import Explorer
from xiao_hei_core.language import Answer, Conversation
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.reading import check_question, is_for_model
from xiao_hei_core.models.services import SET_A_KEY, check_access, is_set_up
from xiao_hei_core.plugins import EXPLORERS, RESPONDERS, Kind
from xiao_hei_core.responders import Responder
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace

__all__ = ["check_question", "check_sentence", "check_settings", "choose_strategies", "open_adviser", "uses_model"]

logger = logging.getLogger(__name__)


def check_settings(settings: Settings) -> None:
    """Raise `InputError` if the chosen strategies cannot start. It makes no call."""
    if uses_model(RESPONDERS, name := settings.responder) and not is_set_up(settings):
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
    return request.answer if request.unread and not (may_be_taught or is_for_model(request, settings)) else None


def open_adviser(settings: Settings, trace: Trace, clock: Callable[[], float], lockstep: bool) -> Adviser | None:
    """None if nothing will call a model."""
    check_settings(settings)
    return Adviser(settings, trace, clock, lockstep) if _calls_model(settings) else None


def choose_strategies(settings: Settings, trace: Trace, adviser: Adviser | None) -> tuple[Explorer, Responder]:
    name = settings.exploration_strategy
    if adviser is None and uses_model(EXPLORERS, name):
        logger.warning("%s needs a key, so frontier explores instead; %s", name, SET_A_KEY)
        trace.add("handed_over", reason=f"{name} has no key")
        name = "frontier"
    explorer = EXPLORERS.member_of(EXPLORERS.load(name))
    responder = RESPONDERS.member_of(RESPONDERS.load(settings.responder))
    return explorer(settings, trace, adviser), responder(settings, trace, adviser)


def uses_model(kind: Kind, name: str) -> bool:
    return getattr(kind.load(name), "USES_MODEL", False)


def _calls_model(settings: Settings) -> bool:
    chosen = uses_model(RESPONDERS, settings.responder) | uses_model(EXPLORERS, settings.exploration_strategy)
    return settings.talks_with_model or (chosen and is_set_up(settings))
