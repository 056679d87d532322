"""Taught names and pronouns. Each is swapped for a mark that the grammar reads as a noun or a room, and back."""

import re
from dataclasses import dataclass, field

from xiao_hei_core.language import phrases
from xiao_hei_core.language.compounds import ONE
from xiao_hei_core.language.lexicon import grammar_phrases, listed, singular, split_words
from xiao_hei_core.language.nouns import same_kind
from xiao_hei_core.language.query import ANYTHING, EITHER, Description, Qualifier, Query
from xiao_hei_core.language.talk import wording
from xiao_hei_core.language.talk.knowledge import START, Knowledge
from xiao_hei_core.language.things import after_the_noun
from xiao_hei_core.language.tokens import NOUNS, ROOM_MARK, THING_MARK, Reader, Token, tokenize

_OWNER = r"(?:(?:the|my|our|your|his|her) )?"
_MARK = re.compile(rf"(?:the )?((?:{ROOM_MARK}|{THING_MARK})\d+)")


@dataclass
class Context:
    """What has just been spoken of."""

    it: tuple[int, ...] = ()
    them: tuple[int, ...] = ()
    noun: str = ANYTHING
    room: str | None = None  # "there", where that is a room


@dataclass
class Referents:
    known: Knowledge
    context: Context
    unbound: str | None = None  # a pronoun that had nothing to mean
    _things: dict[str, Description] = field(default_factory=dict)
    _rooms: dict[str, str] = field(default_factory=dict)

    def with_names(self, text: str) -> str:
        """The text itself, if it has none."""
        scene, words = self.known.scene, " ".join(split_words(text))
        kinds = {**self.known.taught, **{each.name: each.label for each in scene.objects if each.name}}
        areas = {each.name for each in (*scene.rooms, *scene.places) if not _is_a_known_word(each.name)}  # type: ignore[attr-defined]
        marked = words
        for name in sorted({*kinds, *areas}, key=len, reverse=True):
            said = " ".join(split_words(name))
            core = re.sub(f"^{_OWNER}", "", said)
            # "My mug" is one mug, and "the mug" any.
            pattern = re.escape(said) if name in kinds and same_kind(core, kinds[name]) else _OWNER + re.escape(core)
            if core and re.search(rf"\b{pattern}\b", marked):
                mark = self._thing(Description(noun=kinds[name], called=name)) if name in kinds else self._room(name)
                marked = re.sub(rf"\b{pattern}\b", mark, marked)
        if len(scene.rooms) > 1 and (room := self.known.this_room) and re.search(r"\bin (?:here|this room)\b", marked):
            marked = re.sub(r"\bin (?:here|this room)\b", f"in {self._room(room.name)}", marked)
        return text if marked == words else marked

    def with_pronouns(self, text: str, after_nouns: bool = False) -> str:
        """A pronoun after a noun is left to the grammar, as in "pick up the cup and put it away"."""
        tokens, said = tokenize(text), []
        for at, token in enumerate(tokens):
            earlier = {each.kind for each in tokens[:at]}
            is_free = not earlier & ({"with", "without", "has"} if after_nouns else set(NOUNS))
            is_alone = not any(each.kind in (*NOUNS, "one", "color", "quality") for each in tokens[at + 1 : at + 2])
            is_pronoun = token.text in listed("pronoun") | {"they"} and (is_alone or token.kind == "it")
            if token.text in ("that", "there") and (tokens[at - 1].kind in NOUNS if at else len(tokens) > 1):
                is_pronoun = False  # "the lamp that ..."
            said.append(self._pronoun(token.text) if is_pronoun and is_free else token.text)
        return text if said == [token.text for token in tokens] else " ".join(said)

    def description(self, text: str) -> Description | None:
        """Only if every word has a part in it."""
        text = re.sub(r"\b(that|those|these) ones?$", r"\1", re.sub(r"^everything\b", "all things", text))
        text = re.sub(r"\b(?:any|some)(?:one|body)\b", "a person", text)
        reader = Reader([Token("find", "", ""), *tokenize(self.with_pronouns(text, after_nouns=True))], position=1)
        found = phrases.description(reader)
        reader.take_all("filler")
        if found is None or reader.skipped or not reader.at("end"):
            return None
        if any(after_the_noun(noun) for part in found.walk() for noun in part.noun.split(EITHER)):
            return None
        if found.noun == ONE and self.context.noun == ANYTHING and self.context.them:
            found = found.changed(among=self.context.them)
        return self.bound(phrases.resolve(found, self.context.noun))

    def predicate(self, text: str) -> Description | None:
        """Anything at all, of which this is said."""
        found = self.description(f"the thing {text}")
        return found if found and found.noun == ANYTHING and found.qualifiers else None

    def room(self, text: str) -> str | None:
        if text in ("here", "this room"):
            return getattr(self.known.this_room, "name", None)
        if text == "there" or (text == "it" and not self.context.it):
            return self.context.room
        tokens = [token for token in tokenize(text) if token.kind != "determiner"]
        if len(tokens) == 1 and tokens[0].kind != "room":
            tokens = tokenize(singular(tokens[0].text))
        if len(tokens) == 1 and tokens[0].kind == "room":
            return self._rooms.get(tokens[0].meaning, tokens[0].meaning)
        return None

    def bound(self, description: Description) -> Description:
        def qualifier(said: Qualifier) -> Qualifier:
            return said.model_copy(update={"name": self._rooms[said.name]}) if said.name in self._rooms else said

        def part(each: Description) -> Description:
            qualifiers = tuple(map(qualifier, each.qualifiers))
            return self._things.get(each.noun, each).changed(qualifiers=qualifiers)

        return description.mapped(part) if self._things or self._rooms else description

    def bound_query(self, query: Query) -> Query:
        legs, avoid = (
            tuple(step.model_copy(update={"places": tuple(map(self.bound, step.places))}) for step in steps)
            for steps in (query.legs, query.avoid)
        )
        fields = {"target": query.target and self.bound(query.target), "ignored": tuple(map(self.spelt, query.ignored))}
        return query.model_copy(update=fields | {"legs": legs, "avoid": avoid})

    def spelt(self, text: str, for_a_chore: bool = False) -> str:
        """With words for the marks: as they were taught, or such as a chore can find a thing by."""

        def words(found: re.Match[str]) -> str:
            if (thing := self._things.get(found[1])) is None:
                return f"the {self._rooms.get(found[1], found[1])}"
            scene = self.known.scene
            meant = [o for o in scene.objects if o.object_id in (thing.among or ()) or o.name == (thing.called or 0)]
            if for_a_chore and meant:
                return " and ".join(wording.to_find(each, scene) for each in meant)
            return thing.called or "it"

        return _MARK.sub(words, text)

    def _pronoun(self, word: str) -> str:
        context, several = self.context, word in listed("them") | {"they"}
        if context.room and (word == "there" or not context.it):
            return self._room(context.room)
        if not (ids := context.them if several else context.it):
            self.unbound = word
            return word
        return self._thing(Description(noun=ANYTHING, among=ids, plural=several))

    def _thing(self, description: Description) -> str:
        self._things[mark := f"{THING_MARK}{len(self._things)}"] = description
        return f"the {mark}"

    def _room(self, name: str) -> str:
        self._rooms[mark := f"{ROOM_MARK}{len(self._rooms)}"] = name
        return f"the {mark}"


def _is_a_known_word(name: str) -> bool:
    return name in ("room", START) or grammar_phrases().get(tuple(split_words(name)), ("", ""))[0] == "room"
