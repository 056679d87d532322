"""The prepared models in the cache, and the making of them."""

import hashlib
import logging
import zipfile
from pathlib import Path

from xiao_hei_core.cache import MEND, prepare_once
from xiao_hei_core.errors import InputError
from xiao_hei_core.settings import Settings
from xiao_hei_sim.furniture.catalogue import entries
from xiao_hei_sim.furniture.download import JAR, PACKAGE, PROGRAM, download
from xiao_hei_sim.furniture.model import Model, Rgb
from xiao_hei_sim.raycast import require_open3d

FORMAT_VERSION = 1  # raise it when the code that prepares or generates models changes their looks

DRAWN = "drawn-"  # begins the name of a model that was made for a drawn home

PAINTS: dict[str, Rgb] = {
    "red": (185, 35, 35),
    "orange": (235, 125, 30),
    "yellow": (235, 205, 55),
    "green": (55, 140, 65),
    "blue": (45, 85, 180),
    "purple": (115, 60, 155),
    "pink": (238, 145, 180),
    "brown": (112, 72, 42),
    "black": (28, 28, 30),
    "gray": (128, 128, 130),
    "white": (240, 240, 238),
}

logger = logging.getLogger(__name__)


class Library:
    """Models by their catalogue name, each read once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._models: dict[tuple[str, str | None], Model] = {}

    def model(self, name: str, color: str | None = None) -> Model:
        if (name, color) not in self._models:
            self._models[name, color] = self._read(name) if color is None else self.model(name).painted(PAINTS[color])
        return self._models[name, color]

    def file_of(self, name: str) -> Path:
        return (self.folder.parent / "drawn" if name.startswith(DRAWN) else self.folder) / f"{name}.npz"

    def _read(self, name: str) -> Model:
        try:
            return Model.load(self.file_of(name))
        except Exception as error:  # a damaged archive can raise anything
            if name.startswith(DRAWN):
                self.file_of(name).unlink(missing_ok=True)
                raise InputError(f"the model {name} is not in the cache; open its home again with --home") from None
            raise InputError(f"the model {name} in {self.folder} is damaged ({type(error).__name__}); {MEND}") from None


def prepare(settings: Settings, thorough: bool = False) -> Library:
    """The furniture, fetched and prepared first if need be. After the first time this needs no network.

    `thorough` reads every file, to find damage that a file's size and time do not show.
    """
    require_open3d()  # before a download that would be of no use
    digest = hashlib.sha256(repr((FORMAT_VERSION, entries())).encode()).hexdigest()[:10]
    home = settings.cache_dir / "furniture"

    def libraries() -> Path:
        return settings.furniture_dir or prepare_once(home / PACKAGE, download, True, _libraries_are_whole)

    if thorough and (home / PACKAGE).is_dir():
        libraries()
    folder = home / f"models-{digest}"
    return Library(prepare_once(folder, lambda staged: _build(libraries(), staged), thorough, _models_are_whole))


def program_jar(settings: Settings, thorough: bool = False) -> Path:
    """Sweet Home 3D itself, fetched first if need be. It is only read, never run."""
    if settings.furniture_dir and (settings.furniture_dir / JAR).is_file():
        return settings.furniture_dir / JAR
    folder = settings.cache_dir / "furniture" / PROGRAM
    return prepare_once(folder, lambda staged: download(staged, PROGRAM), thorough) / JAR


def _libraries_are_whole(folder: Path) -> bool:
    return any(folder.glob("*.sh3f")) and all(map(_is_whole, folder.glob("*.sh3f")))


def _models_are_whole(folder: Path) -> bool:
    return (folder / "CREDITS.txt").is_file() and all(_is_whole(folder / f"{name}.npz") for name in entries())


def _is_whole(archive: Path) -> bool:
    """By a zip's own checksums."""
    try:
        with zipfile.ZipFile(archive) as content:
            return content.testzip() is None
    except Exception:  # a damaged archive can raise anything
        return False


def _build(libraries: Path, folder: Path) -> None:
    # Only preparation needs trimesh, which is slow to import.
    from xiao_hei_sim.furniture import generated, sh3f
    from xiao_hei_sim.furniture.finish import finish

    logging.getLogger("trimesh").setLevel(logging.WARNING)
    sources = sh3f.read_index(libraries)
    if missing := [entry.source for entry in entries().values() if entry.source and entry.source not in sources]:
        raise InputError(
            f"{libraries} lacks {len(missing)} furniture models, such as {missing[0]!r}; set XIAO_HEI_FURNITURE_DIR "
            "to a folder with the BlendSwap-CC-0, BlendSwap-CC-BY, KatorLegaz and Scopia .sh3f files of version 1.8"
        )
    credits = ["Models from Sweet Home 3D's furniture libraries (www.sweethome3d.com), resized and simplified.", ""]
    for done, entry in enumerate(entries().values()):
        if done % 50 == 0:
            logger.info("Preparing furniture (once): %d of %d models", done, len(entries()))
        if entry.source is None:
            model = finish(generated.generate(entry), entry.kind in generated.PAINTABLE)
        else:
            source = sources[entry.source]
            model = finish(sh3f.read_parts(source, entry), entry.paint)
            credits.append(f"{entry.name}: {entry.source}, by {source.creator}. {source.licence}")
        model.save(folder / f"{entry.name}.npz")
    (folder / "CREDITS.txt").write_text("\n".join(credits) + "\n", encoding="utf-8")
