import numpy as np

from perception_sidecar.owlvit.head import Head, load_weights, save_weights, wholeness_inputs
from xiao_hei_eval.tuning.head import Examples, fit


def embed(names):
    rows = np.array([np.random.default_rng(list(name.encode())).normal(size=512) for name in names], np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_fitting_learns_what_is_only_a_part_and_holds_nothing_against_a_kind_that_renders_lack(tmp_path):
    rng, (bench, part, harp) = np.random.default_rng(0), embed(["bench", "part", "harp"])

    def seen(look, count=1):
        return (look + rng.normal(0, 0.02, (count, 512))).astype(np.float32)

    def taught(look, kind, whole):
        return Examples(wholeness_inputs(seen(look, 60), rng.normal(0, 1, 60)), np.full(60, kind), np.full(60, whole))

    found = [taught(3 * bench, 0, 1.0), taught(3 * bench + 6 * part, 0, 0.0), taught(3 * harp, 1, 0.0)]
    save_weights(fit(found), tmp_path / "head.npz")

    features = np.r_[seen(3 * bench), seen(3 * bench + 6 * part), seen(3 * harp)]
    boxes = np.array([[0.1 + 0.3 * n, 0.5, 0.1, 0.1] for n in range(3)])
    head = Head(embed, load_weights(tmp_path / "head.npz"))
    whole, piece, unknown = head.read(boxes, features, np.full((3, 1), -3), ["bench", "harp"])[1]
    assert piece.sum() < 0.1 and whole[0] > 0.7
    assert unknown[1] > 0.25


def test_two_words_for_one_kind_do_not_split_its_score():
    head, box = Head(embed, np.zeros(514)), np.array([[0.5, 0.5, 0.2, 0.2]])
    features = 4 * embed(["sofa", "couch"]).sum(axis=0, keepdims=True)
    alone = head.read(box, features, np.zeros((1, 1)), ["sofa", "harp"])[1][0]
    both = head.read(box, features, np.zeros((1, 1)), ["couch", "sofa", "harp"])[1][0]
    assert both[0] == both[1] == alone[0] > 10 * alone[1]
