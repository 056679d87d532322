import numpy as np

from perception_sidecar.owlvit.head import Corrections, Head, Kinds
from xiao_hei_eval.tuning.head import Example, fit


def embed(names):
    rows = np.array([np.random.default_rng(list(name.encode())).normal(size=512) for name in names], np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_fitting_mends_a_misnaming_learns_parts_and_holds_nothing_against_kinds_that_renders_lack(tmp_path):
    names, rng = ["bench", "stove", "harp"], np.random.default_rng(0)
    bench, _, harp, part, hot = embed([*names, "part", "hot"])

    def seen(look):
        return (look + rng.normal(0, 0.02, 512)).astype(np.float32)

    def taught(look, called, iou, label=""):
        return [Example(seen(look), rng.normal(), called, iou, label, label) for _ in range(60)]

    found = taught(bench - 2 * hot, 0, 0.9, "bench") + taught(bench + 2 * hot, 0, 0.9, "stove")
    found += taught(bench + 6 * part, 0, 0.1) + taught(4 * harp, 2, 0.0)
    fit(found, Kinds.of(embed, names)).save(tmp_path / "head.npz")

    features = np.array([seen(bench + 2 * hot), seen(bench + 6 * part), seen(4 * harp)])
    boxes = np.array([[0.1 + 0.3 * n, 0.5, 0.1, 0.1] for n in range(3)])
    head = Head(embed, Corrections.load(tmp_path / "head.npz"))
    stove, piece, unknown = head.read(boxes, features, np.array([[-1], [-1], [-4]]), names)[1]
    assert stove.argmax() == 1 and piece.sum() < 0.1 < stove.max()
    assert unknown[2] > 0.25


def test_two_words_for_one_kind_do_not_split_its_score():
    head, box = Head(embed, Corrections.load()), np.array([[0.5, 0.5, 0.2, 0.2]])
    features = 4 * embed(["sofa", "couch"]).sum(axis=0, keepdims=True)
    alone = head.read(box, features, np.zeros((1, 1)), ["sofa", "harp"])[1][0]
    both = head.read(box, features, np.zeros((1, 1)), ["couch", "sofa", "harp"])[1][0]
    assert both[0] == both[1] == alone[0] > 10 * alone[1]
