"""Every object that the robot has any sign of, and what looks from near, the hand and people have settled."""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.perception.mapper import in_rooms
from xiao_hei_core.perception.naming import loose_shares
from xiao_hei_core.perception.pipeline import Perception, Picture
from xiao_hei_core.perception.records import described
from xiao_hei_core.perception.rooms import room_ids
from xiao_hei_core.perception.track import Track
from xiao_hei_core.scene.model import Room, Scene, SceneObject
from xiao_hei_core.scene.vocabulary import SMALL_M, UNNAMED, kind_of
from xiao_hei_core.world.destinations import Destinations, load_destinations

FAINT, LISTED, SURE = 0.005, 0.3, 0.6  # confidences: to be considered at all, to be named to an agent, to be acted on
HIGHEST_M = 1.5  # the highest underside of what a hand might take
HANGING_M = 0.4  # what is taller than this, slender and off the floor hangs on a rail
SEEN_AGAIN = 3  # pictures; fewer may be of something else in its place
SAME_THING_M, SAME_FURNITURE_IOU = 0.06, 0.25


class Objects:
    def __init__(
        self, perception: Perception, destinations: Destinations | None, rooms: Callable[[], Sequence[Room]]
    ) -> None:
        self.destinations = destinations or load_destinations()
        self.seen_from: dict[int, Pose2D] = {}  # for those seen in this run: first, or when they were confirmed
        self.rejected: list[SceneObject] = []  # small things that a look from near did not find
        self.names = {each.object_id: each.name for each in perception.atlas.earlier.objects if each.name}
        self.moved: set[int] = set()  # by the hand
        self.version = 0  # rises with every change
        self._perception, self._rooms = perception, rooms
        self._not_named: defaultdict[int, set[str]] = defaultdict(set)  # labels that a look from near has ruled out
        self._described: dict[tuple[Track, int, float], SceneObject] = {}
        self._all: dict[int, SceneObject] | None = None
        self._pinned: set[int] = set()
        self._scenes: dict[float, Scene] = {}
        self._seen_at: dict[int, float] = {}
        self._sightings = Counter[int]()  # in this run
        self._latest = 0.0  # the stamp of the newest picture

    def changed(self) -> None:
        self._all, self._scenes, self.version = None, {}, self.version + 1

    def note(self, picture: Picture) -> None:
        for object_id in picture.shown:
            self.seen_from.setdefault(object_id, Pose2D(*picture.view.eye[:2].tolist()))
            self._seen_at[object_id] = max(picture.view.frame.stamp, self._seen_at.get(object_id, -math.inf))
        self._sightings.update(picture.shown)
        self._latest = max(self._latest, picture.view.frame.stamp)
        self.changed()

    def all(self) -> dict[int, SceneObject]:
        """By id, however faint. A small thing is named without regard to where it lies."""
        if self._all is None:
            tracks, earlier, self._described = self._perception.mapper.believed(FAINT), self._described, {}
            for track in tracks:
                key = track, track.sightings, track.misses
                self._described[key] = earlier.get(key) or self._describe(track)
            things = [self._renamed(thing) for thing in self._described.values()]
            things = list(in_rooms(things, room_ids(self._rooms(), [each.position for each in things])))
            self._all, self._pinned = (
                {each.object_id: each for each in things},
                {t.object_id for t in tracks if t.pinned},
            )
        return self._all

    def scene(self, least: float, detector: str) -> Scene:
        if least not in self._scenes:
            mapper, rooms = self._perception.mapper, tuple(self._rooms())
            self._scenes[least] = Scene(
                detector=detector,
                objects=tuple(thing for thing in self.all().values() if thing.confidence >= least),
                rooms=rooms,
                viewpoints=in_rooms(mapper.viewpoints, room_ids(rooms, [each.position for each in mapper.viewpoints])),
                overruled=mapper.overruled,
                places=mapper.places,
            )
        return self._scenes[least]

    def amended(self, scene: Scene) -> Scene:
        """The mapper's scene with the names that people have given, and without those that a look has ruled out."""
        things = tuple(each for each in map(self._renamed, scene.objects) if each.label != UNNAMED)
        return (
            scene
            if all(map(operator.is_, things, scene.objects)) and len(things) == len(scene.objects)
            else scene.changed(objects=things)
        )

    def call(self, thing: SceneObject, name: str | None) -> None:
        """No two things have one name."""
        self.names = {number: each for number, each in self.names.items() if each != name and number != thing.object_id}
        self.names |= {thing.object_id: name} if name else {}
        self.changed()

    def last_seen(self, thing: SceneObject) -> float | None:
        """On the robot's clock. None for what is known only from an earlier run."""
        if thing.object_id in self._perception.atlas.earlier.by_id and self._sightings[thing.object_id] < SEEN_AGAIN:
            return None
        return self._seen_at.get(thing.object_id, thing.last_seen)

    def note_seen(self, thing: SceneObject) -> None:
        """From near, and beyond doubt."""
        self._seen_at[thing.object_id] = self._latest
        self._sightings[thing.object_id] += SEEN_AGAIN

    def is_confirmed(self, thing: SceneObject) -> bool:
        return self.all().get(thing.object_id) is not None and thing.object_id in self._pinned

    def is_sure(self, thing: SceneObject) -> bool:
        return self.is_confirmed(thing) or min(thing.confidence, thing.label_scores.get(thing.label, 1.0)) >= SURE

    def is_fixture(self, thing: SceneObject) -> bool:
        return self.destinations.is_fixture(thing.label)

    def is_portable(self, thing: SceneObject) -> bool:
        box = thing.box
        hangs = box.bottom > HANGING_M and box.size[2] > max(HANGING_M, 1.5 * max(box.size[:2]))
        fixed = self.is_fixture(thing) or kind_of(thing.label).place == "wall"
        small = max(box.size) <= SMALL_M or self.destinations.group_of(thing.label) is not None
        return small and not fixed and not hangs and box.bottom <= HIGHEST_M

    def at(self, thing: SceneObject) -> list[SceneObject]:
        """What the map has in the place of a thing that was known earlier, by whatever id. The best fit is first."""
        if not self.is_portable(thing):
            found = [each for each in self.all().values() if each.label == thing.label]
            found = [each for each in found if each.box.iou(thing.box) > SAME_FURNITURE_IOU]
        else:
            found = [each for each in self.all().values() if self._is_same_thing(each, thing)]
        return sorted(found, key=lambda o: (o.object_id != thing.object_id, math.dist(o.position, thing.position)))

    def confirm(self, thing: SceneObject, pose: Pose2D, replacing: Sequence[SceneObject] = ()) -> SceneObject:
        """File a thing as it is given, under the id of the first that it replaces. A person's correction stands."""
        number = next((each.object_id for each in replacing), thing.object_id)
        if not replacing and (number < 0 or number in self.all()):
            number = self.new_id()
        thing = next((each for each in replacing if each.corrected), thing.changed(object_id=number, confidence=1.0))
        for each in replacing:
            if not each.corrected:
                self.forget(each)
        if thing not in replacing or not thing.corrected:
            self._perception.atlas.editable().confirm(thing)
        self.seen_from[thing.object_id] = pose
        self.note_seen(thing)
        self.changed()
        return self.all()[thing.object_id]

    def correct(self, thing: SceneObject, label: str) -> SceneObject:
        """What a person or an agent says that it is. No sighting changes that."""
        self._perception.atlas.editable().confirm(thing.changed(label=label, confidence=1.0, corrected=True))
        self._not_named.pop(thing.object_id, None)
        self.changed()
        return self.all()[thing.object_id]

    def forget(self, thing: SceneObject) -> None:
        self._perception.atlas.editable().forget(thing.object_id)
        self._not_named.pop(thing.object_id, None)
        self.changed()

    def reject(self, thing: SceneObject) -> None:
        """A look from near did not bear it out. Furniture is there all the same, under another of its names."""
        known = self.all().get(thing.object_id)
        if self.is_portable(thing):
            self.rejected.append(thing)
        if known is None or (known.corrected and not self.is_portable(thing)):
            return
        if self.is_portable(thing) or not known.label_scores.keys() - {thing.label}:
            return self.forget(thing)
        self._not_named[thing.object_id].add(thing.label)
        self.changed()

    def new_id(self) -> int:
        tracks = self._perception.mapper.tracks
        tracks.next_id += 1
        return tracks.next_id - 1

    def _is_same_thing(self, known: SceneObject, thing: SceneObject) -> bool:
        apart, reach = math.dist(known.position, thing.position), max(SAME_THING_M, max(thing.size[:2]) / 2)
        if apart > reach or max(known.size) > 2 * max(SAME_THING_M, *thing.size) or self.is_fixture(known):
            return False
        if known.object_id in self._pinned:  # a little aside, or under another name, it is another thing
            return known.label == thing.label and (known.object_id == thing.object_id or apart <= reach / 3)
        return known.label == thing.label or apart <= reach / 2

    def _describe(self, track: Track) -> SceneObject:
        thing, seen = described(track), track.belief.seen
        if track.record or max(seen.size) > SMALL_M or len(track.scores) < 2:
            return thing
        labels = loose_shares(track.mean_scores, seen)
        label = next(iter(labels))
        if not (kind_of(label).may_be_small or kind_of(thing.label).may_be_small):
            return thing
        return thing.changed(None if label == thing.label else seen, label=label, label_scores=labels)

    def _renamed(self, thing: SceneObject) -> SceneObject:
        if thing.name != (name := self.names.get(thing.object_id)):
            thing = thing.changed(name=name)
        ruled_out = self._not_named.get(thing.object_id, ())
        labels = {label: share for label, share in thing.label_scores.items() if label not in ruled_out}
        if not ruled_out:
            return thing
        return thing.changed(label=next(iter(labels), UNNAMED), label_scores=labels, confidence=thing.confidence)
