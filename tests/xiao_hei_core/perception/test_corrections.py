"""Runs that start from a scene which a person has edited."""

import json

import pytest
import shapely

from xiao_hei_core.errors import InputError
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.perception.kept_rooms import KeptRooms
from xiao_hei_core.perception.mapper import Mapper
from xiao_hei_core.replay import replay
from xiao_hei_core.scene.files import load_scene
from xiao_hei_core.scene.model import Room
from xiao_hei_core.sensing.views import View

SAFE = {"object_id": 50, "label": "safe", "position": [1.5, -1.5, 0.4], "size": [0.5, 0.5, 0.8]}


@pytest.fixture(scope="module")
def mapped(room, settings, tmp_path_factory):
    replay(room.walk(), room, settings, out := tmp_path_factory.mktemp("mapped"))
    return out


@pytest.fixture
def edited(mapped, tmp_path):
    """Gives the scene as JSON and its objects by label to a function, and saves what that leaves."""

    def edit(change):
        scene = json.loads((mapped / "scene.json").read_text())
        change(scene, {thing["label"]: thing for thing in scene["objects"]})
        (tmp_path / "scene.json").write_text(json.dumps(scene, sort_keys=True))
        return scene

    return edit


def test_corrections_outlast_the_sightings_of_two_more_runs(edited, room, settings, tmp_path):
    def correct(scene, things):
        things["dresser"]["label"] = "sideboard"
        things["sofa"] |= {"position": [2.5, 0.6, 0.3], "size": [0.8, 0.7, 0.6], "color": "purple"}
        scene["objects"].remove(things["armchair"])
        scene["objects"].append(SAFE)
        scene["rooms"][0]["name"] = "den"

    wanted, earlier = edited(correct), tmp_path
    for seed in (1, 2):
        replay(room.walk(seed), room, settings.model_copy(update={"start_from": earlier}), earlier := earlier / "next")
        scene = load_scene(earlier / "scene.json")
        assert [(each.object_id, each.label) for each in scene.objects] == [
            (each["object_id"], each["label"]) for each in wanted["objects"]
        ]
        assert [(each.room_id, each.name) for each in scene.rooms] == [(wanted["rooms"][0]["room_id"], "den")]
        for thing, written in zip(scene.objects, wanted["objects"], strict=True):
            assert bool(thing.corrected) == (thing.label in ("sideboard", "sofa", "safe"))
            assert thing.label == "safe" or thing.sightings > written["sightings"]
            if thing.corrected:
                assert [*thing.position, *thing.size] == [*written["position"], *written["size"]]
                assert (thing.color, thing.rival_labels) == (written.get("color"), [])


def test_a_saved_object_that_goes_and_comes_back_has_its_id_again(mapped, room):
    earlier = load_scene(mapped / "scene.json")
    mapper, frames = Mapper(earlier), room.walk()

    def labels_after(frames, detect):
        for frame in frames:
            mapper.add(View.of(frame), detect(frame, ()))
        return {track.object_id: track.belief.label for track in mapper.believed()}

    assert len(labels_after([room.scaled(frame, 1.5) for frame in frames], lambda *_: [])) < len(earlier.objects)
    assert labels_after(frames, room.detect) == {each.object_id: each.label for each in earlier.objects}


def test_a_scene_that_nobody_edited_has_no_corrections(edited, mapped, tmp_path):
    edited(lambda *_: None)
    scene = load_scene(tmp_path / "scene.json")
    assert scene == load_scene(mapped / "scene.json")
    assert len(scene.objects) == 5 and not scene.overruled and not any(each.corrected for each in scene.objects)


def test_in_an_older_file_a_new_label_and_a_new_object_are_still_noticed(edited, tmp_path):
    def correct(scene, things):
        del scene["as_written"]
        things["dresser"]["label"] = "sideboard"
        scene["objects"].append(SAFE)

    edited(correct)
    assert [each.label for each in load_scene(tmp_path / "scene.json").objects if each.corrected] == [
        "sideboard",
        "safe",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda scene, _: scene.update(object=scene.pop("objects")), "field 'object': no such key; use objects$"),
        (lambda scene, _: scene["objects"][1].update(Colour="red"), "objects row 2, field 'Colour': .* use color$"),
        (lambda scene, _: scene["rooms"][0].update(nme="den"), "rooms row 1, field 'nme': .* use name$"),
        (
            lambda scene, _: scene["objects"][0].update(relations=[{"id": 1}]),
            "relations row 1, .* relation, object_id$",
        ),
        (lambda scene, _: scene.update(as_written=scene["as_written"][:40]), "as_written: it is damaged"),
    ],
)
def test_a_misspelt_key_is_refused_with_the_nearest(edited, tmp_path, change, message):
    edited(change)
    with pytest.raises(InputError, match=message):
        load_scene(tmp_path / "scene.json")


def test_a_key_given_twice_is_refused(tmp_path):
    (file := tmp_path / "scene.json").write_text(
        json.dumps({"objects": [SAFE]}).replace('"size"', '"label": "a", "size"')
    )
    with pytest.raises(InputError, match="at object_id 50: the key 'label' is given twice"):
        load_scene(file)


def boxed(room_id, name, *bounds):
    return Room(room_id=room_id, name=name, outline=shapely.box(*bounds).exterior.coords[:4])


def test_new_floor_widens_a_kept_room_or_becomes_a_room_of_its_own():
    kept = KeptRooms([boxed("bedroom", "nursery", 0, 0, 4, 2)], OccupancyGrid())
    rooms = kept.joined([boxed("bedroom_2", "bedroom", 0, 0, 4, 4), boxed("bedroom", "bedroom", 4.1, 0, 7, 4)])
    assert [(room.room_id, room.name) for room in rooms] == [("bedroom", "nursery"), ("bedroom_2", "bedroom")]
    assert [shapely.Polygon(room.outline).area for room in rooms] == pytest.approx([16, 11.6], abs=0.3)


def test_a_base_map_names_only_the_rooms_that_no_person_has():
    earlier = [boxed("bedroom", "nursery", 0, 0, 4, 4), boxed("office", "office", 4, 0, 8, 4)]
    kept = KeptRooms(earlier, OccupancyGrid())
    assert kept.on_plan([boxed("room", "room", 0, 0, 8, 4)]) == tuple(earlier)
    rooms = kept.on_plan([boxed(name, name, 4 * n, 0, 4 * n + 4, 4) for n, name in enumerate(("den", "study", "hall"))])
    assert [(room.room_id, room.name) for room in rooms] == [
        ("bedroom", "nursery"),
        ("office", "study"),
        ("hall", "hall"),
    ]
