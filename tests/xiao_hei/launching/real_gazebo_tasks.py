"""A task on real Gazebo. `make test-gazebo` runs this."""

import psutil

CARRYING = """
robo observe
cup=$(robo resolve_target_query cup --id)
robo navigate_to_object "$cup"
robo pick "$cup" || robo pick "$cup" || robo pick "$cup"
robo navigate_to_pose 1.9 1.9 -90
robo observe
sink=$(robo resolve_target_query sink --id)
robo navigate_to_receptacle "$sink"
robo place "$sink"
robo done "It is in the sink."
"""


def test_the_same_task_tells_success_from_failure_in_gazebo(write_task, xiao_hei):
    rules = "goals: [{type: in, obj: cup, container: sink}, {type: unmoved}]\nmodifiers: {perturb: dynamics}"
    words = "--harness", "oracle,noop", "--simulator", "gazebo"
    before = psutil.Process().children(recursive=True)
    _, (oracle, noop), _ = xiao_hei("run", "--task", write_task(rules, CARRYING), *words)
    assert (oracle.get("reward"), oracle.get("agent")) == (1, "oracle+gazebo"), oracle
    assert oracle["steps"] > 9, "the first grasp slips there too"
    assert (noop["reward"], noop["reason"]) == (0, "in: cup is on table")
    assert psutil.Process().children(recursive=True) == before
