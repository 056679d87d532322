"""A memory's folder. It holds a scene and a map as a run's does, so a run starts from either in the same way."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import writing
from xiao_hei_core.settings import Settings
from xiao_hei_core.world.memory import FILE

LOCK = ".xiao_hei.memory.lock"


def remembers(folder: Path | None) -> bool:
    return folder is not None and (folder / "scene.json").exists()


def recalling(settings: Settings) -> Settings:
    """A memory that has nothing yet starts from `start_from`."""
    return settings.model_copy(update={"start_from": settings.memory}) if remembers(settings.memory) else settings


@contextmanager
def kept(folder: Path | None) -> Iterator[None]:
    """The memory is this process's for the block."""
    with ExitStack() as stack:
        if folder is not None:
            if not (folder / FILE).exists() and any((folder / name).exists() for name in ("scene.json", "map.yaml")):
                cure = "choose another folder, and start it from this one with --scene or XIAO_HEI_START_FROM"
                raise InputError(f"{folder} holds a map that is no memory's, and would be overwritten; {cure}")
            with writing(folder):
                folder.mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(FileLock(folder / LOCK, timeout=0, thread_local=False))
                except Timeout:
                    raise InputError(f"another robot is using the memory {folder}; let it finish") from None
                for left in folder.glob(".*.partial"):  # by a kill
                    left.unlink()
        yield
