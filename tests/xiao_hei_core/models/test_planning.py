import pytest

from xiao_hei_core.executive.planner import plan_with_model
from xiao_hei_core.language.aims import Unclear

from .server import call, error


def prompts(plan):
    return [each.prompt for each in plan.subtasks]


def test_claude_plans_what_the_grammar_cannot_and_hears_why_steps_were_unreadable(api, settings_for):
    api.script(call(steps=["chill the apple"]), call(steps=["put the apple in the fridge", "wait by the sofa"]))
    plan = plan_with_model('keep my "apple" cold', settings_for())
    assert prompts(plan) == ["put the apple in the fridge", "wait at the sofa"]
    first, second = api.calls_of("write_plan")
    assert first.text == 'Goal: "keep my \\"apple\\" cold"' and "chill the apple" in second.text


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (call(question="Which one?", reason="two readings"), "two readings"),
        (call(steps=["put the towel on the stove"]), "unsafe"),
    ],
)
def test_its_question_and_its_unsafe_plan_both_go_to_a_person(api, settings_for, reply, cause):
    api.script(reply)
    with pytest.raises(Unclear, match=cause):
        plan_with_model("dry the towel", settings_for())


def test_when_claude_fails_the_grammar_plans(api, settings_for, caplog):
    api.script(error(403, "permission_error", "no"))
    assert prompts(plan_with_model("go to the kitchen", settings_for())) == ["go to the kitchen"]
    assert "the grammar reads the goal" in caplog.text
