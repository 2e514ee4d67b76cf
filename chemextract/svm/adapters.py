"""LIBSVM and ThunderSVM as solvers. Only their weights are kept: the rest is the same code."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from chemextract.errors import UsageError
from chemextract.svm.settings import Settings
from chemextract.svm.solver import Problem, Solution

# thundersvm-cpu 0.3.3 passes labels as int32 to code that reads float32. This number's bits are
# the float 1.0, so with 0 it makes two classes whether or not a build has that fault.
THUNDERSVM_POSITIVE = int(np.float32(1).view(np.int32))


def solve_libsvm(
    features: sparse.csr_array, signs: np.ndarray, problems: Sequence[Problem], settings: Settings
) -> list[Solution]:
    try:
        from sklearn.svm import SVC
    except ImportError as error:
        raise UsageError(
            "The libsvm solver needs scikit-learn: pip install 'chemextract[libsvm]'"
        ) from error

    def solve(problem: Problem) -> Solution:
        fitted = SVC(cache_size=settings.cache_mb, **_arguments(problem, settings))
        fitted.fit(_rows(features, problem), signs[problem.rows])
        weights = _spread(problem, fitted.support_, fitted.dual_coef_.toarray()[0])
        return Solution(weights, float(fitted.intercept_[0]))

    return [solve(problem) for problem in problems]


def solve_thundersvm(
    features: sparse.csr_array, signs: np.ndarray, problems: Sequence[Problem], settings: Settings
) -> list[Solution]:
    try:
        from thundersvm import SVC
    except (ImportError, OSError) as error:
        raise UsageError(
            f"The thundersvm solver cannot be loaded ({error}); for the CPU run "
            "pip install 'chemextract[thundersvm]', and for a GPU build ThunderSVM from source."
        ) from error

    def solve(problem: Problem) -> Solution:
        arguments = _arguments(problem, settings) | {"kernel": "polynomial"}
        fitted = SVC(max_mem_size=int(settings.cache_mb), **arguments)
        labels = np.where(signs[problem.rows] > 0, THUNDERSVM_POSITIVE, 0)
        if fitted.fit(_rows(features, problem), labels) is None:
            raise UsageError("ThunderSVM failed to train; use svm.solver=jax.")
        weights = _spread(problem, fitted.support_, fitted.dual_coef_[0])
        # Either class may come out positive, and `intercept_` is subtracted, not added.
        direction = np.sign(weights @ signs)
        return Solution(direction * weights, -direction * float(fitted.intercept_[0]))

    return [solve(problem) for problem in problems]


def _arguments(problem: Problem, settings: Settings) -> dict[str, Any]:
    kernel = settings.kernel
    return {
        "kernel": "poly",
        "degree": kernel.degree,
        "gamma": kernel.gamma,
        "coef0": kernel.coef0,
        "C": settings.c,
        "tol": problem.tolerance,
    }


def _rows(features: sparse.csr_array, problem: Problem) -> sparse.csr_matrix:
    """Both libraries need 32-bit indices, and ThunderSVM knows only SciPy's matrix classes."""
    rows = features[problem.rows]
    indices, starts = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return sparse.csr_matrix((rows.data, indices, starts), shape=rows.shape)


def _spread(problem: Problem, support: np.ndarray, values: np.ndarray) -> np.ndarray:
    weights = np.zeros(len(problem.rows))
    weights[np.flatnonzero(problem.rows)[support]] = values
    return weights
