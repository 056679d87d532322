"""Success checks: sentences about the world that the robot can test by looking."""

from xiao_hei_core.language.aims import Aim, Unclear
from xiao_hei_core.language.clauses import best_fit, clauses
from xiao_hei_core.language.goals import Reading
from xiao_hei_core.language.things import is_kind

EXAMPLES = (
    "'the cup is in the sink', 'the refrigerator is closed', 'the robot is at the sofa', 'the robot has reached the "
    "kitchen', 'the robot has seen the book', 'the robot holds the cup', 'the hand is empty' or 'the kitchen is tidy'"
)


def read_check(text: str, reading: Reading | None = None) -> Aim:
    """`reading` says what "it" means."""
    said = clauses(text)
    if len(said) == 1 and (fit := best_fit("checks", said[0])):
        aim, *others = (reading or Reading()).add(said[0], fit)
        if not others and (aim.verb not in ("open", "close") or is_kind(aim.place, "doors")):
            return aim
    raise Unclear(f"unknown check {text[:80]!r}", f"Write one such as {EXAMPLES}.")
