"""Runs a trained network over units, doing each stage no more often than it must."""

import functools
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array
from numpy.typing import NDArray

from chemextract.tagger import crf, tags
from chemextract.tagger.batching import lay_out, padded, windows
from chemextract.tagger.encoding import Units
from chemextract.tagger.forms import FormBatch, FormTable
from chemextract.tagger.hashing import ranges
from chemextract.tagger.network import Network
from chemextract.tagger.spec import Weights

# Few shapes, since each is compiled: one for a short text, and one for bulk.
_FEW_ROWS, _MANY_ROWS = 4, 32
# One shape only: the last bits of a result depend on it, and a form's embedding is cached.
_FORMS, _SPELLING_ROWS = 192, 64


@dataclass(frozen=True)
class Readings:
    """What the network says of each unit."""

    # [units, heads, 4], as `tags.span_chances` gives them.
    chances: NDArray[np.float32]
    subtypes: NDArray[np.float32]  # [units, subtypes], logits
    path: NDArray[np.float32]  # [units, heads]; no heads unless the best path was asked for


@functools.partial(jax.jit, static_argnums=0)
def _embed(network: Network, weights: Weights, table: FormBatch) -> Any:
    return network.apply({"params": weights}, table, method=Network.embed)


@functools.partial(jax.jit, static_argnums=(0, 1, 2))
def _read(
    network: Network,
    heads: tuple[int, ...],
    with_path: bool,
    weights: Weights,
    embedded: Array,
    flags: Array,
    inputs: Array,
) -> Array:
    """`inputs` is [time, rows]: indices into the distinct `embedded` and `flags`, or -1."""
    bound = network.bind({"params": weights})
    mask = inputs >= 0
    projected = [table[inputs] for table in bound.project(embedded, flags)]
    emissions, subtypes = bound.score(projected, mask)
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
    results, done = [], 0
    while left := max(len(grid) - done, 0):
        rows = _MANY_ROWS if left > 3 * _FEW_ROWS else _FEW_ROWS
        block = padded(grid[done : done + rows], rows, -1).T
        distinct, inputs = np.unique(keys[block], return_inverse=True)
        half = block.size // 2
        distinct = padded(
            distinct, half if len(distinct) <= half and rows > _FEW_ROWS else 2 * half
        )
        forms, flags = np.divmod(distinct, 1 << network.flags)
        inputs = np.where(block >= 0, inputs.reshape(block.shape), -1).astype(np.int32)
        arrays = (embedded.take(forms, axis=0), flags.astype(np.int32), inputs)
        results.append(_read(network, heads, with_path, weights, *arrays))
        done += rows
    columns = np.concatenate(results)[ranges(places + own_starts - starts, own_lengths)]
    chances, rest = np.split(columns, [4 * len(heads)], axis=1)
    subtypes, path = np.split(rest, [rest.shape[1] - with_path * len(heads)], axis=1)
    return Readings(chances.reshape(-1, len(heads), 4), subtypes, path)
