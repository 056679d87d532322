"""Getting a detector's files into the user's cache, and opening the detector from them."""

import logging
import subprocess
import sys
from functools import partial
from pathlib import Path

from perception_sidecar.dino.files import bert_folder, weights_file
from perception_sidecar.hf.files import OWLVIT, SIGLIP, mend_cached, model_folder
from perception_sidecar.protocol import Examine
from xiao_hei_core.cache import prepare_once
from xiao_hei_core.errors import InputError
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.settings import HF_PREFIX, Settings

log = logging.getLogger(__name__)

EXPORT_VERSION = 2  # raised whenever the exported towers change, so that an old export is not taken for a new one
EXPORT_TIMEOUT_S = 3600  # 800 MB over a slow line
NEEDS_SIMULATOR = "XIAO_HEI_DETECTOR=sim-labels needs the simulator; use owlvit, groundingdino or hf:NAME here"
EXPORTED = {  # by package: the name, the hub's, and megabytes to fetch
    "owlvit": ("OWL-ViT", OWLVIT, 600),
    "siglip": ("SigLIP", SIGLIP, 800),
}


def export_folder(settings: Settings, model: str) -> Path:
    return settings.cache_dir / f"{model}-{EXPORT_VERSION}"


def exported(settings: Settings, model: str, thorough: bool = False) -> Path:
    folder = prepare_once(export_folder(settings, model), partial(_export, model), thorough)
    if thorough:
        _embed_vocabulary(folder)
    return folder


def prepare(settings: Settings, thorough: bool = False) -> None:
    """Download and export what a sidecar on this machine will need, unless that is done. `thorough` reads it all."""
    if settings.perception_base_url is not None:
        return
    if settings.detector == "owlvit":
        for model in EXPORTED:
            exported(settings, model, thorough)
    elif settings.detector == "groundingdino":
        weights_file(settings, thorough)
        bert_folder(settings, thorough)
    elif settings.detector.startswith(HF_PREFIX):
        if thorough:
            mend_cached(settings.detector.removeprefix(HF_PREFIX))
        model_folder(settings.detector.removeprefix(HF_PREFIX))


def load_detector(settings: Settings) -> Detector:
    """The chosen detector, in this process."""
    if settings.detector == "sim-labels":
        raise InputError(NEEDS_SIMULATOR)
    if settings.detector == "groundingdino":
        from perception_sidecar.dino.detector import GroundingDino

        return GroundingDino.load(weights_file(settings), bert_folder(settings))
    if settings.detector.startswith(HF_PREFIX):
        from perception_sidecar.hf.detector import TransformersDetector

        return TransformersDetector(settings.detector.removeprefix(HF_PREFIX))
    from perception_sidecar.owlvit.detector import OwlVit

    return OwlVit(exported(settings, "owlvit"), settings.detector_patches)


def load_examiner(settings: Settings) -> Examine | None:
    """The model that gives second opinions. Only the default detector is weak enough at naming to need one."""
    if settings.detector != "owlvit":
        return None
    from perception_sidecar.siglip.examiner import Siglip

    return Siglip(exported(settings, "siglip")).examine


def _export(model: str, folder: Path) -> None:
    name, source, megabytes = EXPORTED[model]
    mend_cached(source)
    log.info("Fetching %s (%d MB) and exporting it. This happens once and takes a minute or two.", name, megabytes)
    command = [sys.executable, "-m", f"perception_sidecar.{model}.export", str(folder)]
    cure = "check the connection to huggingface.co and the free space, then run `xiao-hei fetch-assets`"
    try:
        subprocess.run(command, capture_output=True, text=True, check=True, timeout=EXPORT_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise InputError(f"fetching {name} took over {EXPORT_TIMEOUT_S} s; {cure}") from None
    except subprocess.CalledProcessError as error:
        causes = [line for line in error.stderr.splitlines() if "Error" in line] or [f"exit {error.returncode}"]
        raise InputError(f"could not fetch and export {name} ({causes[-1][:200]}); {cure}") from None
    _embed_vocabulary(folder)


def _embed_vocabulary(folder: Path) -> None:
    from perception_sidecar.text import TextEmbeddings

    TextEmbeddings(folder).of(Vocabulary().prompts)
