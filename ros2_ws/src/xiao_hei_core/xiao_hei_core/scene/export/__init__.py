"""A scene for other programs. See docs/reference/formats.md."""

from importlib import import_module
from pathlib import Path

from xiao_hei_core.errors import InputError, unknown
from xiao_hei_core.files import write_atomically
from xiao_hei_core.scene.model import Scene

_WRITERS = {".graphml": "graphml", ".sparkdsg": "dsg", ".json": "dsg", ".glb": "gltf", ".csv": "table"}


def export_scene(scene: Scene, to: str | Path) -> None:
    """The suffix chooses the format."""
    file = Path(to).expanduser()
    if (suffix := file.suffix.lower()) not in _WRITERS:
        raise unknown("suffix", file.suffix, _WRITERS)
    if (
        suffix == ".json"
        and file.is_file()
        and any(mark in file.read_bytes() for mark in (b'"xiao_hei.', b'"object_id"'))
    ):
        raise InputError(f"{file} is a scene or a part of a run, and would be lost; choose another name")
    write_atomically(file, import_module(f"{__name__}.{_WRITERS[suffix]}").written(scene, suffix))
