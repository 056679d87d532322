"""Explore until the home's surfaces have been seen, not merely its floor mapped."""

import math
from collections import Counter
from dataclasses import replace

from xiao_hei_core.explorers._enough import early_stop_reason
from xiao_hei_core.geometry import wrap_angle
from xiao_hei_core.language import rank
from xiao_hei_core.navigation.supervisor import Outcome, Waypoint
from xiao_hei_core.perception.doubts import Doubt
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.world.situation import Finished, Situation
from xiao_hei_core.world.viewpoints import MAX_TRIES, Look, best_look, note_tried

ALL_SEEN = "everything within reach has been seen"
OPENING_TURNS = 3  # a look all round before the first drive, so that nothing low is driven into unseen
PANORAMA_DWELL_S = 2.0  # about the time that one round of views takes
MAX_FAILURES = 12  # in a row
DOUBT_SHARE_EN_ROUTE = 0.2
CANDIDATE_SCORE, CANDIDATE_WORTH = 0.25, 4000.0  # a likely answer to the question is looked at before all else


class FrontierExplorer:
    def __init__(self) -> None:
        self._turns = 0
        self._look: Look | None = None
        self._second_looks: Counter[int] = Counter()
        self._failures = 0
        self._wait_until = -math.inf

    def restart(self) -> None:
        self._failures, self._look = 0, None

    def satisfied(self, situation: Situation) -> Finished | None:
        reason = situation.query and early_stop_reason(situation.query, situation)
        return Finished(reason) if reason else None

    def propose(self, situation: Situation) -> Waypoint | Finished | None:
        camera, pose = situation.frame.camera, situation.pose
        if self._failures >= MAX_FAILURES:
            return Finished(f"{MAX_FAILURES} waypoints in a row could not be reached")
        if 0 < self._wait_until - situation.now <= PANORAMA_DWELL_S or not situation.grid.layers.size:
            return None
        if self._turns < OPENING_TURNS and not isinstance(camera, Panorama):
            self._turns += 1
            return Waypoint(pose._replace(yaw=wrap_angle(pose.yaw + math.tau / (OPENING_TURNS + 0.5))), "a look around")
        field_of_view = camera.horizontal_fov
        # New ground comes first: until there is none, a doubt only sways a look that is worth taking anyway.
        for share in (DOUBT_SHARE_EN_ROUTE, 1.0):
            self._look = best_look(situation.grid, situation.paths, pose, field_of_view, self._doubts(situation, share))
            if self._look is not None:
                return Waypoint(self._look.pose, self._look.reason)
        return Finished(ALL_SEEN)

    def report(self, outcome: Outcome, situation: Situation) -> None:
        self._failures = 0 if outcome.failure is None else self._failures + 1
        if isinstance(situation.frame.camera, Panorama):
            self._wait_until = situation.now + PANORAMA_DWELL_S
        if self._look is not None:
            # Tried, not blocked: marking the goal as an obstacle would seal doorways.
            note_tried(situation.grid, self._look.cells)
            self._second_looks.update(doubt.object_id for doubt in self._look.doubts)
            self._look = None

    def _doubts(self, situation: Situation, share: float) -> list[Doubt]:
        query = situation.query
        likely = {
            candidate.object_id
            for description in (query.descriptions() if query else ())
            for candidate in rank(description, situation.scene)[:2]
            if candidate.score >= CANDIDATE_SCORE
        }
        return [
            replace(doubt, worth=CANDIDATE_WORTH if doubt.object_id in likely else share * doubt.worth)
            for doubt in situation.perception.mapper.doubts()
            if self._second_looks[doubt.object_id] < (MAX_TRIES if doubt.object_id in likely else 1)
        ]


def create(*_: object) -> FrontierExplorer:
    return FrontierExplorer()
