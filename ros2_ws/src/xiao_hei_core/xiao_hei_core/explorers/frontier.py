"""Explore until the home's surfaces have been seen, not merely its floor mapped."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xiao_hei_core.explorers._enough import SURE_SCORE, early_stop_reason, may_stop_early
from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.language import Description, rank
from xiao_hei_core.language.things import kinds_meant
from xiao_hei_core.navigation.supervisor import Outcome, Waypoint
from xiao_hei_core.perception.doubts import Doubt
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.sensing.camera import Panorama
from xiao_hei_core.world.likelihood import odds_of
from xiao_hei_core.world.objects import LISTED
from xiao_hei_core.world.situation import Finished, Situation
from xiao_hei_core.world.targets import MAX_TRIES, MIN_GAIN, Targets, note_tried, targets_of
from xiao_hei_core.world.viewpoints import Look, next_look

ALL_SEEN = "everything within reach has been seen"
OPENING_TURNS = 3  # a look all round before the first drive, so that nothing low is driven into unseen
PANORAMA_DWELL_S = 2.0  # about the time that one round of views takes
MAX_FAILURES = 12  # in a row
RECONSIDER_M = 0.7  # of driving
NEAR_THE_ANCHOR_M, OTHER_DOUBT_ODDS = 1.5, 0.01
CANDIDATE_SCORE, CANDIDATE_WORTH = 0.25, 4000.0  # a likely answer to the question is looked at before all else


class FrontierExplorer:
    def __init__(self) -> None:
        self._turns = 0
        self._look: Look | None = None
        self._second_looks: Counter[int] = Counter()
        self._failures = 0
        self._wait_until = -math.inf
        self._considered_at, self._leads = Pose2D(0, 0), set[int]()

    def restart(self) -> None:
        self._failures, self._look = 0, None

    def satisfied(self, situation: Situation) -> Finished | None:
        tried = [number for number, looks in self._second_looks.items() if looks >= MAX_TRIES]
        reason = situation.query and early_stop_reason(situation.query, situation, tried)
        return Finished(reason) if reason else None

    def outdated(self, situation: Situation) -> bool:
        """What it was to show has been seen on the way, or a likely answer has."""
        if self._look is None or situation.pose.distance_to(self._considered_at) < RECONSIDER_M:
            return False
        self._considered_at, doubts = situation.pose, self._doubts(situation)
        if _leads(doubts) - self._leads:
            return True
        wanted = {doubt.object_id for doubt in self._look.doubts}
        left = sum(doubt.worth for doubt in doubts if doubt.object_id in wanted)
        return left + _targets(situation, ()).worth_of(self._look.cells) < MIN_GAIN / 2

    def propose(self, situation: Situation) -> Waypoint | Finished | None:
        camera, pose = situation.frame.camera, situation.pose
        if self._failures >= MAX_FAILURES:
            return Finished(f"{MAX_FAILURES} waypoints in a row could not be reached")
        if 0 < self._wait_until - situation.now <= PANORAMA_DWELL_S or not situation.grid.layers.size:
            return None
        if self._turns < OPENING_TURNS and not isinstance(camera, Panorama):
            self._turns += 1
            return Waypoint(pose._replace(yaw=wrap_angle(pose.yaw + math.tau / (OPENING_TURNS + 0.5))), "a look around")
        doubts = self._doubts(situation)
        targets, self._considered_at, self._leads = _targets(situation, doubts), pose, _leads(doubts)
        odds = _odds(situation, targets, doubts)
        self._look = next_look(situation.grid, situation.paths, pose, camera.horizontal_fov, targets, doubts, odds)
        return Finished(ALL_SEEN) if self._look is None else Waypoint(self._look.pose, self._look.reason)

    def report(self, outcome: Outcome, situation: Situation) -> None:
        self._failures = 0 if outcome.failure is None else self._failures + 1
        if isinstance(situation.frame.camera, Panorama):
            self._wait_until = situation.now + PANORAMA_DWELL_S
        if self._look is not None:
            # Tried, not blocked: marking the goal as an obstacle would seal doorways.
            note_tried(situation.grid, self._look.cells)
            self._second_looks.update(doubt.object_id for doubt in self._look.doubts)
            self._look = None

    def _doubts(self, situation: Situation) -> list[Doubt]:
        query = situation.query
        likely = {
            number
            for description in (query.descriptions() if query else ())
            for candidate in rank(description, situation.world.scene(LISTED))[:2]
            if candidate.score >= CANDIDATE_SCORE
            for number in (candidate.object_id, *candidate.anchor_ids)
        }
        return [
            replace(doubt, worth=CANDIDATE_WORTH if doubt.object_id in likely else doubt.worth)
            for doubt in situation.perception.mapper.doubts()
            if self._second_looks[doubt.object_id] < (MAX_TRIES if doubt.object_id in likely else 1)
        ]


def _leads(doubts: Sequence[Doubt]) -> set[int]:
    return {doubt.object_id for doubt in doubts if doubt.worth == CANDIDATE_WORTH}


def _targets(situation: Situation, doubts: Sequence[Doubt]) -> Targets:
    return targets_of(situation.grid, doubts, with_floor=not isinstance(situation.frame.camera, Panorama))


def _odds(situation: Situation, targets: Targets, doubts: Sequence[Doubt]) -> Array | None:
    """Of showing what the question still lacks. None where the whole home must be seen in any case."""
    query, scene = situation.query, situation.scene
    if query is None or not may_stop_early(query) or not len(targets.xy):
        return None
    parts = [part for each in query.descriptions() for part in each.walk()]
    lacking = [part for part in parts if kinds_meant(part.noun) and not _is_seen(part, scene)]
    lacking = lacking or [each for each in query.descriptions() if not each.needs_whole_scene]
    if lacking:
        odds = np.mean([odds_of(each, targets, scene) for each in lacking], axis=0)
    else:  # rivals are to be ruled out
        best = (candidate for each in query.descriptions() for candidate in rank(each, scene)[:1])
        if not (anchors := [scene.by_id[number].position[:2] for each in best for number in each.anchor_ids]):
            return None
        odds = np.exp(-np.linalg.norm(targets.xy[:, None] - anchors, axis=-1).min(axis=1) / NEAR_THE_ANCHOR_M)
    odds[: len(doubts)] = [1.0 if doubt.worth == CANDIDATE_WORTH else OTHER_DOUBT_ODDS for doubt in doubts]
    return np.asarray(odds)


def _is_seen(part: Description, scene: Scene) -> bool:
    return any(each.score >= SURE_SCORE for each in rank(Description(noun=part.noun), scene)[:1])


def create(*_: object) -> FrontierExplorer:
    return FrontierExplorer()
