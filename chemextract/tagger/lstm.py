"""An LSTM over packed rows, as a pure function.

The input product is the caller's: outside the scan it is one large matrix product, and at
prediction it is needed only once for each distinct input.
"""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Bool, Float

Pair = tuple[Array, Array]

# For the write, forget, content and read gates. The forget gate starts out mostly open.
_SCALES_AND_BIASES = np.array([[[0.5, 0.5, 1, 0.5]], [[0, 0.5, 0, 0]]], np.float32)


def _cell(gates: Array, cell: Array, present: Array) -> Pair:
    """sigmoid(x) is (tanh(x / 2) + 1) / 2, so one pass of tanh serves all four gates."""
    scales, biases = np.repeat(_SCALES_AND_BIASES, cell.shape[-1], axis=-1)
    write, forget, content, read = jnp.split(jnp.tanh(gates * scales + biases), 4, axis=-1)
    cell = present * ((0.5 * forget + 0.5) * cell + (0.5 * write + 0.5) * content)
    return (0.5 * read + 0.5) * jnp.tanh(cell), cell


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
