"""Explorers, responders, detectors, skills and robots are found by entry point. See docs/extending.md.

In a checkout, a new module in the folder of the built-in ones counts as well, before it has an entry point.
"""

import pkgutil
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, distributions
from importlib.util import find_spec
from typing import Any

from xiao_hei_core.errors import InputError, unknown

OURS = "xiao-hei"


@dataclass(frozen=True)
class Kind:
    word: str  # the group is xiao_hei.WORDs
    member: str  # what an entry point names, or what the module that it names has
    folder: str | None = None
    separator: str = "_"  # between the words of a name

    def entries(self) -> list[EntryPoint]:
        """Where two have one name, the first counts: ours, and then by the package's name."""
        declared = _declared(f"xiao_hei.{self.word}s")
        ours = {each.name for each in declared if package_of(each) == OURS}
        return [*(each for each in self._in_folder() if each.name not in ours), *declared]

    def names(self) -> list[str]:
        return sorted({each.name for each in self.entries()})

    def has(self, name: str) -> bool:
        """Every command asks, as it reads the settings, so a built-in name is known without a search."""
        return any(each.name == name for each in self._in_folder()) or name in self.names()

    def load(self, name: str) -> Any:
        """The module, or the object, that the entry point names."""
        for entry in (each for each in self.entries() if each.name == name):
            return self.load_entry(entry)
        raise unknown(self.word, name, self.names())

    def load_entry(self, entry: EntryPoint) -> Any:
        try:
            loaded = entry.load()
            if entry.attr is None:
                getattr(loaded, self.member)
            elif self.member == "create" and not callable(getattr(loaded, "create", loaded)):
                raise TypeError(f"{entry.value} is no function or class")
            return loaded
        except (Exception, SystemExit) as error:  # whatever a stranger's module does as it is imported
            raise self.broken(entry, f"{type(error).__name__}: {error}") from None

    def broken(self, entry: EntryPoint, cause: str) -> InputError:
        said = " ".join(cause.split())[:300]
        return InputError(f"the {self.word} {entry.name} of {package_of(entry)} is broken ({said}); mend or remove it")

    def member_of(self, loaded: Any) -> Any:
        return getattr(loaded, self.member, loaded)

    def _in_folder(self) -> list[EntryPoint]:
        """From the files' names, without importing anything. One that begins with an underscore is a helper."""
        if self.folder is None:
            return []
        top, folder = self.folder.split(".")
        spec = find_spec(top)
        assert spec and spec.submodule_search_locations, "all our packages are installed together"
        modules = pkgutil.iter_modules(f"{path}/{folder}" for path in spec.submodule_search_locations)
        names = (each.name for each in modules if not each.name.startswith("_"))
        return [EntryPoint(name.replace("_", self.separator), f"{self.folder}.{name}", "") for name in names]


EXPLORERS = Kind("explorer", "create", "xiao_hei_core.explorers")
RESPONDERS = Kind("responder", "create", "xiao_hei_core.responders")
DETECTORS = Kind("detector", "create", "perception_sidecar.detectors", separator="-")
SKILLS = Kind("skill", "SKILL")
ROBOTS = Kind("robot", "BODY")


def package_of(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else OURS


@cache
def _declared(group: str) -> list[EntryPoint]:
    """Not by `entry_points`, which reads one package of a name: colcon's xiao_hei would hide ours."""
    found = {(package_of(each), each.name): each for each in reversed(_entry_points()) if each.group == group}
    return [found[key] for key in sorted(found, key=lambda key: (key[0] != OURS, key))]


@cache
def _entry_points() -> list[EntryPoint]:
    return [each for package in distributions() for each in package.entry_points]
