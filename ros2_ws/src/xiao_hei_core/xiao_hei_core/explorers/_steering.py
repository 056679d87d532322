"""What both explorers that a model steers do: one call for each waypoint, and `frontier` wherever that fails."""

import logging
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

import numpy as np
from pydantic import Field

from xiao_hei_core.explorers.frontier import PANORAMA_DWELL_S, FrontierExplorer
from xiao_hei_core.geometry import Pose2D, wrap_angle
from xiao_hei_core.language import Query
from xiao_hei_core.models.adviser import Adviser
from xiao_hei_core.models.frontiers import Frontier, Numbers, find_frontiers
from xiao_hei_core.models.graph_text import quoted
from xiao_hei_core.models.messages import CallFailed, Prompt, Tool
from xiao_hei_core.models.snapshot import Snapshot, pose_text
from xiao_hei_core.navigation.supervisor import Outcome, Waypoint
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.trace import Trace
from xiao_hei_core.world.situation import Finished, Situation
from xiao_hei_core.world.targets import note_tried

MAX_FAILURES = 3  # calls in a row
SETTLE_S = 1.0  # before a call, so that the graph holds what the picture shows
MOVES_TOLD, RATIONALE_CHARACTERS = 12, 200
MOVED_M = 0.3  # a goal that was snapped further than this is worth telling
FARTHEST_M = 1e7  # keeps an absurd coordinate from overflowing

logger = logging.getLogger(__name__)


class Proposal(Tool):
    rationale: str = Field(description="One short sentence for the log: what this move is for")
    done: bool = Field(description="True to end the exploration; then name no destination")
    frontier: int | None = Field(None, description="The number of a frontier")
    x: float | None = Field(None, description="Metres; with y, in place of a frontier")
    y: float | None = None
    heading_deg: float | None = Field(None, description="The way to face at x, y; unset, the way it came")


SomeProposal = TypeVar("SomeProposal", bound=Proposal)


class SteeredExplorer(ABC, Generic[SomeProposal]):
    """A failed call is not made again: `frontier` chooses that waypoint, so calls and waypoints stay in step."""

    def __init__(self, adviser: Adviser, trace: Trace) -> None:
        self._adviser, self._trace = adviser, trace
        self._fallback = FrontierExplorer()
        self.restart()

    def restart(self) -> None:
        self._fallback.restart()
        self._reply: Future[SomeProposal] | None = None  # forgetting it drops the reply to an older question
        self._offered: list[Frontier] = []
        self._numbers = Numbers()
        self._chosen: Frontier | None = None
        self._moves: deque[str] = deque(maxlen=MOVES_TOLD)
        self._move = ""
        self._stopped_at: float | None = None
        self._failures = 0
        self._falling_back = self._handed_over = False

    def satisfied(self, situation: Situation) -> Finished | None:
        return self._fallback.satisfied(situation)

    def outdated(self, situation: Situation) -> bool:
        return self._falling_back and self._fallback.outdated(situation)

    def propose(self, situation: Situation) -> Waypoint | Finished | None:
        if not self._falling_back:
            try:
                return self._consult(situation)
            except CallFailed as failure:
                self._fall_back(failure)
        return self._fallback.propose(situation)

    def report(self, outcome: Outcome, situation: Situation) -> None:
        if self._falling_back:
            self._fallback.report(outcome, situation)
        elif self._chosen is not None:
            note_tried(situation.grid, self._chosen.cells)
        result = "Reached" if outcome.failure is None else f"FAILED: {outcome.failure}"
        self._moves.append(f"- To {pose_text(outcome.waypoint.pose)}, {self._move}. {result}.")
        self._falling_back, self._chosen, self._stopped_at = self._handed_over, None, situation.now

    @abstractmethod
    def _prompt(
        self, snapshot: Snapshot, query: Query | None, frontiers: Sequence[Frontier], state: str
    ) -> Prompt[SomeProposal]:
        """Runs off the tick's thread. `state` tells of the robot, its earlier moves and the frontiers."""

    def _consult(self, situation: Situation) -> Waypoint | Finished | None:
        if self._reply is None and self._has_waited(situation):
            self._reply = self._call(situation)
        if self._reply is None or not self._reply.done():
            return None
        reply, self._reply = self._reply, None
        step = self._follow(reply.result(), situation)
        self._failures = 0
        return step

    def _has_waited(self, situation: Situation) -> bool:
        if self._stopped_at is None:
            self._stopped_at = situation.now
        wait_s = PANORAMA_DWELL_S if isinstance(situation.frame.camera, Panorama) else SETTLE_S
        return not 0 <= situation.now - self._stopped_at < wait_s

    def _call(self, situation: Situation) -> Future[SomeProposal]:
        snapshot, query, allowance = Snapshot.of(situation), situation.query, self._adviser.allowance
        left_s = allowance.explore_until - situation.now - allowance.waited_s
        budget = f"{self._adviser.moves_left} calls" + (f" and {left_s:.0f} s" if math.isfinite(left_s) else "")
        lines = [f"The robot is at {pose_text(snapshot.pose)}. Left for exploring: {budget}."]
        lines += ["Earlier moves, oldest first:", *self._moves] if self._moves else ["It has made no move yet."]
        self._offered = offered = list[Frontier]()
        numbers = self._numbers

        def build() -> Prompt[SomeProposal]:
            offered.extend(numbers.given_to(find_frontiers(snapshot)))
            return self._prompt(
                snapshot, query, offered, "\n".join([*lines, "", _frontiers_text(offered, snapshot.pose)])
            )

        return self._adviser.steer(build)

    def _follow(self, proposal: SomeProposal, situation: Situation) -> Waypoint | Finished:
        rationale = proposal.rationale[:RATIONALE_CHARACTERS]
        if proposal.done:
            return Finished(f"{self._adviser.name}: {rationale.rstrip('.')}")
        paths = situation.paths
        if not len(paths.points):
            raise CallFailed("no free floor can be reached from here")
        wanted = self._destination(proposal, situation)
        spot = Pose2D(*paths.points[paths.nearest(wanted.xy)].tolist(), yaw=wanted.yaw)  # type: ignore[misc]
        self._move = f"for {quoted(rationale)}"
        if spot.distance_to(wanted) > MOVED_M:
            self._move += f" (the nearest reachable spot to ({wanted.x:.1f}, {wanted.y:.1f}), which you asked for)"
        return Waypoint(spot, f"{self._adviser.name}: {rationale}")

    def _destination(self, proposal: SomeProposal, situation: Situation) -> Pose2D:
        if proposal.frontier is not None:
            self._chosen = next((each for each in self._offered if each.number == proposal.frontier), None)
            if self._chosen is None:
                raise CallFailed(f"there was no frontier {proposal.frontier}")
            return self._chosen.pose
        if proposal.x is None or proposal.y is None:
            raise CallFailed("the reply named no destination")
        x, y = np.clip([proposal.x, proposal.y], -FARTHEST_M, FARTHEST_M).tolist()
        yaw = situation.pose.bearing_to((x, y)) if proposal.heading_deg is None else math.radians(proposal.heading_deg)
        return Pose2D(x, y, wrap_angle(yaw))

    def _fall_back(self, failure: CallFailed) -> None:
        self._failures += 1
        self._falling_back, self._handed_over = True, failure.lasting or self._failures >= MAX_FAILURES
        self._move = f"chosen by the robot because your reply was of no use ({failure})"
        scope = "for the rest of this question" if self._handed_over else "for one waypoint"
        self._trace.add("handed_over" if self._handed_over else "stood_in", reason=str(failure))
        logger.warning("%s is not steering (%s); frontier takes over %s", self._adviser.name, failure, scope)


def _frontiers_text(frontiers: Sequence[Frontier], pose: Pose2D) -> str:
    if not frontiers:
        return "No frontier is left: everything within reach has been seen."
    rows = [
        quoted([each.number, each.what, each.centre.round(1).tolist(), _side(pose, each), round(each.drive_m, 1)])
        for each in frontiers
    ]
    header = ["number", "what it would show", "around x y", "degrees from the heading", "metres to drive"]
    return "\n".join(["Frontiers:", quoted(header), *rows])


def _side(pose: Pose2D, frontier: Frontier) -> str:
    degrees = math.degrees(wrap_angle(pose.bearing_to(frontier.centre) - pose.yaw))
    return f"{abs(degrees):.0f} {'left' if degrees > 0 else 'right'}"
