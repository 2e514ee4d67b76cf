"""A labelled corpus as rows of features, and its folds."""

import collections
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from ml_collections import ConfigDict
from numpy.typing import NDArray

from chemextract.document import ADVERSE_EFFECT, CHEMICAL, DISEASE, DRUG, Document
from chemextract.errors import UsageError
from chemextract.experiments.corpora import corpus_names, load_corpus
from chemextract.relations.classifiers import Examples
from chemextract.relations.features import FEATURE_SETS
from chemextract.relations.labels import Labels, are_related
from chemextract.relations.pair_model import Encoding, Hashes, to_matrix
from chemextract.relations.parse_cache import cached
from chemextract.relations.parsers import DEFAULT_PARSERS, load_parser
from chemextract.text.script import language_of


@dataclass(frozen=True)
class PairCorpus:
    encoding: Encoding
    vocabulary: Hashes
    examples: Examples
    sentence_distances: NDArray[np.int64]


def load_documents(listed: str, config: ConfigDict) -> list[Document]:
    return [document for corpus in load_corpora(listed, config).values() for document in corpus]


def load_corpora(listed: str, config: ConfigDict) -> dict[str, list[Document]]:
    """The corpora that a setting lists, once it is certain that the config's labels fit them."""
    corpora = {name: load_corpus(name, config.data_dir) for name in corpus_names(listed)}
    documents = [document for corpus in corpora.values() for document in corpus]
    labels = Labels.from_names(config.labels)
    mentions = collections.Counter(m.type for d in documents for m in d.mentions)
    links = collections.Counter(
        r.type for d in documents for found in (d.relations, d.concept_relations) for r in found
    )
    for role, present in (("drug", mentions), ("effect", mentions), ("relation", links)):
        if getattr(labels, role).isdisjoint(present):
            listing = ", ".join(name for name, _ in present.most_common(12)) or "none at all"
            raise UsageError(
                f"{listed}: nothing here has a label for the role {role!r} (the corpus has: "
                f"{listing}); name yours with --config.labels.{role}=LABEL,LABEL."
            )
    return corpora


def in_own_terms(document: Document, labels: Labels) -> Document:
    """With the package's types for the corpus's, and only its adverse effects, each drug first."""
    types = dict.fromkeys(labels.drug - {DRUG}, CHEMICAL) | dict.fromkeys(labels.effect, DISEASE)
    mentions = [replace(one, type=types.get(one.type, one.type)) for one in document.mentions]
    kept = []
    for relation in document.relations:
        ends = relation.drug, relation.effect
        drug, effect = ends[::-1] if mentions[relation.drug].type == DISEASE else ends
        if relation.type in labels.relation:
            kept.append(replace(relation, type=ADVERSE_EFFECT, drug=drug, effect=effect))
    return replace(document, mentions=tuple(mentions), relations=tuple(kept))


def without_ids(document: Document) -> Document:
    return replace(document, mentions=tuple(replace(one, ids=()) for one in document.mentions))


def choose_language(documents: Sequence[Document], config: ConfigDict) -> str:
    if config.language == "auto":
        return collections.Counter(language_of(d.text) for d in documents).most_common(1)[0][0]
    if config.language not in DEFAULT_PARSERS:
        raise UsageError(f"--config.language={config.language}: choose en, ja or auto.")
    return config.language


def encode_pairs(documents: Sequence[Document], config: ConfigDict, workdir: Path) -> PairCorpus:
    if config.features not in FEATURE_SETS:
        raise UsageError(
            f"--config.features={config.features}: choose one of {', '.join(FEATURE_SETS)}."
        )
    language = choose_language(documents, config)
    name = config.parser or DEFAULT_PARSERS[language]
    labels = Labels.from_names(config.labels)
    encoding = Encoding(language, labels, config.features, config.max_distance, name)
    folder = Path(config.parse_cache).expanduser() if config.parse_cache else workdir / "parses"
    candidates, rows = encoding.encode(documents, cached(load_parser(language, name), name, folder))
    if not rows:
        raise UsageError(
            f"no drug lies within {config.max_distance} sentences of an effect in this corpus; "
            "raise --config.max_distance, or check --config.labels."
        )
    related = [
        label
        for document, found in zip(documents, candidates, strict=True)
        for label in are_related(document, [(one.drug, one.effect) for one in found], labels)
    ]
    vocabulary = np.unique(np.concatenate(rows))
    groups = np.repeat(np.arange(len(documents)), list(map(len, candidates)))
    distances = np.array([one.sentence_distance for found in candidates for one in found])
    examples = Examples(to_matrix(rows, vocabulary), np.array(related), groups)
    return PairCorpus(encoding, vocabulary, examples, distances)


def assign_folds(documents: Sequence[Document], config: ConfigDict) -> NDArray[np.int64]:
    """Each document's fold. Copies of a text share one, and relations are spread evenly.

    Features and sentence distance play no part, so runs that differ in them share their folds.
    """
    wanted = Labels.from_names(config.labels).relation
    counts: collections.Counter[str] = collections.Counter()
    for document in documents:
        for found in (document.relations, document.concept_relations):
            counts[document.text] += sum(relation.type in wanted for relation in found)
    labelled = sum(count > 0 for count in counts.values())
    if not 2 <= config.folds <= labelled:
        raise UsageError(
            f"--config.folds={config.folds}: there must be at least 2 folds, and no more than "
            f"there are documents with a relation ({labelled})."
        )
    texts = list(counts)
    shuffled = [texts[i] for i in np.random.default_rng(config.seed).permutation(len(texts))]
    ranked = sorted(shuffled, key=counts.__getitem__, reverse=True)
    folds = {text: rank % config.folds for rank, text in enumerate(ranked)}
    return np.array([folds[document.text] for document in documents])


def passing(scores: NDArray[np.floating], positive_rate: float) -> NDArray[np.bool_]:
    """The best-scored pairs, as many as the positive rate predicts."""
    chosen = np.zeros(len(scores), bool)
    chosen[np.argsort(-scores, kind="stable")[: max(round(positive_rate * len(scores)), 1)]] = True
    return chosen
