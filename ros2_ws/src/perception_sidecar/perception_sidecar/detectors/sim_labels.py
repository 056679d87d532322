"""The simulator's true labels, which the simulator serves itself: no sidecar can."""

from typing import NoReturn

from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings


def create(settings: Settings) -> NoReturn:
    raise InputError("XIAO_HEI_DETECTOR=sim-labels needs the simulator; use owlvit, groundingdino or hf:NAME here")


python = create  # refused before a process is started
