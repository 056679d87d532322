"""Fetching OWL-ViT and SigLIP, and exporting them into the user's cache."""

import logging
import subprocess
import sys
from functools import partial
from pathlib import Path

from perception_sidecar.hf.files import OWLVIT, SIGLIP, mend_cached
from xiao_hei_core.cache import prepare_once
from xiao_hei_core.errors import InputError
from xiao_hei_core.scene.vocabulary import Vocabulary
from xiao_hei_core.settings import Settings

log = logging.getLogger(__name__)

EXPORT_VERSION = 2  # raised whenever the exported towers change, so that an old export is not taken for a new one
EXPORT_TIMEOUT_S = 3600  # 800 MB over a slow line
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
