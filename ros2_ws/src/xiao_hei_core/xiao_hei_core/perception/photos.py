"""The thing that a person's photos are of."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array
from xiao_hei_core.language.nouns import Match, match
from xiao_hei_core.perception.appearance import Appearance, appearance
from xiao_hei_core.ports import Detector
from xiao_hei_core.scene.vocabulary import Vocabulary, kind_of
from xiao_hei_core.sensing.camera import Pinhole
from xiao_hei_core.sensing.frame import Frame

MOST_PHOTOS, MOST_PIXELS, SIDE_PX, LEAST_PX = 3, 110_000_000, 640, 32
MIDDLE = 0.2  # of each side is left out, where the detector finds nothing


def read_photos(files: Sequence[Path]) -> list[Array]:
    if len(files) > MOST_PHOTOS:
        raise InputError(f"that is {len(files)} photos; give one to {MOST_PHOTOS}")
    return [_read(file) for file in files]


def looks_in(photos: Sequence[Array], noun: str | None, detector: Detector) -> tuple[str | None, list[Appearance]]:
    """Its kind, by the detector unless `noun` gives it, and its appearance in each."""
    vocabulary, votes, looks = Vocabulary([noun] if noun else []), Counter[str](), []
    for image in photos:
        size = np.array(image.shape[1::-1])
        frame = Frame(0.0, image, Pinhole.from_fov(image.shape[1], image.shape[0], 1.2), np.eye(4))
        found = [] if detector.name == "sim-labels" else vocabulary.labelled(detector.detect(frame, vocabulary.prompts))
        best, box = 0.0, np.r_[MIDDLE * size, (1 - MIDDLE) * size].tolist()
        for each in found:
            scores = {label: score for label, score in each.scores.items() if _may_be(label, noun)}
            corners = np.reshape(each.box, (2, 2)) / size
            central = 1 - np.abs(corners.mean(axis=0) - 0.5).sum()
            if (worth := sum(scores.values()) * central**2 * np.ptp(corners, axis=0).prod() ** 0.25) > best:
                best, box, label = worth, list(each.box), max(scores, key=scores.__getitem__)
        votes.update({label: 1} if best else {})
        looks.append(appearance(image, box, detector))
    return noun or next((label for label, _ in votes.most_common(1)), None), looks


def _may_be(label: str, noun: str | None) -> bool:
    return match(noun, label) >= Match.LOOSE if noun else kind_of(label).may_be_small


def _read(file: Path) -> Array:
    try:
        with Image.open(file, formats=["JPEG", "PNG", "WEBP"]) as photo:
            if photo.width * photo.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            photo.thumbnail((SIDE_PX, SIDE_PX))
            image = np.asarray(ImageOps.exif_transpose(photo).convert("RGB"))
    except Image.DecompressionBombError:
        raise InputError(f"{file} has over {MOST_PIXELS} pixels; scale it down") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "it is no whole JPEG, PNG or WebP file"
        raise InputError(f"cannot read the photo {file} ({cause})") from None
    if min(image.shape[:2]) < LEAST_PX:
        raise InputError(f"{file} is too small or too narrow to show a thing; give an ordinary photo")
    return image
