import json

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_core.scene.files import MAX_OBJECTS, load_scene, save_scene

VASE = {"object_id": 7, "label": "flower vase", "position": [1.2, -0.4, 0.9], "size": [0.2, 0.2, 0.3]}
LISTED = '7 1.2 -0.4 0.9 0.2 0.2 0.3 0.0 "flower vase"\n'


def written(tmp_path, content, name="scene.json"):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


def test_a_saved_scene_reads_back_and_carries_its_version(tmp_path):
    scene = load_scene(written(tmp_path, {"objects": [VASE | {"color_rgb": [1, 2, 3], "facing": 1.5}]}))
    save_scene(scene, tmp_path / "again.json")
    assert load_scene(tmp_path / "again.json") == scene
    assert json.loads((tmp_path / "again.json").read_text())["version"] == 2


@pytest.mark.parametrize(
    "text",
    [
        LISTED,
        "\ufeff" + LISTED.replace("\n", "\r\n"),
        "# the hall\n\n  " + LISTED.replace(" 0", "\t0") + "\n\n",
        LISTED.replace('"', "").strip(),
        LISTED.replace('"f', "\u201cf").replace('e"', "e\u201d"),
    ],
)
def test_an_object_list_is_the_same_scene_however_it_was_saved(tmp_path, text):
    assert load_scene(written(tmp_path, text, "list.txt")) == load_scene(written(tmp_path, {"objects": [VASE]}))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ('{"objects": [\n{"object_id": 1,]}', "line 2, column"),
        ("[" * 100_000, "nests too deeply"),
        ([VASE], "field objects"),
        ({"version": 3, "objects": []}, "field version: 3"),
        ({"objects": [VASE, VASE]}, "row 2, field object_id: 7 is also"),
        ({"objects": [VASE, {"object_id": 8}]}, "row 2, field label: missing"),
        ({"objects": [VASE | {"size": [1, -1, 1]}]}, "row 1, field size"),
        ({"objects": [VASE | {"position": [0, float("nan"), 0]}]}, "row 1, field position"),
        ({"objects": [VASE | {"position": [0, 1e300, 0]}]}, "row 1, field position: .* too large"),
        ({"objects": [VASE | {"label": "cup " * 3000}]}, "row 1, field label: longer"),
        ({"objects": [{}] * (MAX_OBJECTS + 1)}, f"limit is {MAX_OBJECTS}"),
        (json.dumps({"objects": [VASE]}).encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_in_json_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load_scene(written(tmp_path, content))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LISTED + "8 1 2 3\n", "row 2: 4 fields"),
        (LISTED.replace("0.9", "0,9"), "row 1, field cz: '0,9'"),
        (LISTED.replace("0.0 ", "0.0 0.0 "), "row 1, field label"),
    ],
)
def test_a_fault_in_an_object_list_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load_scene(written(tmp_path, text, "list.txt"))


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path in (tmp_path / "none.json", tmp_path):
        with pytest.raises(InputError, match="cannot read"):
            load_scene(path)
