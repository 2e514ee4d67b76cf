"""Where the jobs get their ids and structures."""

from collections.abc import Sequence

from chemextract.errors import UsageError
from chemextract.linking.structures import Structure, StructureFinder
from chemextract.pipeline import Extractor
from chemextract.store import Model


def index_model(extractor: Extractor) -> Model:
    """The English index serves every language: its ids and structures belong to none."""
    if model := extractor.model_with("lexicon", "en"):
        return model
    raise UsageError("no model has the part 'lexicon'; reinstall chemextract.")


def structures_for_drawing(
    extractor: Extractor, queries: Sequence[tuple[str, tuple[str, ...]]]
) -> list[Structure | None]:
    """A report is whole without pictures, so a missing Java costs it only those of new names."""
    if not queries:
        return []
    model = index_model(extractor)
    try:
        return StructureFinder.load(model).find(queries)
    except UsageError:
        return StructureFinder.load(model, opsin=False).find(queries)
