"""The grammar of sentences that single out one kind of object, as people say them: in pieces, and in any order.

reference := (viewpoint | aside | description | qualifier | anything else, which is ignored)*
viewpoint := ("facing" | "looking at" | "standing at" | "entering") description
aside     := description relation "it"
"""

from dataclasses import dataclass, field

from xiao_hei_core.language import phrases
from xiao_hei_core.language.compounds import ONE
from xiao_hei_core.language.nouns import Match, match
from xiao_hei_core.language.query import ANYTHING, SURFACES, Description, Qualifier
from xiao_hei_core.language.tokens import Reader


@dataclass(frozen=True)
class _Mention:
    description: Description
    span: range  # of tokens
    asked_for: bool  # it follows "find" or "it is"
    background: bool  # it follows "there are" or "of"


@dataclass
class _Pieces:
    mentions: list[_Mention] = field(default_factory=list)
    qualifiers: list[Qualifier] = field(default_factory=list)
    looking_at: Description | None = None
    standing_at: Description | None = None


def reference(reader: Reader) -> Description | None:
    """The object that the rest of the tokens describe."""
    pieces = _Pieces()
    while not reader.at("end"):
        if not any(rule(reader, pieces) for rule in (_viewpoint, _aside, _mention, _qualifier)):
            reader.skip()
    return _assemble(reader, pieces)


def _viewpoint(reader: Reader, pieces: _Pieces) -> bool:
    start, token = reader.position, reader.peek()
    opens_clause = not pieces.mentions or reader.peek(-1).kind in ("comma", "stop")
    if token.kind not in ("look", "stand", "enter", "go") and not (
        opens_clause and (token.kind == "facing" or token.text == "from")
    ):
        return False
    reader.position += 1
    if name := phrases.room(reader):
        pieces.qualifiers += [phrases.make("room", name=name)] if token.kind == "go" else []
        return True
    # Deep enough that "facing the bed it is on the left" does not hand "it" or "left" to the bed.
    place = phrases.description(reader, depth=1)
    if token.kind == "enter":
        place = place or Description(noun="door")
    if place is None:
        reader.rewind(start)
        return False
    if token.kind == "look" and pieces.looking_at and not pieces.mentions:
        pieces.mentions.append(_Mention(place, range(start + 1, reader.position), False, False))  # "face A, look at B"
    elif token.kind in ("look", "facing"):
        pieces.looking_at = reader.antecedent = pieces.looking_at or place
    else:
        pieces.standing_at = place
        reader.antecedent = place if token.kind == "go" else reader.antecedent
    return True


def _aside(reader: Reader, pieces: _Pieces) -> bool:
    """A clause about something else that ends by pointing back: "there is a lamp on it"."""
    start, before = reader.position, reader.peek(-1)
    if pieces.mentions and (before.kind in ("there", "not") or not reader.antecedent):
        anchor = phrases.description(reader, depth=1)
        if anchor and (relation := phrases.back_reference(reader)):
            pieces.qualifiers.append(phrases.make(relation, anchor, negated=before.kind == "not"))
            reader.skipped -= {start - 1} if before.kind == "not" else set()
            return True
    reader.rewind(start)
    return False


def _mention(reader: Reader, pieces: _Pieces) -> bool:
    start, before = reader.position, reader.peek(-1)
    if pieces.mentions and reader.peek().meaning in ("closest", "farthest"):
        return False  # "the chair, nearest window"
    found = phrases.description(reader)
    if found is None:
        return False
    if before.kind == "not":  # "not the one by the door"
        if len(found.qualifiers) == 1:
            pieces.qualifiers.append(found.qualifiers[0].model_copy(update={"negated": True}))
            reader.skipped.discard(start - 1)
        else:
            reader.skip_from(start)
        return True
    asked_for = before.kind == "find" or before.text in ("it is", "its")
    pieces.mentions.append(_Mention(found, range(start, reader.position), asked_for, before.kind in ("there", "of")))
    return True


def _qualifier(reader: Reader, pieces: _Pieces) -> bool:
    found = phrases.qualifier(reader)
    pieces.qualifiers += found
    return bool(found)


def _assemble(reader: Reader, pieces: _Pieces) -> Description | None:
    named = [mention for mention in pieces.mentions if mention.description.noun not in (ONE, ANYTHING)]
    if named:
        noun = max(named, key=lambda mention: _prominence(reader, mention)).description.noun
    elif pieces.qualifiers and reader.tokens[0].text in ("what is", "whats"):
        noun = ANYTHING
    elif (pieces.mentions or pieces.qualifiers) and (noun_elsewhere := _implied_noun(pieces)):
        noun = noun_elsewhere
    else:
        return None
    qualifiers: list[Qualifier] = []
    plural, wording = bool(named), None
    for mention in pieces.mentions:
        found = mention.description
        if found.noun in (ONE, ANYTHING) or max(match(noun, found.noun), match(found.noun, noun)) >= Match.LOOSE:
            qualifiers += found.qualifiers
            plural &= found.plural
            wording = wording or (found.wording if found.noun == noun else None)
        else:
            reader.skipped.update(mention.span)
    # In "in the row of chairs, the tallest", the first clause only names the kind.
    qualifiers += [said for said in pieces.qualifiers if named or noun not in (one.noun for one in said.anchors)]
    looking_at, standing_at = (
        place and phrases.resolve(place, noun) for place in (pieces.looking_at, pieces.standing_at)
    )
    target = Description(noun=noun, plural=plural, wording=wording, qualifiers=tuple(dict.fromkeys(qualifiers)))
    target = phrases.resolve(target, noun)
    return target.model_copy(update={"looking_at": looking_at, "standing_at": standing_at})


def _prominence(reader: Reader, mention: _Mention) -> tuple[bool, ...]:
    """Orders mentions by how likely each is to be the object wanted; of equals, the first is."""
    counted = mention.span.start > 0 and reader.tokens[mention.span.start - 1].kind == "count"
    known = any(reader.tokens[index].kind == "noun" for index in mention.span[:4])
    return counted, mention.description.noun not in SURFACES, known, mention.asked_for, not mention.background


def _implied_noun(pieces: _Pieces) -> str | None:
    """For "facing the beds, the one on the left" and "of the boxes, the one on top"."""
    if any(mention.description.noun == ANYTHING for mention in pieces.mentions):
        return ANYTHING
    anchors = [anchor for said in pieces.qualifiers for anchor in said.anchors]
    parts = [part for place in (pieces.looking_at, pieces.standing_at, *anchors) if place for part in place.walk()]
    parts = [part for part in parts if part.noun != ONE]
    if not parts or not (pieces.mentions or pieces.looking_at or len(pieces.qualifiers) > 1):
        return ANYTHING if pieces.mentions and pieces.mentions[0].description.qualifiers else None
    return max(parts, key=lambda part: part.plural).noun
