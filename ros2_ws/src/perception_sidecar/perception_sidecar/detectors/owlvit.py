"""OWL-ViT, with SigLIP for second opinions."""

from perception_sidecar.assets import EXPORTED, export_folder, exported
from perception_sidecar.protocol import Examine
from xiao_hei_core.ports import Detector
from xiao_hei_core.settings import Settings


def create(settings: Settings) -> Detector:
    from perception_sidecar.owlvit.detector import OwlVit

    return OwlVit(exported(settings, "owlvit"), settings.detector_patches)


def examiner(settings: Settings) -> Examine:
    from perception_sidecar.siglip.examiner import Siglip

    return Siglip(exported(settings, "siglip"))


def prepare(settings: Settings, thorough: bool) -> None:
    for model in EXPORTED:
        exported(settings, model, thorough)


def is_prepared(settings: Settings) -> bool:
    return all(export_folder(settings, model).exists() for model in EXPORTED)
