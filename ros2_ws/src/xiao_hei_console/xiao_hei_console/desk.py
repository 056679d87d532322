"""Between the server's thread and the robot's. Neither ever waits for the other."""

import math
import queue
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from xiao_hei_console.chat import Chat
from xiao_hei_console.commands import Command, Home, Say, Steer
from xiao_hei_console.glance import Glance, Survey
from xiao_hei_core.agent import Agent
from xiao_hei_core.errors import InputError
from xiao_hei_core.language import Answer
from xiao_hei_core.language.talk.wording import sentence
from xiao_hei_core.ports import Detector
from xiao_hei_core.saved import SavedHome
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.showing import study

MOST_WAITING = 16
SURVEY_S = 1.5
WATCHED_S = 5.0  # since a page last asked; after that, surveys are seldom made
UNWATCHED_SURVEY_S = 10.0


class Brake(Protocol):
    """Any thread may work it."""

    @property
    def held(self) -> bool: ...

    def stop(self) -> None:
        """Halt the base now, and keep it still until `resume`."""

    def resume(self) -> None: ...


class Desk:
    """With no `brake` there is no robot. A question has `patience_s`, or else the settings' time."""

    def __init__(self, settings: Settings, brake: Brake | None, patience_s: float | None = None) -> None:
        self.settings, self.brake, self._patience_s = settings, brake, patience_s
        self.chat, self.glance, self.survey = Chat(), Glance(), Survey()
        self.asked_at = -math.inf
        self.detector: Callable[[], Detector] | None = None  # for photos; unset, the robot's
        self._waiting: queue.Queue[Callable[[Home], None]] = queue.Queue(MOST_WAITING)
        self._surveyed_at = -math.inf

    def submit(self, command: Command) -> None:
        """Raises `queue.Full`. What comes of it is said in the chat."""
        self._waiting.put_nowait(lambda home: self._carry_out(command, home))

    def show(self, text: str, photos: Sequence[Path]) -> None:
        """The detector works on the caller's thread."""
        if self.detector is None:
            raise InputError("the robot is still starting")
        shown = study(text, photos, self.detector())

        def remember(home: Home) -> None:
            self.chat.hear(f"{text} ({len(photos)} photo{'s' * (len(photos) > 1)})")
            self.chat.answer(home.show(shown), self.survey.scene)

        self._waiting.put_nowait(remember)

    def attend(self, agent: Agent) -> None:
        """On the robot's thread, between ticks."""
        self.detector = self.detector or (lambda: agent.detector)
        changed, said = self._serve(agent), self.chat.messages
        if agent.refusal is not None and self.chat.awaits_reply:
            self.chat.answer(Answer(type="cannot", say=sentence(str(agent.refusal))), self.survey.scene)
        self.chat.follow(agent.job, agent.phase != "idle", agent.world.scene())
        now = time.monotonic()
        period = SURVEY_S if now - self.asked_at < WATCHED_S else UNWATCHED_SURVEY_S
        if changed or said is not self.chat.messages or now - self._surveyed_at >= period:
            self.survey, self._surveyed_at = Survey.of(agent), now
        self.glance = Glance.of(agent)

    def attend_saved(self, home: SavedHome) -> None:
        if not self.glance.ready:
            self.survey = Survey.beside(home)
            self.survey, self.glance = self._survey_of(home), Glance("A saved home, with no robot", ready=True)
        if self._serve(home):
            self.survey = self._survey_of(home)

    def _serve(self, home: Home) -> bool:
        """Those that are waiting now, so that a flood cannot keep the tick away."""
        count = self._waiting.qsize()
        for _ in range(count):
            self.survey = self._survey_of(home)
            try:
                self._waiting.get_nowait()(home)
            except InputError as error:
                self.chat.answer(Answer(type="cannot", say=sentence(str(error))), self.survey.scene)
        return bool(count)

    def _survey_of(self, home: Home) -> Survey:
        if isinstance(home, Agent):
            return Survey.of(home)
        known, zones = home.known(), {"given_zones": self.settings.keep_out_zones, "drawn_zones": home.drawn_zones}
        seen = {number: known.now - age for number, age in known.ages.items()}
        return replace(self.survey, scene=home.scene, seen=seen, **zones)  # type: ignore[arg-type]

    def _carry_out(self, command: Command, home: Home) -> None:
        if not isinstance(command, Say):
            if said := command.run(home, self.survey):
                self.chat.tell(said, "noted" if isinstance(command, Steer) else "taught")
            return
        self.chat.hear(command.text)
        if isinstance(home, SavedHome):
            self.chat.answer(home.ask(command.text), home.scene)
            return
        deadline = self._patience_s and home.control.robot.now() + self._patience_s
        if (answer := home.ask(command.text, deadline, anew=True)) is not None:
            self.chat.answer(answer, home.world.scene(), home.job)
