"""The conversation, as every page sees it."""

import itertools
from collections.abc import Sequence
from typing import Literal

from xiao_hei_core.executive.inquiry import Job
from xiao_hei_core.language import Answer
from xiao_hei_core.language.talk.wording import told_apart
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.user_files import Json

MOST_MESSAGES, MOST_MARKED = 200, 200
ORDINALS = ("first", "second", "third", "fourth")  # as the grammar's follow-ups pick them


class Chat:
    """The robot's thread writes it. Any may read `messages`, which is replaced and never changed."""

    def __init__(self) -> None:
        self.messages: tuple[Json, ...] = ()
        self._numbers = itertools.count(1)
        self._job: Job | None = None
        self._reply: int | None = None  # the message that holds that job's answer
        self._told: tuple[object, ...] = ()
        self._heard: str | None = None  # the latest sentence, until a job takes it up

    @property
    def awaits_reply(self) -> bool:
        return self._heard is not None

    def hear(self, text: str) -> None:
        self._add("you", {"text": text})
        self._heard = text

    def tell(self, text: str, kind: str) -> None:
        self._add("robot", {"text": text, "kind": kind})

    def answer(self, answer: Answer, scene: Scene, job: Job | None = None) -> None:
        """One that came at once. `job` is the robot's by then, which may hold this very answer."""
        self._add("robot", _shown(answer, scene))
        if job is not None and job is not self._job and job.text == self._heard:
            self._settle()
            self._job, self._reply, self._told = job, None, (job.answer, [], False)
        self._heard = None

    def follow(self, job: Job, running: bool, scene: Scene) -> None:
        """Keep up with what the robot is at, whoever has asked for it."""
        if job is not self._job:
            self._settle()
            if job.text not in (None, self._heard):
                self._add("you", {"text": job.text})
            self._job, self._reply, self._told, self._heard = job, None, (), None
        told = job.answer, job.checklist(), running and job.text is not None
        if told != self._told and job.text is not None:
            said = _shown(job.answer, scene) if job.answer else {"text": "" if running else "That was called off."}
            content = said | {"steps": job.checklist(), "working": running}
            self._reply, self._told = self._add("robot", content, self._reply), told

    def _settle(self) -> None:
        """The job before has been dropped for another."""
        for each in (each for each in self.messages if each["id"] == self._reply and each["working"]):
            self._add("robot", each | {"working": False, "text": each["text"] or "That was called off."}, self._reply)

    def _add(self, who: Literal["you", "robot"], content: Json, instead_of: int | None = None) -> int:
        message = content | {"id": instead_of or next(self._numbers), "who": who}
        others = (each for each in self.messages if each["id"] != instead_of)
        self.messages = tuple(sorted((*others, message), key=lambda each: each["id"]))[-MOST_MESSAGES:]
        return int(message["id"])


def _shown(answer: Answer, scene: Scene) -> Json:
    """A leg that is a room holds that room's objects, which are not what is meant."""
    legs = [number for leg in answer.legs if not leg.room for number in leg.object_ids]
    marked = [number for number in (legs if answer.legs else answer.named) if number in scene.by_id][:MOST_MARKED]
    steps = [(each["prompt"], False) for each in answer.plan]
    is_open = answer.type == "clarify" or (answer.type == "list" and 1 < len(marked) <= len(ORDINALS))
    choices = _choices(marked, scene) if is_open and len(marked) == len(answer.named) else []
    return {"text": answer.say, "kind": answer.type, "marked": marked, "choices": choices, "steps": steps}


def _choices(numbers: Sequence[int], scene: Scene) -> list[Json]:
    things = [scene.by_id[number] for number in numbers]
    named = zip(things, told_apart(things, scene), ORDINALS, strict=False)
    return [{"object_id": thing.object_id, "text": words, "say": f"the {nth} one"} for thing, words, nth in named]
