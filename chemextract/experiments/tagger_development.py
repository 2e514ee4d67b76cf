"""What training does with the development corpora: scores each epoch, and weighs document evidence."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chemextract.document import Document
from chemextract.scoring import Score
from chemextract.tagger import rescoring
from chemextract.tagger.examples import Source
from chemextract.tagger.predict import Tagger
from chemextract.tagger.spec import Spec, Weights


def _gold_spans(document: Document, source: Source, head: str) -> set[tuple[int, int]]:
    return {(m.start, m.end) for m in document.mentions if source.heads.get(m.type) == head}


def development_scores(spec: Spec, weights: Weights, dev: Sequence[Source]) -> dict[str, Any]:
    """Exact-span F1 of each head on each corpus that labels it, and over all their mentions."""
    tagger = Tagger(spec, weights)
    scores: dict[str, Score] = {}
    for source in dev:
        heads = [(n, h) for n, h in enumerate(spec.heads) if h.type and h.name in source.heads.values()]
        for document, found in tagger.candidates(source.documents, spec.threshold is None):
            for number, head in heads:
                own = [candidate for candidate in found if candidate.head == number]
                chosen = {c[:2] for c in rescoring.choose(own, spec.heads, spec.threshold)}
                score = Score.of(_gold_spans(document, source, head.name), chosen)
                key = f"{source.name} {head.name}"
                scores[key] = scores[key] + score if key in scores else score
    if not scores:
        return {}
    first, *rest = scores.values()
    return {"dev_f1": sum(rest, first).f1, "dev": {k: score.f1 for k, score in scores.items()}}


def with_evidence(spec: Spec, weights: Weights, dev: Sequence[Source]) -> Spec:
    raise NotImplementedError(np)
