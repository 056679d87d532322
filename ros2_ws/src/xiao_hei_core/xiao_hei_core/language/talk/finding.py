"""Answers that name things: where one is, which they are, and how many."""

from collections.abc import Sequence

from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.areas import areas_named
from xiao_hei_core.language.layout import layout_of
from xiao_hei_core.language.nouns import Match, is_plural, match, new_words
from xiao_hei_core.language.query import ANYTHING, ORDERINGS, SURFACES, Description, Qualifier, in_room
from xiao_hei_core.language.ranking import wording as qualifier_words
from xiao_hei_core.language.resolving import Resolution, resolve, select
from xiao_hei_core.language.solver import rationale_of
from xiao_hei_core.language.talk import wording
from xiao_hei_core.language.talk.knowledge import Knowledge, is_doubtful
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.language.talk.wording import asked_for, listing, place_of, sentence, the
from xiao_hei_core.language.things import is_a, nouns
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.scene.vocabulary import kind_of

MOST_PLACED = 4  # things whose places are spelt out


class Unsettled(Exception):
    """The question cannot be answered as it stands; `answer` says why."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


def ids(things: Sequence[SceneObject]) -> tuple[int, ...]:
    return tuple(each.object_id for each in things)


def find(request: Request, known: Knowledge) -> Answer:
    target, scene = request.things[0], known.scene
    found = resolve(target, scene)
    if not found.fits:
        check_visible(target, scene)
        return missing(target, found, known)
    if target.noun == ANYTHING and target.is_plain and not target.among:
        return Answer(type="clarify", say="What kind of thing do you mean?")
    if target.noun == ANYTHING and not (target.among or _picks_one(target)) and len(found.equals) > 1:
        return listed(request, known)
    is_one_label = all(is_plural(each.label) for each in found.equals)  # as a scan's "cabinets" are
    if target.plural and not (_picks_one(target) or is_one_label) and len(select(target, scene).fits) > 1:
        return listed(request, known)
    several = [each for each in found.fits if not is_doubtful(each)] if target.is_plain else []
    if target.any_one and target.is_plain and request.kind == "find":
        return _reference(min(found.equals, key=lambda each: _way_to(each, known)), found, known)
    if len(found.equals) == 1 and (len(several) < 2 or request.kind == "find" or not layout_of(scene).detected):
        return _reference(found.fits[0], found, known)
    choices = found.fits if target.is_plain else found.equals
    if request.kind == "where" or target.any_one:
        say = f"I know of {_so_many(choices, target)}: {_placed(choices, scene)}."
        return Answer(type="list", object_ids=ids(choices), say=say, ranking=found.ranking)
    return which_of(choices, found, scene)


def listed(request: Request, known: Knowledge) -> Answer:
    target, scene = request.things[0], known.scene
    found = selected(target, scene)
    things = [each for each in found.fits if target.noun != ANYTHING or _is_meant(each, found, scene)]
    if not things:
        return missing(target, found, known).changed(type="list")
    if (target.noun == ANYTHING and target.qualifiers) or target == Description(noun=ANYTHING):
        where = asked_for(target, "").removeprefix("things").strip()
        say = (
            f"{where}{':' if where.endswith('things') else ','} " * bool(where)
            + f"I have seen {wording.several(things)}"
        )
    elif len(things) == 1:
        say = f"there is one: {the(things[0])} {place_of(things[0], scene)}"
    else:
        say = f"there are {_so_many(things, target)}: {_placed(things, scene)}"
    return Answer(type="list", object_ids=ids(things), say=sentence(say), ranking=found.ranking, score=_score(found))


def count(request: Request, known: Knowledge) -> Answer:
    target, scene = request.things[0], known.scene
    found = selected(target, scene)
    things = [each for each in found.fits if target.noun != ANYTHING or _is_meant(each, found, scene)]
    say = missing(target, found, known).say
    if things:
        one, many = (asked_for(target.changed(plural=False), form) for form in ("the", ""))
        number = wording.so_many(len(things), "x").split()[0]
        say = f"There is one {one.removeprefix('the ')}" if len(things) == 1 else f"There are {number} {many}"
        places = _placed(things, scene) if len(things) > 1 else f"it is {place_of(things[0], scene)}"
        is_placed = any(said.anchors or said.relation == "room" for said in target.qualifiers)
        say += "." if is_placed or len(things) > MOST_PLACED else f": {places}."
    return Answer(
        type="numerical",
        count=len(things),
        object_ids=tuple(sorted(ids(things))),
        say=say,
        rationale=" ".join(
            [f"Counted {len(things)}.", *(f"{each.reason}." for each in found.ranking[: len(things)][:5])]
        ),
        ranking=found.ranking,
        score=_score(found),
    )


def selected(target: Description, scene: Scene) -> Resolution:
    check_visible(target, scene)
    found = select(target, scene)
    if lack := [said for said in found.reading.qualifiers if said in found.unmet and not said.anchors]:
        raise Unsettled(Answer(type="cannot", say=f"I can't tell which are {qualifier_words(lack[0])} in this map."))
    return found


def the_one(description: Description, known: Knowledge) -> SceneObject:
    """Raises `Unsettled` where there is none, or several."""
    things = the_ones(description, known)
    if len(things) > 1:
        raise Unsettled(which_of(things, None, known.scene))
    return things[0]


def the_ones(description: Description, known: Knowledge) -> list[SceneObject]:
    found = resolve(description, known.scene)
    if not found.fits:
        raise Unsettled(missing(description, found, known))
    return found.fits if description.plural else found.equals


def which_of(choices: Sequence[SceneObject], found: Resolution | None, scene: Scene) -> Answer:
    say = f"Which do you mean: {listing(wording.told_apart(choices, scene), 'or')}?"
    return Answer(type="clarify", object_ids=ids(choices), say=say, ranking=found.ranking if found else ())


def missing(target: Description, found: Resolution, known: Knowledge) -> Answer:
    """The nearest thing is offered as such."""
    scene = known.scene
    anchors = (part for part in [*found.reading.walk()][1:] if part.noun not in SURFACES)
    lacking = next((part for part in anchors if not resolve(part.changed(qualifiers=()), scene).fits), None)
    rooms = [said.name or "" for part in target.walk() for said in part.qualifiers if said.relation == "room"]
    no_room = next((name for name in rooms if scene.rooms and not _has_room(name, scene)), None)
    kin = [each for each in found.kin if target.noun != ANYTHING or target.among]
    if no_room:
        say = f"I don't know of {wording.a(no_room)}."
    elif lacking is not None and (kin or target.noun == ANYTHING):
        say = f"I haven't seen {asked_for(lacking.changed(qualifiers=()))}."
    else:
        say = (
            f"I haven't seen {asked_for(target if kin or target.noun == ANYTHING else target.changed(qualifiers=()))}."
        )
    gone = [each for each in known.changes or () if each.kind == "gone" and _was_it(each.thing, target)]
    if gone and not kin:
        noticed = wording.ago(known.now - gone[-1].at)
        say = f"I don't know where {the(gone[-1].thing)} is now. It was {gone[-1].place}, "
        say += f"but was gone when I looked {noticed}."
    elif near := kin[:1] or _nearest_miss(target, found, scene):
        thing = near[0]
        color = f"{wording.color_of(thing)} " * any(
            said.relation == "color" and bool(wording.color_of(thing)) for said in target.qualifiers
        )
        say += f" There is {wording.a(color + wording.noun(thing.label))} {place_of(thing, scene, landmark=False)}"
        rival = next((label for label in thing.rival_labels if match(target.noun, label) >= Match.KIND), None)
        say += f", which might be {wording.a(rival)}." if rival and not kin else "."
    why = f"The nearest miss: {found.ranking[0].reason}." if found.ranking else ""
    return Answer(
        type="object_reference", say=say, rationale=f"Nothing in the scene fits. {why}".strip(), ranking=found.ranking
    )


def check_visible(target: Description, scene: Scene) -> None:
    """Raises `Unsettled` for what is shut away, shown on a screen, or a part of something else."""
    for said in target.qualifiers:
        holder = said.anchors[0].noun if said.anchors else ""
        if said.relation == "belonging_to" and target.noun in nouns("parts") and not resolve(target, scene).fits:
            why = f"I map whole things, and not their {wording.plural(target.noun)}."
        elif said.relation in ("in", "on") and target.noun == ANYTHING and is_a(holder, *nouns("showing")):
            why = f"I can't tell what {wording.a(wording.noun(holder))} shows."
        elif said.relation == "in" and not said.negated and is_a(holder, *nouns("shut")):
            if any(each.confidence == 1 for each in select(target, scene).fits):
                continue  # it was put there, or the scene is a true one
            why = f"I can't see inside the {wording.noun(holder)}."
        else:
            continue
        raise Unsettled(Answer(type="cannot", say=why))


def _reference(thing: SceneObject, found: Resolution, known: Knowledge) -> Answer:
    scene, target = known.scene, found.reading
    is_stale = thing.object_id in known.stale
    say = sentence(f"{the(thing)} {'was' if is_stale else 'is'} {place_of(thing, scene)}")
    caveats = [_unmet(said) for said in found.unmet]
    is_named_so = target.called or thing.label == target.wording or thing.label.endswith(target.noun)
    if match(target.noun, thing.label) < Match.KIND and not is_named_so:
        caveats.append(
            f"I can't tell whether it is {wording.a(target.noun)}{'' if new_words(target.noun) else ' exactly'}."
        )
    others = [each for each in found.fits if each is not thing]
    also = f"There is also {_placed(others[:2], scene, apart=False)}." if others and target.is_plain else ""
    best = next(each for each in found.ranking if each.object_id == thing.object_id or each is found.ranking[-1])
    return Answer(
        type="object_reference",
        **thing.model_dump(include={"object_id", "label", "position", "size", "yaw"}),
        say=" ".join(filter(None, (say, *caveats, also))),
        rationale=rationale_of(best, thing),
        score=best.score,
        ranking=found.ranking,
        ignored=tuple(map(qualifier_words, found.unmet)),
    )


def _unmet(said: Qualifier) -> str:
    words = (
        asked_for(Description(noun=ANYTHING, qualifiers=(said,)), "the").replace("the thing", "").removesuffix(" thing")
    )
    return f"But I can't confirm that it is {words.removeprefix('the ').strip()}."


def _placed(things: Sequence[SceneObject], scene: Scene, apart: bool = True) -> str:
    if not apart:
        return listing([f"{wording.a(wording.noun(each.label))} {place_of(each, scene, False)}" for each in things])
    room, *other_rooms = {wording.room_of(each, scene) for each in things}
    shared = f"in {wording.the_room(room)}, " if room and not other_rooms else ""
    parts = wording.told_apart(things, scene, "a", with_room=not shared)
    return shared + listing([*parts, *[""] * (len(things) - len(parts))])


def _is_meant(thing: SceneObject, found: Resolution, scene: Scene) -> bool:
    """What is on a table is not next to it, nor a sofa next to its pillow. And the floor is no thing."""
    if thing.label in SURFACES:
        return False
    for said in found.reading.qualifiers:
        if (
            said.relation in ("near", "above")
            and not said.negated
            and (anchors := resolve(said.anchors[0], scene).fits)
        ):
            support = wording.support_of(thing, scene)
            if support in anchors or all(wording.support_of(each, scene) is thing for each in anchors):
                return False
        if said.relation == "on" and said.anchors[0].noun == "floor" and kind_of(thing.label).is_furniture:
            return False
    return True


def _nearest_miss(target: Description, found: Resolution, scene: Scene) -> list[SceneObject]:
    alike = (scene.by_id[each.object_id] for each in found.ranking[:1] if target.noun != ANYTHING and not target.called)
    return list(alike)


def _was_it(thing: SceneObject, target: Description) -> bool:
    if target.called or target.noun == ANYTHING:
        return thing.object_id in (target.among or ()) or (target.called or "") == thing.name
    return match(target.noun, thing.label) >= Match.KIND


def _has_room(name: str, scene: Scene) -> bool:
    return bool(areas_named(name, scene) or resolve(in_room(name), scene).fits)


def _picks_one(target: Description) -> bool:
    return any(said.relation in ORDERINGS for said in target.qualifiers)


def _so_many(things: Sequence[SceneObject], target: Description) -> str:
    labels = {each.label for each in things}
    noun = labels.pop() if len(labels) == 1 else ANYTHING if " or " in target.noun else target.noun
    return wording.so_many(len(things), wording.noun(noun))


def _score(found: Resolution) -> float:
    return min((each.score for each in found.ranking[: len(found.fits)]), default=0.0)


def _way_to(thing: SceneObject, known: Knowledge) -> float:
    return known.here.distance_to(thing.position) if known.here else 0.0
