"""Wilson's run-length, variable-length depth compression.

The bindings on PyPI wrap the paper's C decoder, which writes past its buffer when a message is damaged.
"""

import struct

import numpy as np

from xiao_hei_app.sensors.pixels import check_size
from xiao_hei_core.errors import InputError
from xiao_hei_core.geometry import Array

_SIZE = struct.Struct("<II")
_DAMAGED = "an RVL depth image is damaged or cut short; record it again"
_LONGEST = 11  # nibbles, for 32 bits


def decode_rvl(data: bytes) -> Array:
    """(height, width) uint16, from the width, the height and the stream."""
    if len(data) < _SIZE.size + 4:
        raise InputError(_DAMAGED)
    width, height = _SIZE.unpack_from(data)
    check_size(width, height)
    numbers = _numbers(data[_SIZE.size :])
    # The stream repeats: a count of empty pixels, a count of filled ones, and a difference for each of those.
    counts, at, left, runs, heads = memoryview(numbers.data), 0, width * height, [], []
    while left > 0 and at + 1 < len(numbers):
        empty, filled = counts[at], counts[at + 1]
        runs += [empty, filled]
        heads += [at, at + 1]
        at, left = at + 2 + filled, left - empty - filled
    if left or at > len(numbers):
        raise InputError(_DAMAGED)
    zigzag, units = np.delete(numbers[:at], heads), np.zeros(width * height, np.uint16)
    units[np.repeat(np.arange(len(runs)) % 2 == 1, runs)] = np.cumsum((zigzag >> 1) ^ -(zigzag & 1))
    return units.reshape(height, width)


def _numbers(stream: bytes) -> Array:
    """Words hold eight nibbles, highest first. Each gives three bits of a number, lowest first, and a flag for more."""
    octets = np.frombuffer(stream, "<u4", len(stream) // 4).byteswap().view(np.uint8)
    nibbles = np.stack([octets >> 4, octets & 15], -1).ravel()
    ends = np.flatnonzero(nibbles < 8)
    lengths = np.diff(ends, prepend=-1)
    if not len(ends) or lengths.max() > _LONGEST:
        raise InputError(_DAMAGED)
    numbers = nibbles[ends].astype(np.int64)
    for back in range(1, lengths.max()):
        longer = np.flatnonzero(lengths > back)
        numbers[longer] = numbers[longer] << 3 | nibbles[ends[longer] - back] & 7
    return numbers
