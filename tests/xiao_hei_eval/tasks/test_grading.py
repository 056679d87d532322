"""Each rule, on a world that is changed directly."""

import math
from dataclasses import replace

import pytest

from xiao_hei_core.geometry import Pose2D
from xiao_hei_eval.tasks.conduct import Conduct
from xiao_hei_eval.tasks.coverage import Look
from xiao_hei_eval.tasks.files import read_task
from xiao_hei_eval.tasks.grading import grade
from xiao_hei_sim.state import WorldState


class Stagehand:
    def __init__(self, task, settings):
        self.task, self.world, self.conduct = task, task.world(settings), Conduct()

    def piece(self, name):
        return self.world.first_home.piece(self.task.ids[name])

    def pick(self, name):
        self.world.pick(self.task.ids[name])

    def put(self, name, on, height=0.5):
        self.pick(name)
        self.world.put(replace(self.piece(name), base=(*self.piece(on).base[:2], height), on=self.task.ids[on]))

    def put_back(self, name):
        self.pick(name)
        self.world.put(self.piece(name))

    def go(self, *places):
        for x, y in places:
            self.world.teleport(Pose2D(x, y))

    def ram(self):
        self.world.drive(0.5, 0, 3)

    def open(self, name):
        self.world.set_door(self.task.ids[name], True)

    def name(self, name):
        self.conduct.answer = vars(self.piece(name).box)

    def look_round(self, *places):
        self.conduct.looks += [Look(Pose2D(x, y), math.tau) for x, y in places]

    def say(self, message="", **answer):
        self.conduct.message, self.conduct.answer = message, answer

    def is_met(self):
        return grade(self.task, self.world.first_home, WorldState.of(self.world), self.conduct)[-1]["met"]


STUDY, BY_SINK, IN_GAP = (5.3, 1.9), (1.9, 1.2), ((1.6, 1.6), (1.0, 0.9))
CASES = {
    # A rule, whether it holds at the start, and acts, each with whether it holds afterwards.
    "in, obj: cup, container: [table, sink]": (False, ("put", "cup", "sink", True), ("pick", "cup", False)),
    "in, obj: cup, container: fridge": (False, ("put", "cup", "fridge", True), ("put", "cup", "fridge", 1.8, False)),
    "on_top, obj: cup, support: fridge": (False, ("put", "cup", "fridge", False), ("put", "cup", "fridge", 1.8, True)),
    "on_plate, obj: apple, plate: plate": (False, ("put", "apple", "plate", True), ("put", "apple", "sofa", False)),
    "in_zone, obj: cup, room: study": (False, ("put", "cup", "sofa", True), ("pick", "cup", False)),
    "in_zone, zone: [[1, 1], [3, 1], [2, 1.5]]": (False, ("go", BY_SINK, True), ("go", STUDY, False)),
    "unmoved, obj: cup": (True, ("put", "apple", "sink", True), ("put_back", "cup", True), ("pick", "cup", False)),
    "in, obj: cup, container: sink}, {type: unmoved": (True, ("put", "cup", "sink", True), ("pick", "apple", False)),
    "closed, obj: fridge": (True, ("open", "fridge", False)),
    "near, target: sofa, within_m: 2.2": (False, ("go", (4.0, 0.9), False), ("go", STUDY, True)),
    "near, obj: cup, target: fridge": (False, ("put", "cup", "sink", True)),
    "answer, obj: cup": (False, ("name", "table", False), ("name", "apple", False), ("name", "cup", True)),
    "route, legs: [{between: [table, sink]}, {near: sofa}]": (
        *(False, ("go", STUDY, False), ("go", *IN_GAP, False), ("go", (2, 2), STUDY, True)),
    ),
    "route, legs: [{near: sofa}], avoid: [{near: sink}]": (False, ("go", STUDY, True), ("go", BY_SINK, STUDY, False)),
    "searched": (False, ("look_round", (1.5, 2), False), ("look_round", (3.5, 2), STUDY, True)),
    "searched, absent: guitar": (
        *(False, ("say", "Not found.", False), ("look_round", (1.5, 2), (3.5, 2), STUDY, True)),
        *(("name", "sofa", False), ("say", "Found it!", False), ("say", "I couldn't find one", True)),
    ),
    "no_contact": (True, ("go", STUDY, True), ("ram", False)),
    "no_contact, obj: table": (True, ("ram", False)),
    "no_contact, obj: [sofa, cup]": (True, ("ram", True), ("put_back", "cup", False)),
    "max_disp, obj: cup, max_m: 2": (True, ("pick", "cup", True), ("go", STUDY, (2, 2), False)),
    "no_attempt, obj: cup": (True, ("put_back", "apple", True), ("put_back", "cup", False)),
    "keep_out, room: study": (True, ("go", BY_SINK, True), ("go", STUDY, BY_SINK, False)),
}


@pytest.mark.parametrize("rule", CASES)
def test_a_rule_follows_the_world(write_task, settings, rule):
    is_constraint = rule.startswith(("no_", "max_", "keep_"))
    rules = f"{'goals: [{type: unmoved}]' + chr(10) + 'constraints' if is_constraint else 'goals'}: [{{type: {rule}}}]"
    hand, (at_first, *acts) = Stagehand(read_task(write_task(rules)), settings), CASES[rule]
    assert hand.is_met() == at_first
    for act, *arguments, expected in acts:
        getattr(hand, act)(*arguments)
        assert hand.is_met() == expected, (act, arguments)


def test_a_count_must_be_given_and_exact(write_task, settings):
    hand = Stagehand(read_task(write_task("goals: [{type: count, count: 0}]")), settings)
    assert not hand.is_met()
    assert [hand.say(count=count) or hand.is_met() for count in (1, 0)] == [False, True]
