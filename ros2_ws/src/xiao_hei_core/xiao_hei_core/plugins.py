"""Explorers, responders and detectors are found by name: each is a module of its package, with a function `create`.

A module whose name begins with an underscore is a helper of the others.
"""

import pkgutil
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

EXPLORERS, RESPONDERS, DETECTORS = "xiao_hei_core.explorers", "xiao_hei_core.responders", "perception_sidecar.detectors"


def names_in(package: str) -> list[str]:
    """From the files' names, without importing anything: every command asks, as it reads the settings."""
    top, folder = package.split(".")
    spec = find_spec(top)
    assert spec and spec.submodule_search_locations, "all our packages are installed together"
    modules = pkgutil.iter_modules(f"{path}/{folder}" for path in spec.submodule_search_locations)
    return sorted(module.name for module in modules if not module.name.startswith("_"))


def load(package: str, name: str) -> ModuleType:
    return import_module(f"{package}.{name}")
