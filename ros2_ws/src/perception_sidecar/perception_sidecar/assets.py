"""Getting a detector's files into the user's cache, and opening the detector from them."""

import logging
import subprocess
import sys
from pathlib import Path

from perception_sidecar.dino.files import bert_folder, weights_file
from perception_sidecar.hf.files import model_folder
from xiao_hei_core.errors import InputError
from xiao_hei_core.files import prepare_once
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.settings import HF_PREFIX, Settings

log = logging.getLogger(__name__)

EXPORT_VERSION = 1  # raised whenever the exported towers change, so that an old export is not taken for a new one
EXPORT_TIMEOUT_S = 3600  # 600 MB over a slow line
NEEDS_SIMULATOR = "XIAO_HEI_DETECTOR=sim-labels needs the simulator; use owlvit, groundingdino or hf:NAME here"


def owlvit_folder(settings: Settings) -> Path:
    return settings.cache_dir / f"owlvit-{EXPORT_VERSION}"


def prepare(settings: Settings) -> None:
    """Download and export what a sidecar on this machine will need, unless that is done."""
    if settings.perception_base_url is not None:
        return
    if settings.detector == "owlvit":
        prepare_once(owlvit_folder(settings), _export_owlvit)
    elif settings.detector == "groundingdino":
        weights_file(settings)
        bert_folder(settings)
    elif settings.detector.startswith(HF_PREFIX):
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

    return OwlVit(prepare_once(owlvit_folder(settings), _export_owlvit), settings.detector_patches)


def _export_owlvit(folder: Path) -> None:
    from perception_sidecar.owlvit.text import TextEmbeddings

    log.info("Fetching OWL-ViT (600 MB) and exporting it for this CPU. This happens once and takes a minute or two.")
    command = [sys.executable, "-m", "perception_sidecar.owlvit.export", str(folder)]
    cure = "check the connection to huggingface.co and the free space, then run `xiao-hei fetch-assets`"
    try:
        subprocess.run(command, capture_output=True, text=True, check=True, timeout=EXPORT_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise InputError(f"fetching OWL-ViT took over {EXPORT_TIMEOUT_S} s; {cure}") from None
    except subprocess.CalledProcessError as error:
        causes = [line for line in error.stderr.splitlines() if "Error" in line] or [f"exit {error.returncode}"]
        raise InputError(f"could not fetch and export OWL-ViT ({causes[-1][:200]}); {cure}") from None
    TextEmbeddings(folder).of(Vocabulary().prompts)
