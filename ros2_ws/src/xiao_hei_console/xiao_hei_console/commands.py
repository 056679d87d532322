"""What a page may ask for, beside stop and resume, and how each is carried out on the robot's thread."""

from typing import Annotated, Literal

import numpy as np
import shapely
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

from xiao_hei_console.glance import Survey
from xiao_hei_core.agent import Agent
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language import Description, Query, Step
from xiao_hei_core.language.parser import MAX_CHARACTERS
from xiao_hei_core.language.query import ANYTHING
from xiao_hei_core.language.talk.reading import MAX_NAME_CHARACTERS
from xiao_hei_core.language.talk.teaching import label_of
from xiao_hei_core.language.talk.wording import a, as_told, sentence, the, the_room
from xiao_hei_core.saved import SavedHome
from xiao_hei_core.scene.lessons import Lesson, middle_of
from xiao_hei_core.scene.model import Room, SceneObject
from xiao_hei_core.zones import FARTHEST_M, MAX_CORNERS, read_zones

NEAR_A_POINT_M = 0.5
Home = Agent | SavedHome


def _one_line(name: str) -> str:
    if not name.isprintable() or (name and not any(map(str.isalnum, name))):
        raise ValueError("write it on one line, with a letter or a digit in it")
    return " ".join(name.split())


_Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=MAX_NAME_CHARACTERS), AfterValidator(_one_line)
]
_Metres = Annotated[float, Field(ge=-FARTHEST_M, le=FARTHEST_M)]
_Point = tuple[_Metres, _Metres]


class _Command(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Say(_Command):
    do: Literal["say"]
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CHARACTERS)]


class Go(_Command):
    """To one of the three."""

    do: Literal["go"]
    object_id: int | None = None
    room_id: str | None = None
    at: _Point | None = None

    def run(self, home: Home, survey: Survey) -> None:
        robot = _robot(home)
        if self.object_id is not None:
            thing = _thing(survey, self.object_id)
            step = Step(action="go_near", places=(Description(noun=ANYTHING, among=(thing.object_id,)),))
            robot.take_up(Query(type="instruction_following", text=f"Go to {the(thing)}.", legs=(step,)))
        elif self.room_id is not None:
            room = _room(survey, self.room_id)
            robot.go_to(shapely.Polygon(room.outline).buffer(0), the_room(room.name))
        elif self.at is not None:
            robot.go_to(shapely.Point(self.at).buffer(NEAR_A_POINT_M), "the chosen spot")
        else:
            raise InputError("give an object_id, a room_id or a point `at`")


class Steer(_Command):
    do: Literal["cancel", "explore"]

    def run(self, home: Home, survey: Survey) -> str:
        if self.do == "explore":
            _robot(home).explore()
            return "I'll look round the whole home."
        _robot(home).cancel()
        return "I've called that off."


class NameRoom(_Command):
    do: Literal["name_room"]
    room_id: str
    name: Annotated[_Name, Field(min_length=1)]

    def run(self, home: Home, survey: Survey) -> str:
        room = _room(survey, self.room_id)
        home.teach(Lesson("room", self.name, at=middle_of(room)))
        return f"I'll call {the_room(room.name)} {the_room(self.name)} from now on."


class NamePlace(_Command):
    """An empty name forgets the place that is there."""

    do: Literal["name_place"]
    at: _Point
    name: _Name

    def run(self, home: Home, survey: Survey) -> str:
        home.teach(Lesson("place", self.name or None, at=Pose2D(*self.at)))
        return f"I'll call that spot {the_room(self.name)}." if self.name else "I've forgotten that spot."


class Teach(_Command):
    """An empty name takes the name away."""

    do: Literal["name", "label", "remove"]
    object_id: int
    name: _Name = ""

    def run(self, home: Home, survey: Survey) -> str:
        thing = _thing(survey, self.object_id)
        if self.do == "remove":
            home.teach(Lesson("remove", thing=thing))
            return f"I've taken {the(thing)} off my map."
        if self.do == "name":
            home.teach(Lesson("name", self.name or None, thing))
            return sentence(f"{the(thing)} is {as_told(self.name)}" if self.name else "it has no name now")
        if not self.name:
            raise InputError("say what it is")
        home.teach(Lesson("label", label := label_of(self.name.lower()), thing))
        return f"I'll remember that {the(thing)} is {a(label)}."


class DrawZone(_Command):
    do: Literal["draw_zone"]
    corners: Annotated[list[_Point], Field(min_length=3, max_length=MAX_CORNERS)]

    def run(self, home: Home, survey: Survey) -> str:
        corners = survey.placement.floor_to_goal_frame(np.array(self.corners)).round(3).tolist()
        try:
            home.draw_zones(read_zones([*survey.drawn_zones, corners]))
        except ValueError as error:
            raise InputError(str(error)) from None
        return "I'll keep out of there."


class DeleteZone(_Command):
    """By its `zone_id`, and not by its place in a list that another page may have changed."""

    do: Literal["delete_zone"]
    zone_id: str

    def run(self, home: Home, survey: Survey) -> str:
        kept = [each for each in survey.drawn_zones if zone_id(each) != self.zone_id]
        if len(kept) == len(survey.drawn_zones):
            raise InputError("that zone is gone already, or comes from the settings")
        home.draw_zones(kept)
        return "I may go there again."


Command = Say | Go | Steer | NameRoom | NamePlace | Teach | DrawZone | DeleteZone
COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


def zone_id(corners: tuple[tuple[float, float], ...]) -> str:
    return f"{hash(corners) % 2**48:x}"  # floats hash alike in every process


def _robot(home: Home) -> Agent:
    if not isinstance(home, Agent):
        raise InputError("there is no robot here; this is only its map")
    return home


def _thing(survey: Survey, object_id: int) -> SceneObject:
    if (thing := survey.scene.by_id.get(object_id)) is None:
        raise InputError("that object is no longer on my map")
    return thing


def _room(survey: Survey, room_id: str) -> Room:
    for room in (each for each in survey.scene.rooms if each.room_id == room_id):
        return room
    raise InputError("my rooms have changed meanwhile; choose it again")
