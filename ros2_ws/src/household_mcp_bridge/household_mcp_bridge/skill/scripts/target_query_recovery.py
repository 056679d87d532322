"""Answer a target query from a saved runtime_metric_map.json, with no robot."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.language import parse_description
from xiao_hei_core.scene.files import MAX_OBJECTS, MAX_SCENE_BYTES, read_limited
from xiao_hei_core.scene.model import Room, Scene, SceneObject
from xiao_hei_core.user_files import Json, first_fault
from xiao_hei_core.world.destinations import load_destinations
from xiao_hei_core.world.matching import matches


class _Target(BaseModel):
    model_config = ConfigDict(extra="allow")


class _Budget(BaseModel):
    unvisited_waypoint_ids: list[str]


class _Saved(BaseModel):
    format: Literal["xiao_hei.runtime_metric_map"]
    version: Literal[1]
    detector: str | None
    rooms: tuple[Room, ...]
    viewpoint_budget: _Budget
    target_candidates: list[_Target] = Field(max_length=MAX_OBJECTS)


def resolve(path: Path, query: str) -> Json:
    try:
        saved = _Saved.model_validate_json(read_limited(path, MAX_SCENE_BYTES))
        targets = [target.model_dump() for target in saved.target_candidates]
        objects = tuple(
            SceneObject.model_validate(
                each | {"object_id": n, "label": each.get("category"), "room": each.get("room_id")}
            )
            for n, each in enumerate(targets)
        )
    except ValidationError as error:
        raise InputError(f"{path}: {first_fault(error)}; give a run's runtime_metric_map.json") from None
    scene = Scene(detector=saved.detector, objects=objects, rooms=saved.rooms)
    scores = matches(parse_description(query), scene, load_destinations())
    found = [targets[number] | {"match_score": score} for number, score in scores.items()]
    return {
        "status": "matched" if found else "not_found",
        "matches": found,
        "best_match": found[0] if found else None,
        "exhausted_public_search_budget": not saved.viewpoint_budget.unvisited_waypoint_ids,
        "detector": saved.detector,
    }


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Only what the detector was asked for is in a map.")
    parser.add_argument("map", type=Path, help="a run's runtime_metric_map.json")
    parser.add_argument("query", help='such as "the cup on the table"')
    given = parser.parse_args(arguments)
    try:
        print(json.dumps(resolve(given.map, given.query)))
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
