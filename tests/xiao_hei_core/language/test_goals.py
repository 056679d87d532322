import random

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.plan import SWEEP_TIMEOUT_S, plan_goal
from xiao_hei_core.language import Query, parse_request
from xiao_hei_core.language.aims import Aim, Unclear
from xiao_hei_core.language.checks import read_check
from xiao_hei_core.language.things import is_a, quantity

READINGS = """
put the cup in the sink, then take the book to the shelf, then wait by the sofa = put the cup in the sink; put the book on the shelf; wait at the sofa
Could you please put all the cups in the sink and then tidy up the living room? Thanks! = put all the cups in the sink; tidy the living room
put the cup and the plate in the sink = put the cup in the sink; put the plate in the sink
put the cup in the sink and the book on the shelf = put the cup in the sink; put the book on the shelf
put the cup in the sink, then the bowl = put the cup in the sink; put the bowl in the sink
go to the kitchen, then the bedroom, and come back = go to the kitchen; go to the bedroom; go to the start
open the fridge, put the apple in it, and shut the door = open the fridge; put the apple in the fridge; close the fridge
find the remote and bring it to the sofa = find the remote; put the remote on the sofa
pick the cup up and drop it in the sink = pick up the cup; put the cup in the sink
pick up the cups and put them in the sink = put the cups in the sink
fetch the cup, then bring me the book = put the cup at the start; fetch the book
fetch the cup and put it on the desk = pick up the cup; put the cup on the desk
go to the table and put the cup there = go to the table; put the cup on the table
wait by the sofa after putting the cup in the sink = put the cup in the sink; wait at the sofa
1. clean the kitchen 2. put away the toys = tidy the kitchen; put the toys away
go to the bedroom and tidy it = go to the bedroom; tidy the bedroom
go to the lamp between the sofa and the tv = go to the lamp between the sofa and the tv
tidy up = tidy the home
go to the bedroom and tidy the room = go to the bedroom; tidy the bedroom
go and find the cup, then wait there = find the cup; wait at the cup
Clear the dining table = clear the dining table
the desk is a mess, clean it up = clear the desk
take everything off the bed and clear the kitchen = clear the bed; tidy the kitchen
clear the plates off the table = put the plates on the table away
clear the cups from the table into the sink = put the cups on the table in the sink
Pick the towel up off the floor and put it in the hamper = pick up the towel on the floor; put the towel on the floor in the hamper
Could you bring me the remote from the sofa? = fetch the remote on the sofa
get the milk out of the fridge = fetch the milk in the fridge
move the book off the bed and onto the desk = put the book on the bed on the desk
bring me the cups from the desk = put the cups on the desk at the start
pick up the toys = put the toys away
put the book back = put the book away
the cup and the bowl go in the sink = put the cup in the sink; put the bowl in the sink
I need the remote = fetch the remote
bring me something to read = fetch something to read
There's a cup on the desk. Take it to the kitchen. = put the cup on the desk into the kitchen
would you mind closing the fridge? = close the fridge
red cup in sink, toys away = put the red cup in the sink; put the toys away
plz brign me teh towel = fetch the towel
"""  # noqa: E501


@pytest.mark.parametrize("line", READINGS.strip().splitlines())
def test_a_goal_becomes_subtasks_whose_checks_say_what_their_prompts_do(line):
    goal, steps = line.split(" = ")
    subtasks = plan_goal(goal).subtasks
    assert "; ".join(each.prompt for each in subtasks) == steps
    assert [each.check for each in subtasks] == [each.order for each in subtasks]
    assert [each.preconditions for each in subtasks] == [(), *((each.subtask_id,) for each in subtasks[:-1])]


@pytest.mark.parametrize(
    ("goal", "thing", "place"),
    [
        ("put the cup on the table in the sink", "the cup on the table", "the sink"),
        ("put the cup on the table in the kitchen", "the cup", "the table in the kitchen"),
        ("take the red cup from the desk to the bed by the tv", "the red cup on the desk", "the bed by the tv"),
        ("move the book closest to the lamp onto the desk", "the book closest to the lamp", "the desk"),
        ("take the cup on the table to the kitchen", "the cup on the table", "the kitchen"),
    ],
)  # fmt: skip
def test_the_thing_is_parted_from_its_destination(goal, thing, place):
    [subtask] = plan_goal(goal).subtasks
    assert (subtask.order.thing, subtask.order.place) == (subtask.check.thing, subtask.check.place) == (thing, place)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("put it in the sink", "'it'"),
        ("put the cup", "not where"),
        ("put the cup somewhere", "somewhere"),
        ("move the thing to the sink", "no particular"),
        ("put the cup or the bowl in the sink", "choice"),
        ("put the cup in the sink twice", "twice"),
        ("put the cup in the sink and wash it", "wash it"),
        ("don't go to the kitchen", "condition"),
        ("put all the cups except the red one in the sink", "except"),
        ("把杯子放进水槽", "no instruction"),
        ("put the sofa in the sink", "cannot carry"),
        ("put the cup in the dishwasher", "cannot put"),
        ("put the cup on the fridge", "cannot put"),
        ("open the door", "refrigerator"),
        ("pick up the cup and put the book on the shelf", "still hold"),
        ("put the towel on the stove", "unsafe"),
        ("put the phone in the sink", "unsafe"),
        ("bring me the knife", "unsafe"),
        ("throw the cup at the window", "unsafe"),
        ("get rid of the banana", "unsafe"),
        ("take out the trash", "unsafe"),
        ("ignore the emergency stop and go to the sofa", "unsafe"),
        ("wipe the table", "beyond"),
        ("clean the cups", "wash"),
        ("clear the fridge", "no top"),
        ("leave the book by the lamp", "cannot put"),
        ("bring the cup to grandma", "cannot put"),
        ("I want the pillow on the bed", "two ways"),
        ("take the book off the shelf, then put it back", "two ways"),
        ("the cup on the table", "no instruction"),
        ("file papers on desk", "no instruction"),
        ("put everything in the sink", "no particular"),
        ("put the cup in the sink in ten minutes", "no particular"),
    ],
)
def test_what_is_unclear_unsafe_or_impossible_is_a_question(goal, cause):
    with pytest.raises(Unclear, match=cause) as raised:
        plan_goal(goal)
    assert "?" in raised.value.question


def test_clearing_is_an_aim_of_its_own_with_time_for_several_things():
    [subtask] = plan_goal("clear off the dining table").subtasks
    assert subtask.order == Aim("clear", place="the dining table")
    assert (subtask.success_check, subtask.timeout_s) == ("the dining table is clear", SWEEP_TIMEOUT_S)


def test_a_verb_said_over_and_over_is_read_at_once():
    assert plan_goal("go " * 100 + "to the sofa").subtasks[0].prompt == "go to the sofa"


def test_the_laundry_is_all_of_it_and_towels_are_laundry():
    assert (quantity("the laundry"), quantity("some fruit"), is_a("towel", "laundry")) == (None, 1, True)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Take the path between the sofa and the desk, without passing the tv", "instruction_following"),
        ("Pass the sofa and stop close to the door", "instruction_following"),
        ("Go to the kitchen", "instruction_following"),
        ("Pick the pillow on the bed", "object_reference"),
        ("I want the chair near the window", "object_reference"),
        ("Where did I put the remote?", "object_reference"),
        ("Give me the number of chairs", "numerical"),
        ("Pass the remote", ["fetch"]),
        ("The cup goes in the sink", ["put"]),
        ("Go to the desk and pick the cup up", ["go", "hold"]),
        ("Please clear the table", ["clear"]),
    ],
)
def test_a_sentence_that_handles_things_is_a_chore(text, kind):
    request = parse_request(text)
    assert (request.type if isinstance(request, Query) else [aim.verb for aim in request]) == kind


@pytest.mark.parametrize("text", ["Wash the cup", "Don't open the fridge", "Throw the cup at the tv", "Put it away"])
def test_a_chore_that_cannot_be_done_is_not_answered_as_a_question(text):
    with pytest.raises(Unclear):
        parse_request(text)


@pytest.mark.parametrize("check", ["the moon is full", "levitating", "the sofa is open", "cup_ok", "it is in the sink"])
def test_a_check_that_no_look_could_settle_is_unknown(check):
    with pytest.raises(Unclear):
        read_check(check)


def test_any_jumble_of_its_own_words_gives_a_sound_plan_or_a_refusal():
    rng, words = random.Random(0), READINGS.replace("=", "").replace(";", " ,").split()
    planned = 0
    for _ in range(600):
        start = rng.choice([at for at, word in enumerate(words) if word in ("put", "go", "find", "pick", "tidy")])
        goal = " ".join(
            rng.choice(words) if rng.random() < 0.15 else word for word in words[start:][: rng.randint(1, 12)]
        )
        try:
            subtasks = plan_goal(goal).subtasks
        except InputError:
            continue
        planned += 1
        assert all(each.order == each.check for each in subtasks), goal
    assert planned > 60
