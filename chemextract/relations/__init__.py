"""Which drug caused which adverse effect, among the mentions that a document already has."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.store import Model, save_part

__all__ = ["RelationModel", "load", "save"]

# Weights mean nothing under other features, so any change to those must raise this.
FORMAT_VERSION = 1


class RelationModel(Protocol):
    @property
    def threshold(self) -> float: ...

    def relate(
        self, documents: Sequence[Document], threshold: float | None = None
    ) -> list[Document]:
        """The documents with the relations found in place of any that they had."""

    def files(self) -> dict[str, Any]:
        """The content of each file of the model's part."""


def save(model: RelationModel, folder: Path, language: str) -> None:
    files = model.files()
    files["settings.json"] |= {"format_version": FORMAT_VERSION}
    save_part(folder, "relations", language, files, compress=True)


def load(model: Model) -> RelationModel:
    settings = model.read("relations", "settings.json")
    if settings.get("format_version") != FORMAT_VERSION:
        raise UsageError(
            f"{model.folder}: this relation model was made by another version of chemextract; "
            "train it again."
        )
    if settings["method"] == "pairs":
        from chemextract.relations.pair_model import PairModel

        return PairModel.load(model, settings)
    from chemextract.relations.document_model import DocumentModel

    return DocumentModel.load(model, settings)
