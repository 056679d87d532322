"""The true label of a drawn piece, from its name and the id of its model."""

import re
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

from xiao_hei_core.scene.vocabulary import household
from xiao_hei_core.text_files import read_shipped
from xiao_hei_sim.homes.drawn.plan import footprint_of

OWN_CATALOGUE = "eTeks#"
SHAPE = "shape"  # the catalogue's plain box, cylinder or triangle, which people build worktops and steps of
HIGHEST_SILL_M = 0.05  # of a door


def is_door(piece: Element) -> bool:
    glazed = "window" in piece.get("catalogId", piece.get("name", "")).lower()
    return piece.tag == "doorOrWindow" and footprint_of(piece).bottom < HIGHEST_SILL_M and not glazed


def label_of(piece: Element) -> str:
    """The name that its owner gave it counts first, since one model stands in for many things."""
    if piece.tag == "doorOrWindow":
        return "door" if is_door(piece) else "window"
    name, model = " ".join(piece.get("name", "").lower().split())[:60], piece.get("catalogId", "")
    if model.startswith(f"{OWN_CATALOGUE}texturable"):
        return (name != "box" and _known(name, whole=False)) or SHAPE
    in_words = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_\d]", " ", model.rpartition("#")[2]).lower()
    listed = _known(name, whole=True) or _catalogue().get(model.removeprefix(OWN_CATALOGUE))
    return listed or _known(name, whole=False) or _known(in_words, whole=False) or name or SHAPE


def _known(name: str, whole: bool) -> str:
    """The household label that a name is, or unless `whole` ends in; empty if there is none."""
    words = name.split()
    endings = (" ".join(words[first:]) for first in range(1 if whole else len(words)))
    return next((_labels()[ending] for ending in endings if ending in _labels()), "")


@cache
def _labels() -> dict[str, str]:
    return {word: label for label, kind in household().items() for word in (*kind.prompts, label)}


@cache
def _catalogue() -> dict[str, str]:
    rows = read_shipped(Path(__file__).with_name("labels.yaml"))
    return {model: label for label, models in rows.items() for model in models}
