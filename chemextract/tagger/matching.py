"""Match features: where the names of some lists occur in the text.

The lists are held as one Bloom filter. Names are compared without case or white space, so the
filter does not depend on the segmenter.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from chemextract.tagger.hashing import Hashes, Indices, hash_strings, slots
from chemextract.text.normalise import normalise

FLAGS_PER_LIST = 4
_WHOLE, _FIRST, _INNER, _LAST = 1, 2, 4, 8
LONGEST_MATCH = 10  # in units
_BITS_PER_NAME = 20
# All lists share the first probes, which rule out most spans at one go.
_SHARED_PROBES, _OWN_PROBES = range(3), 9


def match_key(name: str) -> str:
    return "".join(normalise(name).lower().split())


def _own_probes(index: int) -> range:
    first = len(_SHARED_PROBES) + index * _OWN_PROBES
    return range(first, first + _OWN_PROBES)


def build_filter(lists: Sequence[Iterable[str]]) -> NDArray[np.uint8]:
    hashes = [hash_strings(list(set(map(match_key, names))))[0] for names in lists]
    bits = max(_BITS_PER_NAME * sum(map(len, hashes)), 1 << 12).bit_length()
    table = np.zeros(1 << bits, bool)
    for index, names in enumerate(hashes):
        for salt in (*_SHARED_PROBES, *_own_probes(index)):
            table[slots(names, bits, salt)] = True
    return np.packbits(table, bitorder="little")


def _passing(table: NDArray[np.uint8], hashes: Hashes, probes: range) -> Indices:
    bits = len(table).bit_length() + 2
    passed = None
    for salt in probes:
        slot = slots(hashes, bits, salt)
        hit = np.flatnonzero((table.take(slot >> 3) >> (slot.astype(np.uint8) & 7) & 1).view(bool))
        hashes, passed = hashes[hit], hit if passed is None else passed[hit]
    assert passed is not None
    return passed


def match_flags(
    table: NDArray[np.uint8], lists: int, hashes: Hashes, shifts: Hashes, sentence_of: Indices
) -> NDArray[np.int32]:
    """Four bits for each unit and list: a whole name, or its first, an inner or its last unit."""
    count = len(hashes)
    spans = np.zeros((LONGEST_MATCH, count), np.uint64)
    spans[0] = hashes
    for extra in range(1, min(LONGEST_MATCH, count)):
        spans[extra, :-extra] = spans[extra - 1, :-extra] * shifts[extra:] + hashes[extra:]
    likely = _passing(table, spans.ravel(), _SHARED_PROBES)
    extras, firsts = np.divmod(likely, max(count, 1))
    inside = np.append(sentence_of, np.full(LONGEST_MATCH, -1))
    likely = likely[inside[firsts] == inside[firsts + extras]]

    flags = np.zeros(count, np.int32)
    for index in range(lists):
        found = likely[_passing(table, spans.ravel()[likely], _own_probes(index))]
        extras, firsts = np.divmod(found, max(count, 1))
        shift = index * FLAGS_PER_LIST
        flags[firsts[extras == 0]] |= _WHOLE << shift
        firsts, extras = firsts[extras > 0], extras[extras > 0]
        flags[firsts] |= _FIRST << shift
        flags[firsts + extras] |= _LAST << shift
        for step in range(1, extras.max(initial=0)):
            flags[firsts[extras > step] + step] |= _INNER << shift
    return flags
