"""What a sentence teaches, and what would undo that."""

import re
from typing import NamedTuple

from xiao_hei_core.geometry import Pose2D
from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.areas import areas_named
from xiao_hei_core.language.lexicon import singular
from xiao_hei_core.language.nouns import Match, canonical, match
from xiao_hei_core.language.talk import wording
from xiao_hei_core.language.talk.finding import Unsettled, the_one
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.language.talk.wording import as_told, place_of, sentence, the, the_room
from xiao_hei_core.scene.lessons import Lesson, room_at
from xiao_hei_core.scene.model import Room
from xiao_hei_core.scene.vocabulary import household

MOST_PLACES = 200


class Teaching(NamedTuple):
    say: str
    lesson: Lesson
    undo: Lesson


def teaching(request: Request, known: Knowledge) -> Teaching:
    """Raises `Unsettled` unless it is plain what is being spoken of."""
    name, scene = as_typed(re.sub("^(the|an?) ", "", request.name), request.text), known.scene
    if request.kind in ("teach_room", "teach_forget_room"):
        return _room(request, name, known)
    if request.kind == "teach_place":
        if known.here is None or len(scene.places) >= MOST_PLACES:
            why = f"I keep {MOST_PLACES} places; have me forget one." if known.here else "I don't know where I am."
            raise Unsettled(Answer(type="cannot", say=why))
        earlier = next((Pose2D(*each.position[:2], each.yaw) for each in scene.places if each.name == name), None)
        undo = Lesson("place", name, at=earlier) if earlier else Lesson("place", at=known.here)
        spot = "this place" if known.pose else "the place where I last stood"
        return Teaching(f"I'll call {spot} {the_room(name)}.", Lesson("place", name, at=known.here), undo)
    if request.things[0].among == ():
        raise Unsettled(Answer(type="clarify", say="Which one is it? Describe it, or show me a photo."))
    thing = the_one(request.things[0], known)
    it = f"{the(thing)} {place_of(thing, scene, landmark=False)}"
    if request.kind == "teach_label":
        label = label_of(name.lower())
        say = f"I'll remember that {it} is {wording.a(label)}."
        return Teaching(say, Lesson("label", label, thing), Lesson("restore", thing=thing))
    if request.kind == "teach_forget" and not thing.name:
        return Teaching(f"I've taken {it} off my map.", Lesson("remove", thing=thing), Lesson("restore", thing=thing))
    say = f"{it} is {as_told(name)}" if name else f"I'll no longer call it {the(thing)}"
    return Teaching(sentence(say), Lesson("name", name or None, thing), Lesson("name", thing.name, thing))


def _room(request: Request, name: str, known: Knowledge) -> Teaching:
    scene, name = known.scene, name or request.room or ""
    is_here = request.word == "here"
    areas = [] if is_here else areas_named(request.room or "", scene)
    if len(areas) > 1:
        raise Unsettled(Answer(type="clarify", say=f"I know of several. Take me there, and say 'this is the {name}'."))
    at = known.here if is_here else Pose2D(*areas[0].shape.point_on_surface().coords[0]) if areas else None
    if at is not None and areas and areas[0].yaw is not None:
        at = Pose2D(areas[0].shape.centroid.x, areas[0].shape.centroid.y, areas[0].yaw)
        kept = None if request.kind == "teach_forget_room" else name
        say = f"I'll call it {the_room(name)}." if kept else f"I've forgotten {the_room(name)}."
        return Teaching(say, Lesson("place", kept, at=at), Lesson("place", areas[0].name, at=at))
    if at is None or (room := room_at(scene, at)) is None:
        why = "I don't know yet which room I am in." if is_here else f"I don't know of {wording.a(request.room or '')}."
        raise Unsettled(Answer(type="cannot", say=why))
    name = _first_name(room) if request.kind == "teach_forget_room" else name
    say = f"I'll call {'this room' if room.name == 'room' else the_room(room.name)} {the_room(name)} from now on."
    return Teaching(say, Lesson("room", name, at=at), Lesson("room", room.name, at=at))


def as_typed(name: str, text: str) -> str:
    """With its apostrophes, and its capitals unless it begins the sentence."""
    letters = (r"\W+" if letter == " " else f"{re.escape(letter)}['\u2019]?" for letter in name)
    found = re.search(rf"\b{''.join(letters)}\b", text, re.IGNORECASE) if name else None
    if found is None or text.isupper() or not found[0].isprintable():
        return name
    return found[0][0].lower() + found[0][1:] if name.split()[0] in ("my", "our") else found[0]


def _first_name(room: Room) -> str:
    return room.room_id.rstrip("_0123456789").replace("_", " ")


def label_of(words: str) -> str:
    """In the detector's own word where it has one, so that what is known of the kind applies."""
    *start, last = words.split()
    label = " ".join([*start, singular(last)])
    same = (each for each in household() if canonical(each) == canonical(label) or match(label, each) is Match.SAME)
    return next(same, label)
