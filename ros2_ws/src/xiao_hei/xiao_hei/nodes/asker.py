"""Puts questions to a running app over its public topics, and hears what becomes of them."""

import json
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from std_msgs.msg import String

from xiao_hei_app.nodes.messages import LATCHED


class Asker:
    def __init__(self, node: Node, namespace: str) -> None:
        self.question = ""
        self.answer: dict[str, Any] | None = None  # to `question`
        self.health: dict[str, str] = {}  # the app's latest values in /diagnostics, and its `message`
        self._namespace, self._idle = namespace, False
        self._questions = node.create_publisher(String, f"{namespace}/challenge_question", 10)
        node.create_subscription(String, f"{namespace}/xiao_hei/answer", self._on_answer, LATCHED)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_health, 10)

    @property
    def finished(self) -> bool:
        """The question is refused, or answered and its drive is over."""
        return self.answer is not None and (self._idle or "error" in self.answer)

    def ask(self, question: str) -> None:
        """Call it again every second, as the challenge does."""
        if question != self.question:
            self.question, self.answer, self._idle = question, None, False
        self._questions.publish(String(data=question))

    def _on_answer(self, message: String) -> None:
        self.answer = json.loads(message.data)

    def _on_health(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == self._namespace:
                self.health = {item.key: item.value for item in status.values} | {"message": status.message}
                self._idle = (self.health.get("question"), self.health["phase"]) == (self.question, "idle")
