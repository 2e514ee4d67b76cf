"""Trains a relation model by either method, and leaves it in the workdir for `--model`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ml_collections import ConfigDict

from chemextract import relations, scoring, store
from chemextract.document import Document
from chemextract.experiments import relation_corpus
from chemextract.experiments.crossval import held_out_values
from chemextract.experiments.relation_stacking import train_document_model
from chemextract.experiments.workdir import claim, write_json
from chemextract.relations import classifiers
from chemextract.relations.labels import Labels
from chemextract.relations.logistic import sigmoid
from chemextract.relations.pair_model import PairModel
from chemextract.text.assertion import mark_assertions

FORMAT_VERSION = 1


def train(config: ConfigDict, workdir: Path) -> None:
    """Scores on `config.dev`, if there is one, go to `results.json`; they choose nothing."""
    corpora = relation_corpus.load_corpora(config.train or config.corpus, config)
    development = relation_corpus.load_corpora(config.dev, config) if config.dev else {}
    documents = [document for corpus in corpora.values() for document in corpus]
    language = relation_corpus.choose_language(documents, config)
    claim(workdir, config)
    model: relations.RelationModel
    if config.method == "pairs":
        model = _train_pair_model(documents, config, workdir)
    else:
        model = train_document_model(corpora, development, config)
    relations.save(model, workdir, language)
    print(f"{workdir}: relation model saved, threshold {model.threshold:.3f}", file=sys.stderr)

    saved, labels = relations.load(store.open_model(workdir)), Labels.from_names(config.labels)
    results = {}
    for name, corpus in development.items():
        gold = [relation_corpus.in_own_terms(document, labels) for document in corpus]
        found = saved.relate([mark_assertions(document, language) for document in gold])
        by_ids = any(document.concept_relations for document in gold)
        score = (scoring.score_concept_relations if by_ids else scoring.score_relations)(
            gold, found
        )
        results[name] = score.as_dict()
        print(
            f"{name}: P {score.precision:.4f} R {score.recall:.4f} F {score.f1:.4f}",
            file=sys.stderr,
        )
    write_json(Path(workdir) / "results.json", {"format_version": FORMAT_VERSION, "dev": results})


def _train_pair_model(
    documents: Sequence[Document], config: ConfigDict, workdir: Path
) -> PairModel:
    corpus = relation_corpus.encode_pairs(documents, config, Path(workdir))
    examples, kind = corpus.examples, config.classifier
    classifier = classifiers.fit(kind, examples, config.get(kind, {}))
    # The paper passes as many pairs as the positive rate predicts. The probability that does so
    # is read off pairs that the classifier has not seen: on its own it is far too sure.
    folds = relation_corpus.assign_folds(documents, config)[examples.groups]
    values = [held_out_values(examples, folds == fold, config) for fold in np.unique(folds)]
    cut = np.quantile(np.concatenate(values), [1 - examples.labels.mean()])
    # An SVM brings Platt's sigmoid; the other classifiers' decision values are log odds.
    threshold = float(getattr(classifier, "sigmoid", sigmoid)(cut)[0])
    return PairModel(corpus.encoding, corpus.vocabulary, kind, classifier, threshold)
