"""Logistic regression on sparse features."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chemextract.relations.classifiers import Arrays, Examples, Features


def sigmoid(values: NDArray[np.floating]) -> NDArray[np.floating]:
    return 0.5 + 0.5 * np.tanh(0.5 * np.asarray(values, np.float64))


@dataclass(frozen=True)
class Logistic:
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]

    def decision_values(self, features: Features) -> NDArray[np.floating]:
        return features @ self.weights + self.bias

    def probabilities(self, features: Features) -> NDArray[np.floating]:
        return sigmoid(self.decision_values(features))

    def to_arrays(self) -> Arrays:
        return {"weights": self.weights.astype(np.float16), "bias": self.bias}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Logistic":
        return cls(arrays["weights"].astype(np.float32), arrays["bias"])


def fit_logistic(
    examples: Examples, c: float = 1.0, steps: int = 100, min_count: int = 1
) -> Logistic:
    """Minimises the log loss plus |w|² / 2c. Features in fewer than `min_count` rows get 0."""
    from scipy.optimize import minimize

    rows, width = examples.features.shape
    if not rows:
        return Logistic(np.zeros(width, np.float32), np.zeros((), np.float32))
    features = sparse.csr_array(examples.features, dtype=np.float32)
    used = np.flatnonzero(np.bincount(features.indices, minlength=width) >= min_count)
    features = features[:, used]
    importance = np.ones(rows) if examples.weights is None else examples.weights
    signs = np.where(examples.labels, 1.0, -1.0)
    # Scaling each weight by its curvature lets L-BFGS learn rare and common features at one pace.
    squares = sparse.csr_array(
        (features.data**2, features.indices, features.indptr), features.shape
    )
    curvature = np.append(squares.T @ importance, importance.sum()) / 40 + 1 / c
    scale = curvature**-0.5

    def loss_and_gradient(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights, bias = (point * scale)[:-1], point[-1] * scale[-1]
        margins = signs * (features @ weights.astype(np.float32) + bias)
        slopes = (-importance * signs * sigmoid(-margins)).astype(np.float32)
        loss = importance @ np.logaddexp(0, -margins) + weights @ weights / (2 * c)
        return loss, np.append(features.T @ slopes + weights / c, slopes.sum()) * scale

    options = {"maxiter": steps, "maxcor": 5}
    start = np.zeros(len(used) + 1)
    best = (
        minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options).x * scale
    )
    weights = np.zeros(width, np.float32)
    weights[used] = best[:-1]
    return Logistic(weights, np.array(best[-1], np.float32))
