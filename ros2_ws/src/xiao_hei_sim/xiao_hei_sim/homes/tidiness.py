"""What can be carried, and where it belongs in a tidy home. This is private: agents have only a public policy."""

from collections.abc import Iterable

from xiao_hei_sim.homes.model import Piece

MAX_CARRIED_M = 0.55  # the longest side of anything that one hand lifts
TOO_HEAVY = {"microwave", "nightstand", "ottoman", "stool", "trash can"}
REFRIGERATORS = ("refrigerator", "open refrigerator")
# By label, the kinds of furniture on or in which a thing is in its place.
BELONGS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("cup", "bowl", "plate", "wine glass"), ("kitchen sink", "kitchen cabinet")),
    **dict.fromkeys(("apple", "orange", "banana"), REFRIGERATORS),
    **dict.fromkeys(("toy", "teddy bear", "ball"), ("toy bin",)),
    "book": ("bookshelf", "desk"),
    "remote": ("tv stand",),
    "pillow": ("bed", "sofa"),
    "towel": ("laundry basket",),
}


def hangs(piece: Piece) -> bool:
    return piece.on is None and piece.base[2] > 0


def portable(piece: Piece) -> bool:
    return max(piece.size) <= MAX_CARRIED_M and piece.kind not in TOO_HEAVY and not hangs(piece)


def misplaced(pieces: Iterable[Piece]) -> list[Piece]:
    """Those that have a place and are not in it."""
    by_id = {piece.object_id: piece for piece in pieces}

    def in_place(piece: Piece) -> bool:
        support = by_id.get(piece.on or 0)
        if support is None or support.kind not in BELONGS[piece.label]:
            return False
        return support.kind not in REFRIGERATORS or piece.box.top < support.box.top

    return [piece for piece in by_id.values() if piece.label in BELONGS and not hangs(piece) and not in_place(piece)]
