import pytest

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.navigation.arrival import ArrivalJudge
from xiao_hei_core.navigation.supervisor import Supervisor, Waypoint
from xiao_hei_core.ports import Navigation, NavState

START, GOAL = Pose2D(0, 0), Waypoint(Pose2D(4, 0), "a test")


class Base:
    def __init__(self):
        self.time, self.goals, self.status = 0.0, [], Navigation()

    def now(self):
        return self.time

    def navigate(self, goal):
        self.goals.append(goal)
        self.status = Navigation(NavState.ACTIVE)

    def navigation(self):
        return self.status

    def stop(self):
        self.status = Navigation(NavState.CANCELED)


@pytest.fixture
def base():
    return Base()


@pytest.fixture
def supervisor(base):
    supervisor = Supervisor(base)
    supervisor.start(GOAL, START)
    return supervisor


def first_outcome(supervisor, base, pose_at):
    for base.time in range(200):
        if outcome := supervisor.check(pose_at(base.time)):
            return outcome


def test_arrival_is_reported_once(supervisor, base):
    base.status = Navigation(NavState.SUCCEEDED)
    assert supervisor.check(GOAL.pose).failure is None
    assert supervisor.check(GOAL.pose) is None


def test_a_cancelled_goal_is_sent_again_and_is_no_failure(supervisor, base):
    base.stop()
    assert supervisor.check(START) is None
    assert base.goals == [GOAL.pose, GOAL.pose]


def test_a_base_that_does_not_move_is_stopped_as_stuck(supervisor, base):
    assert "stuck" in first_outcome(supervisor, base, lambda _: START).failure
    assert base.time < 15
    assert base.status.state is NavState.CANCELED


def test_a_slow_detour_is_given_time_but_not_for_ever(supervisor, base):
    assert first_outcome(supervisor, base, lambda time: Pose2D(-0.03 * time, 0)).failure == "took too long"
    assert base.time > 60


@pytest.mark.parametrize(("rests_at", "verdict"), [(3.3, NavState.SUCCEEDED), (1.5, NavState.FAILED)])
def test_a_silent_base_is_judged_by_where_it_comes_to_rest(rests_at, verdict):
    judge = ArrivalJudge()
    judge.start(GOAL.pose, START, 0)
    states = [judge.update(Pose2D(min(rests_at, step / 10), 0), step / 5).state for step in range(80)]
    assert set(states[: round(10 * rests_at)]) == {NavState.ACTIVE}
    assert states[-1] is verdict


def test_a_base_with_recoveries_is_given_the_time_for_them(supervisor, base):
    base.status = Navigation(NavState.ACTIVE, recovers=True)
    spun = first_outcome(supervisor, base, lambda time: START._replace(yaw=1.57 * (time > 42)))
    assert "stuck" in spun.failure and base.time > 42 + 45 + 5  # when Nav2 would have backed up
