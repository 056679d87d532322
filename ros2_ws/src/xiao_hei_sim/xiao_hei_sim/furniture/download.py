"""Fetching the Sweet Home 3D furniture libraries from the system's apt sources, without root."""

import logging
import shutil
import subprocess
from pathlib import Path

from xiao_hei_core.errors import InputError

PACKAGE, PROGRAM = "sweethome3d-furniture", "sweethome3d"  # the program holds the models of drawn homes
JAR = "sweethome3d.jar"
STEP_TIMEOUT_S = 1200  # 120 MB over a slow line
CURE = f"or set XIAO_HEI_FURNITURE_DIR to a folder of Sweet Home 3D's .sh3f libraries (version 1.8) and its {JAR}"

logger = logging.getLogger(__name__)


def download(folder: Path, package: str = PACKAGE) -> None:
    """Fill `folder` with the package's .sh3f files, or its jar."""
    for tool in ("apt-get", "dpkg-deb"):
        if shutil.which(tool) is None:
            raise InputError(f"cannot fetch the furniture without {tool}; use Debian or Ubuntu, {CURE}")
    logger.info("Downloading %s (once)", package)
    work = folder.resolve() / "apt"
    for needed in ("lists/partial", "cache/archives/partial"):
        (work / needed).mkdir(parents=True)
    options = [f"Dir::State::Lists={work / 'lists'}", f"Dir::Cache={work / 'cache'}", "Acquire::Retries=1"]
    apt = ["apt-get", "-q", *(word for option in options for word in ("-o", option))]
    # One dead source among many fails the update, yet the package may well be in another.
    update = _run([*apt, "update"], work)
    fetch = _run([*apt, "download", package], work)
    packages = list(work.glob("*.deb"))
    if fetch.returncode or not packages:
        raise _failure(update.stderr.strip() or fetch.stderr)
    if (unpack := _run(["dpkg-deb", "-x", str(packages[0]), "unpacked"], work)).returncode:
        raise _failure(unpack.stderr)
    for library in [*work.glob("unpacked/**/*.sh3f"), *work.glob(f"unpacked/usr/share/{PROGRAM}/{JAR}")]:
        library.rename(folder / library.name)
    shutil.rmtree(work)


def _run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=STEP_TIMEOUT_S, check=False)
    except subprocess.TimeoutExpired:
        raise _failure(f"no end after {STEP_TIMEOUT_S} s") from None


def _failure(output: str) -> InputError:
    cause = next(iter(output.strip().splitlines()), "no package came")
    return InputError(f"could not download the furniture ({cause}); check the network and apt's sources, {CURE}")
