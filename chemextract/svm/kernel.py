"""The polynomial kernel, stored blocks of dot products, and weighted sums of kernel rows."""

import functools
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Shaped
from scipy import sparse

from chemextract.svm import products
from chemextract.svm.products import TILE, Slabs, Tile

# XLA keeps to 256-bit vectors unless told otherwise. Other devices ignore the option.
wide_jit = functools.partial(jax.jit, compiler_options={"xla_cpu_prefer_vector_width": 512})


@dataclass(frozen=True)
class Kernel:
    """(gamma x·y + coef0) ** degree."""

    degree: int
    gamma: float
    coef0: float

    def __call__(self, dots: Shaped[Array, "*shape"]) -> Float[Array, "*shape"]:
        # Values run to millions while margins are judged to 0.001: too much for float32.
        return (self.gamma * dots.astype(jnp.float64) + self.coef0) ** self.degree


def fill_gram(
    gram: Shaped[Array, "side side"], features: sparse.csr_array
) -> Shaped[Array, "side side"]:
    """Overwrites the top left corner of `gram` with the dot products of all pairs of rows."""
    slabs = products.make_slabs(features)
    for number, tile in enumerate(products.make_tiles(features)):
        # Waiting keeps tiles from piling up in memory ahead of the device.
        gram = _fill_tile(gram.block_until_ready(), slabs, tile, number * TILE)
    return gram


@functools.partial(wide_jit, donate_argnums=0)
def _fill_tile(gram: Array, slabs: Slabs, tile: Tile, first: Array) -> Array:
    def add_group(group: Array, strip: Array) -> Array:
        dots = products.group_products(slabs, group, tile, gram.dtype)
        return strip.at[group].set(dots)

    strip = jnp.zeros((*slabs.rows.shape, TILE), gram.dtype)
    strip = jax.lax.fori_loop(0, slabs.groups, add_group, strip).reshape(-1, TILE)
    strip = products.take(strip, slabs.places[: len(gram)])
    return jax.lax.dynamic_update_slice_in_dim(gram, strip, first, axis=1)


class Expansion:
    """Sums of kernel rows: x -> weights @ kernel(vectors · x), for each line of `weights`."""

    def __init__(
        self, kernel: Kernel, vectors: sparse.csr_array, weights: Float[np.ndarray, "sums vectors"]
    ) -> None:
        self._kernel = kernel
        self._dtype = products.product_type(vectors)
        self._slabs = products.make_slabs(vectors)
        rows = np.asarray(self._slabs.rows)
        weights = np.pad(weights, ((0, 0), (0, rows.size - weights.shape[1])))
        with jax.enable_x64(True):
            self._weights = jax.device_put(weights[:, rows].swapaxes(0, 1))

    def __call__(self, features: sparse.csr_array) -> Float[np.ndarray, "sums rows"]:
        dtype = self._dtype if products.is_binary(features) else np.dtype(np.float32)
        sums = [np.zeros((self._weights.shape[1], 0))]
        with jax.enable_x64(True):
            for tile in products.make_tiles(features):
                part = _expand_tile(self._kernel, dtype, self._slabs, self._weights, tile)
                sums.append(np.asarray(part))
        return np.hstack(sums)[:, : features.shape[0]]


@functools.partial(wide_jit, static_argnums=(0, 1))
def _expand_tile(
    kernel: Kernel, dtype: np.dtype, slabs: Slabs, weights: Array, tile: Tile
) -> Float[Array, "sums TILE"]:
    def add_group(group: Array, total: Array) -> Array:
        return total + weights[group] @ kernel(products.group_products(slabs, group, tile, dtype))

    return jax.lax.fori_loop(0, slabs.groups, add_group, jnp.zeros((weights.shape[1], TILE)))
