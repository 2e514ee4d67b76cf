"""Two read-only tables that are used as they lie in the file, so that loading costs nothing."""

import hashlib
import itertools
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

VALUE_BITS = 22
_VALUE_MASK = (1 << VALUE_BITS) - 1
_BLOCK = 64


def _hash(key: str) -> int:
    digest = hashlib.blake2b(key.encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little") & ~_VALUE_MASK


class KeyTable:
    """Maps keys to small numbers, in eight bytes a pair: 42 bits of hash, then the number.

    The keys themselves are not kept. Among a million keys, an absent one is mistaken for a present
    one once in four million look-ups.
    """

    def __init__(self, data: bytes) -> None:
        self._entries = np.frombuffer(data, "<u8").astype(np.uint64, copy=False).data

    @staticmethod
    def pack(pairs: Iterable[tuple[str, int]]) -> bytes:
        entries = set()
        for key, value in pairs:
            if not 0 <= value <= _VALUE_MASK:
                raise ValueError(f"{value} does not fit in {VALUE_BITS} bits")
            entries.add(_hash(key) | value)
        return np.sort(np.fromiter(entries, "<u8", len(entries))).tobytes()

    @staticmethod
    def merge(data: bytes, pairs: Iterable[tuple[str, int]]) -> bytes:
        entries = np.frombuffer(data + KeyTable.pack(pairs), "<u8")
        return np.sort(entries, kind="stable").tobytes()

    def get(self, key: str) -> list[int]:
        """The key's numbers, smallest first."""
        entries, lowest = self._entries, _hash(key)
        at = bisect_left(entries, lowest)
        values = []
        while at < len(entries) and (value := entries[at] - lowest) <= _VALUE_MASK:
            values.append(value)
            at += 1
        return values


class LineTable:
    """A list of lines, deflated in blocks so that reading one line inflates little else."""

    def __init__(self, data: bytes) -> None:
        count = int.from_bytes(data[:4], "little")
        self._offsets = np.frombuffer(data, "<u4", count, 4).tolist()
        self._data = memoryview(data)[4 + 4 * count :]

    @staticmethod
    def pack(lines: Sequence[str]) -> bytes:
        blocks = [
            zlib.compress("\n".join(lines[start : start + _BLOCK]).encode(), 9, wbits=-15)
            for start in range(0, len(lines), _BLOCK)
        ]
        offsets = [0, *itertools.accumulate(map(len, blocks))]
        return np.array([len(offsets), *offsets], "<u4").tobytes() + b"".join(blocks)

    def __getitem__(self, number: int) -> str:
        block, line = divmod(number, _BLOCK)
        return self._block(block).split(b"\n", line + 1)[line].decode()

    def __iter__(self) -> Iterator[str]:
        for block in range(len(self._offsets) - 1):
            yield from self._block(block).decode().split("\n")

    def _block(self, block: int) -> bytes:
        deflated = self._data[self._offsets[block] : self._offsets[block + 1]]
        return zlib.decompress(deflated, wbits=-15)
