"""Documents in, mentions out."""

import dataclasses
import threading
from collections.abc import Iterator, Sequence

import jax
import numpy as np

from chemextract import runtime, store
from chemextract.document import Document, Mention
from chemextract.tagger.batching import padded
from chemextract.tagger.candidates import Candidates, choose, find_candidates
from chemextract.tagger.encoding import Encoder, Units
from chemextract.tagger.evidence import Evidence
from chemextract.tagger.forms import FormDescriber
from chemextract.tagger.inference import embed_forms, read_units
from chemextract.tagger.network import Network, form_width
from chemextract.tagger.spec import Spec, Weights, load_tagger
from chemextract.text.abbreviations import find_abbreviations

# The caches start afresh past these sizes, so that memory stays flat however much is read.
_MOST_FORMS, _MOST_CACHED_UNITS = 60_000, 500_000
_CHUNK_CHARACTERS = 250_000


class Tagger:
    """A trained tagger. It may be called from several threads."""

    _embedded: np.ndarray

    def __init__(self, spec: Spec, weights: Weights) -> None:
        runtime.keep_compilations()
        runtime.keep_freed_memory()
        self.spec = spec
        self._network = Network.of(spec)
        self._weights = jax.device_put(weights)
        self._describer = FormDescriber(spec)
        self._columns = tuple(number for number, head in enumerate(spec.heads) if head.type)
        self.heads = [spec.heads[number] for number in self._columns]
        self._lock = threading.Lock()
        self._forget()

    @classmethod
    def load(cls, model: store.Model) -> "Tagger":
        return cls(*load_tagger(model))

    def tag(self, documents: Sequence[Document], threshold: float | None = None) -> list[Document]:
        """Sets each document's abbreviations, and replaces its mentions and their relations."""
        threshold = self.spec.threshold if threshold is None else threshold
        weighed = any(head.evidence for head in self.heads)
        tagged = []
        for chunk in chunks(documents):
            chunk, units, candidates = self.candidates(chunk, threshold is None, weighed)
            mentions: list[list[Mention]] = [[] for _ in chunk]
            if candidates:
                chosen = choose(candidates, self.heads, threshold)
                for index, mention in self._mentions(chunk, units, chosen):
                    mentions[index].append(mention)
            tagged += [
                dataclasses.replace(document, mentions=tuple(found), relations=())
                for document, found in zip(chunk, mentions, strict=True)
            ]
        return tagged

    def candidates(
        self, documents: Sequence[Document], best_path: bool, with_evidence: bool
    ) -> tuple[list[Document], Units, Candidates | None]:
        """The documents with their abbreviations, their units, and the candidates of `heads`."""
        documents = [
            dataclasses.replace(d, abbreviations=find_abbreviations(d.text)) for d in documents
        ]
        with self._lock:
            units = self._encode(documents)
            embedded = self._embedded
        if not len(units.forms):
            return documents, units, None
        shape = (self.spec.row_length, self._columns, best_path)
        readings = read_units(self._network, self._weights, embedded, units, *shape)
        evidence = Evidence(units, documents) if with_evidence else None
        return documents, units, find_candidates(units, readings, self.heads, evidence)

    def _mentions(
        self, documents: Sequence[Document], units: Units, chosen: Candidates
    ) -> Iterator[tuple[int, Mention]]:
        indices = np.searchsorted(units.documents, chosen.starts, side="right") - 1
        offsets = units.documents[indices]
        columns = (indices, chosen.starts - offsets, chosen.ends - offsets, chosen.heads)
        columns += (chosen.scores.round(4), chosen.subtypes)  # type: ignore[assignment]
        subtypes = (*self.spec.subtypes, None)
        rows = zip(*(column.tolist() for column in columns), strict=True)
        for index, start, end, head, score, subtype in rows:
            text = documents[index].text[start:end]
            yield (
                index,
                Mention(start, end, text, self.heads[head].type, score, (), subtypes[subtype]),
            )

    def _encode(self, documents: Sequence[Document]) -> Units:
        """Encodes, and embeds the forms that are new."""
        if (
            len(self._encoder.forms) > _MOST_FORMS
            or self._encoder.cached_units > _MOST_CACHED_UNITS
        ):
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


def chunks(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    """As many documents as are best read at one go."""
    start = size = 0
    for stop, document in enumerate(documents, 1):
        size += len(document.text)
        if size >= _CHUNK_CHARACTERS or stop == len(documents):
            yield documents[start:stop]
            start, size = stop, 0
