"""An LSTM over packed rows, as a pure function.

The input product is the caller's: outside the scan it is one large matrix product, and at
prediction it is needed only once for each distinct input.
"""

import functools

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

Pair = tuple[Array, Array]


def _sigmoid(x: Array) -> Array:
    # On a CPU, tanh is one short polynomial, where the logistic function needs exp and a division.
    return 0.5 * jnp.tanh(0.5 * x) + 0.5


def _cell(gates: Array, cell: Array, present: Array) -> Pair:
    write, forget, content, read = jnp.split(gates, 4, axis=-1)
    cell = present * (_sigmoid(forget + 1) * cell + _sigmoid(write) * jnp.tanh(content))
    return _sigmoid(read) * jnp.tanh(cell), cell


def _forward(inputs: Array, kernel: Array, mask: Array, reverse: bool) -> tuple[Array, tuple]:
    def step(state: Pair, now: Pair) -> tuple[Pair, tuple[Array, ...]]:
        gates = now[0] + state[0] @ kernel
        hidden, cell = _cell(gates, state[1], now[1])
        return (hidden, cell), (hidden, gates, state[1])

    empty = jnp.zeros((inputs.shape[1], len(kernel)), inputs.dtype)
    present = mask[..., None].astype(inputs.dtype)
    states, gates, cells = jax.lax.scan(step, (empty, empty), (inputs, present), reverse=reverse)[1]
    return states, (states, gates, cells, present, kernel)


@functools.partial(jax.custom_vjp, nondiff_argnums=(3,))
def lstm(
    inputs: Float[Array, "time rows gates"],
    kernel: Float[Array, "hidden gates"],
    mask: Bool[Array, "time rows"],
    reverse: bool,
) -> Float[Array, "time rows hidden"]:
    """Hidden states. A gap in `mask` clears the state, so one row can hold many sequences."""
    return _forward(inputs, kernel, mask, reverse)[0]


def _backward(reverse: bool, saved: tuple, d_states: Array) -> tuple[Array, Array, None]:
    """Unlike the automatic gradient, this stores two arrays a step and not a dozen, and finds the
    kernel's gradient in one product after the scan.
    """
    states, gates, cells, present, kernel = saved
    transposed = kernel.T

    def step(carried: Pair, now: tuple[Array, ...]) -> tuple[Pair, Array]:
        _, pull_back = jax.vjp(_cell, *now[1:])
        d_gates, d_cell, _ = pull_back((carried[0] + now[0], carried[1]))
        return (d_gates @ transposed, d_cell), d_gates

    empty = jnp.zeros_like(states[0])
    steps = (d_states, gates, cells, present)
    d_gates = jax.lax.scan(step, (empty, empty), steps, reverse=not reverse)[1]
    earlier = jnp.concatenate([states[1:], empty[None]] if reverse else [empty[None], states[:-1]])
    d_kernel = earlier.reshape(-1, len(kernel)).T @ d_gates.reshape(-1, len(transposed))
    return d_gates, d_kernel, None


lstm.defvjp(_forward, _backward)
