import random

import pytest

from xiao_hei_core.language import Conversation, solve
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.scene.colors import color_name
from xiao_hei_core.scene.lessons import taught
from xiao_hei_core.scene.model import Scene, Viewpoint


@pytest.fixture(scope="module")
def home(flat):
    """As a detector would have mapped it, with the robot last in the bedroom."""
    objects = [each.changed(color=each.color_rgb and color_name(each.color_rgb)) for each in flat.objects]
    last = Viewpoint(viewpoint_id=0, position=(9, 3.5, 1.2), yaw=0.5, stamp=0)
    return flat.changed(objects=objects, detector="owlvit", viewpoints=(last,))


def chat(scene, said):
    """The answer to the last of some sentences, which are parted by bars."""
    scenes = [scene]
    conversation = Conversation(lambda lesson: scenes.append(taught(scenes[-1], lesson)))
    for text in said.split(" | "):
        answer = conversation.answer(conversation.read(text, Knowledge(scenes[-1])), Knowledge(scenes[-1]))
    return answer


@pytest.mark.parametrize(
    ("said", "named"),
    [
        ("Where's the book?", {7}),
        ("hey robot, do you know where my book is", {7}),
        ("wher is teh couch", {1}),
        ("The children have hidden the book again.", {7}),
        ("I lost my book. Have you seen it?", {7}),
        ("Where can I get rid of this wrapper?", {40, 41}),
        ("Where can I take a nap?", {30}),
        ("What's on the coffee table?", {6, 7, 23}),
        ("What is on the coffee table apart from the book?", {6, 23}),
        ("Give me a rundown of what's on the sofa", {2, 3, 4}),
        ("What is under the desk?", {40}),
        ("Which pillows are red?", {2, 4}),
        ("List all the cups.", {6, 16, 17}),
        ("What's the tallest thing in the living room?", {12}),
        ("Which is taller, the desk or the floor lamp?", {12}),
        ("What is the TV standing on?", {8}),
        ("Where is the cup? | the black one", {16}),
        ("Find the cup | the one on the coffee table", {6}),
        ("Find the trash can in the bedroom | and the other one?", {41}),
        ("What's on the bed? | and the sofa?", {2, 3, 4}),
        ("List the pillows | which of them is blue?", {3}),
        ("Where is the clock? | take me there", {36}),
        ("The black cup is my mug | where is my mug?", {16}),
        ("Find the black cup | this is Anna's cup | go to Anna's cup", {16}),
        ("Where is the bowl? | that's not a bowl, it's a teapot | where is the teapot?", {18}),
        ("Where is the bowl? | no, that is a vase | forget that | where is the bowl?", {18}),
        ("Rename the bedroom to den | which chairs are in the den?", {39}),
    ],
)
def test_things_are_named(home, said, named):
    answer = chat(home, said)
    assert set(answer.named) == named
    assert answer.type not in ("clarify", "cannot")


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("Is there a pillow on the bed?", True),
        ("Did I leave a cup in the bedroom?", False),
        ("The book's on the sofa, isn't it?", False),
        ("Do we have a piano?", False),
        ("Are all the cups white?", False),
        ("Are there more than three chairs?", True),
        ("Are there more cups than pillows?", False),
        ("Would you say the floor lamp is taller than the desk?", True),
        ("Is the book closer to the sofa than the TV?", True),
        ("Are the desk and the bed in the same room?", True),
        ("Is there a kitchen?", False),
        ("Find the clock | is it on the floor?", False),
        ("How many coffee tables are in the bedroom?", 0),
        ("How many cups are there in the flat?", 3),
        ("How many rooms are there?", 2),
        ("How many chairs are in the bedroom? | and in the living room?", 3),
        ("How many pillows are on the sofa? | how many of them are red?", 2),
        ("The black cup is my mug | how many mugs are there?", 3),
        ("What colour is the pillow on the bed?", "white"),
        ("Which room is the desk in?", "bedroom"),
        ("Which room has the most pillows?", "living room"),
        ("How tall is the floor lamp?", 1.6),
        ("How far is the sofa from the coffee table?", 1.05),
        ("This is the nursery | where are you?", "nursery"),
    ],
)
def test_values_are_given(home, said, value):
    answer = chat(home, said)
    given = answer.count if answer.type == "numerical" else answer.value
    assert (given, type(given)) == (value, type(value))


@pytest.mark.parametrize(
    ("said", "say"),
    [
        ("Where is the clock?", "The clock is on the nightstand in the bedroom, next to the lamp."),
        ("The black cup is my mug | Where is my mug?", "Your mug is on the dining table in the living room"),
        ("Where is the oven glove?", "I haven't seen an oven glove."),
        ("Find the green cup.", "I haven't seen a green cup. There is a"),
        ("Find the book on the bed.", "I haven't seen a book on the bed. There is a book on the coffee table"),
        ("Find the lamp next to the piano.", "I haven't seen a piano."),
        ("Go to the garage.", "I don't know of a garage."),
        ("Go to the desk but stay out of the bedroom.", "I can't get to the desk and stay out of the bedroom"),
        ("Find the book that grandma wobbled.", "I didn't understand"),
        ("Go to a chair.", "Several fit, so I chose"),
    ],
)
def test_replies_say_what_is_so_and_what_is_not(home, said, say):
    assert say in chat(home, said).say


@pytest.mark.parametrize(
    "said",
    ["Where is my phone?", "Find the green cup", "Find the cup in the bedroom", "the book on the desk", "the guitar"],
)
def test_what_nothing_fits_is_null_unless_a_guess_is_asked_for(home, said):
    answer = solve(said, home)
    assert (answer.type, answer.object_id) == ("object_reference", None)
    if answer.ranking:
        assert solve(said, home, guess=True).object_id == answer.ranking[0].object_id


def test_a_kettle_that_may_be_a_phone_is_offered_as_such(thing):
    kettle = thing(1, "kettle", 0, 0, 0.9, (0.2, 0.2, 0.2), label_scores={"kettle": 0.5, "phone": 0.4})
    scene = Scene(detector="owlvit", objects=(kettle,))
    answer = solve("Where is my phone?", scene)
    assert (answer.object_id, answer.ranking[0].object_id) == (None, 1)
    assert "might be a phone" in answer.say
    assert not solve("Where is the kettle?", scene).sure


def test_equal_fits_are_asked_about(home):
    answer = solve("Find the red pillow on the sofa", home)
    assert (answer.type, set(answer.object_ids), answer.sure) == ("clarify", {2, 4}, False)


@pytest.mark.parametrize(
    "said",
    [
        "Is the TV on?", "Is the lamp on the nightstand switched on?", "Is the desk wooden?",
        "How many cups are dirty?", "What's in the trash can?", "What is in the picture?",
        "How many legs does the desk have?", "Who bought the sofa?", "What's the weather like?", "Wash the cups",
        "Play the TV", "Wo ist das Sofa?", "沙发在哪里", "qwer asdf", "👍", "-",
    ],
)  # fmt: skip
def test_what_it_cannot_know_or_do_is_said(home, said):
    answer = solve(said, home)
    assert (answer.type, answer.legs, answer.named) == ("cannot", (), ())
    assert 0 < len(answer.say) < 150


@pytest.mark.parametrize("said", ["Go to the sofa unless the door is shut", "What colour is it?", "This is my mug"])
def test_words_that_could_change_the_meaning_are_asked_about(home, said):
    assert chat(home, said).type == "clarify"


@pytest.mark.parametrize(
    "avoiding", ["but stay out of", "without going through", "without entering", ", and don't go into", "avoiding"]
)
def test_a_room_to_avoid_is_a_room(home, avoiding):
    answer = solve(f"Go to the sofa {avoiding} the bedroom", home).to_json()
    assert [leg["object_ids"] for leg in answer["legs"]] == [[1]]
    assert [leg["room"] for leg in answer["avoid"]] == ["bedroom"]


def test_rooms_and_taught_places_are_gone_to_by_their_names(home):
    assert chat(home, "Call the bedroom the study | go to the study").legs[-1].room == "study"
    docked = chat(home, "Call this place the dock | go to the living room, then to the dock")
    assert ([leg.room for leg in docked.legs], docked.waypoints[-1]) == (
        ["living room", "dock"],
        pytest.approx((9, 3.5), abs=0.05),
    )
    assert chat(home, "Call this place the dock | forget the dock | go to the dock").type == "cannot"


def test_a_chore_is_planned_with_its_pronouns_spelt_out(home):
    answer = chat(home, "Where is the black cup? | put it on the desk")
    assert [step["prompt"] for step in answer.plan] == ["put the black cup on the dining table on the desk"]


def test_what_may_have_moved_is_told_with_its_age_and_is_not_sure(home):
    conversation, known = Conversation(), Knowledge(home, ages={7: 2 * 86_400.0}, stale=frozenset({7}))
    answer = conversation.answer(conversation.read("Where is the book?", known), known)
    assert answer.say.startswith("The book was on") and "2 days ago" in answer.say
    assert not answer.sure and answer.score <= 0.5


@pytest.mark.parametrize("seed", range(4))
def test_any_jumble_of_its_words_gets_an_answer_in_words(home, seed):
    listed = "where is the it them and what how many cups cup on in bedroom other one not than taller which of go to"
    words = (
        f"{listed} there that this my call forget red a are all or any far from color room 2 here avoid ? , .".split()
    )
    rng = random.Random(seed)
    for scene in (home, Scene(), home.changed(rooms=(), viewpoints=(), detector=None)):
        for _ in range(25):
            said = ["Find the cup", "Go to the bed", "What is on the desk?"][: rng.randrange(4)]
            said += [" ".join(rng.choices(words, k=rng.randint(1, 7))) for _ in range(2)]
            answer = chat(scene, " | ".join(said))
            assert answer.say and "ref" not in answer.say.replace("refer", "")
            assert set(answer.named) <= scene.by_id.keys()
