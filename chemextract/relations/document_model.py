"""The shipped models' method: two stages, no parser, any sentence distance.

Linear readers score each pair of mentions by its wording, and each pair of concepts by its names.
A judge then weighs all that the document says of two concepts.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chemextract.document import ADVERSE_EFFECT, Document, Relation
from chemextract.relations import classifiers
from chemextract.relations.batch import ASSERTIONS, find_pairs, make_batch
from chemextract.relations.concepts import Hierarchy, find_concepts
from chemextract.relations.evidence import (
    Scene,
    Scores,
    evidence_features,
    identity_features,
    pairing_features,
)
from chemextract.relations.labels import Labels
from chemextract.relations.logistic import Logistic, sigmoid
from chemextract.relations.tokens import Cues
from chemextract.relations.wording import wording_features
from chemextract.store import Model

# "stated" learns from labelled pairs of mentions, and "implied" from a document's pairs of ids.
WORDING_READERS = ("stated", "implied")
CONCEPT_READERS: dict[str, Callable[[Scene], sparse.csr_array]] = {
    "identity": identity_features,
    "pairing": pairing_features,
}
# In log odds: how much a reader would rather be shown one sentence than two.
_ONE_SENTENCE = 5.0


@dataclass(frozen=True)
class Setting:
    """How documents become a scene, alike in training and in prediction."""

    language: str
    labels: Labels
    cues: Cues
    hierarchy: Hierarchy

    def has_pairs(self, document: Document) -> bool:
        types = {mention.type for mention in document.mentions}
        return not (types.isdisjoint(self.labels.drug) or types.isdisjoint(self.labels.effect))

    def scene(self, documents: Sequence[Document]) -> Scene:
        """Of documents that have pairs."""
        batch = make_batch(documents, self.language, self.labels, self.cues)
        return Scene(batch, find_pairs(batch), find_concepts(batch, self.hierarchy))


def pair_probabilities(scene: Scene, stated: Scores, judged: Scores) -> NDArray[np.float64]:
    """Hands each pair of concepts' probability to the mentions that best show it.

    Their other mentions are related only where one sentence says so again.
    """
    pairs = scene.pairs
    together = pairs.sentence_distances == 0
    denied = scene.batch.assertions[pairs.effects] == ASSERTIONS["denied"]
    probabilities = np.minimum(sigmoid(stated), judged[pairs.groups]) * (together & (stated > -1))
    best = np.lexsort((-(stated + _ONE_SENTENCE * together), denied, pairs.groups))
    probabilities[best[pairs.group_starts]] = judged
    return probabilities * ~denied


@dataclass(frozen=True)
class DocumentModel:
    setting: Setting
    readers: Mapping[str, Logistic]
    kind: str
    judge: classifiers.Classifier
    threshold: float

    def relate(
        self, documents: Sequence[Document], threshold: float | None = None
    ) -> list[Document]:
        places = [place for place, one in enumerate(documents) if self.setting.has_pairs(one)]
        found: list[list[Relation]] = [[] for _ in documents]
        if places:
            scene = self.setting.scene([documents[place] for place in places])
            batch, pairs, scores = scene.batch, scene.pairs, self._score(scene)
            least = self.threshold if threshold is None else threshold
            kept = np.flatnonzero((scores >= least) & (scores > 0))
            kept = kept[np.lexsort((pairs.effects[kept], pairs.drugs[kept]))]
            columns = (
                batch.documents[pairs.drugs[kept]],
                batch.indices[pairs.drugs[kept]],
                batch.indices[pairs.effects[kept]],
                scores[kept].round(4),
                pairs.sentence_distances[kept],
            )
            for number, *fields in zip(*(column.tolist() for column in columns), strict=True):
                found[places[number]].append(Relation(ADVERSE_EFFECT, *fields))
        return [
            replace(document, relations=tuple(relations), concept_relations=())
            if relations or document.relations or document.concept_relations
            else document
            for document, relations in zip(documents, found, strict=True)
        ]

    def _score(self, scene: Scene) -> NDArray[np.float64]:
        wording = wording_features(scene.batch, scene.pairs)
        by_wording = {name: self.readers[name].decision_values(wording) for name in WORDING_READERS}
        by_names = {
            name: self.readers[name].decision_values(features(scene))
            for name, features in CONCEPT_READERS.items()
        }
        judged = self.judge.probabilities(evidence_features(scene, by_wording, by_names))
        return pair_probabilities(scene, by_wording["stated"], judged)

    def files(self) -> dict[str, Any]:
        setting = self.setting
        settings = {
            "method": "document",
            "labels": setting.labels.to_names(),
            "classifier": self.kind,
            "threshold": self.threshold,
        }
        return {
            "settings.json": settings,
            "cues.npz": {"words": setting.cues.words, "kinds": setting.cues.kinds},
            "hierarchy.npz": vars(setting.hierarchy),
            "judge.npz": self.judge.to_arrays(),
            **{f"{name}.npz": reader.to_arrays() for name, reader in self.readers.items()},
        }

    @classmethod
    def load(cls, model: Model, settings: dict[str, Any]) -> "DocumentModel":
        def arrays(name: str) -> classifiers.Arrays:
            return model.read("relations", f"{name}.npz")

        labels, kind = Labels.from_names(settings["labels"]), settings["classifier"]
        return cls(
            Setting(
                model.language, labels, Cues(**arrays("cues")), Hierarchy(**arrays("hierarchy"))
            ),
            {
                name: Logistic.from_arrays(arrays(name))
                for name in (*WORDING_READERS, *CONCEPT_READERS)
            },
            kind,
            classifiers.from_arrays(kind, arrays("judge")),
            settings["threshold"],
        )
