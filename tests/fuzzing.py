"""Seeded damage to good input. `FUZZ_TIMES=100 pytest -k fuzz` runs a hundred times as much, from `FUZZ_SEED`."""

import os
import random
import re
import time
import traceback
import warnings

from xiao_hei_core.errors import InputError

TIMES, SEED = int(os.environ.get("FUZZ_TIMES", 1)), int(os.environ.get("FUZZ_SEED", 0))
PROMPT_S = 5.0  # of processor time, for any one input
ODD = [
    *"-*_#&!?|>%@`~:;,.=/\\'\"[]{}()<\n\r\t \0\x1b\x85\xa0\u0301\u2028\u202e\ufeff\udc80\U0001f642\u684c\xb2\u0663",
    *("", "null", "true", "nan", "-inf", "0", "-1", "1e308", "1e999", "1e-320", "0x1f", "1_0", "2001-13-45", "9" * 400),
    *("9" * 5000, "x" * 300, "[]", "{}", "[[]]", "{a: b}", "[" * 2000, "&a", "*a", "&a [*a]", "<<", "!!int x", "---"),
    *('"\\0"', '"\\ud800"', '"\\e"', "${A}", "~nobody/x", "..", ":=", "[/bold]", "? [a]", '""'),
]
_PIECE = re.compile(r"[\w.-]+|\s+|.", re.DOTALL)


def damaged_text(text, rng, words=()):
    pieces = _PIECE.findall(text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        spots = [at for at, piece in enumerate(pieces) if piece[:1].isalnum() or rng.random() < 0.2]
        at, span = rng.choice(spots or [0]), rng.choice([1, 1, 1, 3, 12])
        own = pieces[(start := rng.randrange(len(pieces) + 1)) : start + span]
        new = rng.choice([[], own, own * rng.choice([2, 40]), *[[rng.choice(ODD)]] * 3])
        if words and rng.random() < 0.6:
            new = [f" {word} " for word in rng.choices(words, k=rng.choice([1, 2, 6]))]
        pieces[at : at + rng.choice([0, 1, 1, span, 1000 if rng.random() < 0.3 else 1])] = new
    return "".join(pieces)


def damaged_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 2, 8])):
        at, span = rng.randrange(min(len(data), rng.choice([40, 300, len(data)])) + 1), rng.choice([1, 2, 4])
        new = rng.choice([rng.randbytes(span), b"\xff" * span, bytes(span)])
        data[at : at + rng.choice([span] * 8 + [0, len(data)])] = new
    return bytes(data)


def _inputs(samples, rounds, words):
    rng = random.Random(SEED)
    for _ in range(rounds * TIMES):
        sample = rng.choice(samples)
        yield damaged_bytes(sample, rng) if isinstance(sample, bytes) else damaged_text(sample, rng, words)
    for sample in samples if TIMES > 1 else ():  # a long run also puts each odd thing in place of words
        found = list(re.finditer(r"[\w.-]+", sample)) if isinstance(sample, str) else []
        for word in rng.sample(found, min(len(found), TIMES)):
            yield from (sample[: word.start()] + odd + sample[word.end() :] for odd in ODD)


def survives(read, samples, rounds, words=()):
    """`read` takes each sample, and either takes a damaged one or refuses it with an `InputError`, promptly."""
    faults = {}
    for sample in samples:
        read(sample)
    for given in _inputs(samples, rounds, words):
        began = time.thread_time()
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", RuntimeWarning)  # it would be printed above the one line of a refusal
                read(given)
        except InputError:
            pass
        except Exception as error:
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "ros2_ws" in frame.filename]
            where = " < ".join(f"{frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in ours[:-4:-1])
            faults.setdefault((type(error).__name__, where), f"{error!r:.200} for {given!r:.600}")
        if time.thread_time() - began > PROMPT_S:
            faults.setdefault("slow", f"{given!r:.600}")
    assert not faults, "\n".join(f"{place}: {fault}" for place, fault in faults.items())
