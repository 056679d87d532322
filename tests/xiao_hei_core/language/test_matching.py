import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.language import parse_description
from xiao_hei_core.world.destinations import load_destinations
from xiao_hei_core.world.matching import matches, read_query


@pytest.mark.parametrize(
    ("query", "labels"),
    [
        ("something I can drink from", {"cup"}),
        ("anything to eat", {"apple"}),
        ("something to read", {"book"}),
        ("somewhere to sit", {"chair", "sofa"}),
        ("a place to sleep", {"bed"}),
        ("the things on the coffee table", {"cup", "book", "apple"}),
        ("the dirty cup", {"cup"}),
        ("something", set()),
        ("something soft", set()),
        ("something I can write with", set()),
        ("something to put the cup on", set()),
        ("a tool for peeling an apple", set()),
        ("anything that is not near the piano", set()),
    ],
)
def test_a_query_matches_what_it_names_or_nothing(query, labels, flat):
    description = read_query(query)
    found = matches(description, flat, load_destinations()) if description else {}
    assert {flat.by_id[object_id].label for object_id in found} == labels


def test_a_description_with_nothing_to_check_matches_nothing(flat):
    assert matches(parse_description("something I can write with"), flat, load_destinations()) == {}


def test_a_query_without_words_is_refused():
    with pytest.raises(InputError, match="names no object"):
        read_query("?!")
