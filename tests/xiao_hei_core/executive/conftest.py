from contextlib import ExitStack

import pytest

from household_mcp_bridge.contract import Goal
from household_mcp_bridge.horizon import pursue
from xiao_hei_core.executive.plan import plan_goal
from xiao_hei_core.executive.record import Record, read_lines
from xiao_hei_core.remote.goal import run_goal
from xiao_hei_eval.household import open_household
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels


class Run:
    """Goals on one robot, and what its simulator says came of them."""

    def __init__(self, household, world, folder):
        self.household, self.world, self.folder = household, world, folder
        self.before_call = lambda: None  # there is a call before each act of the arm

    def call(self, tool, arguments):
        self.before_call()
        return self.household.call(tool, arguments).reply

    def do(self, goal, **options):
        return pursue(goal, self.call, self.folder, **options)

    def do_with_retries(self, goal, retries):
        """Said again, it resumes."""
        plan = plan_goal(goal)
        subtasks = tuple(each.model_copy(update={"max_retries": retries}) for each in plan.subtasks)
        self.folder.mkdir(exist_ok=True)
        return run_goal(plan.model_copy(update={"subtasks": subtasks}), self.call, Record(self.folder))

    @property
    def happenings(self):
        return [f"{each.kind} {self.world.first_home.piece(each.object_id).label}" for each in self.world.events]

    @property
    def log(self):
        return read_lines(self.folder / "logs/subtasks.jsonl")

    def piece(self, label):
        [piece] = [piece for piece in self.world.home.pieces if piece.label == label]
        return piece

    def support_of(self, label):
        return (on := self.piece(label).on) and self.world.home.piece(on).kind


@pytest.fixture
def start(bedsit, settings, tmp_path):
    """Starts a run on the simulator's labels, in the bedsit with any further objects, or in another home."""
    with ExitStack() as stack:

        def open_run(*objects, robot="manipulator", home=None):
            bedsit.write_text((home or bedsit.read_text()) + "".join(f"  - {each}\n" for each in objects))
            world = open_world(str(bedsit), 0, robot, settings)
            household = stack.enter_context(open_household(world, Goal.of(lane="world-public-labels"), settings))
            return Run(household, world, tmp_path / "goal")

        yield open_run


@pytest.fixture
def weaken(monkeypatch):
    """Has the detector give one label the score that a function gives just then; at 0 it misses the thing."""

    def weaken(label, score):
        detect = SimLabels.detect

        def weakly(self, frame, classes):
            found = detect(self, frame, classes)
            scored = [type(each)(each.box, {label: score()}) if each.label == label else each for each in found]
            return [each for each in scored if each.score]

        monkeypatch.setattr(SimLabels, "detect", weakly)

    return weaken
