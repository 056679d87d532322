"""Talk to a home robot. This is the front door for Python; the command line and the launch plans are beside it.

with xiao_hei.open_simulator("studio") as home:
    print(home.ask("Where is the sofa?").say)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xiao_hei.homes import Home, Simulator
    from xiao_hei.opening import open_recording, open_robot, open_scene, open_simulator
    from xiao_hei_core.errors import InputError
    from xiao_hei_core.language import Answer
    from xiao_hei_core.scene.export import export_scene
    from xiao_hei_core.scene.model import Scene

    __version__: str

__all__ = [
    "Answer", "Home", "InputError", "Scene", "Simulator", "export_scene", "open_recording", "open_robot", "open_scene",
    "open_simulator",
]  # fmt: skip
# Imported when first used, so that `xiao-hei --help` waits for none of them.
_MODULES = {
    "Answer": "xiao_hei_core.language",
    "Home": "xiao_hei.homes",
    "InputError": "xiao_hei_core.errors",
    "Scene": "xiao_hei_core.scene.model",
    "Simulator": "xiao_hei.homes",
    "export_scene": "xiao_hei_core.scene.export",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name == "__version__":
            return import_module("importlib.metadata").version("xiao-hei")
        if name not in __all__:
            raise AttributeError(f"module 'xiao_hei' has no attribute {name!r}")
        return getattr(import_module(_MODULES.get(name, "xiao_hei.opening")), name)
