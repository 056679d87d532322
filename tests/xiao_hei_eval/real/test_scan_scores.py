from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_eval.real.scan_scores import figures, judge


def scene(*rows):
    """Each row is a label, x, a size and perhaps a confidence."""
    return Scene(
        objects=tuple(
            SceneObject(object_id=n, label=label, position=(x, 0, 0.5), size=size, confidence=(*sure, 1.0)[0])
            for n, (label, x, size, *sure) in enumerate(rows)
        )
    )


def test_each_object_is_right_wrong_or_neither():
    cube = (1, 1, 1)
    truth = scene(
        ("couch", 0, cube), ("kitchen cabinets", 10, (5, 1, 1)), ("sink", 20, (0.4, 0.4, 0.2)), ("bed", 30, cube),
        ("desk", 40, cube), ("bicycle", 50, cube),
    )  # fmt: skip
    found = scene(
        ("sofa", 0.1, cube),  # right
        ("sofa", 0.3, cube, 0.6),  # a second one
        ("cabinet", 10, cube),  # a unit of the row, too small to match it
        ("sink", 20, cube),  # the basin with its unit
        ("toilet", 30, cube, 0.9),  # the wrong kind
        ("dining table", 40, cube),  # what only two frames show
        ("picture", 60, cube),  # often not labelled
        ("cup", 70, cube),  # not scored
    )
    assert figures([judge(found, truth, {0: 3, 1: 9, 2: 9, 3: 9, 4: 2, 5: 9})]) == {
        "precision": 0.5,
        "recall": 0.5,
        "confident": 3,
        "confident_precision": 0.6667,
        "right": {"couch": 1, "sink": 1},
        "missed": {"kitchen cabinets": 1, "bed": 1},
        "false": {"sofa": 1, "toilet": 1},
    }
