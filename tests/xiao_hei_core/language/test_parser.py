import random

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.language import Query, parse, parse_description, solve
from xiao_hei_core.language.lexicon import grammar_phrases, known_nouns
from xiao_hei_core.language.parser import MAX_CHARACTERS, MAX_STEPS
from xiao_hei_core.language.phrases import MAX_DEPTH


def brief(description):
    """Such as "cup[red, on(table)]"."""
    said = [
        "not " * each.negated
        + (f"{each.ordinal} " if each.ordinal > 1 else "")
        + (each.name or each.relation)
        + (f"({', '.join(map(brief, each.anchors))})" if each.anchors else "")
        for each in description.qualifiers
    ]
    return description.noun + (f"[{', '.join(said)}]" if said else "")


def steps(legs):
    return "; ".join(f"{step.action} {' & '.join(map(brief, step.places))}" for step in legs)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Find the red mug on the desk.", "mug[red, on(desk)]"),
        ("the vase on the shelf that has a clock on it", "vase[on(shelf[supporting(clock)])]"),
        ("Where is the chair that is second farthest from the sink?", "chair[2 farthest(sink)]"),
        ("the closest stool to the oven", "stool[closest(oven)]"),
        ("Locate the box in between the bed and the tall lamp", "box[between(bed, lamp[tall])]"),
        ("the rug between the two sofas", "rug[between(sofa)]"),
        ("the bench with a mirror above it", "bench[below(mirror)]"),
        ("the chair that is not near the window", "chair[not near(window)]"),
        ("the table without a lamp on it", "table[not supporting(lamp)]"),
        ("the towel in the bathroom", "towel[bathroom]"),
        ("the plant in the corner", "plant[corner]"),
        ("the cabinet to the left of the stove", "cabinet[left_of(stove)]"),
        ("It is a chair. It is blue, and it is next to the door.", "chair[blue, near(door)]"),
        ("find the pilow on the sofa nearst to the windwo", "pillow[on(sofa[closest(window)])]"),
        ("FIND THE ORANGE ON THE ORANGE PLATE!!", "orange[on(plate[orange])]"),
        ("the stool at the end of the counter", "stool[end, belonging_to(counter)]"),
        ("the lamp on the left-hand desk", "lamp[on(desk[leftmost])]"),
        ("the fern that is neither on a desk nor on a shelf", "fern[not on(desk), not on(shelf)]"),
        ("Find the zither next to the piano", "zither[near(piano)]"),
    ],
)
def test_references(text, meaning):
    query = parse(text)
    assert (query.type, brief(query.target), query.ignored) == ("object_reference", meaning, ())


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("How many green bottles are on the counter?", "bottle[green, on(counter)]"),
        ("Count the number of stools with towels on them.", "stool[supporting(towel)]"),
        ("How many desks have a laptop on them?", "desk[supporting(laptop)]"),
        ("How many forks and spoons are on a tray or a plate?", "fork or spoon[on(tray or plate)]"),
        ("How many cushions does the bench have on it?", "cushion[on(bench)]"),
        ("Tell me how many stools stand against the wall", "stool[near(wall)]"),
        ("how many knives are there in the kitchen", "knife[kitchen]"),
        ("What is the number of shelves above the desk?", "shelf[above(desk)]"),
    ],
)
def test_counts(text, meaning):
    query = parse(text)
    assert (query.type, brief(query.target), query.ignored) == ("numerical", meaning, ())


@pytest.mark.parametrize(
    ("text", "legs", "avoid"),
    [
        (
            "First go near the sink, then take the path between the bed and the desk, and stop at the lamp on the "
            "shelf, avoiding the path near the piano.",
            "go_near sink; pass_between bed & desk; go_near lamp[on(shelf)]",
            "pass_near piano",
        ),
        ("Pass by the oven and wait next to the door", "pass_near oven; go_near door", ""),
        ("Go to the bed via the wardrobe", "pass_near wardrobe; go_near bed", ""),
        ("Before going to the sofa, visit the sink", "go_near sink; go_near sofa", ""),
        ("Go to the sink after passing between the two stools", "pass_between stool; go_near sink", ""),
        ("Go to the red chair, then to the blue one", "go_near chair[red]; go_near chair[blue]", ""),
        ("Drive to the desk without going between the bed and the tv", "go_near desk", "pass_between bed & tv"),
        ("Avoid the rug and the piano and go to the door", "go_near door", "pass_near rug; pass_near piano"),
        ("Go to the tv, but first head for the sink", "go_near sink; go_near tv", ""),
        ("First the bed, then the door", "go_near bed; go_near door", ""),
        ("Pass the bed and the desk, and stop at the door", "pass_near bed; pass_near desk; go_near door", ""),
        ("Go to the desk, and make sure not to pass the tv", "go_near desk", "pass_near tv"),
        ("Go to the kitchen", "go_near object[kitchen]", ""),
    ],
)
def test_routes(text, legs, avoid):
    query = parse(text)
    assert (query.type, steps(query.legs), steps(query.avoid)) == ("instruction_following", legs, avoid)
    assert query.ignored == ()


def test_a_viewpoint_is_kept_apart_from_the_object():
    target = parse("Facing the bed, choose the lamp on the right.").target
    assert (brief(target), brief(target.looking_at)) == ("lamp[rightmost]", "bed")


def test_what_is_not_understood_is_listed_and_the_rest_used():
    query = parse("Find the messy desk near the window")
    assert (brief(query.target), query.ignored) == ("desk[near(window)]", ("messy",))


def test_nouns_are_listed_for_the_detector_without_surfaces():
    assert parse("Go to the ukulele on the floor, then to the thing on a piano or a bed").nouns() == [
        "ukulele",
        "piano",
        "bed",
    ]


def test_a_description_alone_may_name_anything():
    assert brief(parse_description("kalimba")) == "kalimba"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        (" \n\t", "empty"),
        ("?!...", "names no object"),
        ("asdf qwer zxcv", "English"),
        ("Find the asdfghjkl", "names no object"),
        ("Bitte Sofa suchen", "English"),
        ("Find the cup \udcff", "UTF-8"),
        ("What is the meaning of life?", "names no object"),
        ("Tell me a joke", "names no object"),
        ("12345", "names no object"),
        ("Find", "names no object"),
        ("Go to", "names no object"),
        ("找到桌子上的杯子", "English"),
        ("Найди чашку на столе", "English"),
        ("Wo ist die Tasse auf dem Tisch?", "English"),
        ("Trouve la lampe sur la table", "English"),
        ("¿Cuántas sillas hay en la cocina?", "English"),
        ("Avoid the rug.", "not where to go"),
        ("Find the cup " + "x" * MAX_CHARACTERS, str(MAX_CHARACTERS)),
        ("Find the cup" + " on the box" * (MAX_DEPTH + 1), "deep"),
        ("Go to the bed" + ", then go to the tv" * MAX_STEPS, "steps"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_refusals_are_one_line_that_says_why(text, reason):
    with pytest.raises(InputError, match=reason) as refusal:
        parse(text)
    assert "\n" not in str(refusal.value) and len(str(refusal.value)) < 250


def test_a_very_long_name_is_cut_short(flat):
    answer = solve("Find the " + "tv " * 300, flat)
    assert answer.object_id == 9


def test_the_deepest_nesting_allowed_is_answered(flat):
    assert solve("Find the cup" + " near the chair" * MAX_DEPTH, flat, guess=True).label == "cup"


WORDINGS = {
    "on": ["on", "on top of", "resting on"],
    "below": ["under", "below", "beneath"],
    "above": ["above", "over"],
    "near": ["near", "next to", "beside", "close to"],
    "closest": ["closest to", "nearest to"],
    "farthest": ["farthest from", "furthest away from"],
    "behind": ["behind"],
    "right_of": ["to the right of"],
}
NOUNS = ["sofa", "coffee table", "lamp", "trash can", "tv stand", "potted plant", "window", "stool", "alarm clock"]


def composed(rng, depth):
    noun, color = rng.choice(NOUNS), rng.choice([None, None, "red", "white"])
    text, said = f"{rng.choice(['the', 'a'])} {color or ''} {noun}", [color] * bool(color)
    if depth:
        relation, (inner_text, inner) = rng.choice(list(WORDINGS)), composed(rng, depth - 1)
        text += f" {rng.choice(['', 'that is', 'which is'])} {rng.choice(WORDINGS[relation])} {inner_text}"
        said.append(f"{relation}({inner})")
    return text, noun + (f"[{', '.join(said)}]" if said else "")


@pytest.mark.parametrize("seed", range(3))
def test_composed_sentences_parse_back_to_what_they_were_made_from(seed):
    rng = random.Random(seed)
    for _ in range(100):
        (first, first_meaning), (second, second_meaning) = (composed(rng, rng.randrange(4)) for _ in range(2))
        found = parse(rng.choice([str, str.upper, str.title])(f"Find {first}."))
        route = parse(f"Go to {first}{rng.choice([', then', ' and', '. Then,'])} stop at {second}")
        assert (brief(found.target), found.ignored) == (first_meaning, ()), first
        assert (steps(route.legs), route.ignored) == (f"go_near {first_meaning}; go_near {second_meaning}", ())
        assert Query.model_validate_json(route.model_dump_json()) == route


@pytest.mark.parametrize("seed", range(3))
def test_any_jumble_of_words_is_answered_or_refused(seed, flat):
    rng = random.Random(seed)
    by_kind = {"noun": [each.label for each in flat.objects], "other": [" ".join(n) for n in sorted(known_nouns())]}
    for phrase, (kind, _) in grammar_phrases().items():
        by_kind.setdefault(kind, []).append(" ".join(phrase))
    pools = [*by_kind.values(), *[by_kind["noun"], by_kind["relation"], ["the"]] * 6, [",", ".", "\0", "é", "'s", "0"]]
    answered = 0
    for _ in range(300):
        text = " ".join(rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 14)))
        try:
            answer = solve(text, flat)
        except InputError:
            continue
        answered += 1
        assert 0 <= answer.score <= 1 and answer.rationale, text
    assert answered > 100
