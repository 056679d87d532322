"""From a question to a typed query, or a refusal that says why."""

from xiao_hei_core.errors import InputError
from xiao_hei_core.language.directions import VERBS, route
from xiao_hei_core.language.query import Description, Query, QuestionType
from xiao_hei_core.language.references import reference
from xiao_hei_core.language.tokens import Reader, Token, tokenize
from xiao_hei_core.terminal import is_text

MAX_CHARACTERS = 1000  # five times the longest official question
MAX_STEPS = 20
_EXAMPLES = "try 'find the lamp near the sofa', 'how many cups are on the table?' or 'go to the door'"
_NOT_GRAMMAR = ("noun", "unknown", "foreign", "comma", "stop")


def parse(question: str) -> Query:
    """Compile a question. What is not understood is listed in `ignored`; if that is everything, it is refused."""
    tokens = _read(question)
    kinds = [token.kind for token in tokens]
    opening = next((kind for kind in kinds if kind in ("count", "find", "noun", "avoid")), None)
    listed = kinds[0] == "ordinal" and "then" in kinds  # "first the sofa, then the TV"
    if "count" not in kinds and (opening == "avoid" or listed or {*kinds} & {*VERBS}):
        reader = Reader(tokens)
        legs, avoid = route(reader)
        if len(legs) + len(avoid) > MAX_STEPS:
            raise InputError(f"the route has more than {MAX_STEPS} steps; give it in parts")
        if legs and {*kinds} & {"noun", "room", "determiner"} and not _only_sets_the_view(tokens):
            ignored = reader.ignored()
            return Query(
                type="instruction_following", text=question, legs=tuple(legs), avoid=tuple(avoid), ignored=ignored
            )
        if avoid and not legs:
            raise InputError(f"{_quoted(question)} says what to avoid but not where to go; add 'go to the ...'")
    reader = Reader(tokens)
    target = _target(reader, question)
    kind: QuestionType = "numerical" if "count" in kinds else "object_reference"
    return Query(type=kind, text=question, target=target, ignored=reader.ignored())


def parse_description(text: str) -> Description:
    """Compile a noun phrase alone, such as "the cup on the table"."""
    return read_description(text)[0]


def read_description(text: str) -> tuple[Description, Reader]:
    """With the reader, which knows what was passed over."""
    reader = Reader([Token("find", "", ""), *_read(text)])
    return _target(reader, text), reader


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the question has {len(text)} characters; keep it to {MAX_CHARACTERS}")
    if not text.strip():
        raise InputError(f"the question is empty; {_EXAMPLES}")
    if not is_text(text):
        raise InputError(f"{_quoted(text)} is not UTF-8 text; type it again")


def _read(text: str) -> list[Token]:
    check_text(text)
    tokens = tokenize(text)
    if not tokens:
        raise InputError(f"{_quoted(text)} has no words; {_EXAMPLES}")
    english = sum(token.kind not in _NOT_GRAMMAR for token in tokens)
    foreign = sum(token.kind == "foreign" or not token.text.isascii() for token in tokens)
    unknown = sum(token.kind == "unknown" for token in tokens)
    if (foreign and foreign >= english) or (not english and unknown > max(1, len(tokens) / 2)):
        raise InputError(f"{_quoted(text)} does not look like English, the only language understood; {_EXAMPLES}")
    return tokens


def _only_sets_the_view(tokens: list[Token]) -> bool:
    """ "If you go to the door, it is the chair on the left" asks for a chair, not for a drive."""
    verbs = [index for index, token in enumerate(tokens) if token.kind in VERBS]
    if not verbs:
        return False
    before, after = [token for token in tokens[: verbs[0]] if token.text != "would"], tokens[verbs[0] :]
    supposed = len(verbs) == 1 and [token.text for token in before[-2:]] in (["if", "you"], ["when", "you"])
    relative = bool(before) and before[-1].kind == "that"  # "the door that goes into the bathroom"
    if supposed or relative or any(token.kind in ("is", "look") for token in before):
        return True
    return any(token.text in ("it is", "choose", "select", "pick") for token in after)


def _target(reader: Reader, text: str) -> Description:
    target = reference(reader)
    used = [token.kind for index, token in enumerate(reader.tokens) if index not in reader.skipped]
    kinds = [token.kind for token in reader.tokens]
    # A new word is taken for an object only where the sentence plainly asks for one.
    asks = "count" in kinds or any(t.kind == "find" and "what" not in t.text for t in reader.tokens)
    plain = not reader.ignored() and kinds[0] in ("determiner", "unknown") and "determiner" in kinds
    mostly_noise = kinds.count("unknown") > max(2, len(kinds) / 2) and not asks
    if target is None or mostly_noise or not ("noun" in used or asks or plain):
        raise InputError(f"{_quoted(text)} names no object to find, count or go to; {_EXAMPLES}")
    return target


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")
