import jax
import jax.numpy as jnp
import numpy as np
import pytest

from chemextract.tagger.lstm import lstm


def textbook(inputs, kernel):
    hidden = cell = jnp.zeros(len(kernel))
    states = []
    for projected in inputs:
        write, forget, content, read = jnp.split(projected + hidden @ kernel, 4)
        cell = jax.nn.sigmoid(forget + 1) * cell + jax.nn.sigmoid(write) * jnp.tanh(content)
        hidden = jax.nn.sigmoid(read) * jnp.tanh(cell)
        states.append(hidden)
    return jnp.stack(states)


@pytest.mark.parametrize("reverse", [False, True])
def test_a_packed_row_gives_the_states_and_gradients_of_its_sequences_alone(reverse):
    rng = np.random.default_rng(0)
    inputs, kernel, weights = (rng.normal(size=shape) for shape in [(6, 8), (2, 8), (6, 2)])
    mask = np.array([1, 1, 1, 0, 1, 1], bool)
    order = slice(None, None, -1 if reverse else 1)

    def packed(inputs, kernel):
        return (lstm(inputs[:, None], kernel, mask[:, None], reverse)[:, 0] * weights).sum()

    def alone(inputs, kernel):
        parts = (slice(0, 3), slice(4, 6))
        return sum((textbook(inputs[p][order], kernel)[order] * weights[p]).sum() for p in parts)

    got, expected = (
        jax.jit(jax.value_and_grad(f, (0, 1)))(inputs, kernel) for f in (packed, alone)
    )
    jax.tree.map(lambda a, b: np.testing.assert_allclose(a, b, atol=1e-5), got, expected)
