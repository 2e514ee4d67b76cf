"""Invented Japanese clinical notes and name lists, written and labelled by a language model.

They hold no real patient and serve for training only. A blank line ends a note; `note_markup`
explains the brackets. An effect is linked where the note reports, diagnoses or attributes it, to
the mention of the drug that a reader would point to. A later word that it eased, and a warning of
what a patient might get, are not linked.
"""

from importlib import resources

from chemextract.document import Document
from chemextract.experiments.note_markup import parse_note

GENRES = (
    "case_abstracts",
    "case_reports",
    "discharge_summaries",
    "indications",
    "letters_and_wards",
    "progress_notes",
    "routine_entries",
    "short_entries",
)


def load_notes() -> list[Document]:
    return [
        parse_note(markup, f"{genre}-{number}")
        for genre in GENRES
        for number, markup in enumerate(_read(genre).strip().split("\n\n"), 1)
    ]


def written_names(kind: str) -> list[str]:
    """Common "disease" names, or the "drug" classes and abbreviations that no price list has."""
    return _read(f"{kind}_names").split()


def _read(stem: str) -> str:
    return resources.files(__name__).joinpath(f"{stem}.txt").read_text("utf-8")
