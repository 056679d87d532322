"""Strategies that choose where to look next. XIAO_HEI_EXPLORATION_STRATEGY names a module here, or a plug-in.

The module has `create(settings, trace, adviser) -> Explorer`, and sets `USES_MODEL = True` if it needs the adviser.
"""

from typing import Protocol

from xiao_hei_core.navigation.supervisor import Outcome, Waypoint
from xiao_hei_core.world.situation import Finished, Situation

__all__ = ["Explorer", "Finished", "Outcome", "Situation", "Waypoint"]


class Explorer(Protocol):
    """Chooses where to look. No method blocks. A subclass needs only `propose`."""

    def propose(self, situation: Situation) -> Waypoint | Finished | None:
        """Asked while the base has no waypoint. None means not yet."""

    def restart(self) -> None:
        """A new question has come, and any waypoint has been dropped."""
        return None

    def satisfied(self, situation: Situation) -> Finished | None:
        """Asked at every tick, also in mid-drive: whether exploring can end now."""
        return None

    def outdated(self, situation: Situation) -> bool:
        """Asked in mid-drive: whether to give up the waypoint for a new one."""
        return False

    def report(self, outcome: Outcome, situation: Situation) -> None:
        """The last waypoint was reached or skipped."""
        return None
