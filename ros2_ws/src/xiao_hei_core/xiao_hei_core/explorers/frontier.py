"""Explore until the home's surfaces have been seen, not merely its floor mapped."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from xiao_hei_core.explorers._enough import SURE_SCORE, early_stop_reason, may_stop_early, rivals_places
from xiao_hei_core.geometry import Array, Pose2D, wrap_angle
from xiao_hei_core.language import Candidate, Description, rank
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
RUNNER_UP = 0.6  # of the best one's score, for another to be looked at too
RECONSIDER_M = 0.7  # of driving
DOUBT_ODDS = 0.01  # that a doubtful thing which does not look like the answer is it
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
        if 0 < self._wait_until - situation.now <= PANORAMA_DWELL_S:
            return None
        if self._turns < OPENING_TURNS and not isinstance(camera, Panorama):
            self._turns += 1
            return Waypoint(pose._replace(yaw=wrap_angle(pose.yaw + math.tau / (OPENING_TURNS + 0.5))), "a look around")
        doubts = self._doubts(situation)
        targets, self._considered_at, self._leads = _targets(situation, doubts), pose, _leads(doubts)
        plan = partial(next_look, situation.grid, situation.paths, pose, camera.horizontal_fov, doubts=doubts)
        if (deciding := _deciding(situation, targets, doubts)).any():
            self._look = plan(targets.only(deciding))
            if self._look is None:  # no pose shows them, so the answer may stand without
                note_tried(situation.grid, targets.cells_of(np.flatnonzero(deciding)), MAX_TRIES)
                self._second_looks.update(dict.fromkeys(self._leads, MAX_TRIES))
                return None
        else:
            self._look = plan(targets, odds=_odds(situation, targets, doubts))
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
            for candidate in _likeliest(description, situation.world.scene(LISTED))
            for number in (candidate.object_id, *candidate.anchor_ids)
        }
        return [
            replace(doubt, worth=CANDIDATE_WORTH if doubt.object_id in likely else doubt.worth)
            for doubt in situation.perception.mapper.doubts()
            if self._second_looks[doubt.object_id] < (MAX_TRIES if doubt.object_id in likely else 1)
        ]


def _likeliest(description: Description, scene: Scene) -> list[Candidate]:
    """None while something that it is described by has not been seen."""
    if not all(_is_seen(part, scene, CANDIDATE_SCORE) for part in description.walk() if kinds_meant(part.noun)):
        return []
    ranking = rank(description, scene)[:2]
    return [each for each in ranking if each.score >= max(CANDIDATE_SCORE, RUNNER_UP * ranking[0].score)]


def _leads(doubts: Sequence[Doubt]) -> set[int]:
    return {doubt.object_id for doubt in doubts if doubt.worth == CANDIDATE_WORTH}


def _targets(situation: Situation, doubts: Sequence[Doubt]) -> Targets:
    return targets_of(situation.grid, doubts, with_floor=not isinstance(situation.frame.camera, Panorama))


def _deciding(situation: Situation, targets: Targets, doubts: Sequence[Doubt]) -> Array:
    """The targets that may settle the question now: likely answers, and where a rival to one may be."""
    deciding, query = np.zeros(len(targets.xy), bool), situation.query
    for description in query.descriptions() if query and may_stop_early(query) else ():
        deciding[: len(doubts)] = [doubt.worth == CANDIDATE_WORTH for doubt in doubts]
        if (
            places := rivals_places(description, targets, situation)
        ) is not None and targets.worth @ places >= MIN_GAIN:
            deciding |= places
    return deciding


def _odds(situation: Situation, targets: Targets, doubts: Sequence[Doubt]) -> Array | None:
    """Of showing what the question still lacks. None where the whole home must be seen in any case."""
    query, scene = situation.query, situation.scene
    if query is None or not may_stop_early(query) or not len(targets.xy):
        return None
    parts = [part for each in query.descriptions() for part in each.walk()]
    lacking = [part for part in parts if kinds_meant(part.noun) and not _is_seen(part, scene)]
    lacking = lacking or [each for each in query.descriptions() if not each.needs_whole_scene]
    if not lacking:
        return None
    odds = np.mean([odds_of(each, targets, scene) for each in lacking], axis=0)
    odds[: len(doubts)] = DOUBT_ODDS
    return np.asarray(odds)


def _is_seen(part: Description, scene: Scene, least: float = SURE_SCORE) -> bool:
    return any(each.score >= least for each in rank(Description(noun=part.noun), scene)[:1])


def create(*_: object) -> FrontierExplorer:
    return FrontierExplorer()
