"""A batch of documents as one row of hashed tokens, with a placeholder for each mention.

Everything is array arithmetic: a Python step for each word would cost more than the whole model.
"""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chemextract.text.normalise import normalise
from chemextract.text.words import code_points, split_words

Hashes = NDArray[np.uint32]
Indices = NDArray[np.int64]

# Kinds of token. The cue classes of a model are numbered from `_FIRST_CUE` on.
PLAIN, EDGE, DRUG, EFFECT, FILLER, COMMA, JOINER, _FIRST_CUE = range(8)
_OWN_CLASSES = {"filler": FILLER, "comma": COMMA, "joiner": JOINER}

_SYMBOL = 1 << 30
_STEM = 6
_PLACES = np.cumprod(np.full(32, 0x9E3779B1, np.uint32), dtype=np.uint32)


def mix(*parts: NDArray[np.integer] | int) -> Hashes:
    """One hash for each combination of the broadcast parts."""
    mixed = np.uint32(0x811C9DC5)
    for part in parts:
        mixed = np.multiply(mixed ^ np.asarray(part).astype(np.uint32), np.uint32(0x2C1B3C6D))
        mixed ^= mixed >> np.uint32(15)
    return np.asarray(mixed)


@functools.lru_cache(maxsize=1 << 14)
def _fold(code: int) -> int:
    """A character's lower-case normal form; 0 for white space and invisible characters."""
    plain = normalise(chr(code)).lower().strip()[:1]
    if not plain:
        return 0
    return ord("0") if plain.isdigit() else ord(plain) | (0 if plain.isalnum() else _SYMBOL)


_ASCII = np.array([_fold(code) for code in range(128)], np.uint32)


@dataclass(frozen=True)
class Tokens:
    """Runs of letters and digits, and single symbols."""

    starts: Indices
    words: Hashes
    stems: Hashes
    endings: Hashes
    is_number: NDArray[np.bool_]


def tokenise(text: str, cuts: Indices) -> Tokens:
    """`cuts` are offsets at which a token must start: those of words, at least."""
    codes = code_points(text)
    folded = _ASCII.take(codes, mode="clip")
    rare = np.flatnonzero(codes > 127)
    distinct, places = np.unique(codes[rare], return_inverse=True)
    folded[rare] = np.array(list(map(_fold, distinct.tolist())), np.uint32)[places]
    is_cut = np.zeros(len(text) + 1, bool)
    symbols = np.flatnonzero(folded >= _SYMBOL)
    is_cut[0] = is_cut[cuts] = is_cut[symbols] = is_cut[symbols + 1] = True
    offsets = np.flatnonzero(folded)
    letters = folded[offsets]
    # A cut on a blank passes to the next letter.
    opens = np.zeros(len(letters) + 1, bool)
    opens[np.append(np.int32(0), (folded > 0).cumsum(dtype=np.int32))[is_cut]] = True
    first = np.flatnonzero(opens[:-1])
    stop = np.append(first[1:], len(letters))
    place = np.arange(len(letters)) - np.repeat(first, stop - first)
    sums = np.zeros(len(letters) + 1, np.uint32)
    np.cumsum(letters * _PLACES.take(place, mode="clip"), out=sums[1:])
    return Tokens(
        starts=offsets[first],
        words=sums[stop] - sums[first],
        stems=sums[np.minimum(stop, first + _STEM)] - sums[first],
        endings=mix(*(letters[np.maximum(stop - back, first)] for back in (1, 2, 3))),
        is_number=letters[first] == ord("0"),
    )


@dataclass(frozen=True)
class Cues:
    """Words that play the same part, such as "developed" and "occurred", by their sorted hashes.

    Three classes shape the text: a "filler" is dropped, and a "comma" or "joiner" builds a list.
    """

    words: Hashes
    kinds: NDArray[np.uint8]

    @classmethod
    def from_classes(cls, classes: Mapping[str, str]) -> "Cues":
        """From each class's words, separated by white space."""
        kinds = {0: PLAIN}
        for number, name in enumerate(sorted(classes), _FIRST_CUE):
            if listed := classes[name].strip():
                words = tokenise(listed, split_words(listed)[1]).words.tolist()
                kinds |= dict.fromkeys(words, _OWN_CLASSES.get(name, number))
        words = sorted(kinds)
        return cls(np.array(words, np.uint32), np.array([kinds[w] for w in words], np.uint8))

    def classify(self, tokens: Tokens) -> NDArray[np.uint8]:
        kinds = np.where(tokens.is_number, FILLER, PLAIN).astype(np.uint8)
        # Most words are no cue, and a table on the hash's top bits rules them out unsearched.
        maybe = np.flatnonzero(self._top_bits[tokens.words >> np.uint32(16)])
        places = np.searchsorted(self.words, tokens.words[maybe], side="right") - 1
        found = self.words[places] == tokens.words[maybe]
        kinds[maybe[found]] = self.kinds[places[found]]
        return kinds

    @functools.cached_property
    def _top_bits(self) -> NDArray[np.bool_]:
        table = np.zeros(1 << 16, bool)
        table[self.words >> np.uint32(16)] = True
        return table


@dataclass(frozen=True)
class Outline:
    """The tokens that matter. A mention, or a whole list of them, is one placeholder."""

    stems: Hashes
    kinds: NDArray[np.uint8]
    sentences: Indices
    # The rest has an entry a mention.
    positions: Indices
    # 0 alone, 1 first in a list, 2 last, 3 inside.
    list_places: Indices
    # The mention's last word, which is its head in English and Japanese, and that word's ending.
    heads: Hashes
    endings: Hashes
    # The word before its list, even a filler: "the rash" is old news, and "a rash" is not.
    determiners: Hashes


def outline(
    text: str,
    word_starts: Indices,
    sentence_starts: Indices,
    spans: Indices,
    is_drug: NDArray[np.bool_],
    cues: Cues,
) -> Outline:
    """`spans` has a row for each mention, sorted. A token of the text must follow the last one."""
    tokens = tokenise(text, np.concatenate([word_starts, sentence_starts, spans.ravel()]))
    count = len(tokens.starts)
    first, stop = np.searchsorted(tokens.starts, spans.T)
    last = np.maximum(stop - 1, first)
    sentences = _sentence_numbers(tokens.starts, sentence_starts)
    kinds = cues.classify(tokens)
    kinds[_covered(first, stop, count)] = FILLER
    kinds[first] = np.where(is_drug, DRUG, EFFECT)

    joined = _joined_to_next(kinds, first, is_drug, sentences[first])
    kinds[_covered(first[:-1][joined] + 1, first[1:][joined] + 1, count)] = FILLER
    kept = kinds != FILLER
    is_mention = (kinds == DRUG) | (kinds == EFFECT)
    positions = kept.cumsum()[first] - 1
    return Outline(
        stems=np.where(is_mention, kinds, tokens.stems)[kept],
        kinds=kinds[kept],
        sentences=sentences[kept],
        positions=positions,
        list_places=np.append(joined, False) + 2 * np.append(False, joined),
        heads=tokens.words[last],
        endings=tokens.endings[last],
        determiners=_word_before(np.flatnonzero(kept)[positions], tokens.words, sentences),
    )


def _sentence_numbers(token_starts: Indices, sentence_starts: Indices) -> Indices:
    first_tokens = np.searchsorted(token_starts, sentence_starts)
    return np.bincount(first_tokens, minlength=len(token_starts) + 1)[:-1].cumsum() - 1


def _word_before(places: Indices, words: Hashes, sentences: Indices) -> Hashes:
    return words[places - 1] * (sentences[places - 1] == sentences[places])


def _covered(first: Indices, stop: Indices, count: int) -> NDArray[np.bool_]:
    opened = np.bincount(first, minlength=count + 1) - np.bincount(stop, minlength=count + 1)
    return opened[:-1].cumsum() > 0


def _joined_to_next(
    kinds: NDArray[np.uint8], first: Indices, is_drug: NDArray[np.bool_], sentences: Indices
) -> NDArray[np.bool_]:
    """For each mention but the last, whether it and the next are members of one list."""

    def between(wanted: Sequence[int]) -> Indices:
        return np.diff(np.isin(kinds, wanted, kind="table").cumsum()[first])

    alike = (is_drug[1:] == is_drug[:-1]) & (sentences[1:] == sentences[:-1])
    joined = alike & (between((FILLER, COMMA, JOINER)) >= np.diff(first) - 1)
    # Two names with a comma between them more often end one clause and begin the next.
    has_third = np.append(joined[1:], False) | np.append(False, joined[:-1])
    return joined & (has_third[: len(joined)] | (between((COMMA,)) == 0))
