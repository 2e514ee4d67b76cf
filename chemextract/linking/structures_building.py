"""Compiles the structure tables from PubChem's records."""

import collections
from collections.abc import Iterator, Sequence
from pathlib import Path

from chemextract.lexicon import sources
from chemextract.lexicon.keys import name_key
from chemextract.lexicon.tables import KeyTable, LineTable
from chemextract.linking.chemical_names import is_family
from chemextract.linking.formulas import written_formulas
from chemextract.linking.structures import FORMULA, INCHIKEY, MESH_ID, NAME

# PubChem's names have lost their case, without which a few letters could be anything.
_SHORTEST_SYNONYM = 5


def structure_files(
    folder: Path, concepts: Sequence[sources.Concept], compounds: Sequence[sources.Compound]
) -> dict[str, bytes]:
    # Like structures lie together, so they deflate well.
    compounds = sorted(compounds, key=lambda compound: compound.smiles)
    by_name = _rows_by_name(compounds)
    keys = [(NAME + key, row) for key, row in by_name.items()]
    keys += [(INCHIKEY + compound.inchikey, row) for row, compound in enumerate(compounds)]
    keys += [(FORMULA + formula, row) for formula, row in written_formulas(compounds)]
    keys += _mesh_keys(folder, concepts, compounds, by_name)
    return {
        "structure_keys.bin": KeyTable.pack(keys),
        "structures.bin": LineTable.pack([f"{c.cid}\t{c.inchikey}\t{c.smiles}" for c in compounds]),
    }


def _rows_by_name(compounds: Sequence[sources.Compound]) -> dict[str, int]:
    """A name goes to the compound that lists it earliest, and then to the oldest record."""
    claims: dict[str, tuple[int, int, int]] = {}
    for row, compound in enumerate(compounds):
        for rank, name in enumerate(compound.names):
            if len(name) >= _SHORTEST_SYNONYM or (rank < 2 and len(name) > 2):
                key, claim = name_key(name), (max(rank, 1), compound.cid, row)
                claims[key] = min(claim, claims.get(key, claim))
    return {key: row for key, (*_, row) in claims.items() if key}


def _mesh_keys(
    folder: Path,
    concepts: Sequence[sources.Concept],
    compounds: Sequence[sources.Compound],
    by_name: dict[str, int],
) -> Iterator[tuple[str, int]]:
    """The compound that has the heading's name, or else the only one that PubChem files there."""
    row_of = {compound.cid: row for row, compound in enumerate(compounds)}
    stated = collections.defaultdict(list)
    for cid, mesh_id in sources.pubchem_to_mesh(folder):
        stated[mesh_id].append(row_of.get(cid))
    for concept in concepts:
        if concept.kind == "disease" or is_family(concept):
            continue
        row = by_name.get(name_key(concept.name))
        if row is None and len(stated.get(concept.id, ())) == 1:
            row = stated[concept.id][0]
        if row is not None:
            yield MESH_ID + concept.id, row
