"""Ties the names in other chemical lexicons to MeSH's concepts."""

import collections
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from chemextract.lexicon import sources
from chemextract.lexicon.keys import fold, name_key
from chemextract.linking import packaged_compounds
from chemextract.linking.chemicals import is_acronym, without_salt
from chemextract.linking.formulas import COMMON, written_formulas
from chemextract.linking.index import Name, Source, Space

# Vendors' and registries' numbers, and names with a source's tag: no paper uses them.
_CATALOGUE = re.compile(
    r"(?!\d{2,7}-\d\d-\d\Z)(?:[a-z_ :-]*(?:\d{7,}|\d+-\d+-[\d-]+)[a-z]?\d*|\w+_\w+|.*[,-]"
    r"|(?:unii|einecs|ac1|ctk|inchi|brn|ccris|hsdb|ai3|caswell|epa |fema|rcra|wln|chebi|s?chembl"
    r"|hms|bidd|dsstox|tox21|molport|ncgc|stk|stl|bbl|sbb|kb-|ak-?\d|db-\d|anw-|ksc|acmc"
    r"|ag-[a-l]-|r?tr-\d|aj-|st\d{5}).*"
    r"|.*[\[(](?:[a-z-]*inn[a-z:-]*|usan.*|[6-9]ci.*|czech|french|german|jan.*|tn|usp.*|van)[\])]"
    r")\Z"
)
_CAS_NUMBER = re.compile(r"\d+-\d\d-\d")
_MACHINE_MADE = re.compile(r"(?:oxid|az|chlor|fluor|brom|iod)anyl")
_RADICAL = re.compile(r"\[(?:CH[23]?|PH2?)\]|.\[C\]|\[C\].")
_CHEMICAL_LOOKING = re.compile(
    r"[\d(,]|(?:[aeiouy]ne|ole?|[ai]te|ide|acid|yl|ose|hyde|ether|ester|rile|salt|ium|mycin|cillin)\b"
)


def trusted_names(records: Sequence[tuple[str, Sequence[str]]], leading: int) -> list[list[str]]:
    """Each record's names, less those that depositors may have put under the wrong record.

    A record is its identity and its names, of which the `leading` first are its own. A name that
    records of several identities list stays only with one that has it among those.
    """
    keyed = [
        [(name_key(name), name) for name in names if not _CATALOGUE.match(name)]
        for _, names in records
    ]
    first_seen: dict[str, str] = {}
    contested: set[str] = set()
    for (identity, _), pairs in zip(records, keyed, strict=True):
        contested.update(
            key for key, _ in pairs if first_seen.setdefault(key, identity) != identity
        )
    return [
        [name for rank, (key, name) in enumerate(pairs) if rank < leading or key not in contested]
        for pairs in keyed
    ]


def is_family(concept: sources.Concept) -> bool:
    """MeSH names families and classes of drugs in the plural."""
    return concept.id[0] == "D" and bool(re.search(r"(?<![us])s(?:,|\Z)", concept.name))


def read_compounds(folder: Path) -> list[sources.Compound]:
    """PubChem's compounds, once each, with their trusted names and CAS number."""
    records = [*packaged_compounds.common_compounds(), *sources.pubchem(folder)]
    unique = {compound.inchikey: compound for compound in reversed(records)}
    compounds = [compound for compound in unique.values() if _is_substance(compound)]
    trusted = trusted_names([(c.inchikey[:14], (*c.names, c.cas)) for c in compounds], leading=3)
    return [
        sources.Compound(c.cid, c.cas, c.formula, c.smiles, c.inchikey, _without_brands(c, names))
        for c, names in zip(compounds, trusted, strict=True)
    ]


def _is_substance(compound: sources.Compound) -> bool:
    """PubChem calls the hexyl radical "hexane"."""
    return bool(compound.smiles and compound.inchikey) and not _RADICAL.search(compound.smiles)


def _without_brands(compound: sources.Compound, names: Sequence[str]) -> tuple[str, ...]:
    """PubChem lists a mixture's names under each part: "percocet" under paracetamol, and
    "stainless steel" under iron."""
    is_element = re.fullmatch(r"[A-Z][a-z]?", compound.formula)
    further = _CAS_NUMBER.fullmatch if is_element else _CHEMICAL_LOOKING.search
    return (*names[:3], *filter(further, names[3:]))


def is_written(name: str) -> bool:
    """Whether people write a name so. PubChem's first one has "oxidanyl" for hydroxy."""
    return not _MACHINE_MADE.search(name)


def other_names(
    folder: Path, concepts: Sequence[sources.Concept], compounds: Sequence[sources.Compound]
) -> Iterator[Name]:
    """Brand names, PubChem's synonyms and formulas, bases of salts, and singulars of families."""
    chemical = [(at, concept) for at, concept in enumerate(concepts) if concept.kind != "disease"]
    known = {name_key(concept.name): at for at, concept in reversed(chemical)}
    for at, concept in chemical:
        for synonym in concept.synonyms:
            if not is_acronym(synonym):
                known.setdefault(name_key(synonym), at)
    drugs = list(sources.drugs(folder))
    drug_keys = {name_key(drug.name) for drug in drugs}
    for at, concept in chemical:
        # MeSH files quetiapine under "Quetiapine Fumarate".
        base = without_salt(fold(concept.name)) if " " in concept.name else None
        if base and name_key(base) in drug_keys and known.setdefault(name_key(base), at) == at:
            yield Name(base, Space.CHEMICAL, at, Source.DRUG_LIST)
    for formula, name in COMMON.items():
        if (known_as := known.get(name_key(name))) is not None:
            yield Name(formula, Space.FORMULA, known_as, Source.ADDITION)
    yield from _drug_names(drugs, known, concepts)
    yield from _pubchem_names(folder, compounds, known, {c.id: at for at, c in chemical})
    single = drug_keys | {name_key(name) for compound in compounds for name in compound.names[:3]}
    for at, concept in chemical:
        for name in (concept.name, *concept.synonyms) if concept.id[0] == "D" else ():
            # A flavonoid is one of the Flavonoids, but morphine is not "Morphines".
            if name.endswith("s") and name_key(name[:-1]) not in single:
                yield Name(name[:-1], Space.CHEMICAL, at, Source.OTHER_LEXICON)


def _drug_names(
    drugs: Sequence[sources.Entry], known: Mapping[str, int], concepts: Sequence[sources.Concept]
) -> Iterator[Name]:
    """The list's own MeSH id is often a class's, so a drug is identified by its names."""
    trusted = trusted_names(
        [(d.name.split()[0].lower(), (d.name, *d.synonyms)) for d in drugs], leading=1
    )
    for drug, names in zip(drugs, trusted, strict=True):
        concept = known.get(name_key(drug.name), known.get(name_key(drug.name + "s")))
        if concept is None:
            named = {known.get(name_key(name)) for name in names if len(name) > 5} - {None}
            concept = named.pop() if len(named) == 1 else None
            if concept is not None and is_family(concepts[concept]):
                continue
        if concept is not None:
            yield from (Name(name, Space.CHEMICAL, concept, Source.DRUG_LIST) for name in names)


def _pubchem_names(
    folder: Path,
    compounds: Sequence[sources.Compound],
    known: Mapping[str, int],
    numbers: Mapping[str, int],
) -> Iterator[Name]:
    stated = collections.defaultdict(list)
    for cid, mesh_id in sources.pubchem_to_mesh(folder):
        if mesh_id in numbers:
            stated[cid].append(numbers[mesh_id])
    tied = {}
    for at, compound in enumerate(compounds):
        named = [known.get(name_key(name)) for name in compound.names[:3]]
        agreed = [concept for concept in named if concept in stated[compound.cid]]
        choices = [*agreed, *named[:2], *stated[compound.cid]]
        if (concept := next((one for one in choices if one is not None), None)) is not None:
            tied[at] = concept
            for name in filter(is_written, compound.names):
                yield Name(name, Space.CHEMICAL, concept, Source.OTHER_LEXICON)
    for formula, at in written_formulas(compounds):
        if at in tied:
            yield Name(formula, Space.FORMULA, tied[at], Source.OTHER_LEXICON)
