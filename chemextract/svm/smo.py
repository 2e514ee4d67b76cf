"""Sequential minimal optimisation in batched working sets, over a stored block of dot products.

The dual is written in signed weights w = y·alpha: maximise y·w - wKw/2, with each weight inside
its box and their sum fixed. Its gradient y - Kw is called the residual. At the optimum, no weight
that can rise has a larger residual than one that can fall.
"""

import functools
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int, Shaped

from chemextract.svm.kernel import Kernel, wide_jit
from chemextract.svm.products import take

WORKING_SET = 256
RUN = 16
ROWS_A_PASS = 8
# A working set is solved only this far, since the other weights will move its optimum anyway.
GAP_SHARE = 0.1
STEPS_A_SET = 4 * WORKING_SET


class Dual(NamedTuple):
    weights: Float[Array, " rows"]
    residuals: Float[Array, " rows"]
    lower: Float[Array, " rows"]
    upper: Float[Array, " rows"]

    def rising(self) -> Float[Array, " rows"]:
        return jnp.where(self.weights < self.upper, self.residuals, -jnp.inf)

    def falling(self) -> Float[Array, " rows"]:
        return jnp.where(self.weights > self.lower, self.residuals, jnp.inf)

    def free(self) -> Shaped[Array, " rows"]:
        return (self.weights > self.lower) & (self.weights < self.upper)

    def gap(self) -> Float[Array, ""]:
        """LIBSVM's measure of the distance from the optimum."""
        return self.rising().max() - self.falling().min()

    def offset(self) -> Float[Array, ""]:
        """The decision function's constant, which puts the free vectors on the margin."""
        free = self.free()
        mean = jnp.where(free, self.residuals, 0).sum() / jnp.maximum(free.sum(), 1)
        return jnp.where(free.any(), mean, (self.rising().max() + self.falling().min()) / 2)


def urgency(dual: Dual, turn: Int[Array, ""]) -> Float[Array, " rows"]:
    """How much each row deserves a place in the next working set.

    Neighbouring rows tend to be alike, and like rows converge far sooner when solved together.
    So a row that can move scores for its whole run of neighbours, whose edges shift every turn.
    """
    rising, falling, offset = dual.rising(), dual.falling(), dual.offset()
    violation = jnp.maximum(rising - offset, offset - falling)
    shift = turn * 5 % RUN
    squares = jnp.roll(jnp.maximum(violation, 0).astype(jnp.float32) ** 2, shift)
    scores = jnp.roll(jnp.repeat(squares.reshape(-1, RUN).sum(axis=1), RUN), -shift)
    scores = jnp.where(violation >= 0, scores, -1)
    # With the worst pair in every set, each turn makes progress.
    return scores.at[rising.argmax()].set(jnp.inf).at[falling.argmin()].set(jnp.inf)


@functools.partial(wide_jit, static_argnums=0)
def optimise(
    kernel: Kernel, gram: Shaped[Array, "rows rows"], dual: Dual, tolerance: float, limit: int
) -> tuple[Dual, Int[Array, ""]]:
    """Solves until the gap is within `tolerance` or `limit` steps are spent; gives the steps."""

    def unfinished(state: tuple[Dual, Array, Array]) -> Array:
        dual, _, steps = state
        return (dual.gap() > tolerance) & (steps < limit)

    def take_turn(state: tuple[Dual, Array, Array]) -> tuple[Dual, Array, Array]:
        dual, turn, steps = state
        _, chosen = jax.lax.top_k(urgency(dual, turn), WORKING_SET)
        part = Dual(*(take(field, chosen) for field in dual))
        block = kernel(take(gram, (chosen[:, None], chosen[None, :])))
        weights, spent = _solve_set(block, part, tolerance)
        residuals = _subtract_rows(kernel, gram, dual.residuals, chosen, weights - part.weights)
        dual = dual._replace(weights=dual.weights.at[chosen].set(weights), residuals=residuals)
        return dual, turn + 1, steps + spent + 1

    dual, _, steps = jax.lax.while_loop(unfinished, take_turn, (dual, jnp.array(0), jnp.array(0)))
    return dual, steps


def _solve_set(
    block: Float[Array, "set set"], dual: Dual, tolerance: float
) -> tuple[Float[Array, " set"], Int[Array, ""]]:
    """Moves one pair of weights at a time, chosen by second-order gain (Fan, Chen and Lin 2005)."""
    diagonal, places = jnp.diagonal(block), jnp.arange(len(block))
    goal = jnp.maximum(GAP_SHARE * dual.gap(), tolerance / 2)

    def worst(dual: Dual) -> tuple[Array, Array]:
        excess = dual.rising() - dual.falling().min()
        up = _near_argmax(excess, excess > 0)
        return up, take(excess, up)

    def step(state: tuple) -> tuple:
        dual, up, _, steps = state
        weights, residuals, lower, upper = dual
        slope = take(residuals, up) - residuals
        curvature = jnp.maximum(take(diagonal, up) + diagonal - 2 * take(block, up), 1e-12)
        down = _near_argmax(slope * slope / curvature, (weights > lower) & (slope > 0))
        room = jnp.minimum(take(upper - weights, up), take(weights - lower, down))
        size = jnp.minimum(take(slope, down) / take(curvature, down), room)
        moves = jnp.where(places == up, size, 0) - jnp.where(places == down, size, 0)
        dual = dual._replace(
            weights=jnp.clip(weights + moves, lower, upper),
            residuals=residuals - size * (take(block, up) - take(block, down)),
        )
        return dual, *worst(dual), steps + 1

    dual, _, _, steps = jax.lax.while_loop(
        lambda state: (state[2] > goal) & (state[3] < STEPS_A_SET),
        step,
        (dual, *worst(dual), jnp.array(0)),
    )
    return dual.weights, steps


def _near_argmax(values: Float[Array, " set"], allowed: Shaped[Array, " set"]) -> Int[Array, ""]:
    """Where the allowed values, all positive, are greatest, to about four digits.

    Positive floats sort as their bits do. Writing each one's place into its lowest bits turns
    the search into a plain maximum, which XLA vectorises; it does not vectorise argmax.
    """
    positive = jnp.where(allowed, jnp.clip(values, 1e-30, 1e30), 0).astype(jnp.float32)
    bits = jax.lax.bitcast_convert_type(positive, jnp.int32)
    low = WORKING_SET - 1
    return jnp.max(bits & ~low | jnp.arange(WORKING_SET, dtype=jnp.int32)) & low


def _subtract_rows(
    kernel: Kernel, gram: Array, residuals: Array, rows: Array, changes: Array
) -> Float[Array, " rows"]:
    """residuals - changes @ kernel(gram[rows]), reading only the rows whose weight changed."""
    moved = changes != 0
    (order,) = jnp.nonzero(moved, size=len(moved))
    rows, changes = take(rows, order), take(changes, order) * (jnp.arange(len(moved)) < moved.sum())

    def one_pass(number: Array, residuals: Array) -> Array:
        for place in (number * ROWS_A_PASS + member for member in range(ROWS_A_PASS)):
            residuals -= take(changes, place) * kernel(take(gram, take(rows, place)))
        return residuals

    return jax.lax.fori_loop(0, -(-moved.sum() // ROWS_A_PASS), one_pass, residuals)
