"""Platt scaling: a sigmoid, fitted to held-out decision values, turns them into probabilities."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int
from scipy import special

FOLDS = 5
# Even where the folds find no signal, probabilities must rank rows as decision values do.
LEAST_SLOPE = 1e-3


class Sigmoid(NamedTuple):
    slope: float
    intercept: float

    def __call__(self, decisions: Float[np.ndarray, " rows"]) -> Float[np.ndarray, " rows"]:
        return special.expit(self.slope * decisions + self.intercept)


def assign_folds(
    signs: np.ndarray, groups: np.ndarray | None, seed: int
) -> Int[np.ndarray, " rows"]:
    """Each row's fold. A group stays whole, unless there are fewer groups than folds."""
    members = np.arange(len(signs))
    if groups is not None and len(np.unique(groups)) >= FOLDS:
        members = np.unique(groups, return_inverse=True)[1]
    positive_share = np.bincount(members, signs > 0) / np.bincount(members)
    # Dealing the groups out in order of their share spreads a rare class over the folds.
    order = np.lexsort((np.random.default_rng(seed).random(len(positive_share)), positive_share))
    return np.argsort(order)[members] % FOLDS


def fit_sigmoid(decisions: Float[np.ndarray, " rows"], signs: np.ndarray) -> Sigmoid:
    """Maximum likelihood with Platt's softened targets, which keep the slope finite."""
    from scipy import optimize

    positives, negatives = np.sum(signs > 0), np.sum(signs < 0)
    targets = np.where(signs > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logits = parameters[0] * decisions + parameters[1]
        errors = special.expit(logits) - targets
        gradient = np.array([errors @ decisions, errors.sum()])
        return np.sum(np.logaddexp(0, logits) - targets * logits), gradient

    start = [LEAST_SLOPE, np.log((positives + 1) / (negatives + 1))]
    best = optimize.minimize(loss, start, jac=True, bounds=[(LEAST_SLOPE, None), (None, None)])
    return Sigmoid(*best.x.tolist())
