"""Where the jobs get their structures."""

from collections.abc import Sequence

from chemextract.errors import UsageError
from chemextract.linking.structures import Structure, StructureFinder
from chemextract.pipeline import Extractor


def load_finder(extractor: Extractor, opsin: bool | None = None) -> StructureFinder:
    """The English index serves every language: its ids and structures belong to none."""
    model = extractor.model_with("lexicon", "en")
    if model is None:
        raise UsageError("no model has the part 'lexicon'; reinstall chemextract.")
    return StructureFinder.load(model, opsin)


def structures_for_drawing(
    extractor: Extractor, queries: Sequence[tuple[str, tuple[str, ...]]]
) -> list[Structure | None]:
    """A report is whole without pictures, so a missing Java costs it only those of new names."""
    if not queries or extractor.model_with("lexicon", "en") is None:
        return [None] * len(queries)
    try:
        return load_finder(extractor).find(queries)
    except UsageError:
        return load_finder(extractor, opsin=False).find(queries)
