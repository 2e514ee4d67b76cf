"""What is known of concepts apart from the text: which is a kind of which, and hashed identity."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chemextract.relations.batch import Batch, Key
from chemextract.relations.tokens import Hashes, Indices

ANCESTORS = 10


def hash_keys(keys: Sequence[Key]) -> Hashes:
    names = (key if isinstance(key, str) else "|".join(key) for key in keys)
    return np.array([zlib.crc32(name.encode(errors="replace")) for name in names], np.uint32)


@dataclass(frozen=True)
class Hierarchy:
    """Sorted hashes of ids, and for each the rows of its nearest ancestors. Row 0 is no concept."""

    ids: Hashes
    ancestors: NDArray[np.unsignedinteger]

    @classmethod
    def from_tree_numbers(cls, places: Mapping[str, Sequence[str]]) -> "Hierarchy":
        """From each id's MeSH tree numbers, such as C12.777.419."""
        hashes = dict(zip(places, hash_keys(list(places)).tolist(), strict=True))
        ids = sorted(places, key=hashes.__getitem__)
        row_at = {place: row for row, id_ in enumerate(ids, 1) for place in places[id_]}
        ancestors = np.zeros((len(ids) + 1, ANCESTORS), np.min_scalar_type(len(ids)))
        for row, id_ in enumerate(ids, 1):
            above = (p.rsplit(".", up)[0] for up in range(1, ANCESTORS) for p in places[id_])
            rows = [r for r in dict.fromkeys(map(row_at.get, above)) if r and r != row][:ANCESTORS]
            ancestors[row, : len(rows)] = rows
        return cls(np.array([0, *map(hashes.get, ids)], np.uint32), ancestors)

    def ancestors_of(self, ids: Hashes) -> Hashes:
        """As [ancestors, ids], nearest first and filled up with 0."""
        rows = np.searchsorted(self.ids, ids, side="right") - 1
        return self.ids[self.ancestors[rows * (self.ids[rows] == ids)].T]


@dataclass(frozen=True)
class Concepts:
    """An entry for each concept of a batch."""

    hashes: Hashes
    ancestors: Hashes
    documents: Indices
    is_drug: NDArray[np.bool_]
    # Concepts of one document of which the first is a kind of the second.
    narrower: Indices
    broader: Indices


def find_concepts(batch: Batch, hierarchy: Hierarchy) -> Concepts:
    hashes = hash_keys(batch.keys)
    ancestors = hierarchy.ancestors_of(hashes)
    documents, is_drug = np.zeros(len(hashes), np.int64), np.zeros(len(hashes), bool)
    documents[batch.concepts], is_drug[batch.concepts] = batch.documents, batch.is_drug
    homes = (2 * documents + is_drug) << 32
    steps, narrower = np.nonzero(ancestors)
    broader, found = look_up(homes + hashes, homes[narrower] + ancestors[steps, narrower])
    return Concepts(hashes, ancestors, documents, is_drug, narrower[found], broader[found])


def look_up(codes: Indices, wanted: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    """Where in `codes` each wanted code stands, and whether it is there at all."""
    order = np.argsort(codes, kind="stable")
    places = order.take(np.searchsorted(codes[order], wanted), mode="clip")
    return places, codes[places] == wanted
