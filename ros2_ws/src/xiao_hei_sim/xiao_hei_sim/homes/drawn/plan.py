"""Reading a Sweet Home 3D file. Its plan is in centimetres, with y downwards and angles clockwise."""

import logging
import math
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import wrap_angle
from xiao_hei_core.scene.box import Box
from xiao_hei_sim.furniture.model import Rgb

MAX_FILE_BYTES, MAX_PLAN_BYTES = 500_000_000, 10_000_000  # the first also holds unpacked
MAX_WALLS, MAX_ROOMS, MAX_PIECES, MAX_CORNERS = 400, 60, 600, 400
FARTHEST_CM = 100_000
FURNITURE = "pieceOfFurniture", "doorOrWindow", "light", "shelfUnit"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """One floor."""

    walls: list[Element]
    rooms: list[Element]
    furniture: list[Element]
    wall_height: float
    archive: Path | None  # that holds its models


def read_plan(path: Path) -> Plan:
    try:
        zipped = zipfile.is_zipfile(path)
        home = ElementTree.fromstring(_unzipped(path) if zipped else _bare(path))
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror})") from None
    except (
        ElementTree.ParseError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        LookupError,
    ) as error:
        raise InputError(f"it is damaged, or is no Sweet Home 3D plan ({error}); save it again") from None
    if home.tag != "home":
        raise InputError("it is no Sweet Home 3D plan; give a .sh3d file, or the Home.xml in one")
    levels = _ground_floor(home)
    hidden = {each for group in home.iter("furnitureGroup") if _is_hidden(group) for each in group.iter()}
    walls, rooms, furniture = (
        [each for each in home.iter() if each.tag in tags and each.get("level") in levels and each not in hidden]
        for tags in (("wall",), ("room",), FURNITURE)
    )
    corners = max(map(len, rooms), default=0)
    for what, count, most in (
        ("walls", len(walls), MAX_WALLS),
        ("rooms", len(rooms), MAX_ROOMS),
        ("corners in a room", corners, MAX_CORNERS),
        ("pieces of furniture", len(furniture), MAX_PIECES),
    ):
        if count > most:
            raise InputError(f"it has {count} {what} on one floor; the most is {most}")
    shown = [each for each in furniture if not _is_hidden(each)]
    return Plan(walls, rooms, shown, metres(home, "wallHeight", 250), path if zipped else None)


def number(element: Element, name: str, default: float | None = None) -> float:
    text = element.get(name, default)
    try:
        value = float("nan" if text is None else text)
    except ValueError:
        value = math.nan
    if not abs(value) <= FARTHEST_CM:
        which = f"{element.tag} {element.get('name', element.get('id', ''))[:40]!r}"
        raise InputError(f"the {name} of {which} is {str(text)[:20]!r}; it must be a number up to {FARTHEST_CM}")
    return value


def metres(element: Element, name: str, default: float | None = None) -> float:
    return number(element, name, default) / 100


def point_of(element: Element, end: str = "") -> tuple[float, float]:
    return metres(element, f"x{end}"), -metres(element, f"y{end}")


def color_of(element: Element, name: str = "color") -> Rgb | None:
    try:
        red, green, blue = bytes.fromhex(element.get(name, ""))[-3:]
    except ValueError:
        return None
    return red, green, blue


def footprint_of(piece: Element) -> Box:
    """As it stands, after any tilt. Its yaw is where its front points."""
    size = [metres(piece, f"{side}InPlan", number(piece, side)) for side in ("depth", "width", "height")]
    middle = *point_of(piece), metres(piece, "elevation", 0) + size[2] / 2
    return Box(middle, (size[0], size[1], size[2]), wrap_angle(-math.pi / 2 - number(piece, "angle", 0)))


def _bare(path: Path) -> bytes:
    if path.stat().st_size > MAX_PLAN_BYTES:
        raise InputError(f"it is no whole .sh3d file, and over {MAX_PLAN_BYTES} bytes for a bare plan")
    return path.read_bytes()


def _unzipped(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        if "Home.xml" not in archive.namelist():
            raise InputError("it holds no Home.xml; save it with Sweet Home 3D 5.3 or later")
        unpacked = sum(each.file_size for each in archive.infolist())
        if unpacked > MAX_FILE_BYTES or archive.getinfo("Home.xml").file_size > MAX_PLAN_BYTES:
            raise InputError(f"it unpacks to over {MAX_FILE_BYTES} bytes, or its plan to over {MAX_PLAN_BYTES}")
        return archive.read("Home.xml")


def _ground_floor(home: Element) -> set[str | None]:
    """The ids of the lowest level with walls that is no basement, and of its layers."""
    heights = {level.get("id"): number(level, "elevation") for level in home.findall("level")}
    built = {heights[level] for wall in home.findall("wall") if (level := wall.get("level")) in heights}
    ground = min(built or heights.values(), key=lambda height: (height < 0, abs(height)), default=0.0)
    if len(built) > 1:
        logger.info("Of the plan's %d floors, only the ground floor is simulated.", len(built))
    return {None, *(level for level, height in heights.items() if height == ground)}


def _is_hidden(element: Element) -> bool:
    return element.get("visible") == "false"
