import json

import pytest
from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import check_slips, telling_fault, unique_keys, unknown_key


class Thing(BaseModel, extra="forbid"):
    label: str
    position: float = 0


class Room(BaseModel, extra="forbid"):
    things: tuple[Thing, ...] | None = None
    named: dict[str, Thing] = {}


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"thing": []}, "things"),
        ({"things": [{"lable": "cup"}]}, "label"),
        ({"named": {"mine": {"label": "cup", "POSITION": 1}}}, "position"),
        ({"things": [{"label": "cup", "zzz": 1}]}, "label, position"),
    ],
)
def test_an_unknown_key_is_given_the_nearest_valid_one_at_its_depth(given, advice):
    with pytest.raises(ValidationError) as caught:
        Room.model_validate(given)
    assert unknown_key(telling_fault(caught.value), Room) == f"no such key; use {advice}"


def test_a_key_given_twice_in_json_is_named():
    with pytest.raises(InputError, match="'b' is given twice"):
        json.loads('{"a": {"a": 1, "b": 1, "b": 2}}', object_pairs_hook=unique_keys)


def test_among_other_programs_keys_only_a_near_miss_is_refused():
    check_slips(["image", "author", "images"], ["image", "free_thresh"])
    with pytest.raises(InputError, match="'free_tresh'; use free_thresh"):
        check_slips(["image", "free_tresh"], ["image", "free_thresh"])
