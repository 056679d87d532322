"""The detectors. XIAO_HEI_DETECTOR names a module of this package, with a dash for each underscore, or a plug-in.

The module has `create(settings) -> Detector`, which runs in the sidecar. The robot's process imports the module too,
so a model's libraries are imported inside `create`. It may also have `prepare`, `is_prepared`, `examiner` and
`python`, which the functions here describe.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from perception_sidecar.protocol import Examine
from xiao_hei_core.plugins import DETECTORS
from xiao_hei_core.ports import Detector
from xiao_hei_core.settings import Settings


def load_detector(settings: Settings) -> Detector:
    """The chosen detector, in this process."""
    return DETECTORS.member_of(_module(settings))(settings)


def prepare(settings: Settings, thorough: bool = False) -> None:
    """Download and export what a sidecar on this machine will need, unless that is done. `thorough` reads it all."""
    if settings.perception_base_url is None:
        _optional(settings, "prepare", None)(settings, thorough)


def is_prepared(settings: Settings) -> bool:
    """Whether `prepare` has nothing to download."""
    return _optional(settings, "is_prepared", True)(settings)


def load_examiner(settings: Settings) -> Examine | None:
    """The model that gives second opinions, for a detector that is weak at naming. It may also have `embed`."""
    return _optional(settings, "examiner", None)(settings)


def sidecar_python(settings: Settings) -> Path:
    """The interpreter that can run the chosen detector."""
    return _optional(settings, "python", Path(sys.executable))(settings)


def _module(settings: Settings) -> Any:
    return DETECTORS.load(settings.detector.partition(":")[0])


def _optional(settings: Settings, function: str, default: object) -> Callable[..., Any]:
    return getattr(_module(settings), function, lambda *_: default)
