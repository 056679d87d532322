"""A seeded set of questions about one home."""

from collections.abc import Callable

import numpy as np

from xiao_hei_core.geometry import Array
from xiao_hei_core.scene.model import Scene
from xiao_hei_eval.questions.describing import Describer, is_small
from xiao_hei_eval.questions.floor import Floor
from xiao_hei_eval.questions.meaning import Meaning, Things
from xiao_hei_eval.questions.phrases import Phrase, ask_for, ask_how_many
from xiao_hei_eval.questions.question import Question
from xiao_hei_eval.questions.routes import SHAPES, Router

TRIES = 3000
TRIES_PER_SHAPE = 200
# Most sets in a home hold one object, and a benchmark that "1" passes would measure nothing.
LONE_COUNT_SHARE = 0.08
SAME_COUNT_SHARE = 0.4  # nor may "2" pass: no answer takes more than this, while the home has other sets to count
BARE_COUNT_SHARE = 0.1  # "How many cups are there?" is always clear, and would crowd out the rest
UNCOUNTABLE = {"shoe", "kitchen cabinet"}  # is a pair one or two, and where does one unit end?


def generate(truth: Scene, seed: int, per_type: int = 10, *, floor: Array) -> list[Question]:
    """References, then counts, then routes; fewer than `per_type` only where the scene has no more to ask.

    `floor` is `World.reachable_floor()`. Within a type, hard questions and others alternate, starting with a hard one.
    """
    if not truth.objects:
        return []
    meaning = Meaning(truth)
    # A stream for each type, so that asking for more questions keeps the first ones.
    referring, counting, routing = (Describer(meaning, np.random.default_rng([seed, stream])) for stream in range(3))
    router = Router(truth, Floor(floor), routing)

    def count(hard: bool, so_far: list[Question], tries: int) -> Question | None:
        question = _count(counting, hard)
        same = sum(each.count == question.count for each in so_far) if question else 0
        return question if same < SAME_COUNT_SHARE * (len(so_far) + 1) or tries > TRIES / 2 else None

    def route(hard: bool, so_far: list[Question], tries: int) -> Question | None:
        # Shapes are dealt in turn, or the plain ones, which seldom fail, would take every place.
        return router.draw(SHAPES[(len(so_far) + tries // TRIES_PER_SHAPE) % len(SHAPES)], hard)

    return [
        *_fill(per_type, lambda hard, *_: _reference(referring, hard)),
        *_fill(per_type, count),
        *_fill(per_type, route),
    ]


def _fill(wanted: int, draw: Callable[[bool, list[Question], int], Question | None]) -> list[Question]:
    questions: list[Question] = []
    asked: set[tuple[int, ...]] = set()
    for number in range(wanted):
        # A home runs out of plain questions first. The reverse would thin the hard half, so then the set ends.
        kinds = [True] if number % 2 == 0 else [False, True]
        drawn = (draw(hard, questions, tries) for hard in kinds for tries in range(TRIES))
        question = next((each for each in drawn if each and each.object_ids not in asked), None)
        if question is None:
            break
        asked.add(question.object_ids)
        questions.append(question)
    return questions


def _relations(describer: Describer, small: bool, hard: bool) -> int:
    return 2 if hard and not small else int(describer.rng.choice([0, 1, 1, 1, 2, 2] if hard else [0, 1, 1, 1]))


def _ids(describer: Describer, phrase: Phrase, found: Things) -> dict[str, tuple[int, ...]]:
    involved = {thing.object_id for thing in found + describer.meaning.landmarks(phrase)}
    return {"object_ids": tuple(thing.object_id for thing in found), "involved_ids": tuple(sorted(involved))}


def _reference(describer: Describer, hard: bool) -> Question | None:
    thing = describer.choose(describer.meaning.things)
    if is_small(thing) and not hard:
        return None
    phrase = describer.single_out(thing, _relations(describer, is_small(thing), hard))
    if phrase is None:
        return None
    fields = {"text": ask_for(phrase, describer.rng), "type": "object_reference", "object_id": thing.object_id}
    return Question.model_validate({**fields, "hard": hard, **_ids(describer, phrase, [thing])})


def _count(describer: Describer, hard: bool) -> Question | None:
    thing = describer.choose(describer.meaning.things)
    if thing.label in UNCOUNTABLE:
        return None
    phrase = describer.gather(thing, _relations(describer, is_small(thing), hard))
    if phrase is None:
        return None
    found = describer.fits(phrase)
    if hard != (phrase.relations > 1 or all(map(is_small, found))):
        return None
    if len(found) == 1 and (not describer.has_rivals(thing) or describer.rng.random() > LONE_COUNT_SHARE):
        return None
    if not phrase.relations and describer.rng.random() > BARE_COUNT_SHARE:
        return None
    fields = {"text": ask_how_many(phrase, describer.rng), "type": "numerical", "count": len(found)}
    return Question.model_validate({**fields, "hard": hard, **_ids(describer, phrase, found)})
