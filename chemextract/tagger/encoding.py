"""Documents to units: the one encoding of text that training and prediction share."""

import array
import collections
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chemextract.document import Document
from chemextract.tagger.hashing import Hashes, Indices, hash_strings, lengths_of, ranges
from chemextract.tagger.matching import FLAGS_PER_LIST, LONGEST_MATCH, match_flags
from chemextract.tagger.spec import Spec
from chemextract.text.normalise import normalise_word
from chemextract.text.sentences import passage_spans, sentence_spans
from chemextract.text.words import split_words

_OPENS_WORD, _CLOSES_WORD, _EDGE_FLAGS = 1, 2, 2
_BRACKETS = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}
# Match features are computed this many units at a time, so that their work arrays stay in cache.
_MATCH_BLOCK = 1 << 13


@dataclass(frozen=True)
class Units:
    """The units of some documents, end to end. Offsets run on from one document to the next."""

    # Indices into `Encoder.forms`.
    forms: Indices
    flags: NDArray[np.int32]
    # Equal for units that spell the same name, whatever the case of a longer word.
    spellings: Hashes
    # Brackets opened, less those closed.
    brackets: Indices
    starts: Indices
    ends: Indices
    # The first unit of each sentence, and lastly the number of units.
    sentences: Indices
    # The offset of each document.
    documents: Indices


def flag_count(spec: Spec) -> int:
    return _EDGE_FLAGS + FLAGS_PER_LIST * spec.name_lists


class Encoder:
    """Cuts and hashes each distinct word once, and numbers the distinct forms that it yields.

    A form is a unit's normalised string; with joint input, a space and its word follow.
    """

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self.forms: list[str] = []
        self._form_numbers, self._word_numbers = _numbering({}), _numbering({})
        # For each form, a row of `_form_traits`.
        self._traits = array.array("Q")
        # For each word, where its units begin in `_cuts`: rows of form, start and end.
        self._first_cuts, self._cuts = array.array("q", [0]), array.array("i")

    @property
    def cached_units(self) -> int:
        return self._first_cuts[-1]

    def copy(self) -> "Encoder":
        """An encoder that goes on from this one's numbering, and leaves this one as it is."""
        other = Encoder(self._spec)
        other._form_numbers, other._word_numbers = map(
            _numbering, (self._form_numbers, self._word_numbers)
        )
        other.forms, other._traits = self.forms[:], self._traits[:]
        other._first_cuts, other._cuts = self._first_cuts[:], self._cuts[:]
        return other

    def encode(self, documents: Sequence[Document]) -> Units:
        language = self._spec.language
        offsets = np.cumsum([0, *(len(document.text) + 1 for document in documents)])
        words: list[str] = []
        word_starts, sentence_starts = [np.zeros(0, np.int64)], [0]
        for offset, document in zip(offsets.tolist(), documents, strict=False):
            for start, end in passage_spans(document):
                if end > start + 1 or not document.text[start:end].isspace():
                    found, starts = split_words(document.text[start:end], language)
                    words += found
                    word_starts.append(starts + (offset + start))
            sentence_starts += [offset + start for start, _ in sentence_spans(document, language)]

        numbers = np.fromiter(map(self._word_numbers.__getitem__, words), np.int64, len(words))
        self._add_words(_newest(self._word_numbers, len(self._first_cuts) - 1))
        first_cuts = np.frombuffer(self._first_cuts, np.int64)
        counts = first_cuts[numbers + 1] - first_cuts[numbers]
        cuts = np.frombuffer(self._cuts, np.int32).reshape(-1, 3)
        forms, starts, ends = cuts.take(ranges(first_cuts[numbers], counts), axis=0).T
        bases = np.repeat(np.concatenate(word_starts), counts)
        starts, ends, forms = bases + starts, bases + ends, forms.astype(np.int64)
        sentences = np.unique(np.append(np.searchsorted(starts, sentence_starts), len(forms)))
        traits = np.frombuffer(self._traits, np.uint64).reshape(-1, 4).take(forms, axis=0)
        hashes, shifts, spellings, brackets = traits.T.copy()
        flags = self._flags(hashes, shifts, counts[counts > 0], sentences)
        return Units(
            forms, flags, spellings, brackets.view("i8"), starts, ends, sentences, offsets[:-1]
        )

    def _add_words(self, words: list[str]) -> None:
        if not words:
            return
        respelt = {
            index: normalise_word(word)
            for index, word in enumerate(words)
            if not (word.isascii() and word.isprintable())
        }
        for index, (form, _, _) in respelt.items():
            words[index] = form
        cut = self._spec.segmenter.cut(words)
        counts = np.fromiter(map(len, cut), np.int64, len(cut))
        firsts = np.cumsum(counts) - counts
        ends = np.fromiter(itertools.chain.from_iterable(cut), np.int32, counts.sum())
        starts = np.roll(ends, 1)
        starts[firsts[counts > 0]] = 0
        hosts = list(map(words.__getitem__, np.repeat(np.arange(len(words)), counts).tolist()))
        forms = [w[i:j] for w, i, j in zip(hosts, starts.tolist(), ends.tolist(), strict=True)]
        if self._spec.joint:
            forms = [f"{form} {_core(word)}" for form, word in zip(forms, hosts, strict=True)]
        for index, (form, old_starts, old_ends) in respelt.items():
            if old_ends != list(range(1, len(form) + 1)):
                own = slice(firsts[index], firsts[index] + counts[index])
                starts[own] = [old_starts[start] for start in starts[own]]
                ends[own] = [old_ends[end - 1] for end in ends[own]]

        numbers = np.fromiter(map(self._form_numbers.__getitem__, forms), np.int32, len(forms))
        self._first_cuts.frombytes((firsts + counts + self._first_cuts[-1]).tobytes())
        self._cuts.frombytes(np.stack([numbers, starts, ends], axis=1).tobytes())
        new_forms = _newest(self._form_numbers, len(self.forms))
        self.forms += new_forms
        self._traits.frombytes(_form_traits(new_forms).tobytes())

    def _flags(
        self, hashes: Hashes, shifts: Hashes, word_lengths: Indices, sentences: Indices
    ) -> NDArray[np.int32]:
        flags = np.zeros(len(hashes), np.int32)
        word_ends = np.cumsum(word_lengths)
        flags[word_ends - word_lengths] = _OPENS_WORD
        flags[word_ends - 1] |= _CLOSES_WORD
        if self._spec.name_filter is not None:
            sentence_of = np.repeat(np.arange(len(sentences) - 1), np.diff(sentences))
            for start in range(0, len(flags), _MATCH_BLOCK):
                # Blocks overlap, so that every match lies whole in one of them.
                block = slice(start, start + _MATCH_BLOCK + LONGEST_MATCH)
                found = match_flags(
                    self._spec.name_filter,
                    self._spec.name_lists,
                    hashes[block],
                    shifts[block],
                    sentence_of[block],
                )
                flags[block] |= found << _EDGE_FLAGS
        return flags


def without_matches(flags: NDArray[np.int32]) -> NDArray[np.int32]:
    return flags & (_OPENS_WORD | _CLOSES_WORD)


def _form_traits(forms: list[str]) -> Hashes:
    """For each form: its lower-case unit's hash and shift, its spelling and its brackets."""
    units = [form.partition(" ")[0] for form in forms]
    hashes, shifts = hash_strings([unit.lower() for unit in units])
    # Case tells "NO" from "no", but "Cisplatin" is "cisplatin".
    spellings = np.where(lengths_of(units) > 3, hashes, hash_strings(units)[0])
    # Mixed, or else a span's hash would be a plain sum, the same for "ab cd" and "cb ad".
    spellings = (spellings ^ spellings >> np.uint64(29)) * (spellings | np.uint64(1 << 40))
    brackets = np.array([_BRACKETS.get(unit, 0) for unit in units], np.int64)
    return np.stack([hashes, shifts, spellings, brackets.view(np.uint64)], axis=1)


def _numbering(known: dict[str, int]) -> dict[str, int]:
    """A dict that gives each new key the next number, with no Python code run for a look-up."""
    return collections.defaultdict(itertools.count(len(known)).__next__, known)


def _newest(numbers: dict[str, int], known: int) -> list[str]:
    return list(itertools.islice(reversed(numbers), len(numbers) - known))[::-1]


def _core(word: str) -> str:
    # The limit keeps a huge word from being copied for each of its units.
    return (word.strip(".,;:()") or word)[:60]
