"""A language model drives towards what the question asks for, and decides when the robot has arrived."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import Field

from xiao_hei_core.explorers._steering import Proposal, SteeredExplorer
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import Query, rank
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.frontiers import Frontier, viewing_pose
from xiao_hei_core.models.graph_text import RANKED, graph_text, missing_nouns, quoted, ranking_text
from xiao_hei_core.models.messages import CallFailed, Prompt
from xiao_hei_core.models.pictures import map_picture, view_picture
from xiao_hei_core.models.prompts import SEEKING
from xiao_hei_core.models.reading import MAX_NOUN_CHARACTERS
from xiao_hei_core.models.snapshot import Snapshot
from xiao_hei_core.navigation.supervisor import Waypoint
from xiao_hei_core.settings import Settings
from xiao_hei_core.trace import Trace
from xiao_hei_core.world.situation import Finished, Situation

USES_MODEL = True
GRAPH_BYTES = 8_000  # about a hundred objects; it is sent with every move
MAX_NEW_NOUNS = 5  # in one reply
VIEW_FROM_M = 1.2  # from an object's edge; from nearer, a low one is under the image
_GOALS = {
    "object_reference": "the object that is meant is on the list, and the robot has seen it from within about 2.5 m",
    "numerical": "every place where such objects could be has been seen, so that a count of the list is right",
    "instruction_following": "every object that the route names is on the list; the robot drives the route afterwards",
}


class ProposeOrArrive(Proposal):
    """Send the robot to its next place, or declare with done that it has arrived."""

    name = "propose_or_arrive"
    object_id: int | None = Field(None, description="An object to go and look at, in place of a frontier")
    look_for: list[str] = Field([], description=f"Up to {MAX_NEW_NOUNS} short English nouns for the detector")


class NavTask1Explorer(SteeredExplorer[ProposeOrArrive]):
    def satisfied(self, situation: Situation) -> Finished | None:
        return super().satisfied(situation) if self._handed_over else None

    def propose(self, situation: Situation) -> Waypoint | Finished | None:
        return None if situation.query is None else super().propose(situation)

    def _prompt(
        self, snapshot: Snapshot, query: Query | None, frontiers: Sequence[Frontier], state: str
    ) -> Prompt[ProposeOrArrive]:
        assert query is not None
        scene, ranking = snapshot.scene, rank(query.target, snapshot.scene)[:RANKED] if query.target else []
        parts = [graph_text(scene, query, GRAPH_BYTES), state]
        findings = [f"Question: {quoted(query.text)}", f"Goal: {_GOALS[query.type]}."]
        if missing := missing_nouns(scene, query):
            findings.append(f"Not among the objects detected so far: {quoted(missing)}.")
        if ranking:
            best = scene.by_id[ranking[0].object_id]
            nearest = min(pose.distance_to(best.position) for pose in (snapshot.pose, *snapshot.trail))
            findings += [
                ranking_text(ranking),
                f"Object {best.object_id} is {snapshot.pose.distance_to(best.position):.1f} m from the robot, which has"
                f" been within {nearest:.1f} m of it and detected it in {best.sightings} frames.",
            ]
        pictures = [view_picture(snapshot, frontiers), map_picture(snapshot, frontiers, ranking)]
        return Prompt(SEEKING, ProposeOrArrive, "\n\n".join([*parts, "\n".join(findings)]), pictures)

    def _follow(self, proposal: ProposeOrArrive, situation: Situation) -> Waypoint | Finished:
        nouns = [" ".join(noun.lower().split()) for noun in proposal.look_for[:MAX_NEW_NOUNS]]
        nouns = [noun for noun in nouns if 0 < len(noun) <= MAX_NOUN_CHARACTERS and noun.isprintable()]
        situation.world.look_for(nouns)
        step = super()._follow(proposal, situation)
        if nouns:
            self._move += f", looking also for {quoted(nouns)}"
        return step

    def _destination(self, proposal: ProposeOrArrive, situation: Situation) -> Pose2D:
        if proposal.object_id is None or proposal.frontier is not None:
            return super()._destination(proposal, situation)
        thing = situation.scene.by_id.get(proposal.object_id)
        if thing is None:
            raise CallFailed(f"there was no object {proposal.object_id}")
        extent = math.hypot(*thing.size[:2]) / 2
        xy = np.array(thing.position[:2])
        return viewing_pose(xy, extent + 0.1, extent + VIEW_FROM_M, situation.paths, situation.grid)


def create(settings: Settings, trace: Trace, adviser: Adviser) -> NavTask1Explorer:
    return NavTask1Explorer(adviser, trace)
