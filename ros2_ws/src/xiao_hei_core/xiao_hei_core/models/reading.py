"""A model writes the typed request for a sentence that the grammar cannot read."""

import itertools
import logging
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationError

from xiao_hei_core.errors import InputError
from xiao_hei_core.keys import fault_text
from xiao_hei_core.language import Description, Qualifier, Query, Step, limits, parse
from xiao_hei_core.language.goals import read_goal
from xiao_hei_core.language.parser import MAX_CHARACTERS, MAX_STEPS
from xiao_hei_core.language.query import Action, Comparison, Ordering, Property, QuestionType, Spatial
from xiao_hei_core.language.talk.request import Request, request_of
from xiao_hei_core.models.graph_text import quoted
from xiao_hei_core.models.messages import Arguments, CallFailed, Prompt, Tool
from xiao_hei_core.models.prompts import READING
from xiao_hei_core.settings import Settings
from xiao_hei_core.terminal import is_text

MAX_NOUN_CHARACTERS = 40  # nouns go on to the detector, which has limits of its own
MAX_DEPTH, MAX_MENTIONS = 6, 80  # indices can form a loop, or a tree that doubles at each level
# The API holds a model to an enum's letters, but not to their case.
_AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)

logger = logging.getLogger(__name__)


# A strict tool's schema may not be recursive, as `Query` is, so things refer to each other by index.
class Said(Arguments):
    relation: Annotated[Literal[Spatial, "between", Ordering, Comparison, Property], _AnyCase]
    anchors: list[int] = Field([], description="Indices into things")
    name: Annotated[str | None, _AnyCase] = Field(None, description="The colour for 'color', the room for 'room'")
    ordinal: int = Field(1, description="2 for 'second closest'")
    negated: bool = False


class Thing(Arguments):
    noun: str = Field(min_length=1, max_length=MAX_NOUN_CHARACTERS, description="English, singular, no adjectives")
    plural: bool = False
    qualifiers: list[Said] = Field([], max_length=10)
    looking_at: int | None = Field(None, description="The index of what the speaker faces, for left and right")


class Move(Arguments):
    action: Annotated[Action, _AnyCase]
    places: list[int] = Field(description="Indices into things: one, or two for pass_between")


class WriteQuery(Tool):
    """Write down what the sentence asks of the robot."""

    name = "write_query"
    type: Annotated[Literal[QuestionType, "yes_no", "list", "chore", "none"], _AnyCase]
    things: list[Thing]
    target: int | None = Field(None, description="The index of the thing to find or count")
    legs: list[Move] = Field([], max_length=MAX_STEPS)
    avoid: list[Move] = Field([], max_length=MAX_STEPS)
    steps: list[str] = Field([], max_length=MAX_STEPS, description="Of a chore")

    def request(self, text: str) -> Request:
        """It is answered, and checked, as one of the grammar's is."""
        if self.type == "chore":
            try:
                limits.check_words(text)  # what is refused in a person's words is not let through in a model's
                read_goal(steps := ". ".join(self.steps))
            except InputError as error:
                raise CallFailed(f"it gave no chore that I can do: {error}") from None
            return Request("chore", text, name=steps)
        if self.type in ("yes_no", "list"):
            found = request_of(self.model_copy(update={"type": "numerical"}).query(text))
            return replace(found, kind="exists" if self.type == "yes_no" else "list")
        return request_of(self.query(text))

    def query(self, text: str) -> Query:
        if self.type in ("yes_no", "list", "chore", "none"):
            raise CallFailed("it asks for nothing to find, count or go to")
        mentions = itertools.count(1)

        def described(index: int, depth: int = 1) -> Description:
            if not 0 <= index < len(self.things) or depth > MAX_DEPTH or next(mentions) > MAX_MENTIONS:
                raise CallFailed("the query refers to a thing that it lacks, or nests too deeply")
            thing = self.things[index]
            qualifiers = tuple(
                Qualifier.model_validate(dict(said) | {"anchors": [described(at, depth + 1) for at in said.anchors]})
                for said in thing.qualifiers
            )
            faced = None if thing.looking_at is None else described(thing.looking_at, depth + 1)
            noun = " ".join(thing.noun.lower().split())
            return Description(noun=noun, plural=thing.plural, qualifiers=qualifiers, looking_at=faced)

        def steps(moves: list[Move]) -> tuple[Step, ...]:
            return tuple(Step(action=move.action, places=tuple(map(described, move.places))) for move in moves)

        try:
            if self.type == "instruction_following":
                return Query(type=self.type, text=text, legs=steps(self.legs), avoid=steps(self.avoid))
            return Query(type=self.type, text=text, target=None if self.target is None else described(self.target))
        except ValidationError as error:
            raise CallFailed(f"the query was incomplete: {fault_text(error)}") from None


def check_question(question: str, settings: Settings) -> Query | None:
    """The grammar's reading; None where a model is to read it instead; `InputError` where neither will."""
    can_ask = settings.talks_with_model
    try:
        query = parse(question)
    except InputError:
        if not can_ask or not question.strip() or not is_text(question) or len(question) > MAX_CHARACTERS:
            raise
        return None
    # `scene_claude` reads the whole of a reference as it answers; a count or a route would lose the skipped words.
    return None if can_ask and query.ignored and query.type != "object_reference" else query


def is_for_model(request: Request, settings: Settings) -> bool:
    """Whether a model, if one is set, had better read the sentence too."""
    lost_words = bool(request.ignored) and request.kind in ("count", "route")
    return settings.talks_with_model and (request.unread or lost_words)


def reading_prompt(question: str) -> Prompt[WriteQuery]:
    return Prompt(READING, WriteQuery, f"Sentence: {quoted(question)}")


class Unread(InputError):
    """Neither the grammar nor the model could read a sentence."""


@dataclass(frozen=True)
class Reading:
    """A sentence that a model has been asked to read."""

    question: str
    grammars: Request | None  # what the grammar made of it; None where a guess is wanted, which takes a plain query
    deadline: float  # the question's, which runs from when it was asked
    reader: str
    reply: Future[WriteQuery]

    def request(self) -> Request:
        """Waits for the call, which ends by a deadline. If it gives no request, the grammar's reading stands."""
        try:
            written, text = self.reply.result(), self.question
            return replace(
                written.request(text) if self.grammars else request_of(written.query(text)), read_by=self.reader
            )
        except CallFailed as failure:
            try:
                request = self.grammars or request_of(parse(self.question))
                if request.unread and request.answer is not None:
                    raise InputError(request.answer.say)
            except InputError as refusal:
                raise Unread(f"{refusal} ({self.reader} could not read it either: {failure})") from None
            logger.warning("%s could not read the sentence (%s); the grammar's reading stands", self.reader, failure)
            return request
