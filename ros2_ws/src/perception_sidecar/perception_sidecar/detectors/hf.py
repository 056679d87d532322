"""`hf:NAME`: any object detector of transformers."""

from perception_sidecar.hf.files import folder_at_hand, mend_cached, model_folder
from xiao_hei_core.ports import Detector
from xiao_hei_core.settings import HF_PREFIX, Settings


def create(settings: Settings) -> Detector:
    from perception_sidecar.hf.detector import TransformersDetector

    return TransformersDetector(settings.detector.removeprefix(HF_PREFIX))


def prepare(settings: Settings, thorough: bool) -> None:
    if thorough:
        mend_cached(settings.detector.removeprefix(HF_PREFIX))
    model_folder(settings.detector.removeprefix(HF_PREFIX))


def is_prepared(settings: Settings) -> bool:
    return folder_at_hand(settings.detector.removeprefix(HF_PREFIX)) is not None
