"""Answers that set the robot going: a route whose every place is known, and a chore that it can do."""

from xiao_hei_core.errors import InputError
from xiao_hei_core.language import limits
from xiao_hei_core.language.aims import Unclear
from xiao_hei_core.language.answer import Answer, Leg
from xiao_hei_core.language.areas import areas_named
from xiao_hei_core.language.goals import read_goal
from xiao_hei_core.language.query import Description, Step
from xiao_hei_core.language.resolving import resolve
from xiao_hei_core.language.routes import solve_route
from xiao_hei_core.language.talk import finding, wording
from xiao_hei_core.language.talk.finding import Unsettled, ids
from xiao_hei_core.language.talk.knowledge import START, Knowledge
from xiao_hei_core.language.talk.request import Request
from xiao_hei_core.language.talk.wording import listing, sentence, the, the_room
from xiao_hei_core.scene.model import Scene

_VERBS = {"go_near": "go to", "pass_near": "pass", "pass_between": "go between"}


def route(request: Request, known: Knowledge) -> Answer:
    query, scene = request.route, known.scene
    assert query is not None
    legs, avoid, notes = [_pinned(step, known) for step in query.legs], list[Step](), list[str]()
    for step in query.avoid:
        try:
            avoid.append(_pinned(step, known))
        except Unsettled as unknown:
            notes.append(
                f"{unknown.answer.say.partition('. ')[0].rstrip('.')}, so I can't promise to keep away from it."
            )
    answer = solve_route(query.model_copy(update={"legs": tuple(legs), "avoid": tuple(avoid)}), scene)
    for leg in answer.legs:
        rooms = {leg.room, *(wording.room_of(scene.by_id[number], scene) for number in leg.object_ids)}
        if barred := next((each.room for each in answer.avoid if each.room and each.room in rooms), None):
            say = f"I can't get to {place_words(leg, scene)} and stay out of {the_room(barred)}, so I am staying here."
            raise Unsettled(Answer(type="cannot", say=say))
    for step, leg in zip(legs, answer.legs, strict=True):
        if len(step.places) == 1 and len(step.places[0].among or ()) > 1 and leg.action != "pass_between":
            notes.append(f"Several fit, so I chose {wording.told_apart([scene.by_id[leg.object_ids[0]]], scene)[0]}.")
    way = ", then ".join(f"{_VERBS[leg.action]} {place_words(leg, scene, len(legs) == 1)}" for leg in answer.legs)
    shunned = [("the gap between " * (len(leg.object_ids) > 1)) + place_words(leg, scene) for leg in answer.avoid]
    say = f"I'll {way}" + f", keeping clear of {listing(shunned)}" * bool(shunned)
    return answer.changed(say=" ".join([sentence(say), *notes]))


def chore(request: Request, known: Knowledge) -> Answer:
    """Only planned."""
    try:
        limits.check_words(request.name)
        aims = read_goal(request.name)
        for aim in aims:
            limits.check_safety(aim)
            limits.check_ability(aim)
        limits.check_hand(aims)
    except Unclear as unclear:
        is_open = not unclear.question.startswith("Can you")  # or else nothing that they could say would help
        say = sentence(str(unclear)) + f" {unclear.question}" * is_open
        return Answer(type="clarify" if is_open else "cannot", say=say)
    except InputError as error:
        return Answer(type="cannot", say=sentence(str(error)))
    plan = tuple({"prompt": aim.prompt(), "success_check": aim.check()} for aim in aims)
    return Answer(type="chore", plan=plan, say=f"The plan: {', then '.join(each['prompt'] for each in plan)}.", score=1)


def place_words(leg: Leg, scene: Scene, with_room: bool = False) -> str:
    if leg.room:
        return the_room(leg.room)
    things = [scene.by_id[number] for number in leg.object_ids]
    room = wording.room_of(things[0], scene) if with_room and things else None
    return (" and ".join(map(the, things)) or "what I have not seen") + (f" in {the_room(room)}" if room else "")


def _pinned(step: Step, known: Knowledge) -> Step:
    """To the objects that truly fit. Raises `Unsettled` where none does."""
    if step.room and areas_named(step.room, known.scene):
        return step
    if step.room == START:
        raise Unsettled(Answer(type="cannot", say="There is no robot here to come back; this is only its map."))

    def place(description: Description) -> Description:
        if not (found := resolve(description, known.scene)).fits:
            missing = finding.missing(description, found, known)
            raise Unsettled(Answer(type="cannot", say=missing.say, ranking=missing.ranking))
        if step.room:
            return description  # a corner of an open plan
        is_open = description.is_plain or step.action == "pass_between"
        return description.changed(among=ids(found.fits if is_open else found.equals))

    return step.model_copy(update={"places": tuple(map(place, step.places))})
