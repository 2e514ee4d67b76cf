"""One training step: a pure, jitted function, data-parallel over all devices."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import Array, Float

from chemextract.tagger import crf, tags
from chemextract.tagger.examples import UNLABELLED, Batch
from chemextract.tagger.network import Network
from chemextract.tagger.spec import Weights

# Subtypes are a by-product; they must not outweigh the tags.
_SUBTYPE_WEIGHT = 0.1

State = dict[str, Any]


def batch_loss(network: Network, weights: Weights, batch: Batch, key: Array) -> Float[Array, ""]:
    """The negative log-likelihood, summed over sentences and the heads that label each."""
    bound = network.bind({"params": weights}, rngs={"dropout": key})
    emissions, logits = bound(batch.table, batch.forms, batch.flags, batch.mask)
    scores = tags.constrain(emissions, weights["transitions"], batch.tags != UNLABELLED)
    gold = crf.path_score(*scores, jnp.maximum(batch.tags, tags.OUTSIDE))
    loss = (crf.log_partition(*scores) - gold).sum()
    if subtypes := logits.shape[-1]:
        chosen = jax.nn.one_hot(batch.subtypes, subtypes)
        loss -= _SUBTYPE_WEIGHT * (chosen * jax.nn.log_softmax(logits)).sum()
    return loss


def device_mesh() -> Mesh:
    return Mesh(np.array(jax.devices()), ("rows",))


def replicate(tree: Any, mesh: Mesh) -> Any:
    """Puts arrays that every process holds whole on all devices."""
    sharding = NamedSharding(mesh, PartitionSpec())
    return jax.tree.map(
        lambda x: jax.make_array_from_callback(x.shape, sharding, np.asarray(x).__getitem__), tree
    )


def starting_state(weights: Weights, optimiser: optax.GradientTransformation, seed: int) -> State:
    key = jax.random.key_data(jax.random.key(seed))
    moments = jax.jit(optimiser.init)(weights)
    return {"weights": weights, "optimiser": moments, "key": key, "step": np.int32(0)}


def make_step(
    network: Network, optimiser: optax.GradientTransformation, mesh: Mesh
) -> Callable[[State, Batch, float], tuple[State, Array]]:
    """The step takes a state, a batch and a learning rate, and gives a new state and the loss."""
    everywhere = NamedSharding(mesh, PartitionSpec())

    def by_rows(values: Array) -> Array:
        rows = PartitionSpec(*[None] * (values.ndim - 1), "rows")
        return jax.lax.with_sharding_constraint(values, NamedSharding(mesh, rows))

    def update(state: State, batch: Batch, rate: Array) -> tuple[State, Array]:
        table = batch.table._replace(characters=by_rows(batch.table.characters))
        batch = Batch(table, *map(by_rows, batch[1:]))
        key = jax.random.fold_in(jax.random.wrap_key_data(state["key"]), state["step"])
        weights = state["weights"]
        loss, gradients = jax.value_and_grad(batch_loss, argnums=1)(network, weights, batch, key)
        directions, moments = optimiser.update(gradients, state["optimiser"], weights)
        weights = jax.tree.map(lambda weight, d: weight - rate * d, weights, directions)
        return {**state, "weights": weights, "optimiser": moments, "step": state["step"] + 1}, loss

    jitted = jax.jit(update, in_shardings=everywhere, out_shardings=everywhere, donate_argnums=0)
    return lambda state, batch, rate: jitted(state, batch, np.float32(rate))
