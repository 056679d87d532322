import pytest

from xiao_hei_eval.tasks import SUITE
from xiao_hei_eval.tasks.components import EMBODIMENTS, SCENES, TEMPLATES
from xiao_hei_eval.tasks.files import find_tasks, read_task
from xiao_hei_eval.tasks.rules import TABLE_TOP_ONLY


def test_a_task_saved_on_windows_reads_the_same(write_task):
    clean = read_task(folder := write_task(body="Find the cup.\n\n---\nIt is red, n\u2019est-ce pas?"))
    for file in (folder / "task.md", folder / "oracle/solve.sh"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert read_task(folder) == clean
    assert (clean.instruction, clean.body.count("---")) == ("Find the cup.", 1)


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("max_steps", "max_stepz", "max_stepz: no such key; use max_steps;"),
        ("obj: cup", "objj: cup", "objj: no such key; use obj;"),
        ("obj: cup", "obj: mug", "unknown object 'mug'"),
        ("obj: cup", "obj: robot", "unknown object 'robot'"),
        ("type: answer", "type: anser", "anser"),
        ("type: answer", "typ: answer", "typ"),
        ("color: red", "colour: red", "colour: no such key; use color;"),
        ("on: table, at: [0.65, 2.35]", "on: tabel", "tabel"),
        ("cup-1", "goblet", "unknown kind 'goblet'"),
        ("name: manipulator", "name: franka-panda", "franka-panda"),
        ("version: 1", "version: 2", "upgrade"),
        ("id: errand", "id: ../errand", "id"),
        ("type: answer, obj: cup", "type: in_zone, room: attic", "attic"),
        ("type: answer, obj: cup", "type: route, legs: [{between: [sofa, bed]}]", "unknown object 'bed'"),
        ("type: answer, obj: cup", "type: in_zone, zone: [[0, 0], [1, 1], [1, 0], [0, 1]]", "crosses itself"),
        ("max_steps: 30", "max_steps: 30\nmax_steps: 31", "twice"),
        ("max_steps: 30", "max_steps: " + "[" * 5000, "nest"),
        ("---\nformat", "format", "no front matter"),
        ("Find the cup.", "", "instruction"),
        ("Find the cup.", "x" * 300_000, "kB"),
        *(("type: answer", f"type: {name}", f"{name} is for table-top") for name in TABLE_TOP_ONLY),
    ],
    ids=lambda text: text[:25],
)
def test_a_fault_is_refused_by_name_and_nothing_is_written(write_task, xiao_hei, tmp_path, old, new, named):
    file = write_task() / "task.md"
    file.write_text(file.read_text().replace(old, new, 1))
    status, out, err = xiao_hei("run", "--task", file.parent, "--harness", "noop", "--out", "runs")
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert named in err and "task.md" in err
    assert not (tmp_path / "runs").exists()


def test_the_bundled_suite_spans_the_components_and_modifiers(xiao_hei):
    assert xiao_hei("tasks", "--path")[1] == f"{SUITE}\n"
    status, rows, _ = xiao_hei("tasks", "list", "--json")
    assert status == 0 and len(rows) == len(find_tasks(SUITE)) >= 20
    for key, names in (("template", TEMPLATES), ("embodiment", EMBODIMENTS), ("scene", SCENES)):
        assert {row[key] for row in rows} == set(names)
    assert len({pair for row in rows for pair in row["modifiers"].items()}) == 10
