"""Each head's candidate spans, and the one answer that is chosen from them."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chemextract.tagger import decoding
from chemextract.tagger.encoding import Units
from chemextract.tagger.evidence import OWN_PROBABILITY, Evidence, weigh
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
    if readings.path.size:
        spans = [decoding.path_spans(path) for path in readings.path.T]
    else:
        spans = [decoding.likely_spans(c, units.sentences, _LEAST_PROBABILITY) for c in chances]
    scores = [decoding.span_probabilities(c, *s) for c, s in zip(chances, spans, strict=True)]
    features = [np.zeros((len(own), 0)) for own in scores]
    if evidence:
        covers = list(map(evidence.cover, spans, scores))
        spans = list(map(evidence.with_repeats, spans, scores))
        for number, head in enumerate(heads):
            others = [n for n in range(len(heads)) if n != number]
            elsewhere = [decoding.span_probabilities(chances[n], *spans[number]) for n in others]
            claimed = np.max([0 * spans[number][0], *elsewhere], axis=0)
            features[number] = evidence.features(spans[number], chances[number], claimed)
            scores[number] = weigh(features[number], head.evidence or OWN_PROBABILITY)
            # A short form has the type of its long form: "dichloromethane (DCM)" is no disease.
            rivals = [covers[n] for n in others if not heads[n].fallback]
            lead = np.max([covers[number], *rivals], axis=0) - covers[number]
            scores[number] *= 1 - evidence.at_long_form(spans[number], lead).clip(0, 1)
            if head.fallback:
                # Its mention is right only if the span is not another head's as well.
                scores[number] *= 1 - claimed

    columns = []
    for number, (head, (firsts, lasts)) in enumerate(zip(heads, spans, strict=True)):
        subtypes = np.full(len(firsts), -1)
        if head.subtyped:
            subtypes = (readings.subtypes[firsts] + readings.subtypes[lasts]).argmax(axis=1)
        place = (units.starts[firsts], units.ends[lasts], np.full(len(firsts), number))
        columns.append((*place, scores[number], subtypes, features[number]))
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
