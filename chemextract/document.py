"""The frozen data types. Offsets are code points in a document's untouched text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Span = tuple[int, int]

CHEMICAL = "Chemical"
DRUG = "Drug"
DISEASE = "Disease"
ADVERSE_EFFECT = "AdverseEffect"


@dataclass(frozen=True, slots=True)
class Mention:
    """A name in the text. `text` is always `document.text[start:end]`."""

    start: int
    end: int
    text: str
    type: str
    score: float | None = None
    ids: tuple[str, ...] = ()
    subtype: str | None = None
    # The pieces of a discontinuous mention; `start` and `end` enclose them all.
    fragments: tuple[Span, ...] = ()
    # "denied", "suspected" or "historical".
    assertion: str | None = None
    preferred_name: str | None = None
    linked_by: str | None = None


@dataclass(frozen=True, slots=True)
class Relation:
    """A link between two mentions, by their index in `Document.mentions`."""

    type: str
    drug: int
    effect: int
    score: float | None = None
    sentence_distance: int | None = None


@dataclass(frozen=True, slots=True)
class ConceptRelation:
    """A link between two ids that holds for the document as a whole."""

    type: str
    drug: str
    effect: str
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Section:
    """A named stretch of the text. No sentence, and so no mention, crosses its edges."""

    name: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Abbreviation:
    """A short form and the long form that defines it, as in "valproic acid (VPA)"."""

    short: str
    long: str
    short_span: Span
    long_span: Span


@dataclass(frozen=True, slots=True)
class ModelStamp:
    """Which model produced a document's results."""

    name: str
    hash: str


@dataclass(frozen=True, slots=True)
class Document:
    """A text and what is known about it."""

    text: str
    id: str = ""
    mentions: tuple[Mention, ...] = ()
    relations: tuple[Relation, ...] = ()
    meta: Mapping[str, Any] = field(default_factory=dict)
    sections: tuple[Section, ...] = ()
    abbreviations: tuple[Abbreviation, ...] = ()
    concept_relations: tuple[ConceptRelation, ...] = ()
    model: ModelStamp | None = None

    def _repr_html_(self) -> str:
        # Notebooks look for this method on the value itself, hence the one upward import.
        from chemextract.report.notebook import notebook_html

        return notebook_html(self)
