import json
from importlib.resources import files

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.executive.plan_file import read_plan
from xiao_hei_core.executive.record import append_line, read_lines
from xiao_hei_core.language.aims import Unclear

PLAN = """\
global_goal: clear the table
subtasks:
  - subtask_id: rest
    prompt: wait by the sofa
    preconditions: [cup]
  - subtask_id: cup
    prompt: find the cup
  - prompt: put it in the sink
    max_retries: 0
  - prompt: wipe the table
    success_check: the hand is empty
    policy.port: 9000
    step_interval: 0.5
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "plan.yaml").write_bytes(text.encode())
        return read_plan(tmp_path / "plan.yaml")

    return read


def test_a_plan_is_ordered_by_its_preconditions_and_given_defaults(read):
    cup, rest, put, wipe = read(PLAN).subtasks
    assert [each.subtask_id for each in (cup, rest, put)] == ["cup", "rest", "put-cup"]
    assert (put.prompt, put.success_check, put.max_retries) == ("put the cup in the sink", "the cup is in the sink", 0)
    assert (wipe.policy.host, wipe.policy.port, wipe.timeout_s, wipe.max_retries) == ("127.0.0.1", 9000, 90, 1)
    assert read("\ufeff" + PLAN.replace("\n", "\r\n")) == read(PLAN) == read(json.dumps(read(PLAN).to_json()))


def test_the_skills_example_is_a_plan():
    example = files("household_mcp_bridge.horizon.skills") / "long-horizon-execution" / "plan.yaml"
    assert [each.subtask_id for each in read_plan(example).subtasks] == ["apple", "rest"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_retries", "max_retrys", "line 9: no such key 'max_retrys'; use max_retries"),
        ("global_goal", "globel_goal", "line 1: no such key 'globel_goal'; use global_goal"),
        ("policy.port: 9000", "policy: {prot: 9000}", "line 12: no such key 'prot'; use port"),
        ("9000", "ninety", "line 12: port"),
        ("the hand is empty", "the table shines", "line 11: unknown check 'the table shines'"),
        (
            "find the cup",
            "find the cup\n    preconditions: rest",
            "line [58]: the preconditions form a cycle: .* needs",
        ),
        ("[cup]", "[rest]", "line 5: the preconditions form a cycle: rest needs rest"),
        ("[cup]", "[mug]", "line 5: the precondition 'mug' is neither"),
        ("subtask_id: cup", "subtask_id: rest", "line 6: the id 'rest' is taken"),
        ("find the cup", "find the cup and the bowl", "line 7: .* is 2 steps"),
        ("max_retries: 0", "max_retries: -1", "line 9: max_retries"),
        ("global_goal: clear the table", "version: 2", "line 1: version"),
        ("[cup]", "[cup", "line 6"),
        (PLAN, "", "line 1: subtasks"),
    ],
)
def test_a_faulty_plan_is_refused_by_line(read, old, new, message):
    with pytest.raises(InputError, match=message) as raised:
        read(PLAN.replace(old, new))
    assert not isinstance(raised.value, Unclear)


def test_a_sound_plan_that_is_unsafe_is_a_question(read):
    with pytest.raises(Unclear, match="unsafe"):
        read(PLAN.replace("in the sink", "on the stove"))


def test_a_line_torn_anywhere_loses_only_itself(tmp_path):
    log, last = tmp_path / "log.jsonl", b'{"n": 2, "text": "\xc3\xa9"}'
    for kept in range(len(last) + 1):
        log.write_bytes(b'{"n": 1}\n' + last[:kept])
        append_line(log, {"n": 3})
        numbers = [json.loads(line)["n"] for line in log.read_bytes().splitlines()]
        assert numbers == [each["n"] for each in read_lines(log)] == [1, *[2] * (kept == len(last)), 3]
