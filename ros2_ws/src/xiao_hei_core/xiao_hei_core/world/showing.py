"""Teaching a thing by showing photos of it: "this is my mug"."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.language import Answer
from xiao_hei_core.language.parser import check_text
from xiao_hei_core.language.talk.plain import plain_words
from xiao_hei_core.language.talk.reading import MAX_NAME_CHARACTERS
from xiao_hei_core.language.talk.teaching import as_typed
from xiao_hei_core.language.talk.wording import a, as_told
from xiao_hei_core.language.tokens import tokenize
from xiao_hei_core.perception.appearance import Appearance
from xiao_hei_core.perception.photos import looks_in, read_photos
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.lessons import Lesson
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.world.memory import Memory

_SHOWING = re.compile(
    r"(?:remember )?(?:(?:this|that|here|it) is|these are|call this|remember)(?: called)? (?:the )?(.+)"
)


class Shown(NamedTuple):
    name: str
    kind: str
    looks: list[Appearance]


def study(text: str, files: Sequence[Path], detector: Detector) -> Shown | Answer:
    """What the photos show, or a question back. It takes seconds, and touches no world, so any thread may do it."""
    check_text(text)
    photos, said = read_photos(files), _SHOWING.fullmatch(" ".join(plain_words(text)))
    if said is None or len(said[1]) > MAX_NAME_CHARACTERS:
        return Answer(type="clarify", say='What does the photo show? Say, for example, "this is my mug".')
    name, last = as_typed(said[1], text), tokenize(said[1])[-1]
    try:
        kind, looks = looks_in(photos, last.meaning if last.kind == "noun" else None, detector)
    except DetectorUnavailable as error:
        raise InputError(str(error)) from None
    if kind is None:
        return Answer(type="clarify", say=f'What kind of thing is it? Say, for example, "this is {name} the teddy".')
    return Shown(name, kind, looks)


def remember(shown: Shown | Answer, memory: Memory, scene: Scene, learn: Callable[[Lesson], None]) -> Answer:
    if isinstance(shown, Answer):
        return shown
    for thing in (each for each in scene.objects if each.name == shown.name):
        learn(Lesson("name", None, thing))
    memory.teach(*shown)
    say = f"I'll know {as_told(shown.name)} when I see it: {a(shown.kind)} that looks like this."
    return Answer(type="noted", say=say, sure=True)
