"""The development corpora in training: each epoch's score, and the weights of document evidence."""

import collections
import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from chemextract.scoring import Score
from chemextract.tagger.candidates import Candidates, choose
from chemextract.tagger.evidence import fit_weights
from chemextract.tagger.examples import Source
from chemextract.tagger.predict import Tagger, chunks
from chemextract.tagger.spec import Spec, Weights

Spans = set[tuple[int, int]]


def judged_candidates(
    tagger: Tagger, dev: Sequence[Source], for_evidence: bool
) -> Iterator[tuple[str, str, Candidates, Spans]]:
    """Corpus, head, spans and gold spans, for each chunk and each head that it labels.

    The spans are all candidates with their evidence, or else those that the tagger would report.
    """
    threshold = tagger.spec.threshold
    for source in dev:
        taught = [n for n, head in enumerate(tagger.heads) if head.name in source.taught]
        for chunk in chunks(source.documents):
            _, units, candidates = tagger.candidates(chunk, threshold is None, for_evidence)
            if not candidates:
                continue
            for number in taught:
                head, found = tagger.heads[number], candidates
                if not for_evidence:
                    # Ordinary heads compete for the text. A fallback head is judged by itself.
                    rivals = [n for n in taught if not (head.fallback or tagger.heads[n].fallback)]
                    found = found.take(np.isin(found.heads, [number, *rivals]))
                    found = choose(found, tagger.heads, threshold)
                gold = {
                    (offset + mention.start, offset + mention.end)
                    for offset, document in zip(units.documents.tolist(), chunk, strict=True)
                    for mention in document.mentions
                    if head.name in source.heads.get(mention.type, ())
                }
                yield source.name, head.name, found.take(found.heads == number), gold


def _spans(candidates: Candidates) -> list[tuple[int, int]]:
    return list(zip(candidates.starts.tolist(), candidates.ends.tolist(), strict=True))


def development_scores(spec: Spec, weights: Weights, dev: Sequence[Source]) -> dict[str, Any]:
    """Exact-span F1 of each head on each corpus that labels it, and over all their mentions."""
    tagger = Tagger(spec, weights)
    scores: dict[str, Score] = collections.defaultdict(Score)
    for corpus, head, chosen, gold in judged_candidates(tagger, dev, for_evidence=False):
        scores[f"{corpus} {head}"] += Score.of(gold, set(_spans(chosen)))
    if not scores:
        return {}
    overall = sum(scores.values(), Score())
    return {"dev_f1": overall.f1, "dev": {key: score.f1 for key, score in scores.items()}}


def with_evidence(spec: Spec, weights: Weights, dev: Sequence[Source]) -> Spec:
    """The spec with each head's evidence weights fitted to the corpora that label it."""
    features: dict[str, list[np.ndarray]] = collections.defaultdict(list)
    correct: dict[str, list[bool]] = collections.defaultdict(list)
    for _, head, candidates, gold in judged_candidates(Tagger(spec, weights), dev, True):
        features[head].append(candidates.features)
        correct[head] += [span in gold for span in _spans(candidates)]
    fitted = {h: fit_weights(np.concatenate(features[h]), np.array(correct[h])) for h in features}
    heads = (dataclasses.replace(h, evidence=fitted.get(h.name, ())) for h in spec.heads)
    return dataclasses.replace(spec, heads=tuple(heads))
