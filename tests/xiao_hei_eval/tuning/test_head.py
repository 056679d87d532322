import numpy as np

from perception_sidecar.owlvit.head import Corrections, Head, kind_embeddings
from xiao_hei_eval.tuning.head import Example, fit


def embed(names):
    rows = np.array([np.random.default_rng(list(name.encode())).normal(size=512) for name in names], np.float32)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_fitting_mends_a_steady_misnaming_and_learns_what_is_only_a_part(tmp_path):
    rng, (dresser, kitchen, drawer, harp) = np.random.default_rng(0), embed(["dresser", "kitchen", "drawer", "harp"])

    def seen(look):
        return (look + rng.normal(0, 0.02, 512)).astype(np.float32)

    found = [Example(seen(dresser + 2 * kitchen), 0, 0.9, "sink", "sink-1") for _ in range(40)]
    found += [Example(seen(dresser - 2 * kitchen), 0, 0.9, "dresser", "dresser-1") for _ in range(40)]
    found += [Example(seen(dresser + 2 * drawer), 0, 0.1, "", "") for _ in range(40)]
    fit(found, kind_embeddings(embed)).save(tmp_path / "head.npz")

    head = Head(embed, Corrections.load(tmp_path / "head.npz"))
    features = np.array([seen(dresser + 2 * kitchen), seen(dresser + 2 * drawer), seen(4 * harp)])
    boxes = np.array([[0.1 + 0.3 * n, 0.5, 0.1, 0.1] for n in range(3)])
    unit, part, unknown = head.scores(boxes, features, np.zeros((3, 1)), ["dresser", "sink", "harp"])
    assert unit.argmax() == 1
    assert part.sum() < 0.1 < unit.max()
    assert unknown[2] > 0.5
