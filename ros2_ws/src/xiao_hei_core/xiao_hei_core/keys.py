"""Keys in what users write: one that is unknown is refused with the nearest valid one, and so is one given twice."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from xiao_hei_core.errors import InputError

MAX_KEY_CHARACTERS = 80  # of a key as it is compared and quoted
SLIP = 0.8  # the likeness to one of our keys from which a key is not taken for another program's


def nearest(name: object, valid: Iterable[str], likeness: float = 0.6) -> str | None:
    """The valid name that `name` most resembles, whatever its case, if any does."""
    known = {each.lower(): each for each in valid}
    close = get_close_matches(str(name)[:MAX_KEY_CHARACTERS].lower(), known, n=1, cutoff=likeness)
    return known[close[0]] if close else None


def instead_of(name: object, valid: Iterable[str]) -> str:
    """What to write in place of `name`: the nearest valid name, or else all of them."""
    valid = list(valid)
    return nearest(name, valid) or ", ".join(valid)


def check_slips(names: Iterable[str], valid: Collection[str], place: str = "") -> None:
    """For a format that may hold other programs' keys too: only one that is nearly ours is refused."""
    names = list(names)
    for name in names:
        if name not in valid and (meant := nearest(name, valid, SLIP)) and meant not in names:
            raise InputError(f"{place}no such key {name[:MAX_KEY_CHARACTERS]!r}; use {meant}")


def telling_fault(error: ValidationError) -> ErrorDetails:
    """A misspelt key is both unknown and missing, and the first says more."""
    return min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")


def fault_text(error: ValidationError) -> str:
    """The place and the cause of the first fault."""
    fault = error.errors(include_input=False)[0]
    place = ".".join(map(str, fault["loc"]))[:MAX_KEY_CHARACTERS]
    return (f"{place}: " if place else "") + fault["msg"].removeprefix("Value error, ")


def unknown_key(fault: ErrorDetails, model: type[BaseModel]) -> str:
    """Words for a fault of type `extra_forbidden`, at any depth of `model`."""
    return f"no such key; use {advice_on(fault, model)}"


def advice_on(fault: ErrorDetails, model: type[BaseModel]) -> str:
    """What to write in place of the key that the fault is about."""
    *path, key = fault["loc"]
    models = [model]
    for part in path:  # a part that is no field is an index, a dictionary's key or a union's tag
        inner = [found for each in models for found in _models(_fields(each).get(str(part)))]
        tagged = [each for each in models if any(get_args(kind) == (part,) for kind in _fields(each).values())]
        models = inner or tagged or models
    valid = dict.fromkeys(name for each in models for name in _fields(each))
    return instead_of(key, valid)


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` for JSON, which would keep the last of two. Its error is an `InputError`."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key[:MAX_KEY_CHARACTERS]!r} is given twice; keep one")
    return mapping


def _fields(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    if get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)
