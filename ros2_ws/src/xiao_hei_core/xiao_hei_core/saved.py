"""A home with no robot in it: a saved scene, or a memory, to talk to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from xiao_hei_core.files import write_atomically
from xiao_hei_core.language import Answer, Conversation, solve
from xiao_hei_core.language.talk.conversation import in_words
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.language.talk.request import request_of
from xiao_hei_core.ports import Detector
from xiao_hei_core.runs.home import kept, remembers
from xiao_hei_core.scene.files import load_scene, save_scene
from xiao_hei_core.scene.lessons import Lesson, taught
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.memory import FRESH_S, Memory


class SavedHome:
    """What it is taught goes into the settings' `memory`. With none, it `learns` only for as long as it lives."""

    def __init__(self, scene: Scene, settings: Settings, learns: bool = False) -> None:
        self.scene, self._settings, self._memory = scene, settings, Memory.load(settings.memory)
        self._conversation = Conversation(self._learn if learns or settings.memory else None)

    def ask(self, question: str) -> Answer:
        """Raises `InputError` for text that is empty or past a limit."""
        if self._settings.responder == "scene_claude":
            return self._with_claude(question)
        if self._settings.guess:
            return solve(question, self.scene, guess=True)
        return self._conversation.answer(self._conversation.read(question, self._known()), self._known())

    def show(self, text: str, photos: Sequence[Path], opened: Callable[[], AbstractContextManager[Detector]]) -> Answer:
        from xiao_hei_core.world.showing import learn_from_photos

        with opened() as detector:
            answer = learn_from_photos(text, photos, detector, self._memory, self.scene, self._learn)
        self.save()
        return answer

    def save(self) -> None:
        if (folder := self._settings.memory) is not None:
            self._memory.save(folder)
            save_scene(self.scene, folder / "scene.json")

    def _known(self) -> Knowledge:
        """What a robot saw, and did not see just now, may have moved."""
        known = self._memory.knowledge(self.scene, {}, frozenset())
        return replace(known, stale=frozenset(number for number, age in known.ages.items() if age > FRESH_S))

    def _learn(self, lesson: Lesson) -> None:
        self._memory.note(lesson, self.scene)
        self.scene = taught(self.scene, lesson)
        self.save()

    def _with_claude(self, question: str) -> Answer:
        from xiao_hei_core.models.offline import answer_from_scene
        from xiao_hei_core.models.reading import Unread, check_question, is_for_claude

        settings, conversation, known = self._settings, self._conversation, self._known()
        if settings.guess:
            query, found = answer_from_scene(question, check_question(question, settings), self.scene, settings)
            return in_words(found, query, known)
        request = conversation.read(question, known)
        unread = is_for_claude(request, settings)
        if not unread and request.kind not in ("find", "where"):
            return conversation.answer(request, known)
        try:
            read, refusal = None if unread else request.query, request.answer.say if request.answer else None
            query, found = answer_from_scene(question, read, self.scene, settings, refusal)
        except Unread as failure:
            return Answer(type="cannot", say=str(failure))
        request = request_of(query) if unread else request
        if found.answered_by == "claude":
            return conversation.note(request, in_words(found, query, known), known)
        answer = conversation.answer(request, known)
        return (
            answer.changed(answered_by="fallback", rationale=found.rationale)
            if found.answered_by == "fallback"
            else answer
        )


@contextmanager
def open_saved(file: Path | None, settings: Settings, learns: bool = False) -> Iterator[SavedHome]:
    """A memory that has nothing yet starts from `file`, and from the map beside it. That file is never changed."""
    folder = settings.memory
    scene = load_scene(folder / "scene.json" if folder and remembers(folder) else file or "")
    with kept(folder):
        home = SavedHome(scene, settings, learns)
        if folder and file and not remembers(folder):
            home.save()
            for each in (*file.parent.glob("map_*.pgm"), *file.parent.glob("map.yaml")) * (file.name == "scene.json"):
                write_atomically(folder / each.name, each.read_bytes())
        yield home
