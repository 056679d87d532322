"""The grammar of noun phrases, one function a rule. A rule that does not match returns nothing and consumes nothing.

    description := head qualifier*
    head        := (determiner | number | ordinal | colour | quality | room)* compounds
    qualifier   := ["that is"] ["not"] [ordinal] (place | quality | colour | "in" room | possession | owner | relation)
    possession  := ("with" | "without") anchors [relation "it"]
    owner       := "of" description | "does" description "have"
    relation    := "between" description ["and" description] | preposition anchors
    anchors     := description ("and" description)*

A qualifier goes to the nearest noun before it, and is marked loose where it could belong to an earlier one.
"""

from typing import Literal

from xiao_hei_core.errors import InputError
from xiao_hei_core.language.compounds import ONE, compounds
from xiao_hei_core.language.lexicon import singular
from xiao_hei_core.language.query import ANYTHING, EITHER, ORDERINGS, Description, Qualifier
from xiao_hei_core.language.tokens import NOUNS, Reader

MAX_DEPTH = 6  # anchors within anchors; people stop at three


_TOO_DEEP = f"the question nests descriptions more than {MAX_DEPTH} deep; say it more simply"
_ADJECTIVES = ("color", "quality")
_WORDED = (*_ADJECTIVES, *NOUNS, "of", "room", "vague", "filler")  # may be part of a label
_BEFORE_NOUNS = ("find", "count", "go", "pass", "gap", "via", "avoid", "relation", "with", "without", "facing", "look")
# "A with B above it" says that A is below B.
_CONVERSE = {
    "on": "supporting", "in": "containing", "above": "below", "below": "above", "left_of": "right_of",
    "right_of": "left_of", "in_front_of": "facing", "behind": "near",
}  # fmt: skip

_FROM_FOLLOWS = ("relation", "go", "pass", "gap")  # "across the bed from the lamp" is not "the book from the shelf"
_CONVERSE_HAVING = {"supporting": "on", "containing": "in", "below": "above", "above": "below", "near": "near"}


def make(relation: str, *anchors: Description, **fields: object) -> Qualifier:
    return Qualifier.model_validate({"relation": relation, "anchors": anchors, **fields})


def description(reader: Reader, depth: int = 0) -> Description | None:
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    found = _head(reader, depth)
    while found and (more := qualifier(reader, depth)):
        found = found.qualified(*(one.model_copy(update={"loose": depth > 0}) for one in more))
    return found


def _head(reader: Reader, depth: int) -> Description | None:
    start, plural, ordinal = reader.position, False, 1
    number: int | Literal["most"] = 1
    said: list[Qualifier] = []
    distance = None  # "the closest chair to the door" names its anchor after the noun
    while True:
        token, after = reader.peek(), reader.peek(1)
        if token.kind == "vague" and after.kind in (*NOUNS, *_ADJECTIVES, "vague") and _noun_is_due(reader, start):
            reader.skip()
            continue
        if token.kind in _ADJECTIVES:
            said.append(_adjective(token.kind, token.meaning, ordinal))
            ordinal = 1 if said[-1].relation in ORDERINGS else ordinal
        elif token.kind == "room" and after.kind in NOUNS:
            said.append(make("room", name=token.meaning))
        elif token.kind == "ordinal" and reader.position > start:
            ordinal = int(token.meaning)
        elif token.meaning in ("closest", "farthest") and " " not in token.text and reader.peek(-1).kind != "noun":
            if reader.peek(-1).kind not in ("determiner", "ordinal") and after.kind != "noun":
                break
            distance = token.meaning
        elif token.kind == "number":
            plural, number = True, int(token.meaning)
        elif token.text == "most" and after.kind == "noun" and depth:
            number = "most"
        elif token.kind in ("and", "comma", "or"):
            if not (said and after.kind in (*_ADJECTIVES, "and")):
                break
        elif token.kind not in ("determiner", "part") and not (
            token.kind in ("of", "filler") and reader.position > start
        ):
            break
        reader.position += 1
    noun, many = compounds(reader) if _noun_is_due(reader, start) or not reader.at("unknown") else (None, False)
    if noun is None:
        reader.rewind(start)
        return None
    typed = " ".join(token.text for token in reader.tokens[start : reader.position] if token.kind in _WORDED)
    wording = None if noun == ONE or EITHER in noun or [*map(singular, typed.split())] == noun.split() else typed
    if distance:
        said += _postponed_distance(reader, distance, ordinal, depth)
    elif ordinal > 1 and (later := qualifier(reader, depth)):  # "the second chair from the left"
        said += [one.model_copy(update={"ordinal": ordinal}) for one in later]
    picks_one = any(one.relation in ORDERINGS for one in said) and plural  # "the larger of the two boxes"
    plural = (plural or many) and not picks_one
    any_one = reader.tokens[start].text in ("a", "an", "any", "some", "one of", "each", "every", "at least one")
    return Description(
        noun=noun, plural=plural, any_one=any_one, number=number, wording=wording, qualifiers=tuple(said)
    )


def _adjective(kind: str, meaning: str, ordinal: int = 1) -> Qualifier:
    if kind == "color":
        return make("color", name=meaning)
    return make(meaning, ordinal=ordinal if meaning in ORDERINGS else 1)


def _noun_is_due(reader: Reader, start: int) -> bool:
    """Only after words such as "the", "find" or "near" is a new word taken for a noun."""
    return reader.position > start or reader.peek(-1).kind in _BEFORE_NOUNS


def _postponed_distance(reader: Reader, relation: str, ordinal: int, depth: int) -> list[Qualifier]:
    start = reader.position
    if reader.take("to") and (anchor := description(reader, depth + 1)):
        return [make(relation, anchor, ordinal=ordinal)]
    reader.rewind(start)
    return [make("closest_to_me" if relation == "closest" else "farthest_from_me", ordinal=ordinal)]


def qualifier(reader: Reader, depth: int = 0) -> list[Qualifier]:
    """One clause. It gives several qualifiers where it names several anchors."""
    start = reader.position
    linked = False
    while link := reader.take("that", "filler"):
        linked |= link.kind == "that"
    if depth and reader.peek().text == "nor":  # "neither on a table nor on a shelf": not the table's business
        reader.rewind(start)
        return []
    negated = reader.take("not") is not None
    reader.take_all("filler")
    if reader.at("determiner") and reader.peek(1).meaning in (*ORDERINGS, *"23456789") and (linked or depth == 0):
        reader.take("determiner")  # "that is the closest to"
    number = reader.take("ordinal")
    found = _clause(reader, depth, int(number.meaning) if number else 1, predicate=linked or negated or depth == 0)
    if not found:
        reader.rewind(start)
    return [one.model_copy(update={"negated": not one.negated}) for one in found] if negated else found


def _clause(reader: Reader, depth: int, ordinal: int, predicate: bool) -> list[Qualifier]:
    token = reader.peek()
    if token.kind == "place" or (token.kind in _ADJECTIVES and predicate and not _starts_head(reader)):
        reader.position += 1
        return [_adjective(token.kind, token.meaning, ordinal)]
    if reader.take("with", "without") or (predicate and reader.take("has")):
        return _possession(reader, depth, negated=token.kind == "without")
    if not reader.take("relation", "facing"):
        return _owner(reader, depth)
    relation = "facing" if token.kind == "facing" else token.meaning
    if relation in ("closest", "farthest"):
        reader.take_all("filler")
        reader.take("to")
    if name := room(reader):
        return [make("room", name=name, negated=token.text.startswith("outside") or relation in ("far", "farthest"))]
    if relation == "between":
        return _between(reader, depth)
    ordinal = ordinal if relation in ORDERINGS else 1
    if depth == 0 and reader.antecedent and reader.take("it"):
        if len(list(reader.antecedent.walk())) > MAX_DEPTH:  # else each "it" of a route could double the query
            raise InputError(_TOO_DEEP)
        return [make(relation, reader.antecedent, ordinal=ordinal)]
    return [make(relation, anchor, ordinal=ordinal) for anchor in _anchors(reader, depth)]


def _owner(reader: Reader, depth: int) -> list[Qualifier]:
    """ "The pillow of the left bed", "the chair at the end of the table", "how many pillows does the bed have"."""
    token, before = reader.peek(), reader.peek(-1)
    asks = token.text in ("do", "does")
    source = token.text == "from" and not any(each.kind in _FROM_FOLLOWS for each in reader.tokens[: reader.position])
    if not (asks or token.text == "of" or (source and before.kind in NOUNS)):
        return []
    reader.position += 1
    owner = description(reader, depth + 1) if reader.at("determiner") else None
    if owner and asks and reader.take("has"):
        return [make(_CONVERSE_HAVING.get(back_reference(reader) or "", "belonging_to"), owner)]
    # "The left one of the chairs" names the kind instead.
    return [make("belonging_to", owner)] if owner and not asks and not owner.plural and before.kind != "one" else []


def _starts_head(reader: Reader) -> bool:
    ahead = 0
    while reader.peek(ahead).kind in _ADJECTIVES:
        ahead += 1
    return reader.peek(ahead).kind in (*NOUNS, "one")


def room(reader: Reader) -> str | None:
    start = reader.position
    reader.take("determiner")
    if (token := reader.take("room")) and not reader.at(*NOUNS):
        return token.meaning
    reader.rewind(start)
    return None


def _anchors(reader: Reader, depth: int, negated: bool = False) -> list[Description]:
    first = description(reader, depth + 1)
    anchors = [first] if first else []
    while anchors and not reader.in_first_side and (reader.at("and") or (negated and reader.at("or"))):
        start = reader.position
        reader.position += 1
        another = description(reader, depth + 1)
        if another is None or reader.at("is", "has"):  # "... and the lamp is ..." begins a new clause
            reader.rewind(start)
            break
        anchors.append(another)
    return anchors


def sides(reader: Reader, depth: int = 0) -> tuple[Description, ...]:
    """What follows "between": two descriptions, or one that stands for both."""
    outer, reader.in_first_side = reader.in_first_side, True
    first = description(reader, depth)
    reader.in_first_side = outer
    if first is None:
        return ()
    start = reader.position
    reader.take("comma")
    if reader.take("and") and (second := description(reader, depth)):
        return first, second
    reader.rewind(start)
    return (first,)


def _between(reader: Reader, depth: int) -> list[Qualifier]:
    anchors = sides(reader, depth + 1)
    if len(anchors) == 1 and not anchors[0].plural:
        return [make("near", *anchors)]  # "in the middle of the table"
    return [make("between", *anchors)] if anchors else []


def _possession(reader: Reader, depth: int, negated: bool) -> list[Qualifier]:
    if reader.peek().text == "nothing":
        reader.position += 1
        anchors, negated = [Description(noun=ANYTHING)], True
    else:
        anchors = _anchors(reader, depth, negated)
    if not anchors:
        return []
    relation = back_reference(reader)
    last = anchors[-1].qualifiers[-1:]
    if relation is None and last and last[0].relation == "highest" and last[0].loose:  # "with a lamp on top"
        anchors[-1] = anchors[-1].model_copy(update={"qualifiers": anchors[-1].qualifiers[:-1]})
        relation = "supporting"
    return [make(relation or "with", anchor, negated=negated) for anchor in anchors]


def back_reference(reader: Reader) -> str | None:
    """After an anchor, "on it" or "to its left": the relation in which "it" stands to that anchor."""
    start = reader.position
    reader.take_all("filler", "that", "is")
    token = reader.take("own", "relation")
    if token and token.meaning != "between" and (token.kind == "own" or reader.take("it") or reader.at("stop", "end")):
        return _CONVERSE.get(token.meaning, token.meaning)
    reader.rewind(start)
    return None


def resolve(found: Description, noun: str) -> Description:
    """Replace "one" by `noun`, or inside an anchor by the noun that the anchor qualifies."""
    if all(part.noun != ONE for part in found.walk()):
        return found
    noun = noun if found.noun == ONE else found.noun
    qualifiers = tuple(
        said.model_copy(update={"anchors": tuple(resolve(anchor, noun) for anchor in said.anchors)})
        for said in found.qualifiers
    )
    return found.model_copy(update={"noun": noun, "qualifiers": qualifiers})
