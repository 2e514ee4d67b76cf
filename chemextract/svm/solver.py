"""The JAX solver: several duals over the same rows, sharing one block of dot products.

The block is as large as the cache allows. When it cannot hold all rows, it takes the most urgent
ones in turns, and the others' residuals are brought up to date without storing anything.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse

from chemextract.errors import UsageError
from chemextract.svm import smo
from chemextract.svm.kernel import Expansion, Kernel, fill_gram
from chemextract.svm.products import TILE, padded, product_type
from chemextract.svm.settings import Settings

# Python regains control this often, so that Ctrl-C is heard.
STEPS_A_CALL = 500_000
STEP_LIMIT = 100_000_000


@dataclass(frozen=True)
class Problem:
    """One fit: the rows that it learns from, and the gap at which it stops."""

    rows: Bool[np.ndarray, " rows"]
    tolerance: float


@dataclass(frozen=True)
class Solution:
    """decision(x) = weights @ kernel(rows · x) + offset. Unused rows have weight 0."""

    weights: Float[np.ndarray, " rows"]
    offset: float


def solve(
    features: sparse.csr_array, signs: np.ndarray, problems: Sequence[Problem], settings: Settings
) -> list[Solution]:
    count, dtype = len(signs), product_type(features)
    length = padded(count, TILE, steps=8)
    cached = math.isqrt(int(settings.cache_mb * 2**20) // dtype.itemsize)
    side = min(length, max(1, cached // TILE) * TILE)
    twins = _number_distinct(features)
    duals = [_start(signs, problem.rows, twins, settings.c, length) for problem in problems]
    steps = np.zeros(len(problems), int)
    with jax.enable_x64(True):
        gram = jnp.zeros((side, side), dtype)
        for turn in itertools.count():
            states = jax.device_get([_assess(dual, turn) for dual in duals])
            gaps, offsets, scores = zip(*states, strict=True)
            pending = [at for at, problem in enumerate(problems) if gaps[at] > problem.tolerance]
            if not pending:
                break
            urgency = sum(np.maximum(scores[at], 0) / gaps[at] ** 2 for at in pending)
            block = _most_urgent(np.asarray(urgency), count, side)
            inside = block[block < count]
            vectors = features[inside]
            gram = fill_gram(gram, vectors)
            changes = np.zeros((len(problems), len(inside)))
            for at in pending:
                dual, goal = duals[at], problems[at].tolerance
                if len(inside) < count:
                    goal = max(goal / 2, smo.GAP_SHARE * float(gaps[at]))
                part = smo.Dual(*(field[block] for field in dual))
                solved, steps[at] = _optimise(settings.kernel, gram, part, goal, steps[at])
                changes[at] = (solved.weights - part.weights)[: len(inside)]
                dual.weights[block], dual.residuals[block] = solved.weights, solved.residuals
            if len(inside) < count:
                outside, moved = np.setdiff1d(np.arange(count), inside), changes.any(axis=0)
                effects = Expansion(settings.kernel, vectors[moved], changes[:, moved])
                for dual, effect in zip(duals, effects(features[outside]), strict=True):
                    dual.residuals[outside] -= effect
    return [
        Solution(np.asarray(dual.weights[:count]), float(offset))
        for dual, offset in zip(duals, offsets, strict=True)
    ]


@jax.jit
def _assess(dual: smo.Dual, turn: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array]:
    return dual.gap(), dual.offset(), smo.urgency(dual, turn)


def _most_urgent(urgency: np.ndarray, count: int, side: int) -> Int[np.ndarray, " side"]:
    """A block's rows, in their own order. Padding, numbered from `count`, only fills spare room."""
    order = np.append(np.argsort(-urgency[:count], kind="stable"), np.arange(count, len(urgency)))
    return np.sort(order[:side])


def _optimise(
    kernel: Kernel, gram: jax.Array, dual: smo.Dual, goal: float, steps: int
) -> tuple[smo.Dual, int]:
    while steps < STEP_LIMIT:
        dual, spent = smo.optimise(kernel, gram, dual, goal, STEPS_A_CALL)
        steps += int(spent)
        if int(spent) < STEPS_A_CALL:
            return jax.device_get(dual), steps
    raise UsageError(
        f"The SVM has not converged after {STEP_LIMIT:,} steps; lower svm.c or svm.gamma."
    )


def _number_distinct(features: sparse.csr_array) -> Int[np.ndarray, " rows"]:
    """The same number for equal rows."""
    numbers: dict[bytes, int] = {}
    keys = (
        features.indices[start:end].tobytes() + features.data[start:end].tobytes()
        for start, end in itertools.pairwise(features.indptr.tolist())
    )
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _start(
    signs: np.ndarray, used: np.ndarray, twins: np.ndarray, c: float, length: int
) -> smo.Dual:
    """Zero weights, but for pairs of equal rows with opposite labels: these start at their bounds.

    Such a pair cancels in every residual. Left at zero, it would creep to its bounds by millions
    of tiny steps unless both rows met in one working set.
    """
    bounds = c * signs * used
    weights = np.zeros(len(signs))
    sides = [np.flatnonzero(used & (signs == sign)) for sign in (1, -1)]
    pairs = np.minimum(*(np.bincount(twins[rows], minlength=len(twins)) for rows in sides))
    for rows in sides:
        rows = rows[np.argsort(twins[rows], kind="stable")]
        ranks = np.arange(len(rows)) - np.searchsorted(twins[rows], twins[rows])
        paired = rows[ranks < pairs[twins[rows]]]
        weights[paired] = bounds[paired]
    fields = weights, signs, np.minimum(bounds, 0), np.maximum(bounds, 0)
    # NumPy arrays, since `solve` writes each block's results into them.
    on_host: list[Any] = [np.pad(field, (0, length - len(signs))) for field in fields]
    return smo.Dual(*on_host)
