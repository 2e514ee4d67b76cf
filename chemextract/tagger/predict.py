"""Documents in, mentions out."""

import dataclasses
import threading
from collections.abc import Iterator, Sequence

import jax
import numpy as np

from chemextract import runtime, store
from chemextract.document import Document, Mention
from chemextract.tagger import decoding, rescoring
from chemextract.tagger.batching import padded
from chemextract.tagger.encoding import Encoder, Units
from chemextract.tagger.forms import FormDescriber
from chemextract.tagger.inference import Readings, embed_forms, read_units
from chemextract.tagger.network import Network, form_width
from chemextract.tagger.rescoring import Candidate
from chemextract.tagger.spec import Spec, Weights, load_tagger
from chemextract.text.abbreviations import find_abbreviations

# The caches start afresh past these sizes, so that memory stays flat however much is read.
_MOST_FORMS, _MOST_CACHED_UNITS = 60_000, 500_000
_CHUNK_CHARACTERS = 250_000
# Spans less likely than this are never looked at.
_LEAST_PROBABILITY = 0.01


class Tagger:
    """A trained tagger. It may be called from several threads."""

    def __init__(self, spec: Spec, weights: Weights) -> None:
        runtime.keep_compilations()
        runtime.keep_freed_memory()
        self.spec = spec
        self._network = Network.of(spec)
        self._weights = jax.device_put({k: np.asarray(w, np.float32) for k, w in weights.items()})
        self._describer = FormDescriber(spec)
        self._heads = tuple(number for number, head in enumerate(spec.heads) if head.type)
        self._lock = threading.Lock()
        self._forget()

    @classmethod
    def load(cls, model: store.Model) -> "Tagger":
        return cls(*load_tagger(model))

    def tag(self, documents: Sequence[Document], threshold: float | None = None) -> list[Document]:
        """Sets each document's abbreviations, and replaces its mentions and their relations."""
        threshold = self.spec.threshold if threshold is None else threshold
        heads = self.spec.heads
        tagged = []
        for document, candidates in self.candidates(documents, best_path=threshold is None):
            chosen = rescoring.choose(rescoring.rescore(document, candidates, heads), heads, threshold)
            mentions = tuple(
                Mention(c.start, c.end, c.text, heads[c.head].type, round(c.score, 4), (), c.subtype)
                for c in chosen
            )
            tagged.append(dataclasses.replace(document, mentions=mentions, relations=()))
        return tagged

    def candidates(
        self, documents: Sequence[Document], best_path: bool = False
    ) -> Iterator[tuple[Document, list[Candidate]]]:
        """Each document with its abbreviations, and its likely spans with their CRF probabilities."""
        for chunk in _chunks(documents):
            for document, found in zip(chunk, self._find(chunk, best_path), strict=True):
                abbreviations = find_abbreviations(document.text)
                yield dataclasses.replace(document, abbreviations=abbreviations), found

    def _find(self, documents: Sequence[Document], best_path: bool) -> list[list[Candidate]]:
        with self._lock:
            units = self._encode(documents)
            embedded = self._embedded
        found: list[list[Candidate]] = [[] for _ in documents]
        if len(units.forms):
            shape = (self.spec.row_length, self._heads, best_path)
            readings = read_units(self._network, self._weights, embedded, units, *shape)
            for column, head in enumerate(self._heads):
                for index, start, end, *rest in self._spans(units, readings, column, head):
                    text = documents[index].text[start:end]
                    found[index].append(Candidate(start, end, text, head, *rest))
        return found

    def _spans(self, units: Units, readings: Readings, column: int, head: int) -> Iterator[tuple]:
        """Document, start, end, probability and subtype of one head's spans."""
        chances = np.ascontiguousarray(readings.chances[:, column])
        if readings.path.size:
            firsts, lasts = decoding.path_spans(readings.path[:, column])
        else:
            firsts, lasts = decoding.likely_spans(chances, units.sentences, _LEAST_PROBABILITY)
        scores = decoding.span_probabilities(chances, firsts, lasts)
        if not readings.path.size:
            firsts, lasts, scores = (x[scores >= _LEAST_PROBABILITY] for x in (firsts, lasts, scores))
        subtypes: list[str | None] = [None] * len(firsts)
        if self.spec.heads[head].subtyped:
            best = (readings.subtypes[firsts] + readings.subtypes[lasts]).argmax(axis=1)
            subtypes = [self.spec.subtypes[number] for number in best.tolist()]
        indices = np.searchsorted(units.documents, units.starts[firsts], side="right") - 1
        offsets = units.documents[indices]
        columns = (indices, units.starts[firsts] - offsets, units.ends[lasts] - offsets, scores)
        return zip(*(column.tolist() for column in columns), subtypes, strict=True)

    def _encode(self, documents: Sequence[Document]) -> Units:
        """Encodes, and embeds the forms that are new."""
        if len(self._encoder.forms) > _MOST_FORMS or self._encoder.cached_units > _MOST_CACHED_UNITS:
            self._forget()
        known = len(self._encoder.forms)
        try:
            units = self._encoder.encode(documents)
            if new := self._encoder.forms[known:]:
                total = known + len(new)
                if total > len(self._embedded):
                    self._embedded = padded(self._embedded[:known], total)
                table = self._describer.describe(new)
                self._embedded[known:total] = embed_forms(self._network, self._weights, table)
        except BaseException:
            # An interrupted call must not leave half-filled caches for the next one.
            self._forget()
            raise
        return units

    def _forget(self) -> None:
        self._encoder = Encoder(self.spec)
        # The system supplies these pages only when they are written to.
        self._embedded = np.empty((2 * _MOST_FORMS, form_width(self.spec)), np.float32)


def _chunks(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    start = size = 0
    for stop, document in enumerate(documents, 1):
        size += len(document.text)
        if size >= _CHUNK_CHARACTERS or stop == len(documents):
            yield documents[start:stop]
            start, size = stop, 0
