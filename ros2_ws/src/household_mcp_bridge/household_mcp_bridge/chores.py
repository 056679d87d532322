"""The state of the hand, what is out of place, where it should go, and the next step towards that."""

import math
from collections import Counter

from household_mcp_bridge.contract import Goal, Step
from household_mcp_bridge.inventory import FLOOR_M, Inventory
from household_mcp_bridge.motion import Motion
from xiao_hei_core.scene.model import SceneObject
from xiao_hei_core.user_files import Json
from xiao_hei_core.world.destinations import Destinations, among
from xiao_hei_core.world.waypoints import Sweep

FLOOR = SceneObject(object_id=-1, label="floor", position=(0, 0, 0), size=(0, 0, 0))  # the last resort
MAY_BE = 0.2  # with this share of the evidence for a fitting name, a support is left its things
ORNAMENT = 0.25  # and with this share for names that have no place, a thing is left where it stands
ON_THE_WALL_M = 1.1  # a cupboard that starts higher is no counter
SECOND_CHOICE_M = 6.0  # the detour that a preferred fixture is worth
DOUBT_M = 30.0  # and that a sure one is worth


class Chores:
    def __init__(
        self, goal: Goal, destinations: Destinations, inventory: Inventory, sweep: Sweep, motion: Motion
    ) -> None:
        self.held: SceneObject | None = None  # as it was before it was picked up
        self.at: SceneObject | None = None  # what the base last drove up to, until it drives on
        self.reached_for: SceneObject | None = None  # what the hand was last sent to
        self.opened: dict[int, SceneObject] = {}
        self.settled: dict[int, Json] = {}  # things that were put away or given up, and how
        self.ruled_out: set[tuple[int, int]] = set()  # things, and fixtures that would not take them
        self.checked: set[int] = set()  # fixtures that a look from near has borne out
        self.unusable: set[int] = set()  # fixtures that neither base nor arm could get to
        self.slips = Counter[int]()
        self._goal, self._destinations, self._inventory = goal, destinations, inventory
        self._sweep, self._motion = sweep, motion

    @property
    def still_looking(self) -> bool:
        """Whether the run is bound to bring more observations."""
        if self._goal.intent == "open-ended":
            return False
        by_camera = self._goal.lane != "world-public-labels"
        return bool(self._sweep.unvisited() or (by_camera and self._sweep.lacking_headings()))

    def fixture_id(self, fixture: SceneObject) -> str:
        return "floor" if fixture is FLOOR else f"fixture_{fixture.object_id}"

    def is_at(self, thing: SceneObject) -> bool:
        return self.at is not None and self.at.object_id == thing.object_id

    def settle(self, thing: SceneObject, state: str, **details: str) -> None:
        entry = {"object_id": f"object_{thing.object_id}", "category": thing.label, "state": state}
        self.settled[thing.object_id] = entry | details

    def out_of_place(self, thing: SceneObject) -> bool:
        group = self._destinations.group_of(thing.label)
        if group is None or not self._inventory.is_portable(thing) or self._may_be_an_ornament(thing):
            return False
        if self._in_one_of(thing, group.not_in):
            return True
        under = (fixture.label_scores | {fixture.label: 1.0} for fixture in self._inventory.supports(thing))
        return not any(share >= MAY_BE and among(name, group.fixtures) for one in under for name, share in one.items())

    def _may_be_an_ornament(self, thing: SceneObject) -> bool:
        """Even from near. To carry off someone's vase is worse than to leave a bowl."""
        number, inventory = thing.object_id, self._inventory
        if number not in inventory.confirmed or number in inventory.vouched or thing.box.bottom <= FLOOR_M:
            return False
        others = (share for name, share in thing.label_scores.items() if self._destinations.group_of(name) is None)
        return sum(others) > ORNAMENT

    def mess(self) -> list[SceneObject]:
        """What has been seen in this run to lie out of place, nearest first."""
        pose, inventory = self._motion.pose(), self._inventory
        lying = (thing for thing in inventory.scene.objects if thing.object_id in inventory.sources)
        found = [thing for thing in lying if thing.object_id not in self.settled and self.out_of_place(thing)]
        return sorted(found, key=lambda thing: (not self.is_at(thing), pose.distance_to(thing.position)))

    def pending(self) -> list[SceneObject]:
        """What a cleanup must still deal with. Once the sweep is over, a thing with nowhere to go is left."""
        if self._goal.intent != "cleanup" or not self._motion.can("pick"):
            return []
        return [thing for thing in self.mess() if self.still_looking or self.fitting(thing)]

    def ready(self, thing: SceneObject) -> bool:
        """Whether to fetch it now. What it lies on may yet turn out to be its place, until that has been seen."""
        placed = thing.box.bottom <= FLOOR_M or self._inventory.supports(thing) or not self.still_looking
        return bool(placed and self.fitting(thing))

    def allows(self, thing: SceneObject, fixture: SceneObject) -> bool:
        group = self._destinations.group_of(thing.label)
        if group is None or not among(fixture.label, group.fixtures) or fixture.box.bottom > ON_THE_WALL_M:
            return False
        return not self._in_one_of(fixture, group.not_in)

    def _in_one_of(self, thing: SceneObject, rooms: tuple[str, ...]) -> bool:
        return any(room.room_id == thing.room and among(room.name, rooms) for room in self._inventory.scene.rooms)

    def fitting(self, thing: SceneObject) -> list[SceneObject]:
        """The known fixtures that the policy allows, best first. Doubtful ones wait for the end of the sweep."""
        group, inventory, patient = self._destinations.group_of(thing.label), self._inventory, self.still_looking
        if group is None:
            return []

        def cost(fixture: SceneObject) -> float:
            doubt = 1 - fixture.confidence * fixture.label_scores.get(fixture.label, 1.0)
            second = not among(fixture.label, group.preferred)
            return math.dist(fixture.position, thing.position) + SECOND_CHOICE_M * second + DOUBT_M * doubt

        allowed = [
            fixture
            for fixture in inventory.fixtures
            if self.allows(thing, fixture) and (thing.object_id, fixture.object_id) not in self.ruled_out
            if fixture.object_id not in self.unusable
            if inventory.is_sure(fixture) or not patient or self.is_at(fixture)
        ]
        return sorted(allowed, key=lambda fixture: (not self.is_at(fixture), cost(fixture)))

    def options(self, thing: SceneObject) -> list[SceneObject]:
        """Where a held thing may go. With no fitting fixture left to find: back where it was, or else the floor."""
        if (fitting := self.fitting(thing)) or self.still_looking:
            return fitting
        supports = self._inventory.supports(thing) if thing.box.bottom > FLOOR_M else []
        under = [fixture for fixture in supports if fixture in self._inventory.fixtures][:1]
        return [fixture for fixture in under if (thing.object_id, fixture.object_id) not in self.ruled_out] or [FLOOR]

    def option(self, fixture: SceneObject) -> Json:
        return {
            "candidate_fixture_id": self.fixture_id(fixture),
            "candidate_fixture_category": fixture.label,
            "recommended_tool": self._destinations.placing_tool(fixture.label),
        }

    def step_at(self, fixture: SceneObject) -> Step:
        """The next call of the chain that puts the held thing at a fixture, and leaves its door shut."""
        arguments, is_open = {"fixture_id": self.fixture_id(fixture)}, fixture.object_id in self.opened
        if not self.is_at(fixture):
            return Step("navigate_to_receptacle", arguments)
        if self.held is None:
            return Step("close_receptacle", arguments)
        if among(fixture.label, self._destinations.opens) and not is_open:
            return Step("open_receptacle", arguments)
        return Step(self._destinations.placing_tool(fixture.label), arguments)

    def next_step(self) -> Step | None:
        """None if there is nothing to do, or more must be seen first."""
        options = [] if self.held is None else self.options(self.held)
        if options:
            return self.step_at(options[0])
        if self.held is not None:
            return None
        for fixture in self.opened.values():
            return self.step_at(fixture)
        for thing in filter(self.ready, self.pending()):
            return Step(
                "pick" if self.is_at(thing) else "navigate_to_object", {"object_id": f"object_{thing.object_id}"}
            )
        return None
