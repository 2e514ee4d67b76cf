"""What the rest of a document says about a candidate span.

The network reads one sentence at a time. Repeats of a name, and the long form of an abbreviation,
are weighed afterwards by a logistic model, which also calibrates the scores.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chemextract.document import Document
from chemextract.tagger import decoding
from chemextract.tagger.encoding import Units
from chemextract.tagger.hashing import Hashes, Indices, Substrings, slots

# Shipped models store one weight for each, in this order.
FEATURES = (
    "log odds",
    "constant",
    "overlapping rivals",
    "repeated",
    "mean of the repeats",
    "best repeat",
    "mean of the repeats, without rivals",
    "best repeat, without rivals",
    "short form",
    "end of the long form",
    "whole long form",
    "long form as a span",
    "long form",
    "its short form",
    "unbalanced brackets",
    "other heads",
)
OWN_PROBABILITY = tuple(float(name == "log odds") for name in FEATURES)
# A span this likely is looked for in the rest of its document.
_WORTH_REPEATING = 0.2
_LONGEST_REPEAT = 12
_SIEVE_BITS = 18
_SURE = 1e-4

Spans = tuple[Indices, Indices]


class Evidence:
    """The names and abbreviations of some documents, as spans of their units."""

    def __init__(self, units: Units, documents: Sequence[Document]) -> None:
        self._units = units
        self._text = Substrings(units.spellings)
        self._document_of = np.searchsorted(units.documents, units.starts, side="right").astype(
            "u8"
        )
        self._slots = slots(units.spellings + self._document_of, _SIEVE_BITS)
        self._depth = np.append(0, np.cumsum(units.brackets))
        edges = np.array(
            [
                [offset + edge for edge in (*pair.short_span, *pair.long_span)]
                for offset, document in zip(units.documents.tolist(), documents, strict=True)
                for pair in document.abbreviations
            ],
            np.int64,
        ).reshape(-1, 2, 2)
        firsts = np.searchsorted(units.ends, edges[..., 0], side="right")
        lasts = np.searchsorted(units.starts, edges[..., 1]) - 1
        sentences = np.searchsorted(units.sentences, [firsts, lasts], side="right")
        whole = ((firsts <= lasts) & (sentences[0] == sentences[1])).all(axis=1)
        self._short, self._long = zip(firsts[whole].T, lasts[whole].T, strict=True)

    def with_repeats(self, spans: Spans, probabilities: NDArray) -> Spans:
        """Adds every other place where a likely name or a defined form occurs in its document."""
        likely = probabilities >= _WORTH_REPEATING
        firsts, lasts = (
            np.concatenate([spans[i][likely], self._short[i], self._long[i]]) for i in range(2)
        )
        count = len(self._document_of)
        # A rough sieve for first units; whole names are compared below.
        sieve = np.zeros(1 << _SIEVE_BITS, bool)
        sieve[self._slots[firsts]] = True
        starts = np.flatnonzero(sieve[self._slots])
        extras = np.unique(np.minimum(lasts - firsts, _LONGEST_REPEAT))
        stops = self._units.sentences[np.searchsorted(self._units.sentences, starts, side="right")]
        rows, columns = np.nonzero(starts[:, None] + extras < stops[:, None])
        starts, ends = starts[rows], starts[rows] + extras[columns]
        [same] = _look_up(self._names(starts, ends), self._names(firsts, lasts), [])
        pairs = np.append(spans[0] * count + spans[1], starts[same] * count + ends[same])
        return np.divmod(np.unique(pairs), count)

    def features(
        self, spans: Spans, chances: decoding.Chances, others: NDArray
    ) -> NDArray[np.float64]:
        """A row of FEATURES for each span. `others` is its best probability in any other head."""
        firsts, lasts = spans
        own = decoding.span_probabilities(chances, firsts, lasts)
        cover = self.cover(spans, own)
        rivals = (np.maximum(cover[firsts], cover[lasts]) - own).clip(0, 1)

        hashes = self._names(firsts, lasts)
        _, name, repeats = np.unique(hashes, return_inverse=True, return_counts=True)
        repeated = repeats[name] > 1
        total, best = np.bincount(name, own), np.zeros(len(repeats))
        np.maximum.at(best, name, own)
        mean = repeated * ((total[name] - own) / np.maximum(repeats[name] - 1, 1) - own)
        best = best[name] - own

        summed = np.append(0, np.cumsum(cover))
        start, end = self._long
        of_long = [cover[end], (summed[end + 1] - summed[start]) / (end + 1 - start)]
        of_long.append(decoding.span_probabilities(chances, start, end))
        is_short, *of_long = _look_up(hashes, self._names(*self._short), of_long)
        of_short = _look_up(self._names(*self._short), hashes, [(total / repeats)[name]])[1]
        is_long, of_short = _look_up(hashes, self._names(*self._long), [of_short])
        sure = own.clip(_SURE, 1 - _SURE)
        columns = [
            np.log(sure / (1 - sure)),
            np.ones_like(own),
            rivals,
            repeated,
            mean,
            best,
            mean * (1 - rivals),
            best * (1 - rivals),
            is_short,
            *(is_short * (value - own) for value in of_long),
            is_long,
            is_long * (of_short - own),
            self._depth[lasts + 1] != self._depth[firsts],
            others,
        ]
        return np.stack(columns, axis=1)

    def cover(self, spans: Spans, probabilities: NDArray) -> NDArray:
        """For each unit, the probability that it lies in one of the spans."""
        count = len(self._document_of) + 1
        opened = np.bincount(spans[0], probabilities, count)
        return np.cumsum(opened - np.bincount(spans[1] + 1, probabilities, count))

    def at_long_form(self, spans: Spans, values: NDArray) -> NDArray:
        """For each span that is a short form, the value at its long form's last unit; else zero."""
        return _look_up(self._names(*spans), self._names(*self._short), [values[self._long[1]]])[1]

    def _names(self, firsts: Indices, lasts: Indices) -> Hashes:
        """Equal for the same spelling in the same document."""
        return self._text.hashes(firsts, lasts + 1) + self._document_of[firsts]


def weigh(features: NDArray[np.float64], weights: Sequence[float]) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(0.5 * (features * np.array(weights)).sum(axis=1))


def fit_weights(features: NDArray[np.float64], correct: NDArray[np.bool_]) -> tuple[float, ...]:
    """Logistic regression, drawn towards the CRF's own probability where data is scarce."""
    from scipy.optimize import minimize

    prior = np.array(OWN_PROBABILITY)

    def loss(weights: NDArray) -> tuple[float, NDArray]:
        logits, moved = features @ weights, weights - prior
        value = (np.logaddexp(0, logits) - correct * logits).sum() + moved @ moved / 2
        return value, features.T @ (weigh(features, weights.tolist()) - correct) + moved

    return tuple(minimize(loss, prior, jac=True).x.round(4).tolist())


def _look_up(hashes: Hashes, known: Hashes, values: Sequence[NDArray]) -> list[NDArray]:
    """Whether each hash is known, and then each of the values at its first place, or else zero."""
    if not len(known):
        return [np.zeros(len(hashes), bool)] * (1 + len(values))
    order = np.argsort(known, kind="stable")
    places = order[np.searchsorted(known[order], hashes).clip(max=len(known) - 1)]
    found = known[places] == hashes
    return [found, *(value[places] * found for value in values)]
