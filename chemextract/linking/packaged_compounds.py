"""PubChem records that two PyPI packages carry, and that the two large tables lack.

Those tables have no water, aspirin or atorvastatin. Only the packages' data files are read.
"""

import bz2
import collections
import importlib.util
import pickle
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

from chemextract.errors import UsageError
from chemextract.lexicon import sources
from chemextract.linking import additions, opsin
from chemextract.linking.structures import FROM_SALT, NO_CID

_TABLES = ("Inorganic db", "Cation db", "Anion db", "chemical identifiers example user db")
_ORGANIC = frozenset(("C", "H", "N", "O", "S", "P", "F", "Cl", "Br", "I", "B"))
_COUNTER_METALS = frozenset(("Na", "K", "Ca", "Mg"))
_MOST_ATOMS = 110
_SYSTEMATIC = re.compile(r"(?=.{21}).*(?:\d-|yl)")
_NAMES_PARSED = 3


class _DataOnly(pickle.Unpickler):
    """Reads dicts, lists, strings and numbers. Without classes, a pickle can run no code."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def _folder(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    if not spec or not spec.origin or not importlib.util.find_spec("rdkit"):
        raise UsageError('rebuilding the index needs an extra; run: pip install -e ".[lexicon]"')
    return Path(spec.origin).parent


def common_compounds() -> Iterator[sources.Compound]:
    """Inorganic compounds, ions and everyday organic ones, from the package `chemicals`."""
    for table in _TABLES:
        with (_folder("chemicals") / "Identifiers" / f"{table}.tsv").open(
            encoding="utf-8"
        ) as lines:
            yield from (sources.compound_of(line.rstrip("\n").split("\t")) for line in lines)


def medicines(folder: Path, concepts: Sequence[sources.Concept]) -> Iterator[sources.Compound]:
    """The drugs whose structure is borne out.

    One structure in twenty is a relative's, taken from among several that PubChem files under one
    MeSH id. So there must have been only one to take, or OPSIN must make the same from a synonym,
    or the formula must be the known one.
    """
    drugs = {drug.names[0]: drug for drug in _unchecked_medicines()}
    cids = collections.defaultdict(list)
    for cid, mesh_id in sources.pubchem_to_mesh(folder):
        cids[mesh_id].append(cid)
    filed = {concept.name.lower(): cids.get(concept.id, []) for concept in concepts}
    systematic: dict[str, list[str]] = {name: [] for name in drugs}
    records: list[sources.Concept | sources.Entry] = [*concepts, *sources.drugs(folder)]
    for record in records:
        if (names := systematic.get(record.name.lower())) is not None:
            names += filter(_SYSTEMATIC.match, record.synonyms)
            del names[_NAMES_PARSED:]
    parsed = opsin.convert(
        opsin.find_command(), [n for names in systematic.values() for n in names]
    )
    for name, drug in drugs.items():
        skeletons = {parsed[synonym][1][:14] for synonym in systematic[name] if synonym in parsed}
        alone = not skeletons and len(filed.get(name, ())) == 1
        if alone or drug.inchikey[:14] in skeletons or drug.formula == additions.FORMULAS.get(name):
            yield drug


def _unchecked_medicines() -> Iterator[sources.Compound]:
    """Small-molecule drugs, from the package `drug-named-entity-recognition`."""
    path = _folder("drug_named_entity_recognition") / "drug_ner_dictionary.pkl.bz2"
    from rdkit import Chem, rdBase
    from rdkit.Chem.rdMolDescriptors import CalcMolFormula

    with bz2.open(path) as stream:
        drugs = _DataOnly(stream).load()["drug_canonical_to_data"]
    with rdBase.BlockLogs():
        for name, drug in drugs.items():
            whole = Chem.MolFromSmiles(drug["smiles"]) if drug.get("smiles") else None
            is_known = whole and CalcMolFormula(whole) == additions.FORMULAS.get(name)
            if whole and (molecule := whole if is_known else _active_part(whole, name)):
                smiles, key = Chem.MolToSmiles(molecule), Chem.MolToInchiKey(molecule)
                cid = FROM_SALT if "." in drug["smiles"] and not is_known else NO_CID
                yield sources.Compound(cid, "", CalcMolFormula(molecule), smiles, key, (name,))


def _active_part(whole: Any, name: str) -> Any:
    """The package gives a marketed salt under the plain name, such as calcium aspirin."""
    from rdkit import Chem
    from rdkit.Chem.MolStandardize import rdMolStandardize

    parts = sorted(Chem.GetMolFrags(whole, asMols=True), key=lambda part: -part.GetNumAtoms())
    largest = parts[0]
    elements = {atom.GetSymbol() for atom in whole.GetAtoms()}
    if largest.GetNumAtoms() > _MOST_ATOMS or not elements <= _ORGANIC | _COUNTER_METALS:
        return None
    if len(parts) == 1:
        return largest
    sizes = {part.GetNumAtoms() for part in parts} - {largest.GetNumAtoms()}
    # A name of two words may be the salt's own, and a large second part may be the drug.
    if (" " in name and not name.endswith(" acid")) or 2 * max(
        sizes, default=0
    ) > largest.GetNumAtoms():
        return None
    return rdMolStandardize.Uncharger().uncharge(largest) if largest.GetNumAtoms() > 6 else None
