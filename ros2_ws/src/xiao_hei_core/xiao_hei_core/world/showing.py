"""Teaching a thing by showing photos of it: "this is my mug"."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from xiao_hei_core.errors import DetectorUnavailable, InputError
from xiao_hei_core.language import Answer
from xiao_hei_core.language.parser import check_text
from xiao_hei_core.language.talk.plain import plain_words
from xiao_hei_core.language.talk.reading import MAX_NAME_CHARACTERS
from xiao_hei_core.language.talk.teaching import as_typed
from xiao_hei_core.language.talk.wording import a, as_told
from xiao_hei_core.language.tokens import tokenize
from xiao_hei_core.perception.photos import looks_in, read_photos
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.lessons import Lesson
from xiao_hei_core.scene.model import Scene
from xiao_hei_core.world.memory import Memory

_SHOWING = re.compile(
    r"(?:remember )?(?:(?:this|that|here|it) is|these are|call this|remember)(?: called)? (?:the )?(.+)"
)


def learn_from_photos(
    text: str, files: Sequence[Path], detector: Detector, memory: Memory, scene: Scene, learn: Callable[[Lesson], None]
) -> Answer:
    """Raises `InputError` for a photo that cannot be read, and then nothing has changed."""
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
    for thing in (each for each in scene.objects if each.name == name):
        learn(Lesson("name", None, thing))
    memory.teach(name, kind, looks)
    return Answer(
        type="noted", say=f"I'll know {as_told(name)} when I see it: {a(kind)} that looks like this.", sure=True
    )
