"""The robot's one memory. Frames go in all the time, whoever commands the base."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, reduce

import shapely

from xiao_hei_core.geometry import Pose2D, invert, moved_pose
from xiao_hei_core.language import Description, rank
from xiao_hei_core.language.talk.knowledge import START, Knowledge
from xiao_hei_core.language.things import kinds_meant
from xiao_hei_core.navigation.grid import OccupancyGrid
from xiao_hei_core.navigation.keep_out import keep_out_of, personal_space
from xiao_hei_core.perception.appearance import Appearance
from xiao_hei_core.perception.mapper import MIN_CONFIDENCE
from xiao_hei_core.perception.pipeline import Perception, Picture
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.box import Box
from xiao_hei_core.scene.graph import with_relations
from xiao_hei_core.scene.lessons import Lesson, taught
from xiao_hei_core.scene.model import Place, Room, Scene, SceneObject
from xiao_hei_core.scene.placing import reported
from xiao_hei_core.scene.vocabulary import household, kind_of
from xiao_hei_core.sensing.frame import WHOLE, Frame
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.base_map import BaseMap, joined_rooms, planning_grid
from xiao_hei_core.world.coverage import Coverage, Lens
from xiao_hei_core.world.destinations import Destinations
from xiao_hei_core.world.drawn_zones import drawn_zones
from xiao_hei_core.world.memory import Memory
from xiao_hei_core.world.objects import LISTED, Objects
from xiao_hei_core.world.waypoints import Waypoints
from xiao_hei_core.zones import Outline

TRAIL_STEP_M, TRAIL_POINTS = 0.1, 20_000
SAME_NOUN = 0.8


class World:
    """All is in the working frame, whose floor is at z = 0."""

    def __init__(
        self, detector: Detector, settings: Settings, lockstep: bool, destinations: Destinations | None = None
    ) -> None:
        self.perception, self.radius = Perception(detector, lockstep, settings.start_from), settings.robot_radius_m
        self.given_zones, self.drawn_zones = settings.keep_out_zones, drawn_zones(settings)
        self.perception.grid.keep_out = keep_out_of(self.zones)
        self.perception.every_frame = settings.detect_every_frame
        self.objects = Objects(self.perception, destinations, self.rooms)
        self.coverage, self.waypoints = Coverage(), Waypoints()
        self.base_map: BaseMap | None = None  # until the robot has outgrown it
        self.pose = Pose2D(0.0, 0.0)  # where the base is, or was last known to be
        self.trail: deque[Pose2D] = deque(maxlen=TRAIL_POINTS)
        self.frame: Frame | None = None  # the newest that was taken
        self.lens: Lens | None = None  # of the camera at rest
        self.held: SceneObject | None = None  # as it was before it was picked up
        self.open_doors: dict[int, SceneObject] = {}
        self.door_stances: dict[int, Pose2D] = {}  # from where each door was worked
        self.unseen: list[str] = []  # what a search could not get to, in words, until a caller takes the list
        self.avoids_people = True  # whether ways are planned round those who have been seen
        self.fresh_from = -math.inf  # on the robot's clock: what was last seen before this may have moved
        self.swept_at: float | None = None  # when exploring last ran out of places to look at
        self.start: Pose2D | None = None
        self.memory, self._noted = Memory.load(settings.start_from), self.perception.atlas.earlier
        self.looks: dict[int, tuple[float, list[Appearance]]] = {}  # when each thing was looked at, and how it looked
        tracks = self.perception.mapper.tracks
        tracks.next_id = max(tracks.next_id, self.memory.next_id)
        self._room_names: list[Lesson] = []
        self._amended = Scene(), -1, Scene()  # the mapper's scene, the objects' version, and what came of them
        self._detector, self._named_rooms = detector, tuple[Room, ...]()
        self._trail_in, self._people = self.perception.atlas.settled, list[Box]()

    @property
    def grid(self) -> OccupancyGrid:
        return self.perception.grid

    @property
    def zones(self) -> tuple[Outline, ...]:
        """All that the base keeps out of, in the frame of goals."""
        return (*self.given_zones, *self.drawn_zones)

    def take_in(self, pose: Pose2D | None, frame: Frame | None) -> list[Picture]:
        """Offer a frame to the detector, and fuse what that has finished."""
        self.frame, pictures = frame or self.frame, self.perception.step(frame)
        for picture in pictures:
            if picture.view.frame.region == WHOLE:
                self.coverage.add(picture.view)
            self.objects.note(picture)
        self._move_trail()
        if pictures and self.avoids_people:
            self._note_people()
        if pose is not None:
            self.pose, self.start = pose, self.start or pose
            if not self.trail or pose.distance_to(self.trail[-1]) >= TRAIL_STEP_M:
                self.trail.append(pose)
        return pictures

    def look_for(self, nouns: Iterable[str]) -> None:
        """Add those that no household label answers to, and look for them in what has been seen already."""
        nouns = list(nouns)
        self.perception.sought = {*nouns, *(kind.label for noun in nouns for kind in kinds_meant(noun))}
        self.perception.look_for(filter(_is_new, nouns))

    def note_unseen(self, what: str, room_id: str | None, cause: Exception) -> None:
        where = f"the {room_id}".replace("_", " ") if room_id else "the home"
        self.unseen.append(f"{what} in {where} could not be looked at ({cause})")

    def use_base_map(self, base: BaseMap) -> None:
        base.grid.keep_out, kept = self.grid.keep_out, self.perception.mapper.kept_rooms
        self.base_map = BaseMap(base.grid, kept.on_plan(base.rooms)) if kept.rooms else base
        self._named_rooms = self.base_map.rooms
        self.objects.changed()

    def grids(self) -> tuple[OccupancyGrid, ...]:
        """To plan on, likeliest first: what was seen standing in a passage may since have been carried off."""
        base = self.base_map
        return (self.grid,) if base is None else (planning_grid(self.grid, base.grid), base.grid)

    def rooms(self) -> Sequence[Room]:
        found = self._named_rooms if self.base_map else joined_rooms(self._named_rooms, self.perception.scene().rooms)
        return reduce(taught, self._room_names, Scene(rooms=tuple(found))).rooms if self._room_names else found

    def room_at(self, xy: Sequence[float]) -> Room | None:
        point = shapely.Point(xy[0], xy[1])
        return min(self.rooms(), key=lambda room: shapely.Polygon(room.outline).distance(point), default=None)

    def gap_to(self, thing: SceneObject) -> float:
        """From the base's middle to its footprint; infinite through a wall."""
        if self.base_map is not None and self.room_at(self.pose) != self.room_at(thing.position):
            return math.inf
        return thing.box.gap_to(self.pose)

    def scene(self, least: float = MIN_CONFIDENCE) -> Scene:
        """The frozen picture. Under the usual confidence it also has what the tools list from one glimpse."""
        if least >= MIN_CONFIDENCE and not self._named_rooms:
            mapped, version = self.perception.scene(), self.objects.version
            if self._amended[0] is not mapped or self._amended[1] != version:
                self._amended = mapped, version, reduce(taught, self._room_names, self.objects.amended(mapped))
            return self._amended[2]
        return self.objects.scene(least, self._detector.name)

    def knowledge(self, now: float) -> Knowledge:
        """For an answer. What has changed since the last is noted first."""
        if not self.perception.atlas.moving:
            before, scene = self._noted, self.scene()
            # What the mapper has only come to doubt has not gone.
            doubted = (o for o in before.objects if o.object_id in self.objects.all().keys() - scene.by_id.keys())
            self._noted = scene.changed(objects=(*scene.objects, *doubted))
            for lesson in self.memory.update(before, self._noted, self.ages(now)):
                self.learn(lesson)
            self.memory.mapped |= self.swept_at is not None
        scene = self.scene()
        stale = frozenset(each.object_id for each in scene.objects if not self.is_fresh(each))
        if (start := self.start) is not None and all(each.name != START for each in scene.places):
            scene = scene.changed(places=(*scene.places, Place(name=START, position=(*start[:2], 0), yaw=start.yaw)))
        return replace(self.memory.knowledge(scene, self.ages(now), stale), pose=self.start and self.pose)

    def learn(self, lesson: Lesson) -> None:
        objects, thing = self.objects, lesson.thing
        self.memory.note(lesson, self.scene())
        if lesson.kind == "room":
            self._room_names = [*(each for each in self._room_names if each.at != lesson.at), lesson]
        elif thing is None:
            mapper = self.perception.atlas.editable()
            mapper.name_places(taught(Scene(places=mapper.places), lesson).places)
        elif lesson.kind == "name":
            objects.call(thing, lesson.word)
        elif lesson.kind == "label":
            objects.correct(thing, lesson.word or thing.label)
        elif lesson.kind == "remove":
            self.perception.atlas.editable().overrule(thing)
        else:
            self.perception.atlas.editable().confirm(thing)
        objects.changed()

    def is_fresh(self, thing: SceneObject) -> bool:
        seen = self.objects.last_seen(thing)
        return seen is not None and seen >= self.fresh_from

    def reported(self) -> Scene:
        """With its relations, in the robot's own frame or the levelled one that it names."""
        return reported(with_relations(self.scene()), self.perception.placement)

    def ages(self, now: float) -> dict[int, float]:
        """Seconds since each object was seen, if that was in this run."""
        seen = {each.object_id: self.objects.last_seen(each) for each in self.scene().objects}
        return {number: max(0.0, now - stamp) for number, stamp in seen.items() if stamp is not None}

    def _note_people(self) -> None:
        tracks = self.perception.mapper.believed(LISTED)
        people = [each.belief.box for each in tracks if kind_of(each.belief.label).alive]
        if people != self._people or (people and self.grid.personal_space is None):
            self._people, self.grid.personal_space = people, personal_space([each.footprint for each in people])

    def _move_trail(self) -> None:
        was, now = self._trail_in, self.perception.atlas.settled
        if now is not was:
            motion = now.matrix @ invert(was.matrix)
            moved = [moved_pose(motion, pose) for pose in self.trail] if now.epoch == was.epoch else []
            self.trail, self._trail_in = deque(moved, TRAIL_POINTS), now
            self.objects.changed()


@lru_cache
def _is_new(noun: str) -> bool:
    """Whether no household label answers to a noun, as "sofa" does to "couch" and "desk" to "table"."""
    labels = enumerate(household())
    one_of_each = [SceneObject(object_id=n, label=label, position=(n, 0, 1), size=(1, 1, 1)) for n, label in labels]
    ranking = rank(Description(noun=noun), Scene(objects=tuple(one_of_each)))
    return not ranking or ranking[0].score < SAME_NOUN
