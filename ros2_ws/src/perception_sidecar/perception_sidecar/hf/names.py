"""Which names mean the same, so that a model that knows "couch" answers for "sofa"."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.vocabulary import household

# Classes of Pascal VOC, COCO and Objects365 that no household kind has among its prompts.
_OTHER_SPELLINGS = {"tvmonitor": "tv", "cell phone": "phone", "sports ball": "ball", "trash bin can": "trash can"}


def meaning(name: str) -> str:
    """Equal for all the names of one household kind, and for "pottedplant" and "Potted_Plant"."""
    return _kinds().get(_letters(name), _letters(name))


def same_meaning(known: Sequence[str], asked: Sequence[str]) -> Array:
    """(known, asked) truth values. A known class may list its names, as in "Monitor/TV"."""
    wanted = [meaning(name) for name in asked]
    return np.array([np.isin(wanted, [meaning(part) for part in re.split("[/,]", name)]) for name in known])


@cache
def _kinds() -> dict[str, str]:
    prompts = {prompt: kind.label for kind in household().values() for prompt in kind.prompts}
    names = _OTHER_SPELLINGS | prompts | {label: label for label in household()}
    return {_letters(name): _letters(label) for name, label in names.items()}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
