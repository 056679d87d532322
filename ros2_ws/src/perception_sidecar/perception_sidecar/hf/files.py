"""Finding a model's files, and refusing what is no detector before its weights are fetched. Imports no torch."""

import hashlib
import json
import logging
from pathlib import Path

from xiao_hei_core.cache import sha256_of
from xiao_hei_core.errors import InputError

CONFIG = "config.json"
SMALL_FILES = ("*.json", "*.txt", "*.model")  # settings and tokenizers; never a repository's code
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")  # the first that a repository has
EXAMPLE = "hf:facebook/detr-resnet-50"
OWLVIT, SIGLIP = "google/owlvit-base-patch32", "google/siglip-base-patch16-224"

log = logging.getLogger(__name__)


def refusal(name: str, cause: str | Exception, cure: str) -> InputError:
    said = " ".join(str(cause).split())[:200] or type(cause).__name__
    return InputError(f"XIAO_HEI_DETECTOR=hf:{name}: {said.rstrip('.')}; {cure}")


def model_folder(name: str) -> Path:
    """The folder that `name` is, or else the hub's model of that name, which is fetched if it is not in its cache."""
    folder = folder_at_hand(name)
    if folder is not None:
        _check_detects(name, folder)
        return folder
    if name.startswith(("/", ".", "~")):
        raise refusal(name, "there is no such folder", "name one that `save_pretrained` wrote")
    _check_detects(name, _fetch(name, *SMALL_FILES))
    log.info("Fetching %s. This happens once.", name)
    for pattern in WEIGHTS:  # last, so that a cache with weights is a whole one
        if _has_weights(folder := _fetch(name, pattern)):
            return folder
    raise refusal(name, "the hub has no PyTorch weights for it", f"name another, such as {EXAMPLE}")


def folder_at_hand(name: str) -> Path | None:
    """Where the model is, if it needs no download."""
    from huggingface_hub import try_to_load_from_cache

    try:
        if (folder := Path(name).expanduser()).is_dir():
            return folder
        config = try_to_load_from_cache(name, CONFIG)
    except (ValueError, OSError, RuntimeError):  # no name that a folder or a repository can have
        return None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent  # another program may have fetched the model without its processor
    return folder if _has_weights(folder) and any(folder.glob("*processor_config.json")) else None


def mend_cached(name: str) -> None:
    """Fetch again those of a model's files in the hub's cache that are damaged. It stores each under its checksum."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, CONFIG)
    except ValueError:  # a folder's name
        return
    for file in sorted(Path(config).parent.iterdir()) if isinstance(config, str) else ():
        if file.is_symlink() and not (file.exists() and _has_checksum(file, file.resolve().name)):
            log.warning("%s is damaged; fetching it again.", file)
            try:
                hf_hub_download(name, file.name, revision=file.parent.name, force_download=True)
            except Exception as error:  # the hub's client passes on the errors of whichever transport it has
                cause = f"{file} is damaged, and could not be fetched again ({type(error).__name__})"
                raise InputError(f"{cause}; check the connection to huggingface.co and the free space") from None


def _has_checksum(file: Path, checksum: str) -> bool:
    """Large files go by their SHA-256, and small ones by git's."""
    if len(checksum) == len(hashlib.sha256().hexdigest()):
        return sha256_of(file) == checksum
    return hashlib.sha1(b"blob %d\0" % file.stat().st_size + file.read_bytes()).hexdigest() == checksum


def _has_weights(folder: Path) -> bool:
    shards = [file for pattern in WEIGHTS for file in folder.glob(pattern)]
    # A large model comes as model-00001-of-00003.safetensors and so on.
    return any("-of-" not in file.stem or file.stem.endswith(f"-of-{len(shards):05d}") for file in shards)


def _fetch(name: str, *patterns: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()  # they would break into a command's own progress, and a refusal is one line
    try:
        return Path(snapshot_download(name, allow_patterns=list(patterns)))
    except Exception as error:  # the hub's client passes on the errors of whichever transport it has
        cause = f"it is no folder, and could not be fetched from the hub ({type(error).__name__})"
        raise refusal(name, cause, f"check the connection and the name, which is written as {EXAMPLE}") from None


def _check_detects(name: str, folder: Path) -> None:
    try:
        classes = [str(each) for each in json.loads((folder / CONFIG).read_bytes()).get("architectures") or ()]
    except (OSError, ValueError, AttributeError, TypeError):
        raise refusal(name, f"it has no readable {CONFIG}", f"name a transformers model, such as {EXAMPLE}") from None
    if classes and not any(each.endswith("ForObjectDetection") for each in classes):
        raise refusal(name, f"it is a {classes[0]}, not an object detector", f"name one, such as {EXAMPLE}")
