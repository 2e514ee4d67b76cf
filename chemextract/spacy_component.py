"""`nlp.add_pipe("chemextract")`. spaCy finds this module through the package's entry point."""

import itertools
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

import chemextract

NAME = "chemextract"


@Language.factory(
    NAME,
    assigns=["doc.ents", "doc.spans"],
    default_config={
        "models": [],
        "steps": ["mentions", "links", "relations"],
        "lexicons": [],
        "mention_threshold": None,
        "relation_threshold": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    models: list[str],
    steps: list[str],
    lexicons: list[str],
    mention_threshold: float | None,
    relation_threshold: float | None,
) -> "Component":
    return Component(
        chemextract.load(
            *models,
            steps=steps,
            lexicons=lexicons,
            mention_threshold=mention_threshold,
            relation_threshold=relation_threshold,
        )
    )


class Component:
    """Puts mentions in `doc.ents` and `doc.spans["chemextract"]`, widened to whole tokens.

    `doc._.chemextract` and `span._.chemextract` hold the exact results as in JSON Lines: plain
    data, which spaCy can serialise and pass between processes.
    """

    def __init__(self, extractor: "chemextract.Extractor") -> None:
        self.extractor = extractor
        for owner in (Doc, Span):
            owner.set_extension(NAME, default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return _annotated(doc, self.extractor(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """The extractor sizes its batches by characters, so `batch_size` has no effect."""
        docs, read_ahead = itertools.tee(docs)
        return map(_annotated, docs, self.extractor.pipe(doc.text for doc in read_ahead))


def _annotated(doc: Doc, result: "chemextract.Document") -> Doc:
    # spaCy imports this module whenever it builds any pipeline, so the rest waits until here.
    from chemextract.formats.jsonl import to_json

    doc._.chemextract = record = to_json(result)
    spans = []
    for mention in record["mentions"]:
        span = doc.char_span(
            mention["start"],
            mention["end"],
            label=mention["type"],
            kb_id="|".join(mention["ids"]),
            alignment_mode="expand",
        )
        if span is not None:
            span._.chemextract = mention
            spans.append(span)
    doc.spans[NAME] = spans
    taken = {token.i for span in spans for token in span}
    others = [entity for entity in doc.ents if taken.isdisjoint(range(entity.start, entity.end))]
    doc.set_ents(filter_spans(spans + others), default="outside")
    return doc
