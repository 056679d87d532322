"""Drawing phrases that pick out an object, or a set to count."""

from dataclasses import replace

from xiao_hei_core.scene.model import SceneObject
from xiao_hei_eval.questions.meaning import Meaning, Things, UnclearError
from xiao_hei_eval.questions.phrases import SUPERLATIVES, Clause, Phrase, Rng, one_of

SMALL_M, SMALL_M3 = 0.5, 0.06  # the longest side and the volume of a small thing: a cushion is, a stool is not
TRIES = 8
COLOR_SHARE = 0.3
ROOM_SHARE = 0.05  # low, since a room nearly always fits where a relation often does not
NEEDLESS_SHARE = 0.15  # how often a landmark is qualified although the home has no other like it
NAMED_ROOMS = {"bathroom", "bedroom", "kitchen", "living room", "office"}
# Repeats weigh the draw towards what the challenge's own questions use most.
RELATIONS = ("on", "on", "on", "closest", "closest", "near", "farthest", "carrying", "above", "below", "between")
COUNTING_RELATIONS = ("on", "on", "on", "near", "near", "above", "carrying")


def is_small(thing: SceneObject) -> bool:
    return max(thing.size) <= SMALL_M and thing.box.volume <= SMALL_M3


class Describer:
    def __init__(self, meaning: Meaning, rng: Rng) -> None:
        self.meaning, self.rng = meaning, rng
        self._labels = [thing.label for thing in meaning.things]

    def choose(self, things: Things) -> SceneObject:
        return things[self.rng.integers(len(things))]

    def single_out(self, thing: SceneObject, relations: int) -> Phrase | None:
        """A phrase with that many relations which clearly means this object alone."""
        for _ in range(TRIES if relations else 2):
            phrase = self._draw(thing, relations, RELATIONS)
            if phrase is not None and self.fits(phrase) == [thing]:
                return phrase
        return None

    def gather(self, thing: SceneObject, relations: int) -> Phrase | None:
        """A phrase for a set that holds this object."""
        phrase = self._draw(thing, relations, COUNTING_RELATIONS, counting=True)
        return phrase if phrase is not None and thing in self.fits(phrase) else None

    def fits(self, phrase: Phrase) -> Things:
        """What the phrase means; nothing if that is unclear."""
        try:
            return self.meaning.resolve(phrase)
        except UnclearError:
            return []

    def _draw(
        self, thing: SceneObject, relations: int, kinds: tuple[str, ...], counting: bool = False
    ) -> Phrase | None:
        colored = self.rng.random() < (COLOR_SHARE if relations or counting else 0.7 * self.has_rivals(thing))
        phrase = Phrase(thing.label, thing.color if colored else None)
        if relations == 0:
            return phrase
        room = self.meaning.room_names.get(thing.room or "")
        if relations == 1 and self.rng.random() < ROOM_SHARE:
            lone = room in NAMED_ROOMS and list(self.meaning.room_names.values()).count(room) == 1
            elsewhere = any(each.label == thing.label and each.room != thing.room for each in self.meaning.things)
            return replace(phrase, room=room) if lone and elsewhere else None
        if relations == 2 and not counting and self.rng.random() < 0.25:  # "the pillow on the sofa closest to the lamp"
            drawn = [self._clause(thing, "on", 0), self._clause(thing, "closest", 0)]
        else:
            drawn = [self._clause(thing, one_of(self.rng, *kinds), relations - 1, counting)]
        clauses = tuple(clause for clause in drawn if clause is not None)
        if len(clauses) < len(drawn):
            return None
        # A superlative is only worth saying where there is a choice.
        if clauses[-1].relation in SUPERLATIVES and len(self.fits(replace(phrase, clauses=clauses[:-1]))) == 1:
            return None
        return replace(phrase, clauses=clauses)

    def has_rivals(self, thing: SceneObject) -> bool:
        return self._labels.count(thing.label) > 1

    def _clause(self, thing: SceneObject, relation: str, nested: int, counting: bool = False) -> Clause | None:
        others = [each for each in self.meaning.things if each.label != thing.label]
        if relation != "farthest":
            others = [each for each in others if each.room == thing.room]
        if relation == "between":
            return None if nested or not others else self._between(thing, others)
        if relation in SUPERLATIVES:
            others = [each for each in others if self.meaning.gap(thing, each) > 0]
        else:
            others = [each for each in others if self.meaning.holds(relation, thing, each)]
        if not others or (nested and relation == "carrying"):
            return None
        anchor = self.choose(others)
        if nested and not self.has_rivals(anchor) and self.rng.random() > NEEDLESS_SHARE:
            return None
        vague = relation == "carrying" or (counting and relation == "on" and self.has_rivals(anchor))
        phrase = Phrase(anchor.label, definite=False) if vague and not nested else self.single_out(anchor, nested)
        if phrase is None or any(inner.label == thing.label for clause in phrase.clauses for inner in clause.anchors):
            return None  # "the cup on the table with a cup on it" says nothing
        return Clause(relation, (phrase,))

    def _between(self, thing: SceneObject, others: Things) -> Clause | None:
        first = self.choose(others)
        opposite = [each for each in others if self.meaning.between(thing, first, each)]
        if not opposite:
            return None
        one, other = self.single_out(first, 0), self.single_out(self.choose(opposite), 0)
        return Clause("between", (one, other)) if one and other else None
