"""The public policy on where things belong."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from xiao_hei_core.language.nouns import canonical
from xiao_hei_core.scene.vocabulary import kind_of
from xiao_hei_core.user_files import Json, Record, read_record

DEFAULT_FILE = Path(__file__).with_name("destinations.yaml")
_Name = Annotated[str, StringConstraints(min_length=1, max_length=60, to_lower=True)]
_Names = Annotated[tuple[_Name, ...], Field(max_length=30)]


def among(label: str, names: tuple[str, ...]) -> bool:
    """Synonyms and plurals count: "fridge" is among ("refrigerator",)."""
    return canonical(label) in map(canonical, names)


class Group(Record):
    things: _Names = ()
    preferred: _Names = Field(min_length=1)
    acceptable: _Names = ()
    not_in: _Names = ()

    @property
    def fixtures(self) -> tuple[str, ...]:
        return self.preferred + self.acceptable

    def to_json(self) -> Json:
        return {"preferred_fixture_categories": self.preferred, "acceptable_fixture_categories": self.fixtures}


class Destinations(Record):
    format: Literal["xiao_hei.destinations"]
    version: Literal["1"]
    groups: dict[_Name, Group] = Field(min_length=1, max_length=30)
    place_inside: _Names = ()
    opens: _Names = ()
    open_topped: _Names = ()  # in version 1 files; it has no effect
    aliases: dict[_Name, _Names] = Field({}, max_length=30)

    @cached_property
    def fixtures(self) -> tuple[str, ...]:
        return tuple(name for group in self.groups.values() for name in group.fixtures)

    @cached_property
    def _group_of(self) -> dict[str, Group]:
        return {canonical(thing): group for name, group in self.groups.items() for thing in (name, *group.things)}

    def group_of(self, label: str) -> Group | None:
        return self._group_of.get(canonical(label))

    def nouns(self) -> list[str]:
        """What the detector must know of. Words that are only acceptable would compete with those that matter."""
        return [noun for group in self.groups.values() for noun in (*group.things, *group.preferred)]

    def also_called(self, noun: str) -> tuple[str, ...]:
        """The labels that a word of the policy stands for: a group's things, or "kitchen cabinet" for "counter"."""
        meanings = {name: group.things for name, group in self.groups.items()} | self.aliases
        return next((labels for name, labels in meanings.items() if among(noun, (name,))), ())

    def is_fixture(self, label: str) -> bool:
        """Whether things are put at it, and it is never carried."""
        return kind_of(label).is_furniture or among(label, self.fixtures)

    def has_door(self, label: str) -> bool:
        return among(label, self.opens)

    def placing_tool(self, fixture_label: str) -> Literal["place", "place_inside"]:
        return "place_inside" if among(fixture_label, self.place_inside + self.opens) else "place"


def load_destinations(path: Path | None = None) -> Destinations:
    return read_record(DEFAULT_FILE if path is None else path.expanduser(), Destinations)
