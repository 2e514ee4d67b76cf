"""One row for each document and watched product, the likeliest reports of harm first."""

import enum
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from chemextract.document import Document
from chemextract.jobs.documents import without_repeats
from chemextract.jobs.products import Product
from chemextract.jobs.watchlist import Watchlist
from chemextract.pipeline import Extractor
from chemextract.report.citation import lacks_abstract
from chemextract.report.concepts import tally
from chemextract.report.pairs import Pair, certainty, find_pairs

# Relations this weak are no findings, but they still put the rows in order.
WEAKEST_RELATION = 0.02
# Below the model's threshold, a row is worth a look down to this share of it.
_POSSIBLE = 0.5
# Or a full text's hundreds of unlikely effects would add up to a certainty.
_EFFECTS_SCORED = 5
# What "iron dextran" caused was perhaps not caused by a watched dextran.
_RELATED_NAME = 0.5


class Status(enum.StrEnum):
    FOUND = "effect found"
    POSSIBLE = "possible effect"
    NONE = "no effect found"
    INDEXED = "indexed only"
    NOT_SCREENED = "not screened"


@dataclass(frozen=True)
class Row:
    """A row with no product stands for a document that had too little text to tell."""

    document: Document
    product: Product | None
    status: Status
    score: float | None = None
    # Indices into the document's mentions.
    mentions: tuple[int, ...] = ()
    effects: tuple[Pair, ...] = ()
    by_related_name: bool = False


@dataclass(frozen=True)
class Screening:
    rows: list[Row]
    products: tuple[Product, ...]
    documents: int


def screen(
    documents: Iterable[Document], watchlist: Watchlist, threshold_of: Callable[[Document], float]
) -> Screening:
    """`threshold_of` gives the score from which a document's relations are findings."""
    rows, count = [], 0
    for document in without_repeats(documents):
        count += 1
        rows += _rows(document, watchlist, threshold_of)
    # The sort is stable, so equal rows keep the order of the input.
    rows.sort(key=lambda row: (row.product is None, -(row.score or 0)))
    return Screening(rows, watchlist.products, count)


def model_thresholds(extractor: Extractor) -> Callable[[Document], float]:
    """For each document, the threshold that `extract` would use: that of the model that read it."""
    thresholds = {
        extractor.stamp(language): model.read("relations", "settings.json")["threshold"]
        for language in ("en", "ja")
        if (model := extractor.model_with("relations", language))
    }
    return lambda document: thresholds[document.model]  # type: ignore[index]


def _rows(
    document: Document, watchlist: Watchlist, threshold_of: Callable[[Document], float]
) -> list[Row]:
    named = watchlist.mentions_in(document)
    rows = []
    if named:
        concepts = tally(document, {})
        pairs = find_pairs(document, concepts)
        threshold = threshold_of(document)
        # Rows are kept until all can be ranked, and the pairs hold all that they need of these.
        kept = replace(document, relations=(), concept_relations=())
        for product, mentions in named.items():
            own = {concepts[index].number for index in mentions}
            effects = [pair for pair in pairs if pair.drug.number in own]
            row = _row(kept, product, mentions, effects, threshold)
            if not any(watchlist.is_itself(product, kept.mentions[index]) for index in mentions):
                row = replace(row, score=(row.score or 0) * _RELATED_NAME, by_related_name=True)
            rows.append(row)
    indexed = (product for product in _indexed(document, watchlist) if product not in named)
    rows += (Row(document, product, Status.INDEXED) for product in dict.fromkeys(indexed))
    if not rows and (lacks_abstract(document) or not document.text.strip()):
        rows.append(Row(document, None, Status.NOT_SCREENED))
    return rows


def _row(
    document: Document, product: Product, mentions: list[int], pairs: list[Pair], threshold: float
) -> Row:
    by_effect: dict[int, Pair] = {}
    for pair in pairs:
        by_effect.setdefault(pair.effect.number, pair)
    pairs = list(by_effect.values())
    scores = [certainty(pair.score) for pair in pairs]
    # The chance that at least one of the effects holds, were they independent.
    score = 1 - math.prod(1 - score for score in scores[:_EFFECTS_SCORED])
    if pairs and scores[0] >= threshold:
        status, least = Status.FOUND, threshold
    elif pairs and score >= threshold * _POSSIBLE:
        status, least = Status.POSSIBLE, min(scores[0], threshold * _POSSIBLE)
    else:
        status, least = Status.NONE, math.inf
    effects = tuple(_without_weak(pair, least) for pair in pairs if certainty(pair.score) >= least)
    return Row(document, product, status, float(score), tuple(mentions), effects)


def _without_weak(pair: Pair, least: float) -> Pair:
    strong = [passage for passage in pair.passages if certainty(passage.score) >= least]
    return replace(pair, passages=strong or pair.passages[:1])


def _indexed(document: Document, watchlist: Watchlist) -> Iterator[Product]:
    """Products among the MeSH headings and keywords, which were chosen from the full text."""
    for key in ("mesh_headings", "keywords"):
        entries = document.meta.get(key)
        for entry in entries if isinstance(entries, list) else ():
            fields = entry if isinstance(entry, Mapping) else {"name": entry}
            yield from watchlist.named_by(str(fields.get("name")), (str(fields.get("id")),))
