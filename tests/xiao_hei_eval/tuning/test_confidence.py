from xiao_hei_core.geometry import Pose2D
from xiao_hei_eval.tuning.confidence import examples, fit
from xiao_hei_sim import open_world
from xiao_hei_sim.labels import SimLabels


def test_tracks_are_judged_by_the_truth_and_give_a_weight_for_each_measure(den, settings):
    world, frames = open_world(den, 0, "rgbd", settings), []
    sofa = world.truth().by_id[1]
    for x, y in ((2.9, 2.2), (3.4, 2.6), (2.4, 2.4)):
        world.teleport(Pose2D(x, y, Pose2D(x, y).bearing_to(sofa.position)))
        frames.append(world.capture())
    only_the_sofa = world.truth().model_copy(update={"objects": (sofa,)})
    rows = list(examples(frames, SimLabels(world), only_the_sofa))
    assert sum(row[-1] for row in rows) == 3 < len(rows)  # once in each part of the tour that has frames
    assert {"strength", "twin", "bias"} < set(fit(rows))
