import json

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.scene.files import save_scene
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_eval.questions_file import answer_rows, score


def room(first_id=1, shift=0.0):
    places = [("sofa", 0), ("chair", 2), ("chair", 5), ("desk", 8)]
    return Scene(
        objects=[
            SceneObject(object_id=first_id + n, label=label, position=(x + shift, 0, 0.5), size=(1, 1, 1))
            for n, (label, x) in enumerate(places)
        ]
    )


@pytest.fixture
def questions(tmp_path):
    (tmp_path / "set").mkdir()
    save_scene(room(), tmp_path / "set/room.json")

    def write(*rows, start="", end="\n"):
        lines = [row if isinstance(row, str) else json.dumps({"scene": "room.json"} | row) for row in rows]
        (tmp_path / "set/q.jsonl").write_bytes((start + end.join(lines) + end).encode())
        return tmp_path / "set/q.jsonl"

    return write


ROUTE = "Go to the sofa, then to the desk, avoiding the chair closest to the sofa"


@pytest.mark.parametrize(
    ("row", "correct"),
    [
        ({"question": "the chair closest to the sofa", "object_id": 2}, True),
        ({"question": "the chair closest to the sofa", "object_id": 3}, False),
        ({"question": "Find the piano", "object_id": None}, True),
        ({"question": "How many chairs are there?", "count": 2}, True),
        ({"question": "How many chairs are there?", "count": 0}, False),
        ({"question": ROUTE, "legs": [[1], [4]], "avoid": [[2]]}, True),
        ({"question": ROUTE, "legs": [{"action": "go_near", "object_ids": [n]} for n in (1, 4)]}, True),
        ({"question": ROUTE, "legs": [[4], [1]]}, False),
        ({"question": ROUTE, "legs": [[1]]}, False),
        ({"question": ROUTE, "legs": [[1], [4]], "avoid": []}, False),
        ({"question": "Find the sofa"}, None),
    ],
)
def test_expectations_are_judged(questions, row, correct):
    assert [each.correct for each in answer_rows(questions(row))] == [correct]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("{not json", "column 2: not valid JSON"),
        ("[1]", "not a JSON object"),
        ({}, "field question: missing"),
        ({"question": 5}, "field question"),
        ({"question": " "}, "field question"),
        ({"question": "Find the sofa", "scene": "none.json"}, "field scene: cannot read"),
        ({"question": "Find the sofa", "scene": None}, "field scene: missing"),
        ({"question": "Count the chairs", "count": "two"}, "field count"),
        ({"question": ROUTE, "legs": "sofa"}, "field legs"),
    ],
)
def test_a_faulty_row_is_named_and_the_rest_go_on(questions, row, message):
    good = {"question": "Find the sofa", "object_id": 1}
    rows = list(answer_rows(questions(good, row, good)))
    assert rows[1].result["error"].startswith(f"q.jsonl, row 2, {message}")
    assert (score(rows).correct, score(rows).errors) == (2, 1)


def test_a_failed_row_counts_against_the_score(questions):
    rows = answer_rows(questions({"question": "", "object_id": 1}, {"question": "Find the sofa", "object_id": 1}))
    assert str(score(rows)) == "1 of 2 right (50.0%); 1 of 2 rows answered"


def test_a_file_saved_on_windows_keeps_its_line_numbers(questions):
    path = questions({"question": "Find the sofa"}, "", {"question": "Find the desk"}, start="\ufeff", end="\r\n")
    assert [(row.number, row.result["object_id"]) for row in answer_rows(path)] == [(1, 1), (3, 4)]


def test_an_empty_file_is_refused(questions):
    with pytest.raises(InputError, match="holds no questions"):
        answer_rows(questions())


def test_an_array_is_refused_once_and_not_line_by_line(questions):
    with pytest.raises(InputError, match="one JSON array"):
        answer_rows(questions(json.dumps([{"question": "Find the sofa"}], indent=1)))


@pytest.mark.parametrize(("shift", "correct"), [(0.3, True), (0.7, False)])
def test_against_a_true_scene_boxes_are_compared_and_not_ids(questions, shift, correct):
    path = questions({"question": "Find the sofa", "object_id": 1})
    assert next(answer_rows(path, scene=room(first_id=50, shift=shift), truth=room())).correct is correct
