"""What the tools keep between calls, beside the agent's world: the ids, pictures and steps that an agent was given."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from household_mcp_bridge.contract import Goal, Refusal, Step
from xiao_hei_core.agent import Agent
from xiao_hei_core.executive.bindings import Bindings
from xiao_hei_core.perception.pipeline import Picture
from xiao_hei_core.ports import Arm, ArmAction, Detector, Robot
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.settings import Settings
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.base_map import BaseMap

FLOOR = SceneObject(object_id=-1, label="floor", position=(0, 0, 0), size=(0, 0, 0))  # as a place to put things


@dataclass(frozen=True)
class Rig:
    """What a host hands to the tools."""

    robot: Robot
    detector: Detector
    wait: Callable[[], None]  # lets the time between two ticks pass
    arm: Arm | None = None
    base_map: Callable[[], BaseMap | None] = lambda: None  # asked once, when the robot is first ready
    lockstep: bool = False  # whether time stands still outside `wait`
    held: Callable[[], bool] = lambda: False  # whether an operator has ordered the robot to keep still


@dataclass(eq=False)
class Observation:
    picture: Picture
    labelled: bool  # whether the agent has been told all that the detector named
    drawn: set[tuple[str, tuple[float, ...]]] = field(default_factory=set)  # the agent's categories and boxes


class Session:
    def __init__(self, agent: Agent, rig: Rig, goal: Goal, settings: Settings) -> None:
        self.agent, self.rig, self.goal, self.settings = agent, rig, goal, settings
        self.world, self.control, self.objects = agent.world, agent.control, agent.world.objects
        self.at: SceneObject | None = None  # what the base last drove up to, until it drives on
        self.follow_up: Step | None = None  # the call that the last one leads to
        self.outcomes: dict[int, Json] = {}  # for things that were put away or given up
        self.refused_by: set[tuple[int, int]] = set()  # things, and fixtures that would not take them
        self.failures = Counter[int]()  # of the arm, by object
        self.observations: dict[str, Observation] = {}  # the latest, on which boxes may still be drawn
        self.observed = self.adjustments = 0
        self.observed_at = 0  # `control.actions` at the latest observation
        self.drawn: set[int] = set()  # the objects that the agent has boxed itself
        self.waypoint_of: dict[int, str] = {}  # where each object was first observed
        self.answered = False  # an open-ended goal may have been met
        self.undone: dict[str, list[str]] = {}  # by each chore that was handed over: what its latest try left
        self.memory = Bindings()  # so that "the cup" is the same cup from one goal to the next
        self.meanwhile: Callable[[], Json] | None = None  # for the replies of a call that hands back often
        self.unsaved = False  # such a call waits until its caller has had one

    @property
    def cleaning(self) -> bool:
        return self.goal.intent == "cleanup"

    def can(self, action: ArmAction) -> bool:
        return self.goal.intent != "map-build" and self.control.can(action)

    def require(self, action: ArmAction) -> None:
        if self.goal.intent == "map-build":
            raise Refusal("blocked_capability", "A map build moves nothing. Go on with the waypoints.")
        if not self.can(action):
            raise Refusal("blocked_capability", f"This robot has no arm that can {action}. Report that, and call done.")

    def is_at(self, thing: SceneObject) -> bool:
        return self.at is not None and self.at.object_id == thing.object_id

    def just_shown(self) -> set[int]:
        """The ids in the latest observation, if the robot has done nothing since."""
        latest = self.observations.get(f"obs_{self.observed}")
        return latest.picture.shown if latest and self.control.actions == self.observed_at else set()

    def public_id(self, thing: SceneObject) -> str:
        prefix = "fixture" if self.objects.is_fixture(thing) else "object"
        return "floor" if thing is FLOOR else f"{prefix}_{thing.object_id}"

    def find(self, public_id: str) -> SceneObject | None:
        number = number_of(public_id)
        return None if number is None else self.objects.all().get(number)

    def known(self, public_id: str) -> SceneObject:
        if (thing := self.find(public_id)) is None:
            hint = f"{public_id!r} is not in the scene graph. Take ids from the latest observation or target query."
            raise Refusal("stale_reference", hint, Step("observe", {}))
        return thing

    def settle(self, thing: SceneObject, state: str, **details: str) -> None:
        entry = {"object_id": f"object_{thing.object_id}", "category": thing.label, "state": state}
        self.outcomes[thing.object_id] = entry | details

    def whereabouts(self) -> Json:
        pose = self.world.pose
        stop, room = self.world.waypoints.here(pose), self.world.room_at(pose)
        return {
            "robot_pose": {"x": round(pose.x, 2), "y": round(pose.y, 2), "yaw": round(pose.yaw, 2)},
            "waypoint_id": stop and stop.waypoint_id,
            "current_room_id": room and room.room_id,
        }


def number_of(public_id: str) -> int | None:
    found = re.fullmatch(r"(?:object_|fixture_)?(\d{1,9})", public_id, re.ASCII)
    return int(found[1]) if found else None
