"""Runs a trained network over units, doing each stage no more often than it must."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array
from numpy.typing import NDArray

from chemextract.tagger import crf, tags
from chemextract.tagger.batching import lay_out, padded, round_up, windows
from chemextract.tagger.encoding import Units
from chemextract.tagger.forms import FormBatch, FormTable
from chemextract.tagger.hashing import Indices, ranges
from chemextract.tagger.network import Network
from chemextract.tagger.spec import Weights

# Rows read at one go, and the distinct inputs that they may draw on: for a short text and for bulk.
# Few shapes, since each is compiled; few rows, so that a batch stays in the CPU's cache.
_FEW_ROWS, _MANY_ROWS, _BULK_INPUTS = 4, 16, 6144
_PROJECTED_AT_ONCE = 128
# One shape only: the last bits of a result depend on it, and a form's embedding is cached.
_FORMS, _SPELLING_ROWS = 192, 64

# XLA leaves AVX-512 half used unless asked, which costs a tenth. An unknown option is an error, so
# it is given only to the versions of JAX that are known to have it.
_WIDE_VECTORS = {"xla_cpu_prefer_vector_width": 512} if jax.__version_info__ < (0, 13) else {}
_jit = functools.partial(jax.jit, compiler_options=_WIDE_VECTORS)


@dataclass(frozen=True)
class Readings:
    """What the network says of each unit."""

    # [units, heads, 4], as `tags.span_chances` gives them.
    chances: NDArray[np.float32]
    subtypes: NDArray[np.float32]  # [units, subtypes], logits
    path: NDArray[np.float32]  # [units, heads]; no heads unless the best path was asked for


@functools.partial(_jit, static_argnums=0)
def _embed(network: Network, weights: Weights, table: FormBatch) -> Any:
    return network.apply({"params": weights}, table, method=Network.embed)


@functools.partial(_jit, static_argnums=0)
def _project(
    network: Network, weights: Weights, embedded: Array, flags: Array, count: Array
) -> list[Array]:
    """The second stage, for the first `count` rows only: the rest are padding."""
    bound = network.bind({"params": weights})

    def fill(block: Array, tables: list[Array]) -> list[Array]:
        start = block * _PROJECTED_AT_ONCE
        rows = (
            jax.lax.dynamic_slice_in_dim(x, start, _PROJECTED_AT_ONCE) for x in (embedded, flags)
        )
        return [
            jax.lax.dynamic_update_slice_in_dim(table, part, start, 0)
            for table, part in zip(tables, bound.project(*rows), strict=True)
        ]

    empty = [jnp.zeros(x.shape) for x in jax.eval_shape(bound.project, embedded, flags)]
    return jax.lax.fori_loop(0, -(-count // _PROJECTED_AT_ONCE), fill, empty)


@functools.partial(_jit, static_argnums=(0, 1, 2))
def _read(
    network: Network,
    heads: tuple[int, ...],
    with_path: bool,
    weights: Weights,
    projected: list[Array],
    inputs: Array,
) -> Array:
    """The third stage. `inputs` is [time, rows]: indices into `projected`, or -1."""
    mask = inputs >= 0
    gathered = [table[inputs] for table in projected]
    emissions, subtypes = network.bind({"params": weights}).score(gathered, mask)
    scores = tags.constrain(
        emissions[:, :, heads], weights["transitions"][:, :, heads], mask[:, None]
    )
    parts = [tags.span_chances(*scores).transpose(2, 0, 1, 3), subtypes.swapaxes(0, 1)]
    if with_path:
        parts.append(crf.best_path(*scores).transpose(2, 0, 1).astype(jnp.float32))
    return jnp.concatenate([part.reshape(mask.size, -1) for part in parts], axis=1)


def embed_forms(network: Network, weights: Weights, table: FormTable) -> NDArray[np.float32]:
    """The first stage, for every form of a table that is not empty."""
    results, done = [], 0
    while left := len(table.lengths) - done:
        chosen = np.arange(done, done + min(left, _FORMS))
        while len((spelling := table.spell(chosen))[0]) > _SPELLING_ROWS:
            chosen = chosen[: len(chosen) * _SPELLING_ROWS // len(spelling[0])]
        embedded = _embed(network, weights, table.batch(chosen, spelling, _FORMS, _SPELLING_ROWS))
        results.append((embedded, len(chosen)))
        done += len(chosen)
    return np.concatenate([np.asarray(embedded)[:count] for embedded, count in results])


def read_units(
    network: Network,
    weights: Weights,
    embedded: NDArray[np.float32],
    units: Units,
    row_length: int,
    heads: tuple[int, ...],
    with_path: bool,
) -> Readings:
    """The other stages, for one unit or more. `embedded` has a row for each form."""
    starts, lengths, own_starts, own_lengths = windows(units.sentences, row_length)
    grid, places = lay_out(starts, lengths, row_length)
    keys = units.forms << network.flags | units.flags
    rows = _MANY_ROWS if len(grid) > 3 * _FEW_ROWS else _FEW_ROWS
    capacity = max(rows * row_length, _BULK_INPUTS * (rows == _MANY_ROWS))
    capacity = round_up(capacity, _PROJECTED_AT_ONCE)
    batches = padded(grid, round_up(len(grid), rows), -1).reshape(-1, rows, row_length)
    results = []
    for distinct, inputs in _sharing_inputs(keys, batches, capacity):
        forms, flags = np.divmod(padded(distinct, capacity), 1 << network.flags)
        arrays = (embedded.take(forms, axis=0), flags.astype(np.int32), np.int32(len(distinct)))
        projected = _project(network, weights, *arrays)
        reads = [_read(network, heads, with_path, weights, projected, batch.T) for batch in inputs]
        # Fetched now, so that one table of projections is in memory at a time.
        results += jax.device_get(reads)
    columns = np.concatenate(results)[ranges(places + own_starts - starts, own_lengths)]
    chances, rest = np.split(columns, [4 * len(heads)], axis=1)
    subtypes, path = np.split(rest, [rest.shape[1] - with_path * len(heads)], axis=1)
    return Readings(chances.reshape(-1, len(heads), 4), subtypes, path)


def _sharing_inputs(
    keys: Indices, batches: Indices, capacity: int
) -> Iterator[tuple[Indices, NDArray[np.int32]]]:
    """Runs of batches, as at most `capacity` distinct keys and each unit's index in them."""
    done = 0
    while done < len(batches):
        # Running text repeats itself about four times over.
        count = max(5 * capacity // batches[0].size, 1)
        while True:
            run = batches[done : done + count]
            distinct, inputs = np.unique(keys[run[run >= 0]], return_inverse=True)
            if len(distinct) <= capacity:
                break
            count = max(len(run) * capacity // len(distinct), 1)
        indices = np.full(run.shape, -1, np.int32)
        indices[run >= 0] = inputs
        yield distinct, indices
        done += len(run)
