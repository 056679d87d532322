"""Keep-out zones as users write them: polygons in the map frame."""

import ast
import logging
import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator
from pydantic_settings import NoDecode

from xiao_hei_core.keys import SLIP, nearest

ZONES = "keep_out_zones"  # the setting
MAX_ZONES, MAX_CORNERS, MAX_CHARACTERS = 100, 200, 100_000
FARTHEST_M = 10_000.0
_FORM = "write polygons of [x, y] corners in metres, as in [[[0, 0], [2, 0], [2, 1], [0, 1]]]"
_POLYGONS = re.compile(r"""[-+.,0-9eE\[\]()'"\s]*""")  # with no #, which would make a comment of the zones after it
_ZONE_WORDS = re.compile("keep.?out|no.?go|zone|forbid|exclu|avoid|fence|restrict", re.IGNORECASE)
_CORNER = re.compile(r"[\[(][\s'\"]*[-+.0-9]+['\"]?\s*,")

Outline = tuple[tuple[float, float], ...]

logger = logging.getLogger(__name__)


def read_zones(given: Any) -> tuple[Outline, ...]:
    """One polygon or a list of them. ROS parameters cannot nest, so the list or each polygon may be text."""
    zones = _parsed(given)
    if not _is_list(zones) or len(zones) > max(MAX_ZONES, MAX_CORNERS):
        raise ValueError(_FORM)
    if zones and _is_corner(zones[0]):
        zones = [zones]
    if len(zones) > MAX_ZONES:
        raise ValueError(f"there are {len(zones)} zones; give at most {MAX_ZONES}")
    return tuple(_outline(_parsed(zone), number) for number, zone in enumerate(zones, 1))


Zones = Annotated[tuple[Outline, ...], NoDecode, BeforeValidator(read_zones)]


def meant_as_zones(name: str, value: Any) -> bool:
    """Whether a key that would be passed over was most likely written to keep the robot out."""
    if str(value).lower() in ("true", "false"):  # a switch of Nav2's, such as use_keepout_zones
        return False
    return bool(nearest(name, [ZONES], SLIP) or (_ZONE_WORDS.search(name) and _CORNER.search(str(value))))


def log_zones(zones: Sequence[Outline]) -> None:
    """Whatever drives says this as it starts."""
    logger.info("Keep-out zones in force: %s", len(zones) or "none")
    for number, zone in enumerate(zones, 1):
        logger.info("  zone %d: %s", number, [list(corner) for corner in zone])


def _parsed(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if len(value) > MAX_CHARACTERS:
        raise ValueError(f"it has over {MAX_CHARACTERS} characters; use fewer corners")
    if not _POLYGONS.fullmatch(value):
        raise ValueError(_FORM)
    try:
        return ast.literal_eval(" ".join(value.split()) or "[]")  # unlike JSON, it takes .5 and a last comma
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        raise ValueError(_FORM) from None


def _is_list(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _is_corner(value: Any) -> bool:
    try:
        return _is_list(value) and len(value) == 2 and all(abs(float(each)) <= FARTHEST_M for each in value)
    except (TypeError, ValueError, OverflowError):
        return False


def _outline(corners: Any, number: int) -> Outline:
    import shapely  # here, since every command reads the settings, and few have zones

    if not (_is_list(corners) and 3 <= len(corners) <= MAX_CORNERS and all(map(_is_corner, corners))):
        raise ValueError(f"zone {number} is not 3 to {MAX_CORNERS} corners; {_FORM}")
    outline = tuple((float(x), float(y)) for x, y in corners)
    if not shapely.Polygon(outline).is_valid:
        raise ValueError(f"zone {number} crosses itself or has no area; list its corners in order")
    return outline
