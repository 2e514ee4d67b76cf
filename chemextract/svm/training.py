"""Fitting a Machine with any of the solvers."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from chemextract.errors import UsageError
from chemextract.svm import adapters, platt, solver
from chemextract.svm.machine import Machine, as_rows
from chemextract.svm.settings import Settings
from chemextract.svm.solver import Problem, Solution

_SOLVERS = {
    "jax": solver.solve,
    "libsvm": adapters.solve_libsvm,
    "thundersvm": adapters.solve_thundersvm,
}
# The folds only settle the sigmoid's two numbers, so they may stop this much further out.
FOLD_SLACK = 10


def fit(
    features: Any,
    labels: ArrayLike,
    settings: Settings | None = None,
    groups: ArrayLike | None = None,
) -> Machine:
    """Trains on one row of `features` for each label: true or 1 for the positive class.

    Rows of one group, such as a document, stay together in the folds behind the probabilities.
    Near-copies on both sides of a fold would make those too confident.
    """
    settings = settings or Settings()
    rows = as_rows(features)
    signs = _signs(np.asarray(labels), rows.shape[0])
    if groups is not None and np.shape(groups) != signs.shape:
        raise UsageError(
            f"The SVM has {len(signs)} rows but {np.size(groups)} groups; give one each."
        )
    if not rows.nnz:
        raise UsageError("Every row of the SVM's features is empty; choose other features.")
    _check_range(rows, settings)
    held_out = []
    if settings.probabilities:
        folds = platt.assign_folds(
            signs, None if groups is None else np.asarray(groups), settings.seed
        )
        # A fold that holds all of one class cannot be left out: the whole machine scores it.
        held_out = [folds == at for at in np.unique(folds) if np.ptp(signs[folds != at]) > 0]
    problems = [Problem(np.ones(len(signs), bool), settings.tolerance)]
    problems += [Problem(~fold, FOLD_SLACK * settings.tolerance) for fold in held_out]
    whole, *parts = _SOLVERS[settings.solver](rows, signs, problems, settings)

    def machine(solution: Solution) -> Machine:
        support = solution.weights != 0
        return Machine(settings.kernel, rows[support], solution.weights[support], solution.offset)

    if not settings.probabilities:
        return machine(whole)
    scorers = list(zip(held_out, parts, strict=True))
    scorers.append((sum(held_out, np.zeros(len(signs))) == 0, whole))
    decisions = np.zeros(len(signs))
    for fold, solution in scorers:
        if fold.any():
            decisions[fold] = machine(solution).decision_values(rows[fold])
    return dataclasses.replace(machine(whole), sigmoid=platt.fit_sigmoid(decisions, signs))


def _signs(labels: np.ndarray, count: int) -> np.ndarray:
    if labels.shape != (count,):
        raise UsageError(f"The SVM has {count} rows but {labels.size} labels; give one each.")
    positive = labels == 1
    if not np.all(positive | np.isin(labels, (0, -1))):
        raise UsageError("The SVM has two classes; label them true and false, or 1 and 0.")
    if positive.all() or not positive.any():
        raise UsageError(
            f"The SVM needs examples of both classes, but has {positive.sum()} positive and "
            f"{count - positive.sum()} negative; train on more data or check the labels."
        )
    return np.where(positive, 1.0, -1.0)


def _check_range(rows: sparse.csr_array, settings: Settings) -> None:
    """Dot products, and kernel values in the other solvers, are held as float32."""
    longest = rows.astype(np.float64).power(2).sum(axis=1).max()
    base = settings.gamma * longest + settings.coef0
    limit = float(np.finfo(np.float32).max)
    if longest > limit or base > limit ** (1 / settings.degree):
        raise UsageError("The SVM's kernel overflows; scale the features down or lower svm.degree.")
