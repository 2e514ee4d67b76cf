"""What the network is told about each distinct form: its ids, frozen vector and characters."""

import itertools
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemextract.tagger.batching import lay_out, padded
from chemextract.tagger.hashing import Indices, lengths_of
from chemextract.tagger.spec import Spec
from chemextract.tagger.vectors import fold
from chemextract.text.words import code_points, word_classes

# The character LSTM reads at most this many characters of a unit: half from each end.
SPELLING_LENGTH = 32
CLASS_SLOTS = 512


class FormBatch(NamedTuple):
    """Some forms, padded to a fixed shape."""

    ids: Any  # [forms, 3]: unit, word, word class
    vectors: Any  # [forms, width]
    characters: Any  # [SPELLING_LENGTH, rows], packed, with -1 in gaps
    edges: Any  # [forms, 2]: where the first and last character are in the flattened `characters`


@dataclass(frozen=True)
class FormTable:
    """The descriptions of many forms, from which batches are drawn."""

    ids: NDArray[np.int32]
    vectors: NDArray[np.float32]
    # All spellings end to end, and a final -1 for the gaps to point at.
    characters: NDArray[np.int32]
    starts: Indices
    lengths: Indices

    def spell(self, chosen: Indices) -> tuple[NDArray[np.int32], Indices]:
        """The chosen forms' characters packed into rows, and where each form starts in them."""
        grid, places = lay_out(self.starts[chosen], self.lengths[chosen], SPELLING_LENGTH)
        return self.characters[grid], places

    def batch(
        self, chosen: Indices, spelling: tuple[NDArray[np.int32], Indices], forms: int, rows: int
    ) -> FormBatch:
        characters, places = spelling
        row, column = np.divmod(places, SPELLING_LENGTH)
        columns = np.stack([column, column + self.lengths[chosen] - 1], axis=1)
        return FormBatch(
            padded(self.ids[chosen], forms),
            padded(self.vectors[chosen], forms),
            padded(characters, rows, -1).T.copy(),
            padded((columns * rows + row[:, None]).astype(np.int32), forms),
        )


def split_forms(forms: Sequence[str], joint: bool) -> tuple[Sequence[str], Sequence[str]]:
    """Each form's unit and word. Without joint input, a unit stands for its word."""
    if not joint:
        return forms, forms
    pairs = [form.partition(" ") for form in forms]
    return [unit for unit, _, _ in pairs], [word for _, _, word in pairs]


class FormDescriber:
    """Holds a spec's vocabularies in the shape that look-ups need."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._units = dict(zip(spec.units, itertools.count(1)))
        self._words = dict(zip(spec.words, itertools.count(1)))
        codes = code_points(spec.characters)
        self._characters = np.zeros(int(codes.max(initial=0)) + 2, np.int32)
        self._characters[codes] = np.arange(1, len(codes) + 1)

    def describe(self, forms: Sequence[str]) -> FormTable:
        spec = self._spec
        units, words = split_forms(forms, spec.joint)
        keys = list(map(fold, units))
        ids = np.zeros((len(forms), 3), np.int32)
        ids[:, 0] = _numbers(self._units, keys)
        if spec.joint:
            keys = list(map(fold, words))
            ids[:, 1] = _numbers(self._words, keys)
        if spec.sizes.word_class:
            classes = word_classes(list(words), spec.language)
            ids[:, 2] = [zlib.crc32(name.encode()) % CLASS_SLOTS for name in classes]
        half = SPELLING_LENGTH // 2
        spellings = [u if len(u) <= SPELLING_LENGTH else u[:half] + u[-half:] for u in units]
        characters = self._characters.take(code_points("".join(spellings)), mode="clip")
        lengths = lengths_of(spellings)
        return FormTable(
            ids,
            spec.vectors.look_up(keys) if spec.vectors else np.zeros((len(forms), 0), np.float32),
            np.append(characters, np.int32(-1)),
            np.cumsum(lengths) - lengths,
            lengths,
        )


def _numbers(vocabulary: dict[str, int], keys: Iterable[str]) -> list[int]:
    return list(map(vocabulary.get, keys, itertools.repeat(0)))
