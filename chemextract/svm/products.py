"""Dot products between two sets of sparse rows, in shapes that XLA compiles to vector code.

One set is cut into tiles, each made a small dense table with a line for each feature it uses.
A row of the other set then meets a whole tile by adding up the lines of its own features.
Binary features are added as bytes, 64 to an instruction where the CPU allows it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, Int, Shaped
from scipy import sparse

TILE = 512
GROUP = 64
DEPTH = 8


class Slabs(NamedTuple):
    """Rows sorted by length, GROUP at a time, with their entries in slabs of DEPTH a row.

    `rows` gives the row at each sorted place and `places` the reverse.
    The first `groups` groups hold real rows.
    """

    rows: Int[Array, "groups GROUP"]
    places: Int[Array, " rows"]
    starts: Int[Array, "groups+1"]
    groups: Int[Array, ""]
    columns: Int[Array, "slabs DEPTH GROUP"]
    values: Float[Array, "slabs DEPTH GROUP"] | None


class Tile(NamedTuple):
    """TILE rows, transposed. `lines` gives each feature's line in `table`; line 0 is all zero."""

    lines: Int[Array, " features"]
    table: Shaped[Array, "lines TILE"]


def padded(count: int, least: int, steps: int = 1) -> int:
    """Rounds up to one of `steps` sizes an octave, so that few shapes are ever compiled."""
    unit = max(least, (1 << max(count - 1, 1).bit_length()) // (2 * steps))
    return max(1, -(-count // unit)) * unit


def is_binary(features: sparse.csr_array) -> bool:
    return bool(np.all(features.data == 1))


def product_type(features: sparse.csr_array) -> np.dtype:
    """The narrowest type that holds the dot product of any two of these rows."""
    if not is_binary(features):
        return np.dtype(np.float32)
    return np.min_scalar_type(np.diff(features.indptr).max(initial=0))


def make_slabs(features: sparse.csr_array) -> Slabs:
    """Padding rows are empty, and are numbered on from the last real row."""
    count, width = features.shape
    groups = -(-count // GROUP)
    lengths = np.zeros(padded(groups, 16) * GROUP, np.int64)
    lengths[:count] = np.diff(features.indptr)
    rows = np.arange(len(lengths), dtype=np.int32)
    rows[:count] = np.argsort(-lengths[:count], kind="stable")
    starts = np.append(0, np.cumsum(-(-lengths[rows[::GROUP]] // DEPTH)))
    places = np.argsort(rows).astype(np.int32)
    # Each entry's slot in the flattened slabs: its row's first slot, then steps of GROUP.
    group, member = np.divmod(places[:count], GROUP)
    firsts = (starts[group] * DEPTH - features.indptr[:-1]) * GROUP + member
    slots = np.repeat(firsts, lengths[:count]) + np.arange(features.nnz) * GROUP

    def laid_out(entries: np.ndarray, filler: int, dtype: Any) -> Array:
        slabs = np.full(padded(int(starts[-1]), 256) * DEPTH * GROUP, filler, dtype)
        slabs[slots] = entries
        return jax.device_put(slabs.reshape(-1, DEPTH, GROUP))

    return Slabs(
        rows=jax.device_put(rows.reshape(-1, GROUP)),
        places=jax.device_put(places),
        starts=jax.device_put(starts.astype(np.int32)),
        groups=jax.device_put(np.int32(groups)),
        columns=laid_out(features.indices, width, np.int32),
        values=None if is_binary(features) else laid_out(features.data, 0, np.float32),
    )


def make_tiles(features: sparse.csr_array) -> Iterator[Tile]:
    count, width = features.shape
    dtype = np.uint8 if is_binary(features) else np.float32
    height = 4096
    for first in range(0, count, TILE):
        bounds = features.indptr[first : first + TILE + 1]
        entries = slice(bounds[0], bounds[-1])
        columns = features.indices[entries]
        # One more than the features: the slabs' filler is a feature that no row has.
        lines = np.zeros(padded(width + 1, 1 << 14), np.int32)
        lines[columns] = 1
        used = np.flatnonzero(lines)
        lines[used] = np.arange(1, len(used) + 1)
        height = max(height, padded(len(used) + 1, 1))
        table = np.zeros((height, TILE), dtype)
        members = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        table[lines[columns], members] = features.data[entries]
        yield Tile(*jax.device_put((lines, table)))


def group_products(
    slabs: Slabs, group: Int[Array, ""], tile: Tile, dtype: np.dtype
) -> Shaped[Array, "GROUP TILE"]:
    """The dot products of the rows `slabs.rows[group]` with those of the tile."""

    def add_slab(slab: Array, total: Array) -> Array:
        lines = take(tile.lines, slabs.columns[slab])
        terms = [take(tile.table, lines[entry]) for entry in range(DEPTH)]
        if slabs.values is not None:
            terms = [term * slabs.values[slab, entry, :, None] for entry, term in enumerate(terms)]
        return total + sum(terms[1:], terms[0]).astype(dtype)

    zeros = jnp.zeros((GROUP, TILE), dtype)
    return jax.lax.fori_loop(slabs.starts[group], slabs.starts[group + 1], add_slab, zeros)


def take(array: Array, indices: Any) -> Array:
    """`array[indices]` for indices known to be in range, without the checks."""
    return array.at[indices].get(mode="promise_in_bounds", wrap_negative_indices=False)
