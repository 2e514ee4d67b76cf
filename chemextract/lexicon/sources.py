"""Readers of the public lexicons. `folder` is the `lexicons` folder of the data directory."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chemextract.errors import UsageError

KINDS = ("chemical", "drug", "protein", "disease", "pubchem", "chebi")

# Branches of the MeSH tree, by kind. A concept takes the first kind that any of its places has.
# "substance" is the rest of branch D: mixtures, materials, nucleic acids and drug classes.
_BRANCHES = {
    "disease": ("C", "F03"),
    "protein": ("D12.776", "D08.244", "D08.622", "D08.811", "D05.500", "D23.050", "D23.529"),
    "chemical": (
        *("D01", "D02", "D03", "D04", "D05.750", "D08.211", "D09", "D10", "D12.125"),
        *("D12.644.456", "D12.644.641", "D13.570", "D13.695"),
    ),
    "peptide": ("D12.644", "D06.472.699"),
    "substance": ("D",),
}


@dataclass(frozen=True, slots=True)
class Concept:
    """A MeSH record. `places` are a descriptor's tree numbers, or a supplement's descriptors."""

    id: str
    name: str
    synonyms: tuple[str, ...]
    places: tuple[str, ...]
    # "disease", "protein", "chemical", "peptide", "substance", or None for all else.
    kind: str | None


@dataclass(frozen=True, slots=True)
class Entry:
    """A record of another vocabulary, with the MeSH ids that it claims to equal."""

    id: str
    name: str
    synonyms: tuple[str, ...] = ()
    mesh: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Compound:
    """A PubChem record. Its first name is systematic, its second the common one."""

    cid: int
    cas: str
    formula: str
    smiles: str
    inchikey: str
    names: tuple[str, ...]


def mesh_descriptors(folder: Path) -> Iterator[Concept]:
    for id_, name, synonyms, trees, *_ in _rows(folder, "mesh_descriptors"):
        places = _split(trees)
        kinds = (k for k, roots in _BRANCHES.items() if any(p.startswith(roots) for p in places))
        yield Concept(id_, name, _split(synonyms), places, next(kinds, None))


def mesh_supplementary(folder: Path) -> Iterator[Concept]:
    """Supplementary records, each of the kind of the descriptors that it is filed under."""
    kind_of = {concept.id: concept.kind for concept in mesh_descriptors(folder)}
    for id_, name, synonyms, *_, descriptors in _rows(folder, "mesh_supplementary"):
        places = tuple(descriptors.split(","))
        kinds = [kind_of.get(place) for place in places]
        kind = next((kind for kind in _BRANCHES if kind in kinds), None)
        yield Concept(id_, name, _split(synonyms), places, kind)


def mesh(folder: Path) -> Iterator[Concept]:
    yield from mesh_descriptors(folder)
    yield from mesh_supplementary(folder)


def drugs(folder: Path) -> Iterator[Entry]:
    """Medicines with their brand names. Their MeSH id is at times that of the drug's class."""
    for mesh_id, drugbank, name, synonyms in _rows(folder, "drug_names"):
        yield Entry(drugbank, name, _split(synonyms), _split(mesh_id))


def ontology(folder: Path, name: str) -> Iterator[Entry]:
    """The terms of "chebi", "mondo" or "doid"."""
    for term in json.loads(gzip.decompress(_file(folder, f"{name}.json.gz").read_bytes())):
        yield Entry(
            term["id"],
            term["name"],
            tuple(term.get("synonyms", ())),
            tuple(ref["id"] for ref in term.get("xrefs", ()) if ref["namespace"] == "MESH"),
            tuple(term.get("relations", {}).get("is_a", ())),
        )


def pubchem(folder: Path) -> Iterator[Compound]:
    """Compounds, the well-known ones first."""
    for table in ("pubchem_small", "pubchem_large"):
        yield from map(compound_of, _rows(folder, table))


def compound_of(row: list[str]) -> Compound:
    cid, cas, formula, _, smiles, _, inchikey, *known_as = row
    return Compound(int(cid), cas, formula, smiles, inchikey, tuple(filter(None, known_as)))


def pubchem_to_mesh(folder: Path) -> Iterator[tuple[int, str]]:
    for cid, mesh_id in _rows(folder, "pubchem_to_mesh"):
        yield int(cid), mesh_id


def names(kind: str, folder: Path) -> Iterator[str]:
    """Every name of one of `KINDS`, as its source writes it, with repeats."""
    match kind:
        case "chemical":
            yield from _names(c for c in mesh(folder) if c.kind == "chemical")
            yield from names("chebi", folder)
            yield from names("pubchem", folder)
        case "drug":
            yield from _names(drugs(folder))
        case "protein":
            yield from _names(c for c in mesh(folder) if c.kind in ("protein", "peptide"))
        case "disease":
            yield from _names(c for c in mesh(folder) if c.kind == "disease")
            yield from _names(ontology(folder, "mondo"))
            yield from _names(ontology(folder, "doid"))
        case "pubchem":
            for compound in pubchem(folder):
                yield from compound.names
        case "chebi":
            yield from _names(ontology(folder, "chebi"))
        case _:
            raise UsageError(f"{kind!r} is not a kind of name; give one of: {', '.join(KINDS)}.")


def _names(records: Iterable[Concept | Entry]) -> Iterator[str]:
    for record in records:
        yield record.name
        yield from record.synonyms


def _file(folder: Path, name: str) -> Path:
    path = Path(folder) / name
    if not path.is_file():
        raise UsageError(f"{path}: this lexicon is missing; docs/data.md says where to get it.")
    return path


def _rows(folder: Path, name: str) -> Iterator[list[str]]:
    with gzip.open(_file(folder, f"{name}.tsv.gz"), "rt", encoding="utf-8") as lines:
        for line in lines:
            yield line.rstrip("\n").split("\t")


def _split(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()
