"""Noun phrases as data, and their wording."""

from dataclasses import dataclass

import numpy as np

NAMES = {
    "bookshelf": ("bookshelf", "bookshelf", "bookcase"),
    "coffee table": ("coffee table", "coffee table", "tea table"),
    "monitor": ("monitor", "computer monitor"),
    "nightstand": ("nightstand", "nightstand", "bedside table"),
    "pillow": ("pillow", "pillow", "pillow", "cushion"),
    "refrigerator": ("refrigerator", "refrigerator", "fridge"),
    "remote": ("remote", "TV remote", "remote control"),
    "shoe": ("pair of shoes",),
    "sofa": ("sofa", "sofa", "couch"),
    "tv": ("TV", "TV", "television"),
    "tv stand": ("TV stand", "TV cabinet"),
}
WORDS = {
    "on": ("on {}",),
    "above": ("above {}",),
    "below": ("below {}", "under {}"),
    "near": ("near {}", "near {}", "next to {}"),
    "between": ("between {} and {}",),
    "closest": ("closest to {}", "closest to {}", "nearest to {}"),
    "farthest": ("farthest from {}", "furthest from {}"),
    "carrying": ("with {} on it", "that has {} on it"),
}
SUPERLATIVES = ("closest", "farthest")
Rng = np.random.Generator


@dataclass(frozen=True)
class Clause:
    relation: str  # a key of WORDS
    anchors: tuple["Phrase", ...]


@dataclass(frozen=True)
class Phrase:
    label: str
    color: str | None = None
    room: str | None = None
    clauses: tuple[Clause, ...] = ()  # a superlative comes last, and chooses among what the rest leave
    definite: bool = True  # "the sofa" has to be one object; "a sofa" is any

    @property
    def relations(self) -> int:
        nested = sum(anchor.relations for clause in self.clauses for anchor in clause.anchors)
        return len(self.clauses) + (self.room is not None) + nested


def one_of(rng: Rng, *options: str) -> str:
    return options[rng.integers(len(options))]


def say(phrase: Phrase, rng: Rng) -> str:
    noun = _noun(phrase, rng)
    words = ["the" if phrase.definite else "an" if noun[0] in "aeiou" else "a", noun]
    for clause in phrase.clauses:
        linked = clause.relation != "carrying" and clause is phrase.clauses[-1] and rng.random() < 0.25
        words.append("that is " * linked + _clause(clause, rng))
    return " ".join(words + [f"in the {phrase.room}"] * (phrase.room is not None))


def ask_for(phrase: Phrase, rng: Rng) -> str:
    text = one_of(rng, *["Find {}."] * 6, "{}.", "Locate {}.", "Where is {}?").format(say(phrase, rng))
    return text[0].upper() + text[1:]


def ask_how_many(phrase: Phrase, rng: Rng) -> str:
    """The phrase has one clause, a room, or neither."""
    things, counting = _plural(_noun(phrase, rng)), rng.random() < 0.25
    if phrase.clauses and phrase.clauses[0].relation == "carrying":
        load = say(phrase.clauses[0].anchors[0], rng)
        return (
            f"Count the number of {things} with {load} on them."
            if counting
            else f"How many {things} have {load} on them?"
        )
    if not phrase.clauses and phrase.room is None:
        return f"Count the {things}." if counting else f"How many {things} are there?"
    where = _clause(phrase.clauses[0], rng) if phrase.clauses else f"in the {phrase.room}"
    return f"Count the number of {things} {where}." if counting else f"How many {things} are {where}?"


def _noun(phrase: Phrase, rng: Rng) -> str:
    name = one_of(rng, *NAMES.get(phrase.label, (phrase.label,)))
    return f"{phrase.color} {name}" if phrase.color else name


def _clause(clause: Clause, rng: Rng) -> str:
    return one_of(rng, *WORDS[clause.relation]).format(*(say(anchor, rng) for anchor in clause.anchors))


def _plural(noun: str) -> str:
    if noun.endswith("shelf"):
        return noun[:-1] + "ves"
    return noun + ("es" if noun.endswith(("s", "ch", "sh", "x")) else "s")
