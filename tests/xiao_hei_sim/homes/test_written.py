import math
import re
from dataclasses import replace
from pathlib import Path

import pytest

from xiao_hei_core.errors import InputError
from xiao_hei_sim import open_world
from xiao_hei_sim.homes import load_home


def test_a_written_home_is_built_as_it_says(two_rooms, settings):
    table, cup, refrigerator, picture = load_home(str(two_rooms), 0, settings).truth().objects
    assert table.position[:2] == (3.5, 1) and table.yaw == pytest.approx(math.pi / 2)
    assert (cup.color, cup.relations[0].object_id) == ("red", table.object_id)
    assert cup.box.bottom == pytest.approx(table.box.top, abs=0.01)
    assert (refrigerator.label, refrigerator.room) == ("refrigerator", "kitchen")
    assert picture.box.bottom == pytest.approx(1.2)


def test_the_example_in_the_manual_opens(tmp_path, settings):
    manual = (Path(__file__).parents[3] / "docs/reference/simulator.md").read_text()
    (tmp_path / "flat.yaml").write_text(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    assert "cup" in {piece.label for piece in open_world("flat.yaml", 0, "rgbd", settings).home.pieces}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "# Notre maison, été\n---\n" + text.rstrip(),
        lambda text: text.replace("refrigerator", "Refrigerator").replace("slate", "Slate").replace("red", "'RED '"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(two_rooms, settings, saved):
    clean = load_home(str(two_rooms), 0, settings)
    other = two_rooms.with_name("other.YML")
    other.write_bytes(saved(two_rooms.read_text()).encode())
    assert replace(load_home(str(other), 0, settings), name=clean.name) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: xiao_hei.home", "", "not a home file"),
        ("version: 1", "version: 2", "version 2.*upgrade"),
        ("doorways:", "doorway:", "doorway: no such key; use doorways;"),
        ("floor: slate", "floor: lava", "rooms #2: unknown floor 'lava'; use one of: oak"),
        ("floor: slate", "floor: slate, floor: oak", "line 5: a key is given twice, 'floor'"),
        ("[5, 0, 8, 4]", "[4, 0, 8, 4]", "overlaps the living room"),
        ("[5, 0, 8, 4]", "[8, 4, 5, 0]", "give x min"),
        ("[5, 0, 8, 4]", "[5, 0, nan, 4]", "rooms #2 bounds #3"),
        ("[5, 0, 8, 4]", "[5, 0, 50, 50]", "over 1000 square metres"),
        ("at: [5, 3]", "at: [2, 3]", "doorways #1: it does not fit in a wall"),
        ("at: [1, 2]", "at: [20, 2]", "start: .* is in no room"),
        ("at: [1, 2]", "at: [3.5, 1]", "the base does not fit"),
        ("at: [3.5, 1]", "at: [3,5, 1]", "objects #1 at"),
        ("kind: refrigerator", "kind: unicorn", "objects #3: unknown kind 'unicorn'; use one of: apple"),
        ("on: table", "on: desk", "objects #2: no object above it has the id 'desk'"),
        ("on: table", "on: table, at: [1, 3]", "has no surface under"),
        ("on: table", "id: table, on: table", "the id 'table' is taken"),
        ("on: table, ", "", "it has no place"),
        ("color: red", "color: mauve", "unknown color 'mauve'"),
        ("height: 1.2", "height: 120", "outside every room"),
        ("  - {kind: picture", "\t- {kind: picture", "line 13"),
        ("version: 1", "version: " + "[" * 500, "nests more than"),
        ("version: 1", "version: 1\n#" + "x" * 200_000, "over 200 kB"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named_in_one_line(two_rooms, settings, old, new, message):
    two_rooms.write_text(two_rooms.read_text().replace(old, new))
    with pytest.raises(InputError, match=message) as raised:
        open_world(str(two_rooms), 0, "rgbd", settings)
    assert "\n" not in str(raised.value)


def test_a_file_in_another_encoding_is_named(two_rooms, settings):
    two_rooms.write_text(two_rooms.read_text(), encoding="utf-16")
    with pytest.raises(InputError, match="save it as UTF-8"):
        load_home(str(two_rooms), 0, settings)


@pytest.mark.parametrize(
    ("home", "seed", "robot", "message"),
    [
        ("castle", 0, "rgbd", "unknown home 'castle'; use one of: studio, apartment, house"),
        ("nowhere.yaml", 0, "rgbd", "cannot read 'nowhere.yaml'"),
        ("studio", -1, "rgbd", "seed -1 is negative"),
        ("studio", 0, "drone", "unknown robot 'drone'; use one of: manipulator, panorama, rgbd"),
    ],
)
def test_unknown_names_are_refused(settings, home, seed, robot, message):
    with pytest.raises(InputError, match=message):
        open_world(home, seed, robot, settings)
