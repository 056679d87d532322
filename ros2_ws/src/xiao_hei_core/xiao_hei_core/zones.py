"""Keep-out zones as users write them: polygons in the map frame."""

import ast
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator
from pydantic_settings import NoDecode

MAX_ZONES, MAX_CORNERS, MAX_CHARACTERS = 100, 200, 100_000
FARTHEST_M = 10_000.0
_FORM = "write polygons of [x, y] corners in metres, as in [[[0, 0], [2, 0], [2, 1], [0, 1]]]"

Outline = tuple[tuple[float, float], ...]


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


def _parsed(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if len(value) > MAX_CHARACTERS:
        raise ValueError(f"it has over {MAX_CHARACTERS} characters; use fewer corners")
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
