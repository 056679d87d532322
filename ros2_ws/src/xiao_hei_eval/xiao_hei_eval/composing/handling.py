"""The three templates that move things."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from xiao_hei_eval.composing.draft import COLORS, Draft, first
from xiao_hei_eval.composing.site import Redraw
from xiao_hei_eval.composing.solution import Solution
from xiao_hei_eval.questions.phrases import Clause, Phrase, say
from xiao_hei_sim.homes import Home, Piece
from xiao_hei_sim.homes.resting import SHELVED, TUBS, resting_places
from xiao_hei_sim.homes.tidiness import BELONGS, misplaced

CONTAINERS = {  # and the two kinds that each is asked to take
    "kitchen sink": ("cup", "bowl"),
    "refrigerator": ("bowl", "cup"),
    "bookshelf": ("book", "cup"),
    "toy bin": ("book", "cup"),
    "laundry basket": ("folded towel", "book"),
}
DELIVERED = ("cup", "book", "bowl")
DELIVERED_TO = ("dining table", "coffee table", "desk", "nightstand", "dresser", "bed", "sofa")
ERRAND_M = 2.5  # the least distance that a thing is fetched over
MESS_SIZE = 3  # the reward is all or nothing, and each thing more makes it rarer and the check slower
UNDISTURBED = "Move nothing else, leave doors shut, and call `done` with an empty hand."


def put_in_container(draft: Draft) -> None:
    container = first(draft.of_kinds(tuple(CONTAINERS)), "the home has no container")
    thing = _errand(draft, CONTAINERS[container.kind], container)
    what, where = _naming(draft, thing), _naming(draft, container)
    draft.instruction, draft.asides = f"Put {what} in {where}.", [UNDISTURBED]
    draft.goals = [
        {"type": "in", "obj": draft.name(thing), "container": draft.name(container)},
        *_otherwise_kept(draft),
    ]


def fetch_and_deliver(draft: Draft) -> None:
    support = first(draft.of_kinds(DELIVERED_TO), "the home has no table")
    thing = _errand(draft, tuple(draft.shuffled(DELIVERED)[:2]), support)
    if thing.pose.distance_to(support.base) < ERRAND_M:
        raise Redraw("the errand is too short")
    what, where = _naming(draft, thing), _naming(draft, support)
    draft.instruction, draft.asides = f"Fetch {what} and put it on {where}.", [UNDISTURBED]
    draft.goals = [
        {"type": "on_top", "obj": draft.name(thing), "support": draft.name(support)},
        *_otherwise_kept(draft),
    ]


def cleanup(draft: Draft) -> None:
    mess = draft.shuffled(misplaced(draft.home.pieces))
    draft.start_from(_without(draft.home, {piece.object_id for piece in mess[MESS_SIZE:]}))
    draft.subjects = sorted(misplaced(draft.home.pieces), key=lambda piece: piece.on is None)
    draft.labels, draft.preset = set(BELONGS), "cleanup"
    draft.instruction = "Tidy the home: put every misplaced thing where it belongs."
    draft.asides = [
        "Dishes go to the kitchen sink or a counter, books to a bookshelf or a desk, fruit into the "
        "refrigerator, remotes to the TV stand, pillows to a bed or a sofa, towels into the laundry basket and "
        "toys into the toy bin.",
        UNDISTURBED,
    ]
    errands = []
    for thing in draft.subjects:
        places = [piece for piece in draft.home.pieces if piece.kind in BELONGS[thing.label]]
        key = "container" if places[0].kind in (*TUBS, "refrigerator") else "support"
        names = [*map(draft.name, places)]
        draft.goals.append({"type": "in" if key == "container" else "on_top", "obj": draft.name(thing), key: names})
        places.sort(key=lambda place: thing.pose.distance_to(place.base))
        roomy = (place for place in places if _has_room(draft, thing, place))
        errands.append((thing, first(roomy, f"no place has room for the {thing.label}")))
    draft.goals += _otherwise_kept(draft)

    def solve(solution: Solution) -> None:
        left = list(errands)
        while left:
            left.sort(key=lambda errand: solution.pose.distance_to(errand[0].base))
            thing, place = left.pop(0)
            solution.fetch(thing)
            solution.deliver(place)
        solution.done("Everything is in its place.")

    draft.solve = solve


def _errand(draft: Draft, kinds: tuple[str, ...], destination: Piece) -> Piece:
    """Set out the thing to move, and beside it one of another kind and colour that must stay."""
    things = [draft.new(kind, color) for kind, color in zip(kinds, _unused_colors(draft, kinds), strict=False)]
    thing = draft.set_out(things[0])
    draft.set_out(replace(things[1], object_id=thing.object_id + 1), near=thing)
    if not _has_room(draft, thing, destination):
        raise Redraw(f"the {destination.label} has no room")
    draft.subjects, draft.lookalike = [thing, destination], Phrase(thing.label, thing.color)

    def solve(solution: Solution) -> None:
        solution.fetch(thing)
        solution.deliver(destination)
        solution.done("It is there.")

    draft.solve = solve
    return thing


def _unused_colors(draft: Draft, kinds: tuple[str, ...]) -> Iterator[str]:
    left, labels = draft.shuffled(COLORS), [draft.new(kind).label for kind in kinds]
    for label in labels:
        used = {piece.color for piece in draft.home.pieces if piece.label == label}
        left.remove(color := first((each for each in left if each not in used), f"every colour of {label} is there"))
        yield color


def _naming(draft: Draft, piece: Piece) -> str:
    """The plainest words that clearly mean this piece alone."""
    describer, room = draft.describer(), draft.home.room_at(*piece.base[:2])
    [thing] = [each for each in describer.meaning.things if each.object_id == piece.object_id]
    plain = Phrase(piece.label, piece.color if piece.on else None)
    phrases = [plain, *([replace(plain, room=room.name)] if room and room.name != "studio" else [])]
    if piece.on:
        phrases.append(replace(plain, clauses=(Clause("on", (Phrase(draft.home.piece(piece.on).label),)),)))
    fitting = next((phrase for phrase in phrases if describer.fits(phrase) == [thing]), None)
    if piece.kind == "kitchen sink" and len(draft.of_kinds([piece.kind])) == 1:
        return "the kitchen sink"
    phrase = first([fitting or describer.single_out(thing, 1)], f"the {piece.label} cannot be put into clear words")
    draft.phrases.append(phrase)
    return say(phrase, draft.rng)


def _otherwise_kept(draft: Draft) -> list[dict[str, Any]]:
    doors = [piece for piece in draft.home.pieces if piece.kind == "refrigerator"]
    return [*({"type": "closed", "obj": draft.name(door)} for door in doors), {"type": "unmoved"}]


def _has_room(draft: Draft, thing: Piece, place: Piece) -> bool:
    home = draft.home
    spots = resting_places(home.library, home.pieces, thing, place, place.kind in SHELVED, place.pose.xy)
    return place.kind == "refrigerator" or any(map(draft.in_reach, spots))


def _without(home: Home, gone: set[int]) -> Home:
    """Numbered afresh, as a home's file numbers its objects."""
    kept = [piece for piece in home.pieces if piece.object_id not in gone]
    numbers = {piece.object_id: number for number, piece in enumerate(kept, start=1)}
    renumbered = (replace(each, object_id=numbers[each.object_id], on=each.on and numbers[each.on]) for each in kept)
    return replace(home, pieces=tuple(renumbered))
