"""A linear-chain CRF that knows nothing of the network.

Every path leaves from tag 0 before the first position and returns to it after the last. Batch axes
come last, where the few tags do not get in the way of vector instructions.
"""

from collections.abc import Callable

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

# Finite, so that sums and gradients over forbidden paths never give NaN.
FORBIDDEN = -1e9

Emissions = Float[Array, "time tags *batch"]
Transitions = Float[Array, "tags tags *#batch"]


def _log_sum(scores: Array) -> Array:
    top = jax.lax.stop_gradient(_best(scores))
    return top + jnp.log(sum(jnp.exp(score - top) for score in scores))


def _best(scores: Array) -> Array:
    # Unrolled over the tags: XLA fuses element-wise operations, but not reductions.
    top = scores[0]
    for score in scores[1:]:
        top = jnp.maximum(top, score)
    return top


def _sweep(
    emissions: Emissions, transitions: Transitions, reduce: Callable[[Array], Array], reverse: bool
) -> tuple[Emissions, Float[Array, "*batch"]]:
    """The scores of all that precedes (or follows) each tag, and the score of the whole chain.

    The former are shifted to a maximum of zero at each step, which keeps long chains precise.
    """
    if reverse:
        transitions = transitions.swapaxes(0, 1)

    def step(arriving: Array, emission: Array) -> tuple[Array, tuple[Array, Array]]:
        leaving = reduce((arriving + emission)[:, None] + transitions)
        shift = jax.lax.stop_gradient(_best(leaving))
        return leaving - shift[None], (arriving, shift)

    first = jnp.broadcast_to(transitions[0], emissions.shape[1:])
    last, (scores, shifts) = jax.lax.scan(step, first, emissions, reverse=reverse)
    return scores, last[0] + shifts.sum(0)


@jax.custom_vjp
def log_partition(emissions: Emissions, transitions: Transitions) -> Float[Array, "*batch"]:
    """Log of the summed scores of all tag paths."""
    return _sweep(emissions, transitions, _log_sum, reverse=False)[1]


def posterior(
    emissions: Emissions, transitions: Transitions
) -> tuple[Emissions, Float[Array, "time tags tags *batch"]]:
    """Forward-backward: P(tag at t), and P(tag at t | tag at t - 1) with the earlier tag first."""
    before, _ = _sweep(emissions, transitions, _log_sum, reverse=False)
    return _posterior(before, emissions, transitions)


def _posterior(before: Array, emissions: Array, transitions: Array) -> tuple[Array, Array]:
    onward = emissions + _sweep(emissions, transitions, _log_sum, reverse=True)[0]
    return _softmax(before + onward, 1), _softmax(transitions[None] + onward[:, None], 2)


def _softmax(scores: Array, axis: int) -> Array:
    return jnp.exp(scores - jnp.expand_dims(_log_sum(jnp.moveaxis(scores, axis, 0)), axis))


def _over_time(values: Array) -> Array:
    # As a product, this sum is ten times faster on a CPU than `values.sum(0)`.
    return jnp.tensordot(jnp.ones(len(values)), values, axes=1, precision="highest")


def _partition_forward(emissions: Array, transitions: Array) -> tuple[Array, tuple[Array, ...]]:
    before, total = _sweep(emissions, transitions, _log_sum, reverse=False)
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
    before, _ = _sweep(emissions, transitions, _best, reverse=False)

    def step(following: Array, scores: Array) -> tuple[Array, Array]:
        into = jnp.take_along_axis(transitions, following[None, None], axis=1)[:, 0]
        tag = jnp.argmax(scores + into, axis=0)
        return tag, tag

    end = jnp.zeros(emissions.shape[2:], jnp.int32)
    return jax.lax.scan(step, end, before + emissions, reverse=True)[1]
