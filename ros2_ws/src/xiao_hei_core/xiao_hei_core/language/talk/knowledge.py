"""What an answer is made from: a scene, and how far it can be trusted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.scene.lessons import room_at
from xiao_hei_core.scene.model import Room, Scene, SceneObject

START = "start"  # the name of the place where a robot first stood
SURE_CONFIDENCE, SURE_SHARE = 0.7, 0.6  # that a thing is there, and of its label


class Change(BaseModel, frozen=True):
    kind: Literal["moved", "new", "gone"]
    thing: SceneObject  # as it is now, or was last
    place: str  # in words, such as "on the desk in the bedroom"
    was: str = ""  # where it moved from
    at: float  # when it was noticed, in seconds since 1970


@dataclass(frozen=True)
class Knowledge:
    """The defaults are those of a saved scene, which is taken at its word."""

    scene: Scene
    pose: Pose2D | None = None  # of a robot
    ages: Mapping[int, float] = field(default_factory=dict)  # seconds since each object was seen, where that is known
    stale: frozenset[int] = frozenset()  # what may have moved since
    changes: Sequence[Change] | None = None  # oldest first; None with no earlier day to compare to
    now: float = 0.0  # on the clock of `changes`
    taught: Mapping[str, str] = field(
        default_factory=dict
    )  # the kind of each named thing, even one that is not in sight
    partial: bool = False  # the home was not seen through when it had to be

    @property
    def here(self) -> Pose2D | None:
        """Where the robot is, or last looked from."""
        last = self.scene.viewpoints[-1] if self.scene.viewpoints else None
        return self.pose or (Pose2D(last.position[0], last.position[1], last.yaw) if last else None)

    @property
    def this_room(self) -> Room | None:
        return self.here and room_at(self.scene, self.here)

    def is_sure_of(self, thing: SceneObject) -> bool:
        return thing.object_id not in self.stale and not is_doubtful(thing)


def is_doubtful(thing: SceneObject) -> bool:
    return thing.confidence < SURE_CONFIDENCE or thing.label_scores.get(thing.label, 1) < SURE_SHARE
