"""Compiles the structure tables from PubChem's records."""

import collections
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from chemextract.lexicon import sources
from chemextract.lexicon.keys import fold, name_key
from chemextract.lexicon.tables import KeyTable, LineTable
from chemextract.linking import packaged_compounds
from chemextract.linking.chemical_names import is_family, is_written
from chemextract.linking.chemicals import without_salt
from chemextract.linking.formulas import ELEMENT_NAMES, written_formulas
from chemextract.linking.structures import FORMULA, INCHIKEY, MESH_ID, NAME

# PubChem's names have lost their case, without which a few letters could be anything.
_SHORTEST_SYNONYM = 5
_ELEMENT = re.compile(r"[A-Z][a-z]?\d*")


def structure_files(
    folder: Path, concepts: Sequence[sources.Concept], compounds: Sequence[sources.Compound]
) -> dict[str, bytes]:
    compounds = _with_medicines(compounds, packaged_compounds.medicines(folder, concepts))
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


def _with_medicines(
    compounds: Sequence[sources.Compound], medicines: Iterable[sources.Compound]
) -> list[sources.Compound]:
    """Adds the medicines that no compound is named after."""
    named = {name_key(name) for compound in compounds for name in compound.names[:3]}
    by_key = {compound.inchikey: compound for compound in compounds}
    for drug in medicines:
        if drug.inchikey and name_key(drug.names[0]) not in named:
            same = by_key.get(drug.inchikey)
            by_key[drug.inchikey] = replace(same, names=drug.names + same.names) if same else drug
    return list(by_key.values())


def _rows_by_name(compounds: Sequence[sources.Compound]) -> dict[str, int]:
    """A name goes to the compound that lists it earliest, and then to the oldest record."""
    claims: dict[str, tuple[int, float, int]] = {}
    for row, compound in enumerate(compounds):
        for rank, name in enumerate(compound.names):
            if name in ELEMENT_NAMES and not _ELEMENT.fullmatch(compound.formula):
                continue
            if len(name) >= (3 if rank < 2 else _SHORTEST_SYNONYM) and is_written(name):
                key, claim = (
                    name_key(name),
                    (max(rank, 1), compound.cid if compound.cid > 0 else math.inf, row),
                )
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
    headings = {name_key(concept.name) for concept in concepts}
    for concept in concepts:
        if concept.kind == "disease" or is_family(concept) or fold(concept.name)[:4] == "poly":
            continue
        row = by_name.get(name_key(concept.name))
        # "Quetiapine Fumarate" is the heading for quetiapine in any form.
        base = without_salt(fold(concept.name))
        if row is None and base and base not in ELEMENT_NAMES and name_key(base) not in headings:
            row = by_name.get(name_key(base))
        if row is None and len(stated.get(concept.id, ())) == 1:
            row = stated[concept.id][0]
            # PubChem files iron under "Stainless Steel".
            if row is not None and _ELEMENT.fullmatch(compounds[row].formula):
                continue
        if row is not None:
            yield MESH_ID + concept.id, row
