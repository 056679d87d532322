"""Ask generated questions in a home, grade the answers, and say what lost each miss."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel

from xiao_hei_core.errors import InputError
from xiao_hei_core.files import write_atomically
from xiao_hei_core.language import Answer, best_guess, parse
from xiao_hei_core.language.query import QuestionType
from xiao_hei_core.settings import Settings
from xiao_hei_eval.episode import Episode, Watcher, open_episode
from xiao_hei_eval.mapping import Comparison, compare, save_comparison
from xiao_hei_eval.mapping.comparison import NEVER_SEEN
from xiao_hei_eval.questions import Question, generate, grade
from xiao_hei_sim import World

Stage = Literal["exploration", "perception", "language", "driving"]


class Trial(BaseModel):
    """With truth.json, all that `grade` needs."""

    format: Literal["xiao_hei.trial"] = "xiao_hei.trial"
    version: Literal[1] = 1
    seed: int
    detector: str
    question: Question
    answer: dict[str, Any] | None
    correct: bool
    lost_by: Stage | None
    seconds: float  # on the robot's clock, from the question to the end of the drive
    contacts: int
    path: list[tuple[float, float]]


def try_questions(
    world: World, settings: Settings, out: Path, per_type: int, cold: bool, watch: Watcher
) -> Iterator[Trial]:
    """As in the challenge, each has an answer to be found. Each trial is added to trials.jsonl as it ends."""
    settings = settings.model_copy(update={"guess": True})
    questions = generate(world.truth(), world.seed, per_type, floor=world.reachable_floor())
    lines = ""
    for trial in (_cold if cold else _warm)(world, settings, out, questions, watch):
        lines += trial.model_dump_json() + "\n"
        write_atomically(out / "trials.jsonl", lines)
        yield trial


def rates(trials: Sequence[Trial]) -> dict[str, float]:
    marks = {kind: [each.correct for each in trials if each.question.type == kind] for kind in get_args(QuestionType)}
    return {kind: round(sum(right) / max(1, len(right)), 4) for kind, right in marks.items()}


def _warm(world: World, settings: Settings, out: Path, questions: list[Question], watch: Watcher) -> Iterator[Trial]:
    with open_episode(world, settings, out, watch, witnessed=True) as episode:
        episode.explore()
        assert episode.witness is not None
        save_comparison(episode.agent.scene(), episode.witness, out)
        episode.agent.world.perception.detecting = False  # every question is put to the same scene
        for question in questions:
            yield _try(episode, question, explore=False)


def _cold(world: World, settings: Settings, out: Path, questions: list[Question], watch: Watcher) -> Iterator[Trial]:
    for number, question in enumerate(questions, 1):
        fresh = World(world.home, world.body.name, world.seed)
        with open_episode(fresh, settings, out / str(number), watch, witnessed=True) as episode:
            trial = _try(episode, question, explore=True)
        yield trial


def _try(episode: Episode, question: Question, explore: bool) -> Trial:
    world, witness = episode.world, episode.witness
    assert witness is not None
    began, contacts, start = world.time, world.contacts, len(world.path) - 1
    first = world.true_pose
    try:
        answer = episode.ask(question.text, explore=explore, drive=question.type == "instruction_following")
    except InputError:
        answer = None
    path = [(round(pose.x, 3), round(pose.y, 3)) for pose in (first, *world.path[start:])]
    given = None if answer is None else answer.to_json()
    correct = grade(question, given, path, witness.truth)
    comparison = None if correct else compare(episode.agent.scene(), witness.truth, witness.seen, witness.detected)
    return Trial(
        seed=world.seed,
        detector=witness.name,
        question=question,
        answer=given,
        correct=correct,
        lost_by=None if comparison is None else _lost_by(question, answer, comparison),
        seconds=round(world.time - began, 1),
        contacts=world.contacts - contacts,
        path=path,
    )


def _lost_by(question: Question, answer: Answer | None, comparison: Comparison) -> Stage:
    """Language, if the question is missed even on true boxes; else the first stage that lacked something."""
    if answer is None or _named(best_guess(parse(question.text), comparison.truth)) != _wanted(question):
        return "language"
    if any(comparison.misses.get(object_id) == NEVER_SEEN for object_id in question.involved_ids):
        return "exploration"
    true_ids = {found_id: true_id for true_id, (found_id, _) in comparison.matches.items()}
    meant = [{true_ids.get(object_id) for object_id in ids} for ids in _named(answer)]
    return "driving" if question.legs and meant == _wanted(question) else "perception"


def _named(answer: Answer) -> list[set[int]]:
    legs = [set(leg.object_ids) for leg in (*answer.legs, *answer.avoid)]
    return legs or [set(answer.object_ids) if answer.object_id is None else {answer.object_id}]


def _wanted(question: Question) -> list[set[int]]:
    return [set(leg.object_ids) for leg in (*question.legs, *question.avoid)] or [set(question.object_ids)]
