"""The paper's model: each candidate is judged alone, on the syntax of its sentences."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chemextract.document import ADVERSE_EFFECT, Document, Relation
from chemextract.relations import classifiers
from chemextract.relations.candidates import Candidate, find_candidates
from chemextract.relations.features import describe, pairs_of
from chemextract.relations.labels import Labels
from chemextract.relations.parsers import load_parser
from chemextract.relations.syntax import Parser
from chemextract.store import Model
from chemextract.text.sentences import sentence_spans

# Features are kept as hashes, so that a saved model holds no words of its training notes.
Hashes = NDArray[np.uint32]


@dataclass(frozen=True)
class Encoding:
    """How documents become candidates and features, alike in training and in prediction."""

    language: str
    labels: Labels
    feature_set: str
    max_distance: int
    parser: str

    def encode(
        self, documents: Sequence[Document], parse: Parser
    ) -> tuple[list[list[Candidate]], list[Hashes]]:
        """Each document's candidates, and the features of all the candidates in that order."""
        sentences = [sentence_spans(document, self.language) for document in documents]
        candidates = [
            find_candidates(document, spans, self.labels, self.max_distance)
            for document, spans in zip(documents, sentences, strict=True)
        ]
        wanted = [sorted({s for one in found for s in one.sentences}) for found in candidates]
        texts = [
            document.text[slice(*spans[sentence])]
            for document, spans, indices in zip(documents, sentences, wanted, strict=True)
            for sentence in indices
        ]
        parsed = iter(parse(texts))
        rows = []
        for index, document in enumerate(documents):
            trees = {sentence: next(parsed) for sentence in wanted[index]}
            for pair in pairs_of(document, candidates[index], sentences[index], trees, self.labels):
                names = map(str.encode, describe(pair, self.feature_set))
                rows.append(np.unique(np.fromiter(map(zlib.crc32, names), np.uint32)))
        return candidates, rows


def to_matrix(rows: Sequence[Hashes], vocabulary: Hashes) -> sparse.csr_array:
    """A column for each hash of the sorted `vocabulary`; other features are left out."""
    hashes = np.concatenate([vocabulary[:0], *rows])
    columns = np.searchsorted(vocabulary, hashes).clip(max=len(vocabulary) - 1)
    known = vocabulary[columns] == hashes
    edges = np.append(0, known.cumsum())[np.cumsum([0, *map(len, rows)])]
    return sparse.csr_array(
        (np.ones(edges[-1], np.float32), columns[known].astype(np.int32), edges.astype(np.int32)),
        shape=(len(rows), len(vocabulary)),
    )


@dataclass(frozen=True)
class PairModel:
    encoding: Encoding
    vocabulary: Hashes
    kind: str
    classifier: classifiers.Classifier
    threshold: float

    def relate(
        self, documents: Sequence[Document], threshold: float | None = None
    ) -> list[Document]:
        parse = load_parser(self.encoding.language, self.encoding.parser)
        candidates, rows = self.encoding.encode(documents, parse)
        features = to_matrix(rows, self.vocabulary)
        scores = iter(self.classifier.probabilities(features).tolist() if rows else ())
        least = self.threshold if threshold is None else threshold
        related = []
        for document, found in zip(documents, candidates, strict=True):
            relations = tuple(
                Relation(ADVERSE_EFFECT, pair.drug, pair.effect, score, pair.sentence_distance)
                for pair, score in zip(found, scores, strict=False)
                if score >= least and document.mentions[pair.effect].assertion != "denied"
            )
            related.append(replace(document, relations=relations, concept_relations=()))
        return related

    def files(self) -> dict[str, Any]:
        settings = {
            "method": "pairs",
            "encoding": vars(self.encoding) | {"labels": self.encoding.labels.to_names()},
            "classifier": self.kind,
            "threshold": self.threshold,
        }
        return {
            "settings.json": settings,
            "vocabulary.npz": {"hashes": self.vocabulary},
            "classifier.npz": self.classifier.to_arrays(),
        }

    @classmethod
    def load(cls, model: Model, settings: dict[str, Any]) -> "PairModel":
        labels = Labels.from_names(settings["encoding"]["labels"])
        kind = settings["classifier"]
        return cls(
            Encoding(**settings["encoding"] | {"labels": labels}),
            model.read("relations", "vocabulary.npz")["hashes"],
            kind,
            classifiers.from_arrays(kind, model.read("relations", "classifier.npz")),
            settings["threshold"],
        )
