"""Chemicals, diseases, their ids and adverse effects, from papers, patents and clinical notes.

extractor = chemextract.load()
document = extractor("Cisplatin was given. Deafness followed.")
for document in extractor.pipe(chemextract.read("pubmed25n0001.xml.gz")): ...
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chemextract.document import Document, Mention, Relation
    from chemextract.errors import ChemextractError, InputError, UsageError
    from chemextract.formats import read, write
    from chemextract.pipeline import Extractor, load

__version__ = "0.1.0"
__all__ = [
    "ChemextractError",
    "Document",
    "Extractor",
    "InputError",
    "Mention",
    "Relation",
    "UsageError",
    "load",
    "read",
    "write",
]

# Each name is imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "document": ("Document", "Mention", "Relation"),
    "errors": ("ChemextractError", "InputError", "UsageError"),
    "formats": ("read", "write"),
    "pipeline": ("Extractor", "load"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
