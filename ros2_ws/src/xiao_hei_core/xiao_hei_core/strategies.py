"""The explorer and responder that the settings choose."""

from xiao_hei_core.explorers.frontier import FrontierExplorer
from xiao_hei_core.ports import Explorer, Responder
from xiao_hei_core.responders.dummy import DummyResponder
from xiao_hei_core.responders.perception import PerceptionResponder
from xiao_hei_core.runs.trace import Trace
from xiao_hei_core.settings import Settings


def choose_strategies(settings: Settings, trace: Trace, lockstep: bool) -> tuple[Explorer, Responder]:
    return FrontierExplorer(), DummyResponder() if settings.responder == "dummy" else PerceptionResponder()
