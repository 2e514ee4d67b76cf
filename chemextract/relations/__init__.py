"""Which drug caused which adverse effect, among the mentions that a document already has."""

from collections.abc import Sequence
from typing import Any, Protocol

from chemextract.document import Document
from chemextract.store import Model

__all__ = ["RelationModel", "load"]


class RelationModel(Protocol):
    @property
    def threshold(self) -> float: ...

    def relate(
        self, documents: Sequence[Document], threshold: float | None = None
    ) -> list[Document]:
        """The documents with the relations found in place of any that they had."""

    def files(self) -> dict[str, Any]:
        """The model's part, as `store.save_part` takes it."""


def load(model: Model) -> RelationModel:
    settings = model.read("relations", "settings.json")
    if settings["method"] == "pairs":
        from chemextract.relations.pair_model import PairModel

        return PairModel.load(model, settings)
    from chemextract.relations.document_model import DocumentModel

    return DocumentModel.load(model, settings)
