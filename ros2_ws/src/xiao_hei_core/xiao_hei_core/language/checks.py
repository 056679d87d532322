"""Success checks: sentences about the world that the robot can test by looking."""

import re

from xiao_hei_core.language.aims import Aim, Unclear
from xiao_hei_core.language.clauses import plain
from xiao_hei_core.language.goals import Reading
from xiao_hei_core.language.limits import has_door
from xiao_hei_core.language.things import described, room_of

EXAMPLES = (
    "'the cup is in the sink', 'the refrigerator is closed', 'the robot is at the sofa', 'the robot has reached the "
    "kitchen', 'the robot has seen the book', 'the robot holds the cup', 'the hand is empty' or 'the kitchen is tidy'"
)
_ROBOT, _HAND = "(?:the )?robot ", "(?:the )?(?:robots )?(?:hand|gripper)"
# Each is said again as the order that would make it true.
_AS_ORDERS = {
    rf"{_ROBOT}(?:has )?(?:reached|visited|been (?:to|in|at)|arrived (?:at|in)) (.+)": "go to {}",
    rf"{_ROBOT}(?:is |stands |waits )?(?:waiting |standing )?(?:at|in|by|near|beside|next to) (.+)": "wait at {}",
    rf"{_ROBOT}(?:has seen|has found|sees|saw|found) (.+)": "find {}",
    rf"{_ROBOT}(?:holds|is holding|holding) (.+)": "pick up {}",
    rf"{_ROBOT}has (?:fetched|brought) (.+)": "fetch {}",
    rf"(.+) (?:is held|(?:is )?in {_HAND})": "pick up {}",
    r"(.+?) (?:(?:has|have) been |is |are |was )?(?:seen|found|visible)": "find {}",
    r"(.+?) (?:is )?open": "open {}",
    r"(.+?) (?:is )?(?:closed|shut)": "close {}",
    r"(.+?) (?:is )?tidy": "tidy {}",
    r"(.+?) (?:is|are) put away": "put {} away",
    r"(.+?)(?<! that)(?<! which) (?:is|are|lies|lie) (?:inside|in) (.+)": "put {} into {}",
    r"(.+?)(?<! that)(?<! which) (?:is|are|lies|lie) on (.+)": "put {} onto {}",
    r"(.+?) (?:is|are) at (the start)": "take {} to {}",
    r"(.+ (?:inside|in|on) .+)": "put {}",
}


def read_check(text: str, reading: Reading | None = None) -> Aim:
    """`reading` says what "it" means."""
    words = plain(text).rstrip(" .")
    if re.fullmatch(rf"{_HAND} (?:is )?(?:empty|free)", words):
        return Aim("free")
    for pattern, order in _AS_ORDERS.items():
        if found := re.fullmatch(pattern, words):
            aims = (reading or Reading()).read(order.format(*found.groups()).replace("into its place", "away"))
            if len(aims) == 1 and _can_be_seen(aims[0]):
                return aims[0]
            break
    raise Unclear(f"unknown check {text[:80]!r}", f"Write one such as {EXAMPLES}.")


def _can_be_seen(aim: Aim) -> bool:
    return aim.verb not in ("open", "close") or (not room_of(aim.place) and has_door(described(aim.place).noun))
