"""A model's own scores on the mapper's scale, where a box's scores add up to the chance that it holds an object."""

from collections.abc import Mapping

from perception_sidecar.hf.names import meaning

SHARPNESS = 2.0  # a focal loss leaves scores timid: twice a model's odds are about four times the true ones
SUREST = 1 - 1e-6  # so that a score of 1 has odds


def rescaled(scores: Mapping[str, float], even_score: float) -> dict[str, float]:
    """One box's scores as a softmax over its kinds and "no object", which scores `even_score`.

    A name's result rises with its own score, and names keep their order. The names of one kind do not compete.
    """
    odds = {name: (_odds(score) / _odds(even_score)) ** SHARPNESS for name, score in scores.items()}
    by_kind = {meaning(name): odds[name] for name in sorted(odds, key=odds.__getitem__)}
    total = 1 + sum(by_kind.values())
    return {name: round(each / total, 4) for name, each in odds.items()}


def _odds(score: float) -> float:
    return score / (1 - min(score, SUREST))
