"""The typed query: what a question means, as plain data with a JSON schema."""

from collections.abc import Callable, Iterator
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, model_validator

from xiao_hei_core.scene.colors import COLOR_NAMES

QuestionType = Literal["object_reference", "numerical", "instruction_following"]
Action = Literal["go_near", "pass_near", "pass_between"]

# Hold between the object and one anchor, whatever else is in the scene.
Spatial = Literal[
    "on", "in", "above", "below", "near", "far", "supporting", "containing", "with", "facing", "opposite",
    "left_of", "right_of", "in_front_of", "behind", "belonging_to",
]  # fmt: skip
# Put the object's rivals in an order; `ordinal` picks from it.
Ordering = Literal[
    "closest", "farthest", "leftmost", "rightmost", "frontmost", "backmost", "highest", "lowest",
    "largest", "smallest", "tallest", "shortest", "longest", "narrowest", "darkest", "lightest",
    "closest_to_me", "farthest_from_me",
]  # fmt: skip
# Compare the object with its rivals, but may hold of several.
Comparison = Literal["large", "small", "tall", "short", "long", "narrow", "dark", "light", "middle", "end", "alone"]
Property = Literal["color", "room", "corner", "center", "square", "oblong", "upright", "flat"]

ORDERINGS = frozenset(get_args(Ordering))
COMPARISONS = frozenset(get_args(Comparison))
NEED_AN_ANCHOR = frozenset(get_args(Spatial)) | {"closest", "farthest"}
ANYTHING = "object"  # the noun of "the thing on the table"
EITHER = " or "  # joins the kinds in a noun that names several: "cup or bowl"
SURFACES = frozenset({"floor", "wall", "ceiling"})  # known from a room's shape; no detector needs to find them


class _Node(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Qualifier(_Node):
    """One thing that is said of an object."""

    relation: Literal[Spatial, "between", Ordering, Comparison, Property]
    anchors: tuple["Description", ...] = Field(
        default=(), description="What it relates to; 'between' has two, or one plural"
    )
    name: str | None = Field(default=None, description="The colour for 'color', the room's name for 'room'")
    ordinal: int = Field(default=1, ge=1, description="2 for 'second closest'")
    negated: bool = False
    loose: bool = Field(default=False, description="It may instead qualify an object named earlier; the scene decides")

    @model_validator(mode="after")
    def _is_complete(self) -> "Qualifier":
        allowed = (1, 2) if self.relation == "between" else (1,) if self.relation in NEED_AN_ANCHOR else (0,)
        if len(self.anchors) not in allowed:
            raise ValueError(f"{self.relation!r} takes {' or '.join(map(str, allowed))} anchors")
        if self.relation == "color" and self.name not in COLOR_NAMES:
            raise ValueError(f"'color' needs a name, one of: {', '.join(COLOR_NAMES)}")
        if self.relation == "room" and not self.name:
            raise ValueError("'room' needs a name")
        return self


class Description(_Node):
    """A noun phrase: a kind of object, and what is said of it."""

    noun: str = Field(min_length=1, description="Singular and lower case, such as 'coffee table'")
    plural: bool = False
    any_one: bool = Field(default=False, description="'A sofa' is any of them, where 'the sofa' is one")
    number: PositiveInt | Literal["most"] = Field(
        default=1, description="2 for the monitors of 'the desk with two monitors'"
    )
    wording: str | None = Field(default=None, description="The noun with its adjectives, in case a label is worded so")
    qualifiers: tuple[Qualifier, ...] = ()
    among: tuple[int, ...] | None = Field(default=None, description="The only ids that it may mean, as for 'it'")
    called: str | None = Field(default=None, description="A name that a person has taught")
    looking_at: "Description | None" = Field(default=None, description="What the speaker faces, for left and right")
    standing_at: "Description | None" = Field(default=None, description="Where the speaker stands")

    @property
    def is_plain(self) -> bool:
        """A bare noun: any object of the kind will do."""
        return not self.qualifiers

    @property
    def needs_whole_scene(self) -> bool:
        """Whether an object not yet seen could displace one that fits now."""
        return any(
            qualifier.negated
            or qualifier.relation in (ORDERINGS | COMPARISONS | {"far"}) - {"closest_to_me"}
            or any(anchor.number == "most" for anchor in qualifier.anchors)
            for part in self.walk()
            for qualifier in part.qualifiers
        )

    def walk(self) -> Iterator["Description"]:
        """This description and every one inside it."""
        yield self
        anchors = [anchor for qualifier in self.qualifiers for anchor in qualifier.anchors]
        for part in (*anchors, self.looking_at, self.standing_at):
            if part is not None:
                yield from part.walk()

    def changed(self, **fields: object) -> "Description":
        return self.model_copy(update=fields)

    def mapped(self, change: Callable[["Description"], "Description"]) -> "Description":
        """With this description, and every one inside it, changed."""
        qualifiers = tuple(
            said.model_copy(update={"anchors": tuple(anchor.mapped(change) for anchor in said.anchors)})
            for said in self.qualifiers
        )
        looking_at, standing_at = (part and part.mapped(change) for part in (self.looking_at, self.standing_at))
        return change(self.changed(qualifiers=qualifiers, looking_at=looking_at, standing_at=standing_at))

    def qualified(self, *more: Qualifier) -> "Description":
        return self.model_copy(update={"qualifiers": self.qualifiers + more}) if more else self


class Step(_Node):
    """A leg of a route, or a place to keep away from."""

    action: Action
    places: tuple[Description, ...] = Field(
        min_length=1, max_length=2, description="One; for 'pass_between' two, or one that stands for both sides"
    )

    @property
    def room(self) -> str | None:
        """The name of the room or taught place, where the step is to no object."""
        place = self.places[0]
        name = place.qualifiers[0].name if place.qualifiers else None
        return name if name and len(self.places) == 1 and place == in_room(name) else None


class Query(_Node):
    type: QuestionType
    text: str = ""
    target: Description | None = Field(default=None, description="What to find or count")
    legs: tuple[Step, ...] = ()
    avoid: tuple[Step, ...] = ()
    ignored: tuple[str, ...] = Field(default=(), description="The stretches of `text` that were not understood")

    @model_validator(mode="after")
    def _is_complete(self) -> "Query":
        if self.type == "instruction_following" and not self.legs:
            raise ValueError("a route needs at least one leg")
        if self.type != "instruction_following" and self.target is None:
            raise ValueError(f"{self.type} needs a target")
        return self

    def descriptions(self) -> list[Description]:
        """The target, or each place of the legs and then of what to avoid."""
        places = [place for step in self.legs + self.avoid for place in step.places]
        return places if self.target is None else [self.target, *places]

    def nouns(self) -> list[str]:
        """Every kind of object that a detector would have to find, once, in order of mention."""
        parts = (part for description in self.descriptions() for part in description.walk())
        nouns = (noun for part in parts for noun in part.noun.split(EITHER))
        return [noun for noun in dict.fromkeys(nouns) if noun != ANYTHING and noun not in SURFACES]


def in_room(name: str) -> Description:
    """Whatever is in a room. As the place of a step, it is the room itself."""
    return Description(noun=ANYTHING, qualifiers=(Qualifier(relation="room", name=name),))
