"""The shipped index: hashed names that point to MeSH concepts."""

import enum
import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from chemextract.errors import UsageError
from chemextract.lexicon.tables import KeyTable, LineTable
from chemextract.store import Model

PART = "lexicon"
# Raised whenever the files or the keys in them change.
FORMAT_VERSION = 1
CONCEPT_BITS = 19


class Source(enum.IntEnum):
    """Why a name points to a concept. The lowest wins."""

    # Annotators' settled use of a word, such as "psychosis", can differ from MeSH's.
    CONVENTION = 0
    HEADING = 1
    ADDITION = 2
    ANNOTATED = 3
    ENTRY_TERM = 4
    DRUG_LIST = 5
    OTHER_LEXICON = 6
    ANNOTATED_ONCE = 7


_BY_ANNOTATORS = (Source.CONVENTION, Source.ANNOTATED, Source.ANNOTATED_ONCE)


class Space(enum.StrEnum):
    """The first character of a key, which keeps the kinds of key apart in one table."""

    CHEMICAL = "c"
    DISEASE = "d"
    CHEMICAL_ACRONYM = "C"
    DISEASE_ACRONYM = "D"
    DISEASE_WORDS = "w"
    DRUG_SOUND = "s"
    FORMULA = "f"


class Trait(enum.IntFlag):
    """What kind of chemical a concept is."""

    # An organic medicine, and so still itself with a counter-ion added.
    MEDICINE = 1
    # A steroid, sugar, lipid or amino acid, whose "sulfate" or "acetate" is an ester.
    FORMS_ESTERS = 2
    # A heading for a family of compounds.
    FAMILY = 4


@dataclass(frozen=True, slots=True)
class Name:
    """A name on its way into the index."""

    text: str
    space: Space
    concept: int
    source: Source


@dataclass(frozen=True, slots=True)
class Hit:
    """The concepts that a name stands for, by number, and the step that found them."""

    concepts: tuple[int, ...]
    method: str


class Index:
    """`without` hides concepts, to measure what becomes of a name that the index lacks."""

    def __init__(self, files: Mapping[str, Any], without: frozenset[int] = frozenset()) -> None:
        self.files, self.without = files, without
        self._names = KeyTable(files["names.bin"])
        self._concepts = LineTable(files["concepts.bin"])
        self._traits = np.frombuffer(files["traits.bin"], np.uint8).data
        self.describe = functools.lru_cache(maxsize=1 << 14)(self._describe)

    @classmethod
    def load(cls, model: Model) -> "Index":
        check_version(model)
        files = ("names.bin", "concepts.bin", "traits.bin")
        return cls({file: model.read(PART, file) for file in files})

    def numbers(self) -> dict[str, int]:
        """Every concept's number, by bare MeSH id."""
        return {line.partition("\t")[0]: number for number, line in enumerate(self._concepts)}

    def get(self, space: Space, key: str, worst: Source = Source.ANNOTATED_ONCE) -> tuple[int, ...]:
        """The key's concept. Only annotators give a name several at once."""
        found = self._claims(space, key)
        if not found or found[0][0] > worst:
            return ()
        best = tuple(concept for source, concept in found if source == found[0][0])
        if len(best) == 1 or found[0][0] in _BY_ANNOTATORS:
            return best
        return ()

    def heading(self, space: Space, key: str) -> tuple[int, ...]:
        """The concept whose own name this is."""
        return tuple(c for source, c in self._claims(space, key) if source == Source.HEADING)[:1]

    def _claims(self, space: Space, key: str) -> list[tuple[int, int]]:
        found = [divmod(value, 1 << CONCEPT_BITS) for value in self._names.get(space + key)]
        return [pair for pair in found if pair[1] not in self.without] if self.without else found

    def has(self, concept: int, trait: Trait) -> bool:
        return bool(self._traits[concept] & trait.value)

    def _describe(self, concept: int) -> tuple[str, str]:
        """A concept's id and preferred name."""
        identifier, _, name = self._concepts[concept].partition("\t")
        return f"MESH:{identifier}", name


def check_version(model: Model) -> None:
    if (version := model.read(PART, "index.json").get("format_version")) != FORMAT_VERSION:
        raise UsageError(
            f"{model.folder / PART}: this index has format {version}, but this chemextract reads "
            f"{FORMAT_VERSION}; rebuild it with launch/rebuild_lexicon.sh."
        )
