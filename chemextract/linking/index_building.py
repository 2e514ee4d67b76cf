"""Compiles the index from the public lexicons and from corpora."""

import collections
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chemextract.document import DISEASE, Document
from chemextract.lexicon import sources
from chemextract.lexicon.keys import fold, name_key, plain
from chemextract.lexicon.tables import KeyTable, LineTable
from chemextract.linking import additions, chemical_names, chemicals
from chemextract.linking.index import CONCEPT_BITS, FORMAT_VERSION, Name, Source, Space, Trait
from chemextract.linking.words import words_key
from chemextract.text.abbreviations import find_abbreviations

# Records for one species' gene product, which no text calls by such a name.
_GENE_PRODUCT = re.compile(r"protein\b.*, [A-Za-z]|, (?:human|mouse|rat)\Z|microRNA")
_ESTER_FORMERS = ("D04.210.500", "D09", "D10", "D12.125", "D13", "D02.033")
_ELEMENTS_AND_IONS = ("D01.268", "D01.248")
_AMINOGLYCOSIDES = "D09.408.051"
_FEWEST_USES, _LEAST_SHARE = 2, 0.7


@dataclass(frozen=True)
class Lexicons:
    """The concepts, numbered by position, and all that the public lexicons call them."""

    concepts: Sequence[sources.Concept]
    numbers: Mapping[str, int]
    names: Sequence[Name]
    traits: bytes
    compounds: Sequence[sources.Compound]


def read_lexicons(folder: Path) -> Lexicons:
    concepts = [
        concept
        for concept in sources.mesh(folder)
        if concept.kind and not (concept.id[0] == "C" and _GENE_PRODUCT.search(concept.name))
    ]
    # Relatives lie together, so their names deflate well.
    concepts.sort(key=lambda concept: (concept.id[0] != "D", concept.places, concept.name))
    numbers = {concept.id: number for number, concept in enumerate(concepts)}
    names = [
        Name(text, Space.DISEASE if concept.kind == "disease" else Space.CHEMICAL, number, source)
        for number, concept in enumerate(concepts)
        for source, texts in (
            (Source.HEADING, [concept.name]),
            (Source.ENTRY_TERM, concept.synonyms),
        )
        for text in texts
    ]
    names += _additions(concepts)
    compounds = chemical_names.read_compounds(folder)
    names += chemical_names.other_names(folder, concepts, compounds)
    for ontology in ("mondo", "doid"):
        for term in sources.ontology(folder, ontology):
            if len(term.mesh) == 1 and (concept := numbers.get(term.mesh[0])) is not None:
                texts = (term.name, *term.synonyms)
                names += [Name(one, Space.DISEASE, concept, Source.OTHER_LEXICON) for one in texts]
    drugs = {name.concept for name in names if name.source == Source.DRUG_LIST}
    return Lexicons(concepts, numbers, names, _traits(concepts, drugs), compounds)


def _additions(concepts: Sequence[sources.Concept]) -> Iterator[Name]:
    headings = {concept.name: number for number, concept in enumerate(concepts)}
    for space, table in (Space.CHEMICAL, additions.CHEMICALS), (Space.DISEASE, additions.DISEASES):
        for heading, names in table.items():
            yield from (Name(n, space, headings[heading], Source.ADDITION) for n in names)


def _traits(concepts: Sequence[sources.Concept], drugs: set[int]) -> bytes:
    trees = {concept.id: concept.places for concept in concepts if concept.id[0] == "D"}
    traits = bytearray(Trait.FAMILY * chemical_names.is_family(concept) for concept in concepts)
    for number in drugs:
        concept = concepts[number]
        places = trees.get(concept.id) or [t for p in concept.places for t in trees.get(p, ())]
        organic = not all(place.startswith(("D01", "D27")) for place in places)
        if organic and not any(p.startswith(_ELEMENTS_AND_IONS) for p in places):
            traits[number] |= Trait.MEDICINE
        if any(p.startswith(_ESTER_FORMERS) and not p.startswith(_AMINOGLYCOSIDES) for p in places):
            traits[number] |= Trait.FORMS_ESTERS
    return bytes(traits)


Entry = tuple[str, int]


def _entry(space: Space, key: str, source: Source, concept: int) -> Entry:
    return space + key, source << CONCEPT_BITS | concept


def lexicon_entries(lexicons: Lexicons) -> list[Entry]:
    """Each key with all the concepts that claim it, so that a contested name can be refused."""
    best: dict[tuple[Space, str, int], Source] = {}
    for name in lexicons.names:
        for space, key, source in _keys(name, lexicons):
            place = space, key, name.concept
            if key and best.setdefault(place, source) > source:
                best[place] = source
    return [_entry(space, key, source, concept) for (space, key, concept), source in best.items()]


def _keys(name: Name, lexicons: Lexicons) -> Iterator[tuple[Space, str, Source]]:
    text, source = name.text, name.source
    if name.space == Space.FORMULA:
        yield name.space, text, source
        return
    is_descriptor = lexicons.concepts[name.concept].id[0] == "D"
    # A few letters stand for many things, and most lexicons list whichever they came across.
    if (
        source > Source.ADDITION
        and len(text) <= 5
        and (chemicals.is_acronym(text) or len(text) <= 4)
        and not (is_descriptor and source == Source.ENTRY_TERM)
    ):
        return
    if name.space == Space.DISEASE:
        yield Space.DISEASE, name_key(text), source
        yield Space.DISEASE_WORDS, words_key(text), source
        return
    yield Space.CHEMICAL, name_key(text), source
    if source <= Source.DRUG_LIST and lexicons.traits[name.concept] & Trait.MEDICINE:
        word = fold(plain(text))
        if chemicals.could_be_misspelt(word):
            yield Space.DRUG_SOUND, chemicals.sound_key(word), source
            if source == Source.HEADING and is_descriptor:
                for slip in chemicals.slips(chemicals.sound_key(word)):
                    yield Space.DRUG_SOUND, slip, Source.ENTRY_TERM


@dataclass(frozen=True, slots=True)
class Annotation:
    """A name that annotators linked in one document, with any abbreviation spelled out."""

    document: int
    text: str
    is_disease: bool
    concepts: tuple[int, ...]


def annotations(documents: Iterable[Document], numbers: Mapping[str, int]) -> list[Annotation]:
    """`numbers` is keyed by bare MeSH id. Mentions with any other id are left out."""
    found = []
    for at, document in enumerate(documents):
        long_forms = {pair.short: pair.long for pair in find_abbreviations(document.text)}
        for mention in document.mentions:
            ids = {identifier.removeprefix("MESH:") for identifier in mention.ids}
            if ids and all(identifier in numbers for identifier in ids):
                concepts = tuple(sorted({numbers[identifier] for identifier in ids}))
                long = long_forms.get(mention.text, "")
                for text in {mention.text, long if mention.text.isupper() else ""} - {""}:
                    if text.lower() not in additions.MISLABELLED:
                        found.append(Annotation(at, text, mention.type == DISEASE, concepts))
    return sorted(set(found), key=lambda one: (one.document, one.text, one.concepts))


def annotated_entries(annotated: Iterable[Annotation]) -> list[Entry]:
    """Each annotated name with the concepts that most documents gave it."""
    votes: dict[tuple[Space, str], collections.Counter] = collections.defaultdict(
        collections.Counter
    )
    for one in annotated:
        if chemicals.is_acronym(one.text):
            continue
        votes[Space.DISEASE if one.is_disease else Space.CHEMICAL, name_key(one.text)][
            one.concepts
        ] += 1
        if one.is_disease:
            votes[Space.DISEASE_WORDS, words_key(one.text)][one.concepts] += 1
    return [
        _entry(space, key, _trust(space, count), concept)
        for (space, key), counts in votes.items()
        for concepts, count in counts.most_common(1)
        for concept in concepts
        if key
    ]


def _trust(space: Space, documents: int) -> Source:
    """A chemical's name means what MeSH says today; a disease's is more a matter of use."""
    if space == Space.CHEMICAL:
        return Source.ANNOTATED if documents > 1 else Source.ANNOTATED_ONCE
    return Source.CONVENTION if documents > 1 else Source.ANNOTATED


def acronym_entries(uses: Iterable[tuple[str, bool, tuple[int, ...]]]) -> list[Entry]:
    """The acronyms that mean one thing in most of the documents that use them.

    A use is an acronym, whether it names a disease, and its concepts, which are none if unknown.
    """
    votes: dict[str, collections.Counter] = collections.defaultdict(collections.Counter)
    for acronym, is_disease, concepts in uses:
        votes[chemicals.acronym_key(acronym)][is_disease, concepts] += 1
    entries = []
    for key, counts in votes.items():
        for is_disease, space in (False, Space.CHEMICAL_ACRONYM), (True, Space.DISEASE_ACRONYM):
            meanings = collections.Counter(
                {c: n for (d, c), n in counts.items() if d == is_disease and c}
            )
            for concepts, count in meanings.most_common(1):
                if count >= _FEWEST_USES and count >= _LEAST_SHARE * meanings.total():
                    entries += [_entry(space, key, Source.ANNOTATED, c) for c in concepts]
    return entries


def index_files(lexicons: Lexicons, entries: Iterable[Entry]) -> dict[str, Any]:
    return {
        "index.json": {"format_version": FORMAT_VERSION},
        "names.bin": KeyTable.pack(entries),
        "concepts.bin": LineTable.pack([f"{c.id}\t{c.name}" for c in lexicons.concepts]),
        "traits.bin": lexicons.traits,
    }
