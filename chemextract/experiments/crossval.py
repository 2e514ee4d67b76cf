"""Cross-validation by the protocol of Miura et al. (2011)."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
from ml_collections import ConfigDict
from numpy.typing import NDArray
from tqdm import tqdm

from chemextract.atomic import atomic_file
from chemextract.errors import UsageError
from chemextract.experiments import relation_corpus
from chemextract.experiments.workdir import claim, write_json
from chemextract.relations import classifiers
from chemextract.scoring import Score
from chemextract.scoring.pairs import DISTANCES

FORMAT_VERSION = 1
_MEASURES = ("precision", "recall", "f1")
_CURVE_POINTS = 50


def crossval(config: ConfigDict, workdir: Path) -> dict[str, Any]:
    """Writes and returns `results.json`. Folds that the workdir holds are not fitted again."""
    if config.task != "relations" or config.method != "pairs":
        raise UsageError(
            "crossval takes the paper's variants: --config=configs/relations.py:basic."
        )
    documents = relation_corpus.load_documents(config.corpus, config)
    document_folds = relation_corpus.assign_folds(documents, config)
    claim(workdir, config)
    corpus = relation_corpus.encode_pairs(documents, config, workdir)
    labels, folds = corpus.examples.labels, document_folds[corpus.examples.groups]
    values, passed = np.zeros(len(labels)), np.zeros(len(labels), bool)
    for fold in tqdm(np.unique(folds), desc="folds", disable=None):
        held = folds == fold
        values[held] = _fold_values(corpus.examples, held, config, workdir / "folds")
        passed[held] = relation_corpus.passing(values[held], labels[~held].mean())

    distances = corpus.sentence_distances.clip(max=len(DISTANCES) - 1)
    results = {
        "format_version": FORMAT_VERSION,
        **_summary(labels, passed, folds),
        "by_distance": {
            DISTANCES[distance]: _summary(labels[rows], passed[rows], folds[rows])
            for distance in np.unique(distances)
            for rows in [distances == distance]
        },
        "curve": _curve(labels, values),
    }
    write_json(workdir / "results.json", results)
    return results


def _fold_values(
    examples: classifiers.Examples, held: NDArray[np.bool_], config: ConfigDict, folder: Path
) -> NDArray[np.floating]:
    # Named after its data, so that a corpus which was edited since is never given old results.
    checksum = 0
    for array in (examples.features.indices, examples.features.indptr, examples.labels, held):
        checksum = zlib.crc32(array.tobytes(), checksum)
    path = folder / f"v{FORMAT_VERSION}-{checksum:08x}.npy"
    if not path.exists():
        values = held_out_values(examples, held, config)
        with atomic_file(path) as stream:
            np.save(stream, values)
    try:
        return np.load(path)
    except (ValueError, EOFError) as error:
        raise UsageError(f"{path}: this fold's results are damaged; delete the file.") from error


def held_out_values(
    examples: classifiers.Examples, held: NDArray[np.bool_], config: ConfigDict
) -> NDArray[np.floating]:
    """The decision values of the `held` rows, by a classifier that is fitted to the others."""
    settings = dict(config.get(config.classifier, {}))
    if config.classifier == "svm":
        # Platt scaling keeps the order of the pairs, and only their order decides which pass.
        settings["probabilities"] = False
    classifier = classifiers.fit(config.classifier, examples.take(~held), settings)
    return classifier.decision_values(examples.features[held])


def _summary(
    labels: NDArray[np.bool_], passed: NDArray[np.bool_], folds: NDArray[np.int64]
) -> dict[str, Any]:
    """Means over the folds, their standard deviations, and each fold's own score."""
    scores = [
        Score(*(int(kept[folds == fold].sum()) for kept in (labels & passed, passed, labels)))
        for fold in np.unique(folds)
    ]
    columns = {name: [getattr(score, name) for score in scores] for name in _MEASURES}
    return {
        **{name: float(np.mean(column)) for name, column in columns.items()},
        "spread": {name: float(np.std(column)) for name, column in columns.items()},
        "pairs": len(labels),
        "positives": int(labels.sum()),
        "folds": [score.as_dict() for score in scores],
    }


def _curve(labels: NDArray[np.bool_], values: NDArray[np.floating]) -> dict[str, list[float]]:
    """Precision at evenly spaced recalls, over all folds' pairs together."""
    ranks = np.flatnonzero(labels[np.argsort(-values, kind="stable")]) + 1
    found = np.unique(np.ceil(np.linspace(0, len(ranks), _CURVE_POINTS + 1)[1:]).astype(int))
    return {
        "recall": (found / len(ranks)).round(4).tolist(),
        "precision": (found / ranks[found - 1]).round(4).tolist(),
    }
