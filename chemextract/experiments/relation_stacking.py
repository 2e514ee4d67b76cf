"""Trains the two-stage relation model.

The judge must see the readers' scores as they will be on new text, so in training each document is
scored by readers that were fitted to the other folds.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from ml_collections import ConfigDict
from numpy.typing import NDArray
from tqdm import tqdm

from chemextract import store
from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.experiments import relation_corpus
from chemextract.experiments.corpora import data_path
from chemextract.experiments.japanese_relation_cues import JAPANESE_CUES
from chemextract.experiments.relation_cues import ENGLISH_CUES
from chemextract.lexicon import sources
from chemextract.relations import classifiers
from chemextract.relations.classifiers import Examples
from chemextract.relations.concepts import Hierarchy
from chemextract.relations.document_model import (
    CONCEPT_READERS,
    WORDING_READERS,
    DocumentModel,
    Setting,
)
from chemextract.relations.evidence import Scene, Scores, evidence_features
from chemextract.relations.labels import Labels, are_related
from chemextract.relations.logistic import Logistic, fit_logistic
from chemextract.relations.tokens import Cues
from chemextract.relations.wording import wording_features
from chemextract.text.assertion import mark_assertions

Corpora = Mapping[str, Sequence[Document]]


@dataclass(frozen=True)
class Use:
    """What a corpus is good for: its weight for each part of the model."""

    wording: float = 1.0
    names: float = 1.0
    judge: float = 1.0
    # False where the labels stop at a sentence's end, so that other pairs are no true negatives.
    across_sentences: bool = True
    # The share of its documents whose ids are replaced by the linker's. The rest lose theirs.
    linked: float | None = None
    # True for excerpts, which are dropped where the other corpora have a document of their id.
    excerpts: bool = False


def train_document_model(corpora: Corpora, held: Corpora, config: ConfigDict) -> DocumentModel:
    """`held` is the development data, of which nothing may be learned."""
    setting, documents, uses = prepare(corpora, held, config)
    scene = setting.scene(documents)
    related = label_pairs(scene, documents, setting.labels)
    folds = relation_corpus.assign_folds(documents, config)
    readers, scores = {}, {}
    tasks = reader_examples(scene, related, documents, uses)
    for name, examples in tqdm(tasks.items(), desc="readers", disable=None):
        readers[name], scores[name] = cross_fit(examples, folds, dict(config.readers[name]))
    examples = judge_examples(scene, related, uses, scores)
    judge = classifiers.fit(config.classifier, examples, config.get(config.classifier, {}))
    return DocumentModel(setting, readers, config.classifier, judge, config.threshold)


def prepare(
    corpora: Corpora, held: Corpora, config: ConfigDict
) -> tuple[Setting, list[Document], list[Use]]:
    """The documents that have pairs, as extraction would hand them over, each with its use."""
    language = relation_corpus.choose_language([d for c in corpora.values() for d in c], config)
    cues = dict(config.cues) or {"en": ENGLISH_CUES, "ja": JAPANESE_CUES}[language]
    labels = Labels.from_names(config.labels)
    setting = Setting(language, labels, Cues.from_classes(cues), _hierarchy(config))
    documents, uses = [], []
    for name, corpus in corpora.items():
        use = Use(**config.uses.get(name.partition(":")[0], {}))
        if use.excerpts:
            elsewhere = {d.id for other in {**corpora, **held, name: []}.values() for d in other}
            corpus = [document for document in corpus if document.id not in elsewhere]
        kept = [
            relation_corpus.in_own_terms(one, labels) for one in corpus if setting.has_pairs(one)
        ]
        if use.linked is not None:
            kept = _relink(kept, use.linked, config)
        documents += [mark_assertions(document, language) for document in kept]
        uses += [use] * len(kept)
    if not documents:
        raise UsageError("no training document has both a drug and an effect; see --config.labels.")
    return setting, documents, uses


def _hierarchy(config: ConfigDict) -> Hierarchy:
    folder = config.mesh_hierarchy and data_path("lexicons", config.data_dir)
    descriptors = sources.mesh_descriptors(folder) if folder else ()
    places = {f"MESH:{concept.id}": concept.places for concept in descriptors if concept.kind}
    return Hierarchy.from_tree_numbers(places)


def _relink(documents: Sequence[Document], share: float, config: ConfigDict) -> list[Document]:
    bare = list(map(relation_corpus.without_ids, documents))
    if not share:
        return bare
    from chemextract.linking import Linker

    linked = Linker.load(store.open_model(config.linker)).link(bare)
    chance = random.Random(config.seed)
    return [a if chance.random() < share else b for a, b in zip(linked, bare, strict=True)]


def label_pairs(scene: Scene, documents: Sequence[Document], labels: Labels) -> NDArray[np.bool_]:
    batch, pairs = scene.batch, scene.pairs
    indices = list(zip(batch.indices[pairs.drugs], batch.indices[pairs.effects], strict=True))
    edges = np.searchsorted(batch.documents[pairs.drugs], np.arange(len(documents) + 1))
    found = (
        are_related(document, indices[start:stop], labels)
        for document, start, stop in zip(documents, edges, edges[1:], strict=False)
    )
    return np.array([label for one in found for label in one])


def reader_examples(
    scene: Scene, related: NDArray[np.bool_], documents: Sequence[Document], uses: Sequence[Use]
) -> dict[str, Examples]:
    """Every reader gets every row, with weight 0 for those that it is not to learn from."""
    pairs = scene.pairs
    numbers = scene.batch.documents[pairs.drugs]
    by_ids = np.array([bool(document.concept_relations) for document in documents])[numbers]
    trusted = np.array([use.across_sentences for use in uses])[numbers]
    weights = np.array([use.wording for use in uses])[numbers]
    weights = weights * (trusted | (pairs.sentence_distances == 0))
    # A pair of ids vouches for one of its pairs of mentions, not for each.
    shares = np.bincount(pairs.groups)[pairs.groups] ** -0.5
    wording = wording_features(scene.batch, pairs)
    # Where no pair of mentions is labelled, the pairs of ids are all that there is to go by.
    stated = weights * (shares if by_ids.all() else ~by_ids)
    examples = {
        "stated": Examples(wording, related, numbers, stated),
        "implied": Examples(wording, related, numbers, weights * by_ids * shares),
    }
    for name, features in CONCEPT_READERS.items():
        examples[name] = _by_concepts(scene, related, features(scene), [u.names for u in uses])
    return examples


def cross_fit(
    examples: Examples, folds: NDArray[np.int64], settings: Mapping[str, Any]
) -> tuple[Logistic, Scores]:
    """Each row's score by a reader that never saw its fold, and the mean of those readers."""
    assert examples.weights is not None
    scores, readers = np.zeros(len(examples.labels)), []
    for fold in np.unique(folds):
        held = folds[examples.groups] == fold
        readers.append(fit_logistic(examples.take(~held & (examples.weights > 0)), **settings))
        scores[held] = readers[-1].decision_values(examples.features[held])
    weights, bias = (np.mean(parts, axis=0) for parts in zip(*map(_parts, readers), strict=True))
    return Logistic(weights, np.asarray(bias)), scores


def _parts(reader: Logistic) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    return reader.weights, reader.bias


def judge_examples(
    scene: Scene, related: NDArray[np.bool_], uses: Sequence[Use], scores: Mapping[str, Scores]
) -> Examples:
    by_wording = {name: scores[name] for name in WORDING_READERS}
    features = evidence_features(scene, by_wording, {n: scores[n] for n in CONCEPT_READERS})
    return _by_concepts(scene, related, features, [use.judge for use in uses])


def _by_concepts(
    scene: Scene, related: NDArray[np.bool_], features: Any, weights: Sequence[float]
) -> Examples:
    starts = scene.pairs.group_starts
    numbers = scene.batch.documents[scene.pairs.drugs[starts]]
    labels = np.logical_or.reduceat(related, starts)
    return Examples(features, labels, numbers, np.array(weights)[numbers])
