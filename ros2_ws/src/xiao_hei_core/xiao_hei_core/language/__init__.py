"""One grammar for questions, routes and chores, and the solver that answers from a scene.

See docs/reference/language.md.
"""

from xiao_hei_core.language.answer import Answer, Candidate, Leg
from xiao_hei_core.language.nouns import same_kind
from xiao_hei_core.language.parser import parse, parse_description
from xiao_hei_core.language.query import Description, Qualifier, Query, Step
from xiao_hei_core.language.ranking import rank
from xiao_hei_core.language.requests import parse_request
from xiao_hei_core.language.solver import best_guess
from xiao_hei_core.language.talk.conversation import Conversation, solve

__all__ = [
    "Answer",
    "Candidate",
    "Conversation",
    "Description",
    "Leg",
    "Qualifier",
    "Query",
    "Step",
    "best_guess",
    "parse",
    "parse_description",
    "parse_request",
    "rank",
    "same_kind",
    "solve",
]
