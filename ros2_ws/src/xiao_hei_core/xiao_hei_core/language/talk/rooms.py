"""Answers about the home as a whole: its rooms, where the robot is, and what has changed."""

from collections import Counter

from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.areas import Area, areas_named
from xiao_hei_core.language.nouns import Match, match
from xiao_hei_core.language.query import ANYTHING, Description, in_room
from xiao_hei_core.language.talk import finding, wording
from xiao_hei_core.language.talk.finding import Unsettled, ids
from xiao_hei_core.language.talk.knowledge import Change, Knowledge
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.language.talk.wording import listing, sentence, the, the_room
from xiao_hei_core.language.talk.yes_no import yes_or_no

ADJOINING_M = 0.4
RECENT_S, MOST_CHANGES = 12 * 3600, 8  # before the latest change, the others that are told with it


def rooms(request: Request, known: Knowledge) -> Answer:
    names = [area.name for area in _rooms(known)]
    parts = [the_room(name) if count == 1 else wording.so_many(count, name) for name, count in Counter(names).items()]
    say = f"I know of {wording.so_many(len(names), 'room')}: {listing(parts)}."
    if request.kind == "rooms":
        return Answer(type="fact", value=", ".join(names), say=say)
    if request.room is None:
        return Answer(type="numerical", count=len(names), say=say)
    count = len(areas_named(request.room, known.scene))
    say = f"I know of {wording.so_many(count, request.room)}." if count else f"I haven't seen one. {say}"
    return (
        yes_or_no(bool(count), say) if request.kind == "room_exists" else Answer(type="numerical", count=count, say=say)
    )


def room_where(request: Request, known: Knowledge) -> Answer:
    area = _named(request, known)
    touching = [
        each for each in _rooms(known) if each.shape != area.shape and each.shape.distance(area.shape) < ADJOINING_M
    ]
    relation = "next to" if area.yaw is None else "in"
    place = f"{relation} {listing([the_room(each.name) for each in touching])}" if touching else "the only room here"
    return Answer(type="fact", value=area.name, say=sentence(f"{the_room(area.name)} is {place}"))


def room_size(request: Request, known: Knowledge) -> Answer:
    pick = min if request.word == "least" else max
    area = _named(request, known) if request.room else pick(_rooms(known), key=lambda each: each.shape.area)
    say = sentence(f"{the_room(area.name)} has about {area.shape.area:.0f} square metres")
    return Answer(type="fact", value=round(area.shape.area, 1) if request.room else area.name, say=say)


def room_most(request: Request, known: Knowledge) -> Answer:
    """The room with the most or the fewest of a kind; with no such word, each that has any."""
    target, scene = request.things[0], known.scene
    found = finding.selected(target, scene)
    if not found.fits:
        return finding.missing(target, found, known)
    counts = Counter(dict.fromkeys((each.name for each in _rooms(known)), 0))
    counts.update(wording.room_of(each, scene) or "room" for each in found.fits)
    wanted = {"most": max(counts.values()), "least": min(counts.values()), "none": 0}.get(request.word)
    names = [name for name, count in counts.items() if (count > 0 if wanted is None else count == wanted)]
    parts = [f"{the_room(name)} has {wording.so_many(counts[name], wording.noun(target.noun))}" for name in names]
    things = [each for each in found.fits if wording.room_of(each, scene) in names]
    return Answer(type="fact", value=", ".join(names), object_ids=ids(things), say=sentence(listing(parts) or "none"))


def here(request: Request, known: Knowledge) -> Answer:
    if (room := known.this_room) is None:
        raise Unsettled(Answer(type="cannot", say="I don't know yet which room I am in."))
    say = f"{'I am' if known.pose else 'I last stood'} in {the_room(room.name)}."
    return Answer(type="fact", value=room.name, say=say)


def everything(request: Request, known: Knowledge) -> Answer:
    room = known.this_room if request.word == "here" else None
    return finding.listed(request.about(in_room(room.name) if room else Description(noun=ANYTHING)), known)


def changes(request: Request, known: Knowledge) -> Answer:
    log = [each for each in _changes(known) if request.word in ("", each.kind)]
    recent = [each for each in log if log[-1].at - each.at < RECENT_S][::-1]
    if not recent:
        return Answer(type="list", say="I have noticed no such change.")
    say = " ".join(map(_change, recent[:MOST_CHANGES]))
    say += f" There are {len(recent) - MOST_CHANGES} more." * (len(recent) > MOST_CHANGES)
    present = (each.thing.object_id for each in recent if each.thing.object_id in known.scene.by_id)
    return Answer(type="list", object_ids=tuple(present), say=f"{say} I noticed {wording.ago(known.now - log[-1].at)}.")


def has_moved(request: Request, known: Knowledge) -> Answer:
    target = request.things[0]
    log = [each for each in _changes(known) if each.kind != "new"]
    found = finding.selected(target, known.scene).fits
    own = [each for each in log if each.thing.object_id in ids(found)]
    own = own or [each for each in log if not found and match(target.noun, each.thing.label) >= Match.KIND]
    if own:
        return yes_or_no(True, f"{_change(own[-1])} I noticed {wording.ago(known.now - own[-1].at)}", ids(found))
    things = finding.the_ones(target, known)
    return yes_or_no(False, "not that I have noticed", ids(things))


def _change(change: Change) -> str:
    if change.kind == "new":
        return f"There is {wording.several([change.thing])} {change.place} that I hadn't seen."
    if change.kind == "gone":
        return sentence(f"{the(change.thing)} is no longer {change.place}")
    return sentence(f"{the(change.thing)} was {change.was}, and is now {change.place}")


def _changes(known: Knowledge) -> list[Change]:
    if known.changes is None:
        raise Unsettled(Answer(type="cannot", say="I have no earlier look at this home to compare with."))
    return list(known.changes)


def _rooms(known: Knowledge) -> list[Area]:
    names = dict.fromkeys(room.name for room in known.scene.rooms)
    if not names:
        raise Unsettled(Answer(type="cannot", say="My map has no rooms."))
    return [area for name in names for area in areas_named(name, known.scene)]


def _named(request: Request, known: Knowledge) -> Area:
    if not (areas := areas_named(request.room or "", known.scene)):
        raise Unsettled(Answer(type="cannot", say=f"I don't know of {wording.a(request.room or '')}."))
    return areas[0]
