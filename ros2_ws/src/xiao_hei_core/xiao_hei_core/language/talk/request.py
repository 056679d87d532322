"""What a sentence asks for, as plain data."""

from dataclasses import dataclass, replace

from xiao_hei_core.language.answer import Answer
from xiao_hei_core.language.query import Description, Query, Step

# To answer these, it is enough to have found the first description.
_OF_ONE_THING = frozenset({"find", "where", "exists", "color", "room_of", "support", "measure", "looks"})
_OF_THE_ROOMS = frozenset({"rooms", "room_count", "room_exists", "room_where", "room_size", "room_most"})
_FROM_MEMORY = frozenset({"seen_when", "has_moved"})


@dataclass(frozen=True)
class Request:
    kind: str  # a meaning in data/questions.yaml, or "route", "chore" or "ready"
    text: str = ""
    things: tuple[Description, ...] = ()
    word: str = ""  # what the row adds to the kind: a measure, a comparison, a relation
    room: str | None = None
    name: str = ""  # that is being taught; for a chore, its words with the pronouns spelt out
    number: int = 0
    route: Query | None = None
    shunned: tuple[str, ...] = ()  # rooms to keep out of; those of a route are in its query
    ignored: tuple[str, ...] = ()
    answer: Answer | None = None  # where the words alone settle it
    unread: bool = False  # that answer is only that they were not understood
    read_by: str = ""  # the language model that has put them into this form

    @property
    def query(self) -> Query | None:
        """What a robot must have seen to answer. A count stands for whatever takes the whole home."""
        if self.route is not None or self.kind in _FROM_MEMORY or self.kind.startswith("teach"):
            return self.route
        if self.kind in _OF_THE_ROOMS or self.kind in ("changes", "everything"):
            return Query(type="numerical", text=self.text, target=(*self.things, Description(noun="object"))[0])
        if not self.things:
            return None
        if (
            self.kind in ("holds", "compare", "distance", "same", "compare_of", "choose", "choose_of")
            and not self.things[0].plural
        ):
            places = (each for each in self.things if each.noun != "object" or each.among)
            if legs := tuple(Step(action="go_near", places=(each,)) for each in places):
                return Query(type="instruction_following", text=self.text, legs=legs)
        one = self.kind in _OF_ONE_THING and not (self.things[0].plural and self.kind != "exists")
        kind = "object_reference" if one else "numerical"
        return Query.model_validate(
            {"type": kind, "text": self.text, "target": self.things[0], "ignored": self.ignored}
        )

    def about(self, subject: Description, **fields: object) -> "Request":
        if self.route is not None:
            route = self.route.model_copy(update={"legs": (Step(action="go_near", places=(subject,)),), "ignored": ()})
            return replace(self, route=route, things=(subject,), ignored=())
        return replace(self, things=(subject, *self.things[1:]), ignored=(), **fields)  # type: ignore[arg-type]


def request_of(query: Query) -> Request:
    if query.target is None:
        return Request("route", query.text, query.legs[-1].places[:1], route=query, ignored=query.ignored)
    return Request("count" if query.type == "numerical" else "find", query.text, (query.target,), ignored=query.ignored)


def ready(kind: str, say: str, unread: bool = False) -> Request:
    return Request("ready", answer=Answer.model_validate({"type": kind, "say": say}), unread=unread)
