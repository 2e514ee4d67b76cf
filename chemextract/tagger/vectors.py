"""Frozen word vectors: a table for common words, and character n-grams for all others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chemextract.tagger.hashing import Indices, Substrings, hash_strings, lengths_of, ranges, slots
from chemextract.text.words import code_points

_NGRAM_SIZES = (3, 4, 5)
_LONGEST_WORD = 40


def fold(unit: str) -> str:
    """The spelling under which a unit is looked up. "Lead" is "lead", but "NO" is not "no"."""
    if len(unit) > 2:
        if unit.isdigit():
            return "0" * min(len(unit), 5)
        if len(unit) > 6 or unit.istitle():
            return unit.lower()
    return unit


def ngram_slots(words: Sequence[str], bits: int) -> tuple[Indices, Indices]:
    """The slots of all words' n-grams, word by word, and how many each word has."""
    marked = [f"<{word[-_LONGEST_WORD:].lower()}>" for word in words]
    lengths = lengths_of(marked)
    stops = np.cumsum(lengths)
    starts = ranges(stops - lengths, lengths)
    ends = starts[:, None] + np.array(_NGRAM_SIZES)
    fits = ends <= np.repeat(stops, lengths)[:, None]
    text = Substrings(code_points("".join(marked)))
    hashes = text.hashes(np.repeat(starts, fits.sum(1)), ends[fits])
    return slots(hashes, bits), (lengths[:, None] + 1 - _NGRAM_SIZES).clip(min=0).sum(axis=1)


@dataclass(frozen=True)
class Vectors:
    """Rows of 8-bit numbers. `words` is in the order of the sorted `word_hashes`."""

    word_hashes: NDArray[np.uint64]
    words: NDArray[np.int8]
    ngrams: NDArray[np.int8]
    # What one step is worth in `words` and in `ngrams`.
    scales: NDArray[np.float32]

    @classmethod
    def from_floats(
        cls, words: Sequence[str], table: NDArray[np.float32], ngrams: NDArray[np.float32]
    ) -> "Vectors":
        hashes, _ = hash_strings(words)
        order = np.argsort(hashes)
        # Steps this coarse cost no accuracy, and the arrays deflate to two thirds.
        scales = np.array([table.std() / 8, ngrams.std() / 8], np.float32)
        small = [
            np.clip(np.rint(rows / scale), -127, 127).astype(np.int8)
            for rows, scale in zip((table[order], ngrams), scales, strict=True)
        ]
        return cls(hashes[order], small[0], small[1], scales)

    @property
    def arrays(self) -> Mapping[str, NDArray]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def width(self) -> int:
        return self.words.shape[1]

    def look_up(self, words: Sequence[str]) -> NDArray[np.float32]:
        """One vector for each folded word."""
        hashes, _ = hash_strings(words)
        rows = np.searchsorted(self.word_hashes, hashes).clip(max=len(self.words) - 1)
        vectors = self.words[rows] * self.scales[0]
        rare = np.flatnonzero(self.word_hashes[rows] != hashes)
        if len(rare):
            found, counts = ngram_slots(
                [words[i] for i in rare.tolist()], len(self.ngrams).bit_length() - 1
            )
            sums = np.add.reduceat(self.ngrams[found], np.cumsum(counts) - counts, dtype=np.int16)
            vectors[rare] = sums * (self.scales[1] / counts[:, None]).astype(np.float32)
        return vectors
