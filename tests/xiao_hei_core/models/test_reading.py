"""Claude writes the query for a sentence that the grammar cannot read."""

import pytest

from xiao_hei_core.errors import InputError

from .conftest import answer_from_scene
from .server import call, prose

SENTENCE = "桌子上有几个杯子"
CUP_ON_TABLE = [{"noun": "Cup", "qualifiers": [{"relation": "On", "anchors": [1]}]}, {"noun": "table"}]


def test_a_count_is_read_by_claude_and_counted_by_the_solver(api, settings_for, scene):
    api.script(call(type="numerical", things=CUP_ON_TABLE, target=0))
    answer = answer_from_scene(SENTENCE, scene, settings_for())
    assert (answer.count, answer.object_ids, answer.answered_by) == (1, (2,), "solver")
    assert [(request.tool, request.text) for request in api.requests] == [("write_query", f'Sentence: "{SENTENCE}"')]


def test_a_route(api, settings_for, scene):
    legs = [{"action": "pass_between", "places": [0, 1]}, {"action": "go_near", "places": [2]}]
    blue_cup = {"noun": "cup", "qualifiers": [{"relation": "color", "name": "Blue"}]}
    api.script(call(type="instruction_following", things=[{"noun": "sofa"}, {"noun": "table"}, blue_cup], legs=legs))
    answer = answer_from_scene(SENTENCE, scene, settings_for())
    assert [(leg.action, set(leg.object_ids)) for leg in answer.legs] == [("pass_between", {1, 4}), ("go_near", {3})]


def test_a_reference_is_read_and_then_chosen(api, settings_for, scene):
    reading = call(type="object_reference", things=CUP_ON_TABLE, target=0)
    api.script(reading, call(object_id=2, label="cup", rationale="在桌子上"))
    assert answer_from_scene(SENTENCE, scene, settings_for()).rationale == "在桌子上"
    assert f'Question: "{SENTENCE}"' in api.requests[1].text


@pytest.mark.parametrize(
    "reply",
    [
        call(type="none", things=[]),
        call(type="numerical", things=CUP_ON_TABLE),
        call(type="numerical", things=CUP_ON_TABLE, target=-1),
        call(type="numerical", things=[{"noun": "cup", "qualifiers": [{"relation": "on", "anchors": [0]}]}], target=0),
        call(type="numerical", things=[{"noun": "cup", "qualifiers": [{"relation": "on"}]}], target=0),
        call(type="numerical", things=[{"noun": " "}], target=0),
        call(type="instruction_following", things=[]),
        prose("Two."),
    ],
    ids=["none", "no target", "bad index", "loop", "no anchor", "blank noun", "no legs", "prose"],
)
def test_a_reading_that_is_no_query_leaves_the_grammars_refusal(api, settings_for, scene, reply):
    api.script(reply)
    answer = answer_from_scene(SENTENCE, scene, settings_for())
    assert answer.type == "cannot" and "Claude could not read it either" in answer.say


@pytest.mark.parametrize("sentence", [" ", "cup " * 5000], ids=["empty", "too long"])
def test_what_nobody_should_read_is_not_sent(api, settings_for, scene, sentence):
    with pytest.raises(InputError):
        answer_from_scene(sentence, scene, settings_for())
    assert api.requests == []
