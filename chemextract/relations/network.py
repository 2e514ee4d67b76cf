"""A small neural network for dense rows. JAX trains it; prediction is two NumPy products."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemextract.relations.classifiers import Arrays, Examples, Features
from chemextract.relations.logistic import sigmoid

_BATCH = 256
_LEARNING_RATE = 0.01


@dataclass(frozen=True)
class Network:
    """One hidden layer. Features are held to the range seen in training: no extrapolation."""

    lowest: NDArray[np.float32]
    highest: NDArray[np.float32]
    inner: NDArray[np.float32]
    inner_bias: NDArray[np.float32]
    outer: NDArray[np.float32]
    outer_bias: NDArray[np.float32]

    def decision_values(self, features: Features) -> NDArray[np.floating]:
        hidden = np.clip(features, self.lowest, self.highest) @ self.inner + self.inner_bias
        return np.maximum(hidden, 0) @ self.outer + self.outer_bias

    def probabilities(self, features: Features) -> NDArray[np.floating]:
        return sigmoid(self.decision_values(features))

    def to_arrays(self) -> Arrays:
        return vars(self)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Network":
        return cls(**arrays)


def fit_network(
    examples: Examples,
    members: int,
    width: int,
    epochs: int,
    decay: float,
    dropout: float,
    seed: int,
) -> Network:
    """Trains several networks side by side, and merges them into one that gives their mean."""
    import jax
    import jax.numpy as jnp
    import optax

    rows = np.asarray(examples.features, np.float32)
    centre, spread = rows.mean(0), np.where(np.ptp(rows, axis=0) > 0, rows.std(0), np.inf)
    weights = np.ones(len(rows)) if examples.weights is None else examples.weights
    data = (rows - centre) / spread, examples.labels.astype(np.float32), weights / weights.mean()
    chance = np.random.default_rng(seed)
    steps = max(epochs * len(rows) // _BATCH, 300)
    optimiser = optax.adamw(optax.cosine_decay_schedule(_LEARNING_RATE, steps), weight_decay=decay)
    start = (
        chance.normal(0, rows.shape[1] ** -0.5, (rows.shape[1], members * width)),
        np.zeros((1, members * width)),
        chance.normal(0, 0.1 * width**-0.5, (1, members, width)),
        np.zeros((1, members)),
    )

    def loss(parameters: Any, data: Any, key: jax.Array) -> jax.Array:
        inner, inner_bias, outer, outer_bias = parameters
        row_key, drop_key = jax.random.split(key)
        chosen = jax.random.randint(row_key, (_BATCH,), 0, len(rows))
        inputs, labels, importance = (array[chosen] for array in data)
        inputs *= jax.random.bernoulli(drop_key, 1 - dropout, inputs.shape) / (1 - dropout)
        hidden = jax.nn.relu(inputs @ inner + inner_bias).reshape(_BATCH, members, width)
        logits = (hidden * outer).sum(-1) + outer_bias
        losses = optax.sigmoid_binary_cross_entropy(logits, labels[:, None])
        return (losses * importance[:, None]).mean()

    @jax.jit
    def run(parameters: Any, data: Any, keys: jax.Array) -> Any:
        def step(carried: Any, key: jax.Array) -> tuple[Any, None]:
            parameters, state = carried
            updates, state = optimiser.update(
                jax.grad(loss)(parameters, data, key), state, parameters
            )
            return (optax.apply_updates(parameters, updates), state), None

        return jax.lax.scan(step, (parameters, optimiser.init(parameters)), keys)[0][0]

    start, data = jax.tree.map(jnp.float32, (start, data))
    trained = run(start, data, jax.random.split(jax.random.key(seed), steps))
    inner, inner_bias, outer, outer_bias = map(np.asarray, trained)
    inner = inner / spread[:, None].astype(np.float32)
    return Network(
        lowest=rows.min(0),
        highest=rows.max(0),
        inner=inner,
        inner_bias=inner_bias[0] - centre @ inner,
        outer=outer.ravel() / members,
        outer_bias=np.asarray(outer_bias.mean()),
    )
