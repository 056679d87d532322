"""Each tool's arguments. A name that is not listed is refused, not dropped."""

from typing import Annotated, Any, Literal

from pydantic import Field, Strict, model_validator

from xiao_hei_core.executive.bindings import Bindings, Order
from xiao_hei_core.skills import Arguments
from xiao_hei_core.user_files import MAX_TEXT

MAX_STEP_M, MAX_TURN_DEG = 1.0, 90.0
MAX_CAMERA_YAW_DEG, MAX_CAMERA_PITCH_DEG = 45.0, 20.0

Number = Annotated[float, Strict()]  # true is not 1
Metres = Annotated[Number, Field(ge=-1e4, le=1e4)]
Id = Annotated[str, Field(min_length=1, max_length=80)]


class ToWaypoint(Arguments):
    waypoint_id: Id = Field(description="One of metric_map's inspection_waypoints.")


class ToRoom(Arguments):
    room_id: Id = Field(description="One of metric_map's rooms.")


class ToPose(Arguments):
    x: Metres = Field(description="In metric_map's frame.")
    y: Metres
    yaw_deg: Number | None = Field(None, description="Anticlockwise from x; left out, the way that it was going.")


class Relative(Arguments):
    forward_m: Number = Field(0, ge=-MAX_STEP_M, le=MAX_STEP_M, description="Metres ahead.")
    lateral_m: Number = Field(0, ge=-MAX_STEP_M, le=MAX_STEP_M, description="Metres to the left.")
    yaw_delta_deg: Number = Field(0, ge=-MAX_TURN_DEG, le=MAX_TURN_DEG, description="Degrees to the left.")


class Camera(Arguments):
    yaw_delta_deg: Number = Field(0, description=f"To the left; the sum is held within {MAX_CAMERA_YAW_DEG:g}.")
    pitch_delta_deg: Number = Field(0, description=f"Upwards; the sum is held within {MAX_CAMERA_PITCH_DEG:g}.")


class Target(Arguments):
    query: str = Field(min_length=1, max_length=200, description='Such as "fridge" or "the red cup on the table".')
    operation: str = Field(
        "inspect",
        max_length=40,
        description="What it is for: inspect, navigate, pick or place. Sets required_next_tool.",
    )
    max_results: int = Field(8, ge=1, le=100)
    near: list[Metres] | None = Field(
        None, min_length=2, max_length=3, description="x, y and perhaps z: matches then come nearest first."
    )


class Region(Arguments):
    type: Literal["bbox"]
    value: list[Number] = Field(min_length=4, max_length=4, description="x, y, width, height, in pixels from top left.")


class Candidate(Arguments):
    category: str = Field(min_length=1, max_length=60, description='Its class, such as "cup"; if unsure, "dish".')
    image_region: Region
    source_fixture_id: Id | None = Field(None, description="What it lies on; leave out if unknown.")
    target_fixture_id: Id | None = Field(None, description="Where you mean to take it; leave out if unknown.")
    evidence_note: str | None = Field(None, max_length=MAX_TEXT, description="Kept in the trace.")
    confidence: Number = Field(0.9, ge=0, le=1)


class ToCandidate(Candidate):
    source_observation_id: Id = Field(description="The observation whose image the box is drawn on.")


class Declaration(Arguments):
    observation_id: Id
    candidates: list[Candidate] | None = Field(None, max_length=12, description="Left out, the detector draws them.")


class Thing(Arguments):
    object_id: Id = Field(description="From an observation, a match or the worklist.")


class Expected(Arguments):
    category: str = Field(min_length=1, max_length=60, description="As inspect_visible_object gave it; so the box too.")
    position: list[Metres] = Field(min_length=3, max_length=3, description="The middle of its box: x, y, z.")
    size: list[Annotated[Number, Field(ge=0, le=20)]] = Field(min_length=3, max_length=3)
    yaw: Number = 0
    viewpoint: list[Metres] | None = Field(
        None, min_length=2, max_length=2, description="x, y to look from first: where it was seen, or its door worked."
    )
    search_floor: bool = Field(False, description="If it is not there, look at the floor around the base.")


class Fixture(Arguments):
    fixture_id: Id | None = Field(None, description="A candidate_fixture_id from an earlier reply. Required.")
    candidate_fixture_id: Id | None = Field(None, description="Another name for fixture_id; give one of the two.")

    @model_validator(mode="after")
    def _names_one(self) -> Any:
        if len({self.fixture_id, self.candidate_fixture_id} - {None}) != 1:
            raise ValueError("give one fixture, as fixture_id or as candidate_fixture_id")
        return self

    @property
    def wanted(self) -> str:
        return self.fixture_id or self.candidate_fixture_id or ""


class Ending(Arguments):
    reason: str = Field(min_length=1, max_length=MAX_TEXT, description="What was done or found, and the evidence.")
    object_id: Id | None = Field(None, description="The answer, where an object or a fixture was to be found.")
    count: int | None = Field(None, ge=0, le=10**9, strict=True, description="The answer, where things were counted.")


class Question(Arguments):
    question: str = Field(min_length=1, max_length=MAX_TEXT, description='Such as "How many chairs are there?"')


class Chore(Arguments):
    goal: str = Field(min_length=1, max_length=MAX_TEXT, description='Such as "clear the dining table".')


class Ordered(Arguments):
    order: Order
    memory: Bindings


class Correction(Thing):
    category: str = Field(min_length=1, max_length=60, description='What it really is, such as "vase".')


class Shown(Arguments):
    observation_id: Id | None = Field(None, description="One of the last eight; left out, the latest.")
