"""Each head's candidate spans, and the one answer that is chosen from them."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chemextract.tagger import decoding
from chemextract.tagger.encoding import Units
from chemextract.tagger.evidence import Evidence, weigh
from chemextract.tagger.hashing import Indices
from chemextract.tagger.inference import Readings
from chemextract.tagger.spec import Head

# Spans less likely than this in their own sentence are looked at only as repeats of a name.
_LEAST_PROBABILITY = 0.01


@dataclass(frozen=True)
class Candidates:
    """Parallel arrays. Offsets are those of `Units`."""

    starts: Indices
    ends: Indices
    heads: Indices
    scores: NDArray[np.float64]
    subtypes: Indices
    # No columns, unless there is document evidence.
    features: NDArray[np.float64]

    def take(self, chosen: NDArray) -> "Candidates":
        return Candidates(*(getattr(self, f.name)[chosen] for f in dataclasses.fields(self)))


def find_candidates(
    units: Units, readings: Readings, heads: Sequence[Head], evidence: Evidence | None
) -> Candidates:
    """`heads` are those of the readings' columns."""
    chances = list(np.ascontiguousarray(readings.chances.swapaxes(0, 1)))
    columns = []
    for number, (head, own) in enumerate(zip(heads, chances, strict=True)):
        if readings.path.size:
            spans = decoding.path_spans(readings.path[:, number])
        else:
            spans = decoding.likely_spans(own, units.sentences, _LEAST_PROBABILITY)
        scores = decoding.span_probabilities(own, *spans)
        features = np.zeros((len(scores), 0))
        if evidence:
            spans = evidence.with_repeats(spans, scores)
            others = [decoding.span_probabilities(c, *spans) for c in chances if c is not own]
            claimed = np.max([0 * spans[0], *others], axis=0)
            features = evidence.features(spans, own, claimed)
            scores = weigh(features, head.evidence or np.eye(features.shape[1])[0].tolist())
            if head.fallback:
                # Its mention is right only if the span is not another head's as well.
                scores *= 1 - claimed
        firsts, lasts = spans
        subtypes = np.full(len(firsts), -1)
        if head.subtyped:
            subtypes = (readings.subtypes[firsts] + readings.subtypes[lasts]).argmax(axis=1)
        numbers = np.full(len(firsts), number)
        columns.append(
            (units.starts[firsts], units.ends[lasts], numbers, scores, subtypes, features)
        )
    return Candidates(*map(np.concatenate, zip(*columns, strict=True)))


def choose(candidates: Candidates, heads: Sequence[Head], threshold: float | None) -> Candidates:
    """The likeliest candidates that do not overlap, in the order of the text."""
    passing = candidates.take(candidates.scores >= (threshold or 0))
    fallback = np.array([head.fallback for head in heads])[passing.heads]
    order = np.lexsort((passing.starts, -passing.scores, fallback))
    taken = bytearray(int(passing.ends.max(initial=0)))
    chosen = []
    spans = zip(
        order.tolist(), passing.starts[order].tolist(), passing.ends[order].tolist(), strict=True
    )
    for index, start, end in spans:
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            chosen.append(index)
    kept = passing.take(np.array(chosen, np.int64))
    return kept.take(np.argsort(kept.starts))
