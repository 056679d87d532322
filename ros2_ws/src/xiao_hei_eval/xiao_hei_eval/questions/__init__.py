"""Questions about a true scene, with their answers, and the grading of given ones. Shares nothing with the solver."""

from xiao_hei_eval.questions.generator import generate
from xiao_hei_eval.questions.grading import grade
from xiao_hei_eval.questions.question import Leg, Question
from xiao_hei_sim.grading.routes import route_fault

__all__ = ["Leg", "Question", "generate", "grade", "route_fault"]
