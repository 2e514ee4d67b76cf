"""A linear-chain CRF that knows nothing of the network.

Every path leaves from tag 0 before the first position and returns to it after the last. Batch axes
come last, where the few tags do not get in the way of vector instructions.
"""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

# Finite, so that sums and gradients over forbidden paths never give NaN.
FORBIDDEN = -1e9
# Sums are taken over odds, at a fifth of the exponentials. In float32 these end at about e**-80,
# so scores must differ by less than that to be told from forbidden ones.
_TINY = 1e-36

Combine = Callable[[Array, Array], Array]
Emissions = Float[Array, "time tags *batch"]
Transitions = Float[Array, "tags tags *#batch"]


def _fold(combine: Combine, values: Array, axis: int = 0) -> Array:
    # Unrolled over the few tags: XLA fuses element-wise operations, but not reductions.
    return functools.reduce(combine, jnp.split(values, values.shape[axis], axis))


def _odds(scores: Array, axis: int) -> tuple[Array, Array]:
    """exp(scores - top), and top."""
    top = _fold(jnp.maximum, scores, axis)
    # The barrier stops XLA from computing each exponential again for every use of it.
    return jax.lax.optimization_barrier(jnp.exp(scores - top)), top


def _sweep(
    emissions: Emissions, transitions: Transitions, combine: Combine, reverse: bool
) -> tuple[Emissions, Float[Array, "*batch"]]:
    """The scores of all that precedes (or follows) each tag, and the score of the whole chain.

    `combine` adds the paths' odds or takes their maximum. Each step's scores are shifted towards
    zero, which keeps long chains precise.
    """
    factors = jnp.exp(transitions.swapaxes(0, 1) if reverse else transitions)

    def step(arriving: Array, emission: Array) -> tuple[Array, Any]:
        odds, shift = _odds(arriving + emission, 0)
        leaving = jnp.log(_fold(combine, odds[:, None] * factors)[0] + _TINY)
        return leaving, (arriving, shift[0])

    first = jnp.broadcast_to(jnp.log(factors[0] + _TINY), emissions.shape[1:])
    last, (scores, shifts) = jax.lax.scan(step, first, emissions, reverse=reverse)
    return scores, last[0] + shifts.sum(0)


@jax.custom_vjp
def log_partition(emissions: Emissions, transitions: Transitions) -> Float[Array, "*batch"]:
    """Log of the summed scores of all tag paths."""
    return _sweep(emissions, transitions, jnp.add, reverse=False)[1]


def posterior(
    emissions: Emissions, transitions: Transitions
) -> tuple[Emissions, Float[Array, "time tags tags *batch"]]:
    """Forward-backward: P(tag at t), and P(tag at t | tag at t - 1) with the earlier tag first."""
    before, _ = _sweep(emissions, transitions, jnp.add, reverse=False)
    return _posterior(before, emissions, transitions)


def _posterior(before: Array, emissions: Array, transitions: Array) -> tuple[Array, Array]:
    onward = emissions + _sweep(emissions, transitions, jnp.add, reverse=True)[0]
    odds, _ = _odds(before + onward, 1)
    steps = jnp.exp(transitions)[None] * _odds(onward, 1)[0][:, None]
    return odds / _fold(jnp.add, odds, 1), steps / (_fold(jnp.add, steps, 2) + _TINY)


def _over_time(values: Array) -> Array:
    # As a product, this sum is ten times faster on a CPU than `values.sum(0)`.
    return jnp.tensordot(jnp.ones(len(values)), values, axes=1, precision="highest")


def _partition_forward(emissions: Array, transitions: Array) -> tuple[Array, tuple[Array, ...]]:
    before, total = _sweep(emissions, transitions, jnp.add, reverse=False)
    return total, (before, emissions, transitions)


def _partition_backward(saved: tuple[Array, ...], weight: Array) -> tuple[Array, Array]:
    """The gradient is the expected count of each tag and each transition."""
    marginals, conditionals = _posterior(*saved)
    marginals = marginals * weight[None, None]
    pairs = _over_time(marginals[:-1, :, None] * conditionals[1:])
    pairs = pairs.at[0].add(marginals[0]).at[:, 0].add(marginals[-1])
    shared = tuple(axis for axis, size in enumerate(saved[2].shape) if size == 1)
    return marginals, pairs.sum(shared, keepdims=True)


log_partition.defvjp(_partition_forward, _partition_backward)


def path_score(
    emissions: Emissions, transitions: Transitions, path: Int[Array, "time *batch"]
) -> Float[Array, "*batch"]:
    edge = jnp.zeros_like(path[:1])
    chosen = jax.nn.one_hot(jnp.concatenate([edge, path, edge]), len(transitions), axis=1)
    pairs = _over_time(chosen[:-1, :, None] * chosen[1:, None])
    return (chosen[1:-1] * emissions).sum((0, 1)) + (pairs * transitions).sum((0, 1))


def best_path(emissions: Emissions, transitions: Transitions) -> Int[Array, "time *batch"]:
    """Viterbi."""
    before, _ = _sweep(emissions, transitions, jnp.maximum, reverse=False)

    def step(following: Array, scores: Array) -> tuple[Array, Array]:
        into = jnp.take_along_axis(transitions, following[None, None], axis=1)[:, 0]
        tag = jnp.argmax(scores + into, axis=0)
        return tag, tag

    end = jnp.zeros(emissions.shape[2:], jnp.int32)
    return jax.lax.scan(step, end, before + emissions, reverse=True)[1]
