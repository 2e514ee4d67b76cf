"""One row for each distinct compound in a body of documents."""

import bisect
import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from chemextract.document import DRUG, Document, Mention
from chemextract.formats.evidence import Evidence
from chemextract.jobs.documents import label_of, without_repeats
from chemextract.lexicon.keys import name_key
from chemextract.linking.structures import Structure
from chemextract.report.citation import meta_text
from chemextract.report.concepts import Concept, ConceptKey, commonest, is_family, kind_of, tally
from chemextract.report.pairs import certainty
from chemextract.report.quotes import quote_spans

FindStructures = Callable[[Sequence[tuple[str, tuple[str, ...]]]], Sequence[Structure | None]]

# A table cell or a heading is a poor example; a passage this long is most likely a sentence.
_SENTENCE = 40
KINDS = ("compound", "family", "drug")


class Source(NamedTuple):
    """A document. `number` tells apart those that share an id."""

    number: int
    id: str
    file: str


class Example(NamedTuple):
    """A sentence, in three pieces."""

    before: str
    name: str
    after: str
    source: Source

    @property
    def text(self) -> str:
        return " ".join(f"{self.before}{self.name}{self.after}".split())


@dataclass(frozen=True)
class Compound:
    """`kind` is "compound", "family", or "drug" for a medicine with no known structure."""

    key: str
    name: str
    kind: str
    chemdner_class: str
    # That of its surest mention.
    score: float
    ids: tuple[str, ...]
    structure: Structure | None
    spellings: Counter[str]
    abbreviations: Counter[str]
    # The mentions in each section of each document.
    places: dict[Source, Counter[str]]
    example: Example

    @property
    def mentions(self) -> int:
        return self.spellings.total() + self.abbreviations.total()

    @property
    def sections(self) -> list[str]:
        return list(dict.fromkeys(name for own in self.places.values() for name in own if name))


@dataclass
class _Name:
    """One name, in all its spellings, with one meaning."""

    concept: Concept
    example: Example
    places: Counter[tuple[Source, str]] = field(default_factory=Counter)
    abbreviations: set[str] = field(default_factory=set)
    structure: Structure | None = None
    score: float = 0.0


def find_compounds(
    documents: Iterable[Document], find_structures: FindStructures
) -> list[Compound]:
    """The rows by kind, those in most documents first. `find_structures` is called once."""
    names = _gather(documents)
    single = [name for name in names if not is_family(name.concept.classes)]
    found = find_structures([(name.concept.full_name, name.concept.ids) for name in single])
    for name, structure in zip(single, found, strict=True):
        name.structure = structure
    groups = _merge(names)
    uses = Counter(ids for group in groups.values() for ids in {name.concept.ids for name in group})
    compounds = [_compound(key, group, uses) for key, group in groups.items()]
    return sorted(
        compounds, key=lambda c: (KINDS.index(c.kind), -len(c.places), -c.mentions, c.key)
    )


def _gather(documents: Iterable[Document]) -> list[_Name]:
    concepts: dict[ConceptKey, Concept] = {}
    names: dict[int, _Name] = {}
    for number, whole in enumerate(without_repeats(documents)):
        mentions = tuple(m for m in whole.mentions if kind_of(m) == "chemical" and m.text.strip())
        document = replace(whole, mentions=mentions, relations=())
        source = Source(number, label_of(document), meta_text(document, "source"))
        # Most documents bring no new name, and need not be cut into sentences.
        evidence = functools.cache(functools.partial(Evidence, document))
        sections = sorted(document.sections, key=lambda section: section.start)
        starts = [section.start for section in sections]
        for mention, concept in zip(mentions, tally(document, concepts, by_name=True), strict=True):
            name = names.get(concept.number)
            if name is None:
                example = _example(document, evidence(), mention, source)
                name = names[concept.number] = _Name(concept, example)
            elif not _is_sentence(name.example):
                example = _example(document, evidence(), mention, source)
                name.example = example if _is_sentence(example) else name.example
            at = bisect.bisect(starts, mention.start) - 1
            inside = at >= 0 and mention.start < sections[at].end
            # The parts of a structured abstract are all the abstract.
            name.places[source, sections[at].name.partition(": ")[0] if inside else ""] += 1
            name.score = max(name.score, certainty(mention.score))
            if mention.subtype == "ABBREVIATION":
                name.abbreviations.add(mention.text)
    return list(names.values())


def _example(document: Document, evidence: Evidence, mention: Mention, source: Source) -> Example:
    [(start, end)] = quote_spans(evidence, [mention])
    text = document.text
    return Example(text[start : mention.start], mention.text, text[mention.end : end], source)


def _is_sentence(example: Example) -> bool:
    return len(example.before) + len(example.after) >= _SENTENCE


def _merge(names: Sequence[_Name]) -> dict[str, list[_Name]]:
    """Groups by InChIKey, else by ids, else by normalised name."""
    structures = defaultdict(set)
    for name in names:
        if name.structure and name.concept.ids:
            structures[name.concept.ids].add(name.structure.inchikey)
    groups = defaultdict(list)
    for name in names:
        concept = name.concept
        if name.structure:
            key = name.structure.inchikey
        elif len(structures[concept.ids]) == 1 and not is_family(concept.classes):
            [key] = structures[concept.ids]
        else:
            key = "|".join(concept.ids) or f"NAME:{_name_key(concept)}"
        groups[key].append(name)
    return groups


def _name_key(concept: Concept) -> str:
    key = name_key(concept.full_name) or concept.full_name
    return key.removesuffix("s") if is_family(concept.classes) and len(key) > 3 else key


def _compound(key: str, group: list[_Name], uses: Counter[tuple[str, ...]]) -> Compound:
    group.sort(key=lambda name: (-name.concept.spellings.total(), name.concept.full_name))
    classes, spellings, abbreviations = Counter[str](), Counter[str](), Counter[str]()
    places: dict[Source, Counter[str]] = defaultdict(Counter)
    for name in group:
        classes.update(name.concept.classes)
        for text, count in name.concept.spellings.items():
            is_short = text in name.abbreviations or text not in name.concept.full_names
            (abbreviations if is_short else spellings)[text] += count
        for (source, section), count in name.places.items():
            places[source][section] += count
    for text in abbreviations.keys() & spellings.keys():
        abbreviations[text] += spellings.pop(text)
    structures = [name.structure for name in group if name.structure]
    structure = min(structures, key=lambda one: one.cid is None, default=None)
    kind = "compound"
    if not structure and is_family(classes):
        kind = "family"
    elif not structure and commonest(classes) == DRUG:
        kind = "drug"
    return Compound(
        key,
        _preferred_name([name.concept for name in group], uses),
        kind,
        commonest(Counter({name: count for name, count in classes.items() if name.isupper()})),
        max(name.score for name in group),
        tuple(dict.fromkeys(one for name in group for one in name.concept.ids)),
        structure,
        spellings,
        abbreviations,
        dict(sorted(places.items())),
        max((name.example for name in group), key=_is_sentence),
    )


def _preferred_name(concepts: Sequence[Concept], uses: Counter[tuple[str, ...]]) -> str:
    """The id's name, unless the id also covers another row, as it may a salt or an isomer."""
    written = {name_key(concept.full_name) for concept in concepts}
    for concept in concepts:
        if (name := concept.preferred_name) and (
            not concept.ids or uses[concept.ids] == 1 or name_key(name) in written
        ):
            return name
    return concepts[0].full_name
