"""What pictures of mistakes have in common, and those of photos."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from xiao_hei_eval.mapping.picture import FALSE, MATCHED, MISSED
from xiao_hei_eval.real.photo_scores import Ranking, Rectangle
from xiao_hei_eval.real.sets import PhotoSet

SIDE_PX, FONT_PX = 800, 15  # of a picture's longer side: enough to tell a stool from a table
LABEL_PX = FONT_PX + 4


class Mistake(NamedTuple):
    title: str
    detail: str
    picture: Path | None


def write_label(image: Image.Image, at: Sequence[float], text: str, color: str) -> None:
    """On a patch of colour, moved into the image if need be."""
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(FONT_PX)
    width, height = draw.textlength(text, font) + 6, LABEL_PX
    left, top = max(0, min(at[0], image.width - width)), max(0, min(at[1], image.height - height))
    draw.rectangle((left, top, left + width, top + height), color)
    draw.text((left + 3, top), text, "white", font)


def photo_mistakes(photos: PhotoSet, rankings: dict[str, Ranking], out: Path) -> Iterator[Mistake]:
    """A picture of each photo in which something was missed or made up."""
    kept = {kind: ranking.at_best_f1() for kind, ranking in rankings.items()}
    for number, photo in enumerate(photos.truth.images):
        marks: list[tuple[Rectangle, str, str]] = []
        wrong = Counter[str]()
        for kind, ranking in rankings.items():
            guesses = [guess for guess in kept[kind] if guess.photo == number]
            taken = {guess.match for guess in guesses}
            missed = [box for which, box in enumerate(ranking.true[number]) if which not in taken]
            false = [guess for guess in guesses if guess.match is None]
            marks += [(guess.box, "", MATCHED) for guess in guesses if guess.match is not None]
            marks += [(box, f"missed {kind}", MISSED) for box in missed]
            marks += [(guess.box, f"false {kind} {guess.score:.2f}", FALSE) for guess in false]
            wrong += Counter({f"missed {kind}": len(missed), f"false {kind}": len(false)})
        if wrong:
            _marked(photos.folder / photo.file, marks).save(file := out / f"{number:04d}.jpg")
            yield Mistake(photo.file, ", ".join(f"{count} {what}" for what, count in wrong.items()), file)


def _marked(file: Path, marks: Sequence[tuple[Rectangle, str, str]]) -> Image.Image:
    with Image.open(file) as photo:
        image = photo.convert("RGB")
    image.thumbnail((SIDE_PX, SIDE_PX))
    scale = image.width / photo.width
    for box, text, color in marks:
        left, top, right, bottom = (scale * edge for edge in box)
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        ImageDraw.Draw(image).polygon(corners, outline=color, width=3 if text else 1)
    for box, text, color in marks:
        if text:  # a miss and a false box are often one object, so their labels go in different corners
            top = scale * box[1] - LABEL_PX if color == MISSED else scale * box[3]
            write_label(image, (scale * box[0], top), text, color)
    return image
