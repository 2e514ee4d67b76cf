"""Which mentions name the same thing."""

import functools
from collections import Counter
from dataclasses import dataclass, field

from chemextract.document import CHEMICAL, DISEASE, DRUG, Document, Mention
from chemextract.lexicon.keys import name_key
from chemextract.text.japanese import plain_form
from chemextract.text.normalise import normalise

_KINDS = {CHEMICAL: "chemical", DRUG: "chemical", DISEASE: "disease"}

# CHEMDNER's classes for "flavonoids" and for "vitamins A and E".
_NOT_ONE_COMPOUND = ("FAMILY", "MULTIPLE")
_cached_key = functools.lru_cache(maxsize=1 << 16)(name_key)

# A kind, ids, and a normalised name or "".
ConceptKey = tuple[str, tuple[str, ...], str]


@dataclass
class Concept:
    """The tally of the mentions that share a key."""

    number: int
    kind: str
    ids: tuple[str, ...]
    preferred_name: str | None = None
    spellings: Counter[str] = field(default_factory=Counter)
    # As `spellings`, but with each abbreviation counted as its long form.
    full_names: Counter[str] = field(default_factory=Counter)
    classes: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> str:
        return self.preferred_name or self.full_name

    @property
    def full_name(self) -> str:
        return commonest(self.full_names)


def commonest(counts: Counter[str]) -> str:
    """Of equals, the last in code-point order: "urea" before "Urea", whichever came first."""
    return max(counts, key=lambda name: (counts[name], name), default="")


def is_family(classes: Counter[str]) -> bool:
    """Whether most mentions are of several compounds. An abbreviation may be of either."""
    several = sum(classes[name] for name in _NOT_ONE_COMPOUND)
    return 2 * several > classes.total() - classes["ABBREVIATION"]


def kind_of(mention: Mention) -> str:
    return _KINDS.get(mention.type, "other")


def spelling_of(document: Document, mention: Mention) -> str:
    """A mention's words on one line, without the gaps of a discontinuous one."""
    if mention.fragments:
        return _one_line(" ".join(document.text[start:end] for start, end in mention.fragments))
    return _one_line(mention.text)


def full_name_of(document: Document, mention: Mention) -> str:
    """A mention's spelling or, for an abbreviation that the document defines, its long form."""
    spelling = spelling_of(document, mention)
    return _long_forms(document).get(spelling, spelling)


def tally(
    document: Document, concepts: dict[ConceptKey, Concept], by_name: bool = False
) -> list[Concept]:
    """Counts a document's mentions into `concepts`, and gives each mention's concept.

    Names that share their ids are one concept, unless `by_name` keeps them apart.
    """
    found, long_forms = [], _long_forms(document)
    for mention in document.mentions:
        kind, spelling = kind_of(mention), spelling_of(document, mention)
        name = long_forms.get(spelling, spelling)
        key = (kind, mention.ids, _cached_key(name) if by_name or not mention.ids else "")
        if key not in concepts:
            concepts[key] = Concept(len(concepts), kind, mention.ids)
        concept = concepts[key]
        if not (by_name and mention.linked_by == "salt"):
            concept.preferred_name = concept.preferred_name or mention.preferred_name
        concept.spellings[spelling] += 1
        concept.full_names[name] += 1
        concept.classes[mention.subtype or mention.type] += 1
        found.append(concept)
    return found


def _long_forms(document: Document) -> dict[str, str]:
    return {pair.short: _one_line(pair.long) for pair in document.abbreviations}


@functools.lru_cache(maxsize=1 << 16)
def _one_line(name: str) -> str:
    # A line break inside a Japanese word stands for nothing, and elsewhere for a space.
    plain = name if name.isascii() else plain_form(name)[0]
    return " ".join(normalise(plain).split())
