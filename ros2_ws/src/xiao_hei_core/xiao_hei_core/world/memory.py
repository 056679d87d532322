"""What a robot keeps from day to day beside its scene and its map: when it saw things, what changed, and looks."""

import math
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.keys import fault_text
from xiao_hei_core.language.talk.knowledge import Change, Knowledge, is_doubtful
from xiao_hei_core.language.talk.wording import place_of
from xiao_hei_core.perception.appearance import Appearance
from xiao_hei_core.scene.colors import COLOR_NAMES, color_fit
from xiao_hei_core.scene.lessons import Lesson
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.text_files import read_limited

FILE, MAX_BYTES = "memory.json", 20_000_000
FRESH_S = 120.0  # since a thing was seen, for the robot to say where it is without a look
MOST_CHANGES, MOST_TAUGHT = 100, 200
CERTAIN = 0.75  # a confidence, and a label's share
MOVED_M = 0.4  # less is the mapper's own error
SAME_SPELL_S = 12 * 3600  # what came longer than this before another was missed was there beside it
SAME_COLOR, SAME_SIZE = 0.4, 1.6  # a colour's fit, and a ratio of lengths


class Taught(BaseModel):
    kind: str
    looks: list[Appearance] = []


class Memory(BaseModel, allow_inf_nan=False):
    """Times are in seconds since 1970."""

    format: Literal["xiao_hei.memory"] = "xiao_hei.memory"
    version: Literal[1] = 1
    simulated: dict[str, str | int] | None = None  # the home, seed and robot, if it is of a simulator
    mapped: bool = False  # the whole home has been seen once, so what turns up now is new
    next_id: int = 0  # the id of a thing that has gone is not given out again
    seen: dict[int, float] = {}
    changes: list[Change] = []
    taught: dict[str, Taught] = {}

    @classmethod
    def load(cls, folder: Path | None) -> "Memory":
        if folder is None or not (file := folder / FILE).exists():
            return cls()
        try:
            return cls.model_validate_json(read_limited(file, MAX_BYTES))
        except ValidationError as error:
            cure = "upgrade if a later release wrote it, or else remove it, which keeps the map and the names"
            raise InputError(f"{file}: {fault_text(error)}; {cure}") from None

    def save(self, folder: Path) -> None:
        write_atomically(folder / FILE, self.model_dump_json(exclude_none=True) + "\n")

    def knowledge(self, scene: Scene, ages: Mapping[int, float], stale: frozenset[int]) -> Knowledge:
        """`ages` are of what has been seen in this run."""
        now = time.time()
        earlier = {number: max(0.0, now - at) for number, at in self.seen.items()}
        kinds = {name: each.kind for name, each in self.taught.items()}
        changes = self.changes if self.mapped or self.changes else None
        return Knowledge(scene, ages=earlier | {**ages}, stale=stale, changes=changes, now=now, taught=kinds)

    def teach(self, name: str, kind: str, looks: list[Appearance] | None = None) -> None:
        """Without `looks`, those that it has stay."""
        earlier = self.taught.pop(name, Taught(kind=kind))
        self.taught[name] = Taught(kind=kind, looks=earlier.looks if looks is None else looks)
        self.taught = dict([*self.taught.items()][-MOST_TAUGHT:])

    def note(self, lesson: Lesson, scene: Scene) -> None:
        """Call it before the scene has the lesson."""
        if lesson.kind == "name" and lesson.thing is not None:
            if (before := scene.by_id.get(lesson.thing.object_id, lesson.thing).name) != lesson.word:
                self.taught.pop(before or "", None)
            if lesson.word:
                self.teach(lesson.word, lesson.thing.label)

    def update(self, before: Scene, scene: Scene, ages: Mapping[int, float]) -> list[Lesson]:
        """Note how a scene has changed. Gives the names and corrections that go with what has moved."""
        now, lessons = time.time(), []
        self.seen |= {number: round(now - age, 1) for number, age in ages.items()}
        self.seen = {number: at for number, at in self.seen.items() if number in scene.by_id}
        self.next_id = max(self.next_id, *(number + 1 for number in scene.by_id), 0)
        removed = {each.object_id for each in scene.overruled}
        for thing in before.objects:
            if thing.object_id not in removed and not _is_in(thing, scene) and _was_surely_there(thing):
                self.changes.append(
                    Change(kind="gone", thing=_brief(thing), place=place_of(thing, before, False), at=now)
                )
        for thing in scene.objects:
            if not _is_in(thing, before) and not is_doubtful(thing):
                self.changes.append(
                    Change(kind="new", thing=_brief(thing), place=place_of(thing, scene, False), at=now)
                )
        for thing in (each for each in scene.objects if each.object_id in before.by_id and _is_movable(each)):
            if math.dist(thing.position, (was := before.by_id[thing.object_id]).position) > MOVED_M:  # by the hand
                places = {"place": place_of(thing, scene, False), "was": place_of(was, before, False)}
                self.changes.append(Change(kind="moved", thing=_brief(thing), at=now, **places))
        for gone in [each for each in self.changes if each.kind == "gone"][::-1]:
            lessons += self._follow(gone, scene)
        kept = (each for each in self.changes if self.mapped or each.kind != "new")
        self.changes = [*kept][-MOST_CHANGES:]
        return lessons

    def _follow(self, gone: Change, scene: Scene) -> list[Lesson]:
        """A thing that went and a like one that came are one that moved. Looks, where there are any, decide names."""
        was = gone.thing
        new = [each for each in self.changes if each.kind == "new" and each.thing.object_id in scene.by_id]
        alike = [each for each in new if _is_alike(was, each.thing) and each.at > gone.at - SAME_SPELL_S]
        if not alike:
            return []
        came = min(alike, key=lambda each: math.dist(each.thing.color_rgb or (0, 0, 0), was.color_rgb or (0, 0, 0)))
        self.changes = [each for each in self.changes if each is not gone and each is not came]
        if math.dist(was.position, came.thing.position) > MOVED_M:
            thing = came.thing.changed(name=was.name, label=was.label)
            self.changes.append(
                Change(kind="moved", thing=thing, place=came.place, was=gone.place, at=max(came.at, gone.at))
            )
        thing, taught = scene.by_id[came.thing.object_id], self.taught.get(was.name or "")
        is_free = not thing.name and all(each.name != was.name for each in scene.objects)
        named = [Lesson("name", was.name, thing)] if taught and not taught.looks and is_free else []
        return named + [Lesson("label", was.label, thing)] * bool(was.corrected and was.label != thing.label)


def _is_in(thing: SceneObject, scene: Scene) -> bool:
    """Under its id, by whatever label, or found anew in its place."""
    reach = max(MOVED_M / 2, max(thing.size[:2]) / 2)
    alike = (each for each in scene.objects if each.label == thing.label)
    return thing.object_id in scene.by_id or any(math.dist(each.position, thing.position) < reach for each in alike)


def _was_surely_there(thing: SceneObject) -> bool:
    """Or its going is only the mapper thinking better of it."""
    return bool(thing.name) or min(thing.confidence, thing.label_scores.get(thing.label, 1)) >= CERTAIN


def _is_movable(thing: SceneObject) -> bool:
    return kind_of(thing.label).may_be_small


def _is_alike(was: SceneObject, thing: SceneObject) -> bool:
    """The detector will not know a corrected thing by its new label."""
    same_kind = was.label == thing.label or (bool(was.corrected) and _is_movable(thing))
    same_color = (
        was.color not in COLOR_NAMES or not thing.color_rgb or color_fit(was.color, thing.color_rgb) > SAME_COLOR
    )
    return same_kind and same_color and 1 / SAME_SIZE < max(was.size) / max(*thing.size, 1e-6) < SAME_SIZE


def _brief(thing: SceneObject) -> SceneObject:
    return thing.changed(viewpoints=(), relations=(), label_scores={})
