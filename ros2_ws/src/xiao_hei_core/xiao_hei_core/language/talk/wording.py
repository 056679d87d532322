"""Things and places in words."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from xiao_hei_core.language.layout import layout_of
from xiao_hei_core.language.lexicon import table
from xiao_hei_core.language.query import ANYTHING, Description, Qualifier
from xiao_hei_core.language.ranking import wording as qualifier_words
from xiao_hei_core.language.relations import TRUE_FROM, Pairs, on
from xiao_hei_core.language.talk.knowledge import is_doubtful
from xiao_hei_core.language.things import is_a, nouns
from xiao_hei_core.scene.colors import color_name
from xiao_hei_core.scene.model import Scene, SceneObject
from xiao_hei_core.scene.vocabulary import SMALL_M, kind_of

NEXT_TO_M, NEAR_M, OFF_THE_FLOOR_M = 0.4, 1.0, 0.15
STANDING_M = 0.3  # a larger picture or clock hangs
MOST_LISTED = 12
_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPANS = (("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400))
_UNCOUNTED = frozenset(
    {"food", "fruit", "furniture", "clothes", "laundry", "toilet paper", "water", "milk", "scissors"}
)


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}{'' if words.endswith(('.', '?')) else '.'}"


def listing(parts: Sequence[str], joiner: str = "and") -> str:
    if len(parts) > MOST_LISTED:
        parts = [*parts[:MOST_LISTED], f"{len(parts) - MOST_LISTED} more"]
    comma = "," * any("," in part or " and " in part for part in parts)
    return f"{', '.join(parts[:-1])}{comma} {joiner} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def plural(noun: str) -> str:
    if " or " in noun:
        return " or ".join(map(plural, noun.split(" or ")))
    whole, of, content = noun.partition(" of ")
    start, _, last = whole.rpartition(" ")
    if noun in _UNCOUNTED or (last.endswith("s") and not last.endswith("ss")):
        return noun
    last = _irregular().get(last) or (
        f"{last[:-1]}ies"
        if last.endswith("y") and last[-2:-1] not in "aeiou"
        else last + ("es" if last.endswith(("s", "x", "ch", "sh")) else "s")
    )
    return f"{start} {last}".strip() + of + content


def so_many(count: int, noun: str) -> str:
    number = _NUMBERS[count] if count < len(_NUMBERS) else str(count)
    if count and plural(noun) == noun:
        return f"{number} item{'s' * (count > 1)} of {noun}"
    return f"{number} {noun if count == 1 else plural(noun)}"


def a(words: str) -> str:
    return words if plural(words) == words else f"{'an' if words[:1] in 'aeiou' else 'a'} {words}"


def noun(label: str) -> str:
    return "thing" if label == ANYTHING else " ".join("TV" if word == "tv" else word for word in label.split())


def color_of(thing: SceneObject) -> str | None:
    return thing.color or (color_name(thing.color_rgb) if thing.color_rgb else None)


def the(thing: SceneObject) -> str:
    return as_told(thing.name) if thing.name else f"the {noun(thing.label)}"


def as_told(name: str) -> str:
    """ "My mug" is "your mug" in the robot's mouth."""
    first, _, rest = name.partition(" ")
    return f"your {rest}" if first.lower() in ("my", "our") else name


def several(things: Sequence[SceneObject]) -> str:
    """ "Two cups, a book and your mug"."""
    labels = [each.label for each in things if not each.name]
    counted = {label: labels.count(label) for label in labels}
    parts = [a(noun(label)) if count == 1 else so_many(count, noun(label)) for label, count in counted.items()]
    return listing([*(the(each) for each in things if each.name), *parts])


def asked_for(description: Description, form: str = "a") -> str:
    """With "a", "the" or "any" before it, or with "" for a bare plural."""
    if description.called:
        return as_told(description.called)
    before = [said for said in description.qualifiers if not said.anchors and _is_adjective(said)]
    after = [_clause(said) for said in description.qualifiers if said not in before]
    head = noun(description.noun)
    many = description.plural or form in ("any", "")
    words = " ".join([*map(qualifier_words, before), plural(head) if many else head])
    words = (f"any {words}" if many else a(words)) if form == "a" else f"{form} {words}".strip()
    return " ".join(["anything" if words in ("a thing", "any things") else words, *after])


def support_of(thing: SceneObject, scene: Scene) -> SceneObject | None:
    layout = layout_of(scene)
    row, others = scene.objects.index(thing), np.arange(len(scene.objects))
    hangs = kind_of(thing.label).place == "wall" and max(thing.size) > STANDING_M
    if hangs or layout.bottom[row] - layout.floor_height < OFF_THE_FLOOR_M:
        return None
    fits = on(Pairs(layout, np.array([row]), others)) * (others != row) * ~layout.is_surface
    fits *= layout.size[:, :2].max(axis=1) > max(thing.size) / 2
    # A chair that is drawn up to a table is under what lies there too.
    likely = fits * [1.0 if kind_of(each.label).holds else 0.8 for each in scene.objects]
    return scene.objects[likely.argmax()] if fits[likely.argmax()] > TRUE_FROM else None


def room_of(thing: SceneObject, scene: Scene) -> str | None:
    name = scene.rooms[layout_of(scene).room_index[scene.objects.index(thing)]].name if scene.rooms else thing.room
    return None if name == "room" else name and name.replace("_", " ")


def the_room(name: str) -> str:
    first = name.split()[0]
    if first.lower() in ("my", "our") or first.endswith(("'s", "\u2019s")):
        return as_told(name)
    return "a room with no name" if name == "room" else f"the {name}"


def place_of(thing: SceneObject, scene: Scene, landmark: bool = True, with_room: bool = True) -> str:
    """ "On the desk in the bedroom, next to the laptop"."""
    layout, support, room = layout_of(scene), support_of(thing, scene), room_of(thing, scene)
    is_low = thing.box.bottom - layout.floor_height < OFF_THE_FLOOR_M and max(thing.size) < SMALL_M
    parts = []
    if support is not None:
        is_inside = is_a(support.label, *nouns("containers"), "bathtub") and thing.position[2] < support.box.top
        parts.append(f"{'in' if is_inside else 'on'} {the(support)}")
    elif kind_of(thing.label).place == "wall" or (is_low and not kind_of(thing.label).is_furniture):
        parts.append("on the floor" if is_low else "on the wall")
    words = " ".join([*parts, *([f"in {the_room(room)}"] if room and with_room else [])])
    beside = _landmark(thing, support, scene) if landmark or not words else ""
    return (
        ", ".join(filter(None, (words, beside)))
        or "on the floor" * bool(room)
        or f"at ({thing.position[0]:.1f}, {thing.position[1]:.1f})"
    )


def told_apart(things: Sequence[SceneObject], scene: Scene, article: str = "the", with_room: bool = True) -> list[str]:
    """The shortest wording in which no two read alike."""
    things, same = things[: MOST_LISTED + 1], len({each.label for each in things}) == 1
    for color, landmark in ((False, False), (True, False), (True, True)):
        heads = [
            f"{color_of(each)} " * bool(color and color_of(each)) + ("one" if same else noun(each.label))
            for each in things
        ]
        heads = [f"the {head}" if article == "the" else head if head == "one" else a(head) for head in heads]
        parts = [
            f"{the(each) if each.name else head} {place_of(each, scene, landmark, with_room)}"
            for each, head in zip(things, heads, strict=True)
        ]
        if len(set(parts)) == len(parts):
            return parts
    return [
        f"{part}{_by_distance(each, scene)}" if parts.count(part) > 1 else part
        for each, part in zip(things, parts, strict=True)
    ]


def _by_distance(thing: SceneObject, scene: Scene) -> str:
    """For twins that nothing beside them tells apart."""
    counts = Counter(each.label for each in scene.objects)
    single = (
        each for each in scene.objects if counts[each.label] == 1 and each.room == thing.room and each is not thing
    )
    if (other := max(single, key=lambda each: each.box.volume, default=None)) is None:
        return f" at ({thing.position[0]:.1f}, {thing.position[1]:.1f})"
    return f", {metres(other.box.gap_to(thing.position))} from {the(other)}"


def to_find(thing: SceneObject, scene: Scene) -> str:
    """Words by which the grammar finds it again."""
    if sum(each.label == thing.label for each in scene.objects) == 1:
        return f"the {thing.label}"
    support = support_of(thing, scene)
    others = [
        each for each in scene.objects if each is not thing and not is_doubtful(each) and each.label != thing.label
    ]
    nearest = min(others, key=lambda each: each.box.gap_to(thing.position), default=None)
    where = f"on the {support.label}" if support else f"closest to the {nearest.label}" if nearest else ""
    return " ".join(filter(None, ("the", color_of(thing), thing.label, where)))


def metres(length: float) -> str:
    return f"{length * 100:.0f} cm" if length < 0.995 else f"{length:.1f} m"


def ago(seconds: float) -> str:
    unit, size = next((each for each in reversed(_SPANS) if seconds >= 1.5 * each[1]), _SPANS[0])
    return "just now" if unit == "second" else f"{round(seconds / size)} {unit}s ago"


def _landmark(thing: SceneObject, support: SceneObject | None, scene: Scene) -> str:
    layout, row = layout_of(scene), scene.objects.index(thing)
    pairs = Pairs(layout, np.array([row]), np.arange(len(scene.objects)))
    gaps = np.hypot(pairs.floor_gap, np.maximum(np.maximum(pairs.rise, pairs.swapped().rise), 0))
    for at in np.argsort(gaps, kind="stable")[:MOST_LISTED]:
        other = scene.objects[at]
        if gaps[at] > NEAR_M:
            break
        is_plain = other.label != thing.label and other is not support and not is_doubtful(other)
        is_worth_it = (
            layout.volume[at] > layout.volume[row] / 8 and pairs.together[at] == 1 and not layout.is_surface[at]
        )
        if is_plain and is_worth_it and support_of(other, scene) is support:
            is_above = pairs.rise[at] > 0 and support is None and pairs.floor_gap[at] < NEXT_TO_M / 2
            return f"{'above' if is_above else 'next to' if gaps[at] < NEXT_TO_M else 'near'} {the(other)}"
    return ""


def _is_adjective(said: Qualifier) -> bool:
    return said.relation not in ("room", "corner", "center", "middle", "end", "alone") and "_me" not in said.relation


def _clause(said: Qualifier) -> str:
    if said.relation == "room":
        return f"{'outside' if said.negated else 'in'} {the_room(said.name or '')}"
    anchors = ["it" if each.among else asked_for(each, "a" if each.any_one else "the") for each in said.anchors]
    words: Any = {"supporting": "under", "containing": "with", "belonging_to": "of"}.get(said.relation)
    return f"{'not ' * said.negated}{words} {anchors[0]}" if words else qualifier_words(said, anchors)


@cache
def _irregular() -> dict[str, str]:
    return {one: many for many, one in reversed(table("nouns")["irregular"].items()) if many != f"{one}s"}
