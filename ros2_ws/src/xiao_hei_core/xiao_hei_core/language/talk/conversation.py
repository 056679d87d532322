"""One sentence after another: each is read with the last in mind, and answered from what is known by then."""

from collections.abc import Callable
from dataclasses import replace

from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.parser import check_text, parse
from xiao_hei_core.language.query import ANYTHING, Description, Query
from xiao_hei_core.language.resolving import resolve
from xiao_hei_core.language.solver import best_guess
from xiao_hei_core.language.talk import facts, finding, going, rooms, wording, yes_no
from xiao_hei_core.language.talk.follow_ups import Turn, follow_up
from xiao_hei_core.language.talk.knowledge import Knowledge, is_doubtful
from xiao_hei_core.language.talk.reading import read, said
from xiao_hei_core.language.talk.referents import Context, Referents
from xiao_hei_core.language.talk.request import Request, request_of
from xiao_hei_core.language.talk.teaching import teaching
from xiao_hei_core.scene.lessons import Lesson
from xiao_hei_core.scene.model import Scene

STALE_SCORE = 0.5  # the most that an answer scores, if a thing may have moved since it was seen

_ANSWERS: dict[str, Callable[[Request, Knowledge], Answer]] = {
    "find": finding.find, "where": finding.find, "list": finding.listed, "count": finding.count,
    "exists": yes_no.exists, "amount": yes_no.amount, "outnumber": yes_no.outnumber, "holds": yes_no.holds,
    "same": yes_no.same, "color": facts.color, "room_of": facts.room_of, "measure": facts.measure,
    "seen_when": facts.seen_when, "support": facts.support, "distance": facts.distance,
    **dict.fromkeys(("compare", "compare_of", "choose", "choose_of"), facts.compare),
    **dict.fromkeys(("rooms", "room_count", "room_exists"), rooms.rooms),
    "room_where": rooms.room_where, "room_size": rooms.room_size, "room_most": rooms.room_most, "here": rooms.here,
    "everything": rooms.everything, "changes": rooms.changes, "has_moved": rooms.has_moved,
    "route": going.route, "chore": going.chore,
}  # fmt: skip


class Conversation:
    """`learn` takes what is taught. With none, a lesson is refused."""

    def __init__(self, learn: Callable[[Lesson], None] | None = None) -> None:
        self._learn, self._context = learn, Context()
        self._last: Turn | None = None
        self._undo: Lesson | None = None  # of the sentence before, if that taught something

    def read(self, text: str, known: Knowledge) -> Request:
        """Raises `InputError` only for text that is empty or past a limit."""
        check_text(text)
        request = self._last and follow_up(text, self._last, Referents(known, self._context))
        request = replace(request or read(text, Referents(known, self._context)), text=text)
        if request.kind == "teach_undo" and self._undo is None:
            it = Description(noun=ANYTHING, among=self._context.it)
            request = Request("teach_forget", text, (it,)) if it.among else said("nothing to forget", "clarify")
        if request.kind == "teach_name" and not request.things:
            request = replace(request, things=(Description(noun=ANYTHING, among=self._context.it),))
        return request

    def answer(self, request: Request, known: Knowledge) -> Answer:
        undo, self._undo = self._undo, None
        try:
            if request.kind.startswith("teach"):
                answer = self._taught(request, known, undo)
            else:
                answer = request.answer or _ANSWERS[request.kind](request, known)
        except finding.Unsettled as unsettled:
            answer = unsettled.answer
        return self.note(request, with_doubts(answer, request, known), known)

    def note(self, request: Request, answer: Answer, known: Knowledge) -> Answer:
        """So that the next sentence can lean on it, whoever has answered."""
        if request.things or request.room or answer.named:
            follows = self._last and request.things and request.things[0].among is not None
            mentioned = {*self._last.mentioned, *self._last.answer.named} if self._last and follows else set()
            self._last = Turn(request, answer, mentioned - set(answer.object_ids) if len(mentioned) > 1 else mentioned)
            self._context = _context(request, answer, known.scene, self._context)
        return answer

    def _taught(self, request: Request, known: Knowledge, undo: Lesson | None) -> Answer:
        if self._learn is None:
            return Answer(type="cannot", say="I have nowhere to keep that. Tell me in a chat, or give me a memory.")
        if request.kind == "teach_undo" and undo is not None:
            self._learn(undo)
            return Answer(type="noted", say="I've forgotten that.")
        say, lesson, self._undo = teaching(request, known)
        self._learn(lesson)
        return Answer(type="noted", say=say, object_ids=(lesson.thing.object_id,) if lesson.thing else ())


def solve(question: str | Query, scene: Scene, guess: bool = False) -> Answer:
    """With `guess`, the best candidate however poorly it fits, and `InputError` for text that `parse` refuses."""
    known, conversation = Knowledge(scene), Conversation()
    if guess:
        query = parse(question) if isinstance(question, str) else question
        return in_words(best_guess(query, scene), query, known)
    request = conversation.read(question, known) if isinstance(question, str) else request_of(question)
    return conversation.answer(request, known)


def in_words(answer: Answer, query: Query, known: Knowledge) -> Answer:
    """An answer that was guessed, or that another gave, with its `say`."""
    scene, is_poor = known.scene, answer.score < STALE_SCORE and not answer.is_a_models
    if answer.type == "numerical":
        say = f"I count {answer.count}."
    elif answer.type == "instruction_following":
        say = f"I'll go by {', then '.join(going.place_words(leg, scene) for leg in answer.legs)}."
    elif (thing := scene.by_id.get(answer.named[0]) if answer.named else None) is None:
        say = f"I haven't seen {wording.asked_for(query.target)}." if query.target else ""
    else:
        place = wording.place_of(thing, scene)
        say = f"My best guess is {wording.the(thing)} {place}." if is_poor else f"{wording.the(thing)} is {place}"
    told = with_doubts(answer.changed(say=wording.sentence(say)), Request("find", ignored=answer.ignored), known)
    return told.changed(score=answer.score, ignored=answer.ignored, sure=told.sure and not is_poor)


def with_doubts(answer: Answer, request: Request, known: Knowledge) -> Answer:
    """Says what was not understood, what is uncertain and how old it all is."""
    things = [known.scene.by_id[number] for number in answer.named if number in known.scene.by_id]
    is_told = answer.type not in ("cannot", "noted", "chore", "clarify")
    notes = [f"I didn't understand {wording.listing([f'{words!r}' for words in request.ignored])}."] * bool(
        request.ignored
    )
    notes += [f"I had {request.read_by} read that for me."] if request.read_by else []
    if is_told and (doubtful := [each for each in things if is_doubtful(each)]):
        first = doubtful[0]
        rivals = wording.listing([wording.a(wording.noun(label)) for label in first.rival_labels], "or")
        which = "it" if len(things) == 1 else f"{wording.the(first)} {wording.place_of(first, known.scene, False)}"
        notes.append(wording.sentence(f"{which} may be {rivals} instead" if rivals else f"I am not sure of {which}"))
    ages = [known.ages[each.object_id] for each in things if each.object_id in known.ages]
    is_stale = any(each.object_id in known.stale for each in things)
    if is_told and (ages or is_stale) and request.kind not in ("seen_when", "changes", "has_moved", "route"):
        it, when = "it" if len(things) == 1 else "them", wording.ago(max(ages)) if ages else "before I was last started"
        if is_stale or answer.type == "object_reference":
            notes.append(f"I saw {it} {when}" + (", so that may have changed." if is_stale else "."))
    if is_told and known.partial and (answer.type in ("numerical", "list") or not things):
        notes.append("I haven't been able to look everywhere.")
    ignored = (*request.ignored, *(each for each in answer.ignored if each not in request.ignored))
    sure = not (ignored or request.read_by or (known.partial and not things)) and all(map(known.is_sure_of, things))
    return answer.adding(
        " ".join(notes),
        sure=sure and answer.type not in ("cannot", "clarify"),
        score=min(answer.score, STALE_SCORE) if is_stale else answer.score,
        rationale=answer.rationale or answer.say,
        ignored=ignored,
        detector=known.scene.detector,
    )


def _context(request: Request, answer: Answer, scene: Scene, before: Context) -> Context:
    named = answer.legs[-1].object_ids * (not answer.legs[-1].room) if answer.legs else answer.named
    subject = request.things[0] if request.things else None
    anchors = [anchor for each in subject.qualifiers for anchor in each.anchors] if subject else []
    it = named
    if request.kind in ("support", "distance", "compare", "holds") and subject:
        it = finding.ids(resolve(subject, scene).equals)
    elif len(named) != 1 and anchors and answer.type != "clarify":
        it = finding.ids(resolve(anchors[0], scene).equals)  # "what is on the bed?", "how long is it?"
    elif not named and answer.ranking and answer.type in ("object_reference", "cannot"):
        it = (answer.ranking[0].object_id,) if "There is" in answer.say else ()
    in_room = next((each.name for each in subject.qualifiers if each.relation == "room"), None) if subject else None
    room = (answer.legs[-1].room if answer.legs else request.room) or (in_room if len(named) != 1 else None)
    if request.kind in ("room_most", "room_size") and isinstance(answer.value, str):
        room = answer.value.split(", ")[0]
    noun = (
        subject.noun if subject and subject.noun != ANYTHING else before.noun if subject and subject.among else ANYTHING
    )
    return Context(
        it, named if len(named) > 1 or not before.them or not (subject and subject.among) else before.them, noun, room
    )
