"""Logistic regression with a ridge for each weight."""

import numpy as np
from scipy.special import expit

from xiao_hei_core.geometry import Array

NEWTON_STEPS = 10


def fit_logistic(inputs: Array, wanted: Array, ridges: Array) -> Array:
    """`wanted` runs from 0 to 1. The ridges are set against the mean loss."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = expit(inputs @ weights)
        slope = (chances - wanted) @ inputs / len(inputs) + ridges * weights
        curvature = (inputs.T * chances * (1 - chances)) @ inputs / len(inputs) + np.diag(ridges)
        weights -= np.linalg.lstsq(curvature, slope, rcond=None)[0]
    return weights
