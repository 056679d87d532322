"""The files that users write for the bridge, and the scratchpad."""

import json

import numpy as np
import pytest
import shapely

from household_mcp_bridge.skill.scripts import scratchpad
from xiao_hei_core.errors import InputError
from xiao_hei_core.navigation.grid import FREE, OCCUPIED, OccupancyGrid
from xiao_hei_core.world.base_map import load_rooms, with_rooms
from xiao_hei_core.world.destinations import DEFAULT_FILE, load_destinations

ROOMS = "format: xiao_hei.rooms\nversion: 1\nrooms:\n  - {name: Küche, at: [1, 1]}\n"


def test_a_users_policy_takes_the_place_of_ours(start, tmp_path):
    path = tmp_path / "mine.yaml"
    text = "format: xiao_hei.destinations\nversion: 1\ngroups:\n  Mugs: {preferred: [Fridge]}\nopens: [fridge]\n"
    path.write_bytes(("\ufeff" + text).replace("\n", "\r\n").encode())
    run = start("cleanup", destinations=load_destinations(path))
    run.look_around()
    [entry] = run.observe()["cleanup_worklist"]
    assert (entry["category"], entry["candidate_fixture_category"]) == ("cup", "refrigerator")
    assert entry["recommended_tool"] == "place_inside"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("remote: {preferred", "remote: {prefered", "groups.remote.prefered: no such key; use preferred;"),
        ("preferred: [tv stand]", "preferred: []", "groups.remote.preferred: .*at least 1"),
        ("preferred: [tv stand]", "preferred: tv stand", "groups.remote.preferred: .*valid tuple"),
        ("version: 1", "version: 2", "version"),
        ("  pillow:", "  remote:", "a key is given twice, 'remote'"),
        ("  pillow:", "\tpillow:", r"line \d+"),
        ("version: 1", "version: " + "[" * 500, "nests more than"),
        ("version: 1", "#" * 200_000, "over 100 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_policy_is_named(tmp_path, old, new, message):
    (path := tmp_path / "mine.yaml").write_text(DEFAULT_FILE.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_destinations(path)


def test_a_robots_map_is_cut_at_its_doorway_and_named_by_its_owner(tmp_path):
    cells = np.pad(np.full((60, 120), FREE), 2, constant_values=OCCUPIED)
    cells[20:, 60:62] = OCCUPIED
    (path := tmp_path / "rooms.yaml").write_text(ROOMS, encoding="utf-8")
    rooms = with_rooms(OccupancyGrid.from_cells(cells, np.zeros(2), 0.05), load_rooms(path)).rooms
    middles = {room.room_id: shapely.Polygon(room.outline).centroid.x for room in rooms}
    assert middles == {"Küche": pytest.approx(1.5, abs=0.3), "room": pytest.approx(4.6, abs=0.3)}


@pytest.mark.parametrize(
    ("place", "message"),
    [("", "either 'at' or 'outline'"), (", outline: [[0, 0], [1, 1], [1, 0], [0, 1]]", "crosses itself")],
)
def test_a_room_with_no_sound_place_is_named(tmp_path, place, message):
    (path := tmp_path / "rooms.yaml").write_text(ROOMS.replace(", at: [1, 1]", place), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_rooms(path)


def test_the_scratchpad_keeps_notes_and_spares_a_file_that_is_not_one(tmp_path, capsys):
    for arguments in (["set", "plan", "küche first"], ["set", "tries", "2"], ["drop", "tries"], ["show"]):
        assert scratchpad.main(arguments) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1]) == {"plan": "küche first"}
    (tmp_path / "other.json").write_text("{}")
    assert scratchpad.main(["--file", "other.json", "set", "a", "b"]) == 2
    assert (tmp_path / "other.json").read_text() == "{}"
