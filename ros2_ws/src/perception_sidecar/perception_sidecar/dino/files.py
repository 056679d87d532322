"""Grounding DINO's files: the user's own checkpoint or the hub's, and BERT, which the model is built around."""

import logging
from collections.abc import Sequence
from pathlib import Path

from xiao_hei_core.cache import prepare_once
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings

WEIGHTS_REPOSITORY, WEIGHTS_FILE = "ShilongLiu/GroundingDINO", "groundingdino_swint_ogc.pth"
BERT_REPOSITORY = "google-bert/bert-base-uncased"
BERT_FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "vocab.txt", "model.safetensors")

log = logging.getLogger(__name__)


def weights_file(settings: Settings, thorough: bool = False) -> Path:
    if settings.dino_weights is None:
        cure = "check the connection to huggingface.co, or set XIAO_HEI_DINO_WEIGHTS to a copy of the file"
        return (
            _fetched(settings.cache_dir / "dino-1", WEIGHTS_REPOSITORY, [WEIGHTS_FILE], cure, thorough) / WEIGHTS_FILE
        )
    weights = settings.dino_weights.expanduser()
    if not weights.is_file():
        raise InputError(f"XIAO_HEI_DINO_WEIGHTS={weights} is no file; name a copy of {WEIGHTS_FILE}, or unset it")
    return weights


def bert_folder(settings: Settings, thorough: bool = False) -> Path:
    cure = "check the connection to huggingface.co and the free space, then run `xiao-hei fetch-assets`"
    return _fetched(settings.cache_dir / "bert-1", BERT_REPOSITORY, BERT_FILES, cure, thorough)


def _fetched(folder: Path, repository: str, names: Sequence[str], cure: str, thorough: bool) -> Path:
    def download(staged: Path) -> None:
        from huggingface_hub import hf_hub_download

        log.info("Fetching %s. This happens once.", repository)
        for name in names:
            try:
                hf_hub_download(repository, name, local_dir=staged)
            except Exception as error:  # the hub's client passes on the errors of whichever transport it has
                cause = " ".join(str(error).split())[:120] or type(error).__name__
                raise InputError(f"could not fetch {name} from {repository} ({cause}); {cure}") from None

    return prepare_once(folder, download, thorough)
