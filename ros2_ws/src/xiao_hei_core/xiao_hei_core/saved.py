"""A home with no robot in it: a saved scene, or a memory, to talk to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from xiao_hei_core.files import write_atomically
from xiao_hei_core.language import Answer, Conversation, best_guess, solve
from xiao_hei_core.language.talk.conversation import in_words
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.runs.home import kept, remembers
from xiao_hei_core.scene.files import load_scene, save_scene
from xiao_hei_core.scene.lessons import Lesson, taught
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.drawn_zones import drawn_zones, save_zones
from xiao_hei_core.world.memory import FRESH_S, Memory
from xiao_hei_core.zones import Outline

if TYPE_CHECKING:
    from xiao_hei_core.world.showing import Shown

_COPIED = ("map_*.pgm", "map.yaml", "photos.json")


class SavedHome:
    """What it is taught goes into the settings' `memory`. With none, it `learns` only for as long as it lives."""

    def __init__(self, scene: Scene, settings: Settings, learns: bool = False) -> None:
        self.scene, self._settings, self._memory = scene, settings, Memory.load(settings.memory)
        self.drawn_zones = drawn_zones(settings)
        self._conversation = Conversation(self.teach if learns or settings.memory else None)

    def beside(self, name: str) -> Path | None:
        """A file that was saved with the scene, if there is one."""
        folders = filter(None, (self._settings.memory, self._settings.start_from))
        return next((file for each in folders if (file := each / name).exists()), None)

    def ask(self, question: str) -> Answer:
        """Raises `InputError` for text that is empty or past a limit."""
        if self._settings.talks_with_model:
            return self._with_model(question)
        if self._settings.guess:
            return solve(question, self.scene, guess=True)
        return self._conversation.answer(self._conversation.read(question, self.known()), self.known())

    def show(self, shown: "Shown | Answer") -> Answer:
        """What `showing.study` made of some photos."""
        from xiao_hei_core.world.showing import remember

        answer = remember(shown, self._memory, self.scene, self.teach)
        self.save()
        return answer

    def draw_zones(self, zones: Sequence[Outline]) -> None:
        self.drawn_zones = tuple(zones)
        self.save()

    def save(self) -> None:
        if (folder := self._settings.memory) is not None:
            self._memory.save(folder)
            save_zones(folder, self.drawn_zones)
            save_scene(self.scene, folder / "scene.json")

    def known(self) -> Knowledge:
        """What a robot saw, and did not see just now, may have moved."""
        known = self._memory.knowledge(self.scene, {}, frozenset())
        return replace(known, stale=frozenset(number for number, age in known.ages.items() if age > FRESH_S))

    def teach(self, lesson: Lesson) -> None:
        self._memory.note(lesson, self.scene)
        self.scene = taught(self.scene, lesson)
        self.save()

    def _with_model(self, question: str) -> Answer:
        from xiao_hei_core.models.offline import Consultation
        from xiao_hei_core.models.reading import Unread, check_question, is_for_model

        settings, conversation, known = self._settings, self._conversation, self.known()
        model, chooses = cache(lambda: Consultation(settings)), settings.responder == "scene_claude"
        if settings.guess:
            query = check_question(question, settings) or model().read(question, None).query
            assert query is not None
            return in_words((model().choose if chooses else best_guess)(query, self.scene), query, known)
        request = conversation.read(question, known)
        try:
            request = model().read(question, request) if is_for_model(request, settings) else request
        except Unread as failure:
            return Answer(type="cannot", say=str(failure))
        if not chooses or request.kind not in ("find", "where") or request.query is None:
            return conversation.answer(request, known)
        if (found := model().choose(request.query, self.scene)).is_a_models:
            return conversation.note(request, in_words(found, request.query, known), known)
        answer = conversation.answer(request, known)
        return (
            answer.changed(answered_by="fallback", rationale=found.rationale)
            if found.answered_by == "fallback"
            else answer
        )


@contextmanager
def open_saved(file: Path | None, settings: Settings, learns: bool = False) -> Iterator[SavedHome]:
    """A memory that has nothing yet starts from `file`, and from the map beside it. That file is never changed."""
    folder, file = settings.memory, file / "scene.json" if file and file.is_dir() else file
    scene = load_scene(folder / "scene.json" if folder and remembers(folder) else file or "")
    with kept(folder):
        beside = file.parent if file and file.name == "scene.json" and not remembers(folder) else None
        home = SavedHome(scene, settings.model_copy(update={"start_from": beside}), learns)
        if folder and file and not remembers(folder):
            home.save()
            for each in (each for name in _COPIED if beside for each in beside.glob(name)):
                write_atomically(folder / each.name, each.read_bytes())
        yield home
