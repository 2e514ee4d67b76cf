"""A polynomial string hash, computed for many strings at once.

Shipped models store these values, so any change here is a change of model format.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chemextract.text.words import code_points

Hashes = NDArray[np.uint64]
Indices = NDArray[np.int64]

_BASE = 0x9E3779B97F4A7C15


def lengths_of(strings: Sequence[str]) -> Indices:
    return np.fromiter(map(len, strings), np.int64, len(strings))


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """The concatenation of `arange(start, start + length)` for each pair."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(lengths.sum())


def _powers(base: int, count: int) -> Hashes:
    factors = np.full(count + 1, base, np.uint64)
    factors[0] = 1
    return np.cumprod(factors)


class Substrings:
    """Hashes any stretch of one sequence of symbols in constant time."""

    def __init__(self, symbols: NDArray[np.unsignedinteger]) -> None:
        self._powers = _powers(_BASE, len(symbols))
        terms = symbols * _powers(pow(_BASE, -1, 1 << 64), len(symbols))[1:]
        self._sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(terms)])

    def hashes(self, starts: Indices, ends: Indices) -> Hashes:
        return (self._sums[ends] - self._sums[starts]) * self._powers[ends]

    def shifts(self, lengths: Indices) -> Hashes:
        """Factors such that hash(a + b) == hash(a) * shift(len(b)) + hash(b)."""
        return self._powers[lengths]


def hash_strings(strings: Sequence[str]) -> tuple[Hashes, Hashes]:
    """Each string's hash and shift."""
    lengths = lengths_of(strings)
    ends = np.cumsum(lengths)
    text = Substrings(code_points("".join(strings)))
    return text.hashes(ends - lengths, ends), text.shifts(lengths)


def slots(hashes: Hashes, bits: int, salt: int = 0) -> Indices:
    """Spreads hashes over a table of 2**bits slots; each salt spreads them differently."""
    factor = np.uint64(pow(0xD1342543DE82EF95, 2 * salt + 1, 1 << 64))
    return ((hashes * factor) >> np.uint64(64 - bits)).view(np.int64)
