"""Errors that a user can act on."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input or a faulty install. The message is one line that gives the cause and the cure."""


class DetectorUnavailable(RuntimeError):
    """The detector cannot be reached just now; it may come back."""


def unknown(kind: str, value: object, valid: Iterable[str]) -> InputError:
    """The error for a name that is not one of a known few."""
    return InputError(f"unknown {kind} {value!r}; use one of: {', '.join(valid)}")
