"""A language model chooses where to look next, without being told the question."""

from collections import Counter
from collections.abc import Sequence

from xiao_hei_core.explorers._steering import Proposal, SteeredExplorer
from xiao_hei_core.language import Query
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.frontiers import Frontier
from xiao_hei_core.models.messages import Prompt
from xiao_hei_core.models.pictures import map_picture, view_picture
from xiao_hei_core.models.prompts import EXPLORING
from xiao_hei_core.models.snapshot import Snapshot
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace

USES_MODEL = True


class ProposeWaypoint(Proposal):
    """Send the robot to its next place, or end the exploration."""

    name = "propose_waypoint"


class NavVlmExplorer(SteeredExplorer[ProposeWaypoint]):
    """Like `frontier`, it stops early once what has been seen settles the question."""

    def _prompt(
        self, snapshot: Snapshot, query: Query | None, frontiers: Sequence[Frontier], state: str
    ) -> Prompt[ProposeWaypoint]:
        rooms = ", ".join(f"{count} {name}" for name, count in Counter(it.name for it in snapshot.scene.rooms).items())
        text = f"{len(snapshot.scene.objects)} objects have been detected. Rooms so far: {rooms or 'none'}.\n\n{state}"
        return Prompt(
            EXPLORING, ProposeWaypoint, text, [view_picture(snapshot, frontiers), map_picture(snapshot, frontiers)]
        )


def create(settings: Settings, trace: Trace, adviser: Adviser) -> NavVlmExplorer:
    return NavVlmExplorer(adviser, trace)
