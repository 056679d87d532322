"""Questions from the `question` parameter and the topic, on their way to the agent."""

import logging
import time

from std_msgs.msg import String

from xiao_hei_app.checkpoint import Progress
from xiao_hei_app.nodes.outputs import Outputs
from xiao_hei_app.nodes.process import Process
from xiao_hei_app.options import WATCHING_S, AppOptions, check_first_question
from xiao_hei_core.agent import Agent
from xiao_hei_core.errors import InputError
from xiao_hei_core.language import Conversation
from xiao_hei_core.language.talk.knowledge import Knowledge
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.settings import Settings
from xiao_hei_core.strategies import check_settings
from xiao_hei_core.terminal import one_line

LAUNCH_S = 10.0  # allowed for what passes between the start of a launch and of this node

logger = logging.getLogger(__name__)


class Questions:
    def __init__(self, process: Process, options: AppOptions, settings: Settings, outputs: Outputs) -> None:
        self._process, self._options, self._outputs = process, options, outputs
        self.present = ""
        self.deadline: float | None = None  # the present question's
        self._inherited: Progress | None = None
        self._heard: str | None = None
        self._waiting = options.question if options.drive else None
        self._for_the_end = None if options.drive else options.question
        check_settings(settings)
        check_first_question(options, settings)
        query = Conversation().read(options.question, Knowledge(Scene())).query if options.question else None
        self._nouns = query.nouns() if query else ()
        self._allowed_s = settings.nav_task1_max_question_s
        self._challenge_ends = time.monotonic() - LAUNCH_S + self._allowed_s
        process.node.create_subscription(String, "challenge_question", self._on_question, 10)

    def take_up(self, earlier: Progress) -> None:
        """After a crash, the question that was open keeps its deadline. One that was finished is not asked again."""
        self._inherited = earlier
        with self._process.lock:
            if self._heard is None and earlier.question is not None:
                self._waiting = None if earlier.idle and not self._options.once else earlier.question
        self.present, self.deadline = earlier.question or "", earlier.deadline

    def hand_to(self, agent: Agent) -> None:
        if agent.refusal is not None:  # a model was to read the question, and could not
            refusal, agent.refusal = agent.refusal, None
            if self._options.once and self.present == self._options.question:
                raise refusal
            self._refuse(refusal)
        if self._nouns:
            agent.world.look_for(self._nouns)
            self._nouns = ()
        if self._waiting is not None and self._process.now():  # a deadline means nothing until the clock has been heard
            with self._process.lock:
                question, self._waiting = self._waiting, None
            self._ask(agent, question, self._deadline(question))

    def hand_over_last(self, agent: Agent) -> bool:
        """A node that only watches answers its `question` parameter as it ends. Says whether there is one."""
        if self._for_the_end:
            self._ask(agent, self._for_the_end, self._process.now())
        return bool(self._for_the_end)

    def _deadline(self, question: str) -> float:
        earlier, self._inherited = self._inherited, None
        if earlier and earlier.question == question and earlier.deadline is not None:
            return earlier.deadline
        if not self._options.drive:
            return self._process.now() + WATCHING_S
        left = self._challenge_ends - time.monotonic()
        if self._options.profile == "challenge" and not self.present and left > 0:
            return self._process.now() + left  # the challenge counts from start-up, and restarts for each question
        return self._process.now() + self._allowed_s

    def _ask(self, agent: Agent, question: str, deadline: float) -> None:
        try:
            at_once = agent.ask(question, deadline)
        except InputError as error:
            self._refuse(error)
            return
        if at_once is not None and not agent.finished:  # what was under way goes on
            self._outputs.aside(at_once)
            return
        if question != self.present:
            logger.info("question: %s", one_line(question))
        self.present, self.deadline = question, deadline

    def _refuse(self, error: InputError) -> None:
        logger.warning("%s", error)
        self._outputs.refusal(str(error))

    def _on_question(self, message: String) -> None:
        if message.data != self._heard:
            self._heard = self._waiting = message.data
