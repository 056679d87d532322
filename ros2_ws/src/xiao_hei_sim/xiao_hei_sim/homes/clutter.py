"""The small things on furniture, and what hangs on the walls."""

from xiao_hei_sim.homes.layout import Layout

Wish = tuple[str, str, float]  # a kind, where on its support, and how likely


def _anywhere(probability: float, *kinds: str) -> list[Wish]:
    return [(kind, "anywhere", probability) for kind in kinds]


def _at_back(probability: float, *kinds: str) -> list[Wish]:
    return [(kind, "back", probability) for kind in kinds]


_ORNAMENTS = [*_at_back(0.5, "vase", "small plant"), *_at_back(0.25, "photo", "lamp", "candle", "table clock")]
WISHES: dict[str, list[Wish]] = {
    "sofa": [*_at_back(1.0, "pillow", "pillow"), *_at_back(0.4, "pillow")],
    "armchair": _at_back(0.4, "pillow"),
    "bed": [*_at_back(0.8, "pillow", "pillow"), ("teddy bear", "front", 0.4), *_anywhere(0.2, "book", "folded towel")],
    "coffee table": [*_anywhere(0.6, "book", "remote", "cup"), *_anywhere(0.25, "vase", "bowl", "candle", "apple")],
    "dining table": [
        *_anywhere(0.6, "bowl", "cup", "bottle", "plate"),
        *_anywhere(0.3, "vase", "cup", "wine glass", "apple", "orange", "banana"),
    ],
    "tv stand": [("tv", "centre", 1.0), *_at_back(0.3, "speaker", "small plant")],
    "desk": [
        *(("monitor", "centre", 0.6), ("keyboard", "front", 0.5), ("laptop", "front", 0.5), ("lamp", "back", 0.6)),
        *_anywhere(0.4, "cup", "book", "phone"),
    ],
    "nightstand": [("lamp", "back", 0.7), ("table clock", "front", 0.25), *_anywhere(0.3, "book", "phone", "cup")],
    "dresser": [*_ORNAMENTS, *_anywhere(0.25, "toy", "folded towel")],
    "cabinet": _ORNAMENTS,
    "bookshelf": [(kind, "shelf", 0.55) for kind in ("upright book",) * 4 + ("vase", "small plant", "photo", "toy")],
    "kitchen cabinet": [
        *_at_back(0.4, "microwave", "coffee maker", "toaster"),
        *_anywhere(0.3, "kettle", "bottle", "cup", "bowl"),
    ],
    "stove": _anywhere(0.7, "pot"),
    "washing machine": _anywhere(0.5, "folded towel", "bottle"),
    "bench": _anywhere(0.3, "folded towel", "book"),
    "ottoman": _anywhere(0.3, "book"),
}
ONE_TO_A_ROOM = {"microwave", "coffee maker", "toaster", "kettle"}
MAX_SURFACE_M = 1.2  # the camera cannot see what lies on anything higher
PICTURE_ABOVE = {"sofa": 0.9, "bed": 0.7, "dresser": 0.5, "cabinet": 0.4, "desk": 0.3}
WALL_WISHES: dict[str, dict[str, float]] = {
    "bathroom": {"hanging towel": 1.0},
    "kitchen": {"wall clock": 0.7, "picture": 0.6},
    "hallway": {"picture": 1.0, "mirror": 0.5},
    "bedroom": {"picture": 0.7, "mirror": 0.3},
}
OTHER_WALLS = {"picture": 1.0, "wall clock": 0.4}


def decorate(room: Layout) -> None:
    furniture = list(room.pieces)
    upper = room.pick("wall cabinet") if room.chance(0.6) else None
    for piece in furniture:
        if piece.kind == "kitchen cabinet" and upper:
            room.hang(upper, 1.45, over=piece)
        if piece.kind == "washbasin":
            room.hang(room.pick("mirror"), max(1.15, piece.size[2] + 0.1), over=piece)
        for kind, where, probability in WISHES.get(piece.kind, ()):
            repeated = kind in ONE_TO_A_ROOM and any(other.kind == kind for other in room.pieces)
            too_high = piece.kind == "cabinet" and piece.size[2] > MAX_SURFACE_M
            if room.chance(probability) and not repeated and not too_high:
                room.put(room.pick(kind), piece, where)

    for piece in furniture:
        if room.chance(PICTURE_ABOVE.get(piece.kind, 0)):
            pictures = [room.pick("picture") for _ in range(2 if piece.size[1] > 1.6 and room.chance(0.5) else 1)]
            bottom = max(piece.size[2] + 0.15, room.rng.uniform(1.15, 1.4))
            for side, picture in zip((-1, 1), pictures, strict=False):
                room.hang(picture, bottom, piece, side * (picture.size[1] / 2 + 0.1) * (len(pictures) - 1))
    for kind, probability in WALL_WISHES.get(room.room.name, OTHER_WALLS).items():
        for odds in (probability, probability / 2 if kind in ("picture", "hanging towel") else 0):
            if room.chance(odds):
                item = room.pick(kind)
                middle = {"hanging towel": 1.15, "wall clock": 1.8}.get(kind, 1.5) + room.rng.uniform(-0.1, 0.1)
                room.hang(item, middle - item.size[2] / 2)
