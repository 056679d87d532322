"""Seeded goals of three to six steps. Each names its objects so that only one reading fits the home."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from xiao_hei_sim.homes import Home, Piece
from xiao_hei_sim.homes.resting import SHELVED, resting_places
from xiao_hei_sim.homes.tidiness import BELONGS, misplaced, portable

STEPS = (3, 6)
MOST_THINGS = 3  # that one step moves
_CALLED = {
    "kitchen sink": ("sink",), "kitchen cabinet": ("counter",), "bookshelf": ("bookshelf", "shelf"),
    "refrigerator": ("refrigerator", "fridge"), "laundry basket": ("laundry basket", "hamper"),
    "sofa": ("sofa", "couch"),
}  # fmt: skip
_INSIDE = ("kitchen sink", "refrigerator", "laundry basket", "toy bin")
_OTHER_PLACES = ("dining table", "coffee table", "bed", "sofa")
_LANDMARKS = ("sofa", "bed", "refrigerator", "dining table", "bookshelf", "toilet", "stove", "wardrobe")


@dataclass(frozen=True)
class Step:
    kind: Literal["put", "go", "find", "open", "close", "wait", "fetch"]
    text: str
    moves: tuple[tuple[int, tuple[int, ...]], ...] = ()  # each thing, and the supports on which it may end
    target: int | None = None
    room_id: str | None = None


@dataclass(frozen=True)
class LongGoal:
    text: str
    steps: tuple[Step, ...]


def generate_goal(home: Home, seed: int) -> LongGoal:
    """Something is always put somewhere before the last step, so that it can be moved back."""
    rng = np.random.default_rng([seed, 8])
    maker, count = _Maker(home, rng), int(rng.integers(STEPS[0], STEPS[1] + 1))
    middle: list[Callable[[], list[Step]]] = [
        maker.put, maker.put, maker.put, maker.put_all, maker.find_and_put, maker.tidy,
        maker.go, maker.find, maker.door,
    ]  # fmt: skip
    groups = [maker.put()]
    while (short := count - 1 - sum(map(len, groups))) > 0:
        taken = set(maker.taken)
        if 0 < len(group := middle[rng.integers(len(middle))]()) <= short:
            groups.append(group)
        else:
            maker.taken = taken
    steps = [step for at in rng.permutation(len(groups)) for step in groups[at]]
    steps += [maker.wait, maker.wait, maker.put, maker.fetch, maker.go][rng.integers(5)]() or maker.wait()
    text = steps[0].text
    for step in steps[1:]:
        text += maker.either(", then ", ", then ", " and ", " and then ", ". Then ") + step.text
    return LongGoal(text, tuple(steps))


class _Maker:
    """Each method gives steps about things that no other step has taken, or none if the home has no such thing."""

    def __init__(self, home: Home, rng: np.random.Generator) -> None:
        self._home, self._rng, self._mess = home, rng, misplaced(home.pieces)
        self.taken: set[int | str] = set()  # things, and rooms that are tidied or given something

    def either(self, *texts: str) -> str:
        return texts[self._rng.integers(len(texts))]

    def put(self, pronoun: bool = False) -> list[Step]:
        if (thing := self._free_thing()) is None:
            return []
        kinds = [kind for kind in BELONGS[thing.label] if self._supports(thing, kind)][:1]
        if self._rng.random() < 0.3 and not any(
            isinstance(each, str) and each.startswith("tidy") for each in self.taken
        ):
            kinds = [
                kind for kind in self._rng.permutation(_OTHER_PLACES).tolist() if self._supports(thing, kind)
            ] + kinds
            self.taken.add("untidy")
        if not kinds:  # it has no place with room for it
            return self.put(pronoun)
        moves = ((thing.object_id, self._supports(thing, kinds[0])),)
        step = Step("put", self._putting("it" if pronoun else self._name(thing), kinds[0]), moves)
        return [Step("find", f"find {self._name(thing)}", target=thing.object_id)] * pronoun + [step]

    def find_and_put(self) -> list[Step]:
        return self.put(pronoun=True)

    def put_all(self) -> list[Step]:
        for label in self._rng.permutation(["cup", "bowl", "plate", "remote", "apple", "orange", "banana"]).tolist():
            things = [piece for piece in self._home.pieces if piece.label == label]
            kind, ids = BELONGS[label][0], {piece.object_id for piece in things}
            if 1 < len(things) <= MOST_THINGS and not ids & self.taken and self._supports(things[0], kind):
                self.taken |= ids
                moves = tuple((each, self._of_kind(kind)) for each in sorted(ids))
                return [Step("put", self._putting(f"all the {label}s", kind), moves)]
        return []

    def tidy(self) -> list[Step]:
        for room in (self._home.rooms[at] for at in self._rng.permutation(len(self._home.rooms))):
            things = [piece for piece in self._mess if room.holds(*piece.base[:2])]
            ids = {piece.object_id for piece in things}
            if 0 < len(things) <= MOST_THINGS and not {*ids, "untidy"} & self.taken and self._is_only(room.name):
                self.taken |= {*ids, f"tidy {room.name}"}
                moves = tuple((each.object_id, self._of_kind(*BELONGS[each.label])) for each in things)
                return [Step("put", f"{self.either('tidy', 'tidy up')} the {room.name}", moves)]
        return []

    def go(self) -> list[Step]:
        rooms = [room for room in self._home.rooms if self._is_only(room.name)]
        if self._rng.random() < 0.5:
            return self._at_a_landmark("go", "go to", "drive over to")
        room = rooms[self._rng.integers(len(rooms))]
        return [Step("go", f"go to the {room.name}", room_id=room.room_id)]

    def wait(self) -> list[Step]:
        return self._at_a_landmark("wait", "wait by", "wait next to")

    def find(self) -> list[Step]:
        labels = [piece.label for piece in self._home.pieces]
        single = [piece for piece in self._home.pieces if portable(piece) and labels.count(piece.label) == 1]
        if not (single := [piece for piece in single if piece.object_id not in self.taken]):
            return []
        self.taken.add((thing := single[self._rng.integers(len(single))]).object_id)
        return [Step("find", f"{self.either('find', 'look for')} the {thing.label}", target=thing.object_id)]

    def fetch(self) -> list[Step]:
        thing = self._free_thing()
        return (
            [Step("fetch", f"{self.either('fetch', 'bring me')} {self._name(thing)}", target=thing.object_id)]
            if thing
            else []
        )

    def door(self) -> list[Step]:
        if "door" in self.taken or len(fridges := self._of_kind("refrigerator")) != 1:
            return []
        self.taken.add("door")
        return [Step("open", "open the fridge", target=fridges[0]), Step("close", "close it", target=fridges[0])]

    def _at_a_landmark(self, kind: Literal["go", "wait"], *verbs: str) -> list[Step]:
        marks = [mark for mark in _LANDMARKS if len(self._of_kind(mark)) == 1]
        mark = self.either(*marks)
        return [Step(kind, f"{self.either(*verbs)} the {self._called(mark)}", target=self._of_kind(mark)[0])]

    def _free_thing(self) -> Piece | None:
        things = [piece for piece in self._mess if piece.object_id not in self.taken and self._names(piece)]
        if not things:
            return None
        self.taken.add((thing := things[self._rng.integers(len(things))]).object_id)
        return thing

    def _name(self, thing: Piece) -> str:
        return self.either(*self._names(thing))

    def _names(self, thing: Piece) -> list[str]:
        """ "The book" will do for the one book that is out of place, as a person would take it."""
        alike = [each for each in self._home.pieces if each.label == thing.label and each is not thing]
        under = self._home.piece(thing.on).kind if thing.on else "floor"
        names = [f"the {thing.label}"] * (not any(each in self._mess for each in alike))
        if alike and thing.color and all(each.color not in (thing.color, None) for each in alike):
            names.append(f"the {thing.color} {thing.label}")
        if alike and all((self._home.piece(each.on).kind if each.on else "floor") != under for each in alike):
            names.append(f"the {thing.label} on the {_CALLED.get(under, (under,))[0]}")
        return names

    def _putting(self, things: str, kind: str) -> str:
        place, preposition = self._called(kind), "in" if kind in _INSIDE else "on"
        return self.either(
            *[f"put {things} {preposition} the {place}"] * 2,
            f"take {things} to the {place}",
            f"move {things} {preposition}to the {place}",
        )

    def _called(self, kind: str) -> str:
        return self.either(*_CALLED.get(kind, (kind,)))

    def _is_only(self, name: str) -> bool:
        return [room.name for room in self._home.rooms].count(name) == 1

    def _of_kind(self, *kinds: str) -> tuple[int, ...]:
        return tuple(piece.object_id for piece in self._home.pieces if piece.kind in kinds)

    def _supports(self, thing: Piece, kind: str) -> tuple[int, ...]:
        """All of a kind, if the thing is on none of them and one has room for it."""
        home, ids = self._home, self._of_kind(kind)
        pieces = [home.piece(each) for each in ids]
        spots = (
            resting_places(home.library, home.pieces, thing, each, kind in SHELVED, each.pose.xy) for each in pieces
        )
        return (
            ids if thing.on not in ids and (kind == "refrigerator" or any(next(each, None) for each in spots)) else ()
        )
