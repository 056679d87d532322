"""A scene as plain data: what the mapper publishes, the solver reads and files hold."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from xiao_hei_core.scene.box import Box, Vector

SCENE_VERSION = 2  # version 1 had no frame, and its floor at z = 0
_Extent = Annotated[float, Field(ge=0)]
_Row = tuple[float, float, float, float]
_Channel = Annotated[int, Field(ge=0, le=255)]
RIVAL_SHARE = 0.15  # of the evidence for a thing's kind


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Relation(_Record):
    """The object that holds this stands in `relation` to the object `object_id`."""

    relation: Literal["on", "in", "near"]
    object_id: int


class SceneObject(_Record):
    object_id: int
    label: str = Field(min_length=1)
    position: Vector
    size: tuple[_Extent, _Extent, _Extent]
    yaw: float = 0.0
    color_rgb: tuple[_Channel, _Channel, _Channel] | None = None
    facing: float | None = None  # the direction in which its front points
    confidence: float = 1.0  # that it is there, and of this kind
    label_scores: dict[str, float] = {}  # each likely label's share of the evidence; empty where `label` is certain
    color: str | None = None
    room: str | None = None  # a `Room.room_id`
    relations: tuple[Relation, ...] = ()
    viewpoints: tuple[int, ...] = ()
    sightings: int = 0
    first_seen: float | None = None
    last_seen: float | None = None
    corrected: bool | None = None  # by a person, so that no sighting changes or removes it
    name: str | None = None  # what a person calls it, such as "my mug"

    @cached_property
    def box(self) -> Box:
        return Box(self.position, self.size, self.yaw)

    def changed(self, box: Box | None = None, **fields: object) -> "SceneObject":
        """A copy with another box, or other fields. `model_copy` would keep the box that this one has cached."""
        if box is not None:
            position, size = ([round(float(value), 3) for value in values] for values in (box.position, box.size))
            fields |= {"position": position, "size": size, "yaw": round(box.yaw, 3)}
        return SceneObject.model_validate(dict(self) | fields)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rival_labels(self) -> list[str]:
        """What else it may well be. Empty where its kind is sure."""
        return [label for label, share in self.label_scores.items() if label != self.label and share >= RIVAL_SHARE]


class Room(_Record):
    room_id: str
    name: str  # "kitchen", "bedroom", ...; "room" where nothing tells
    outline: tuple[tuple[float, float], ...] = Field(min_length=3)


class Place(_Record):
    """A spot on the floor that a person has named."""

    name: str = Field(min_length=1)
    position: Vector
    yaw: float = 0.0


class Viewpoint(_Record):
    """A place from which the camera looked."""

    viewpoint_id: int
    position: Vector
    yaw: float
    stamp: float
    room: str | None = None


class Levelled(_Record):
    """How a scene's frame lies in a fixed frame whose z is not up."""

    fixed_frame: str
    from_fixed: tuple[_Row, _Row, _Row, _Row]  # takes a point of the fixed frame to the scene's


class Scene(_Record):
    format: Literal["xiao_hei.scene"] = "xiao_hei.scene"
    version: int = SCENE_VERSION
    detector: str | None = None  # what named the objects; None for true boxes
    frame: str | None = None  # that positions are in; its z is up
    floor_z: float = 0.0
    levelled: Levelled | None = None
    objects: tuple[SceneObject, ...] = ()
    rooms: tuple[Room, ...] = ()
    places: tuple[Place, ...] = ()
    viewpoints: tuple[Viewpoint, ...] = ()
    overruled: tuple[SceneObject, ...] = ()  # as the mapper had them, before a person corrected or deleted them

    @cached_property
    def by_id(self) -> dict[int, SceneObject]:
        return {thing.object_id: thing for thing in self.objects}

    def changed(self, **fields: object) -> "Scene":
        """`model_copy` would keep the objects by id that this one has cached."""
        return Scene.model_validate(dict(self) | fields)
