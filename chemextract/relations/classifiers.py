"""One interface over the classifiers: rows of features in, probabilities out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from chemextract.errors import UsageError

Arrays = Mapping[str, NDArray[Any]]
# A `scipy.sparse.csr_array`, or a NumPy matrix where every feature has a value.
Features = Any


class Classifier(Protocol):
    def decision_values(self, features: Features) -> NDArray[np.floating]: ...

    def probabilities(self, features: Features) -> NDArray[np.floating]: ...

    def to_arrays(self) -> Arrays: ...


@dataclass(frozen=True)
class Examples:
    """Labelled rows. `groups` numbers each row's document, which no fold may split."""

    features: Features
    labels: NDArray[np.bool_]
    groups: NDArray[np.integer]
    weights: NDArray[np.floating] | None = None

    def take(self, rows: NDArray[np.bool_]) -> "Examples":
        weights = None if self.weights is None else self.weights[rows]
        return Examples(self.features[rows], self.labels[rows], self.groups[rows], weights)


@dataclass(frozen=True)
class _Kind:
    fit: Callable[..., Classifier]
    from_arrays: Callable[[Arrays], Classifier]


def fit(kind: str, examples: Examples, settings: Mapping[str, Any]) -> Classifier:
    """`settings` is the config's section that is named after the kind."""
    positives, total = int(examples.labels.sum()), len(examples.labels)
    if positives in (0, total):
        raise UsageError(
            f"{positives} of {total} training pairs are related, but both kinds are needed; "
            "label more documents, or check --config.labels.relation."
        )
    return _kind(kind).fit(examples, **settings)


def from_arrays(kind: str, arrays: Arrays) -> Classifier:
    return _kind(kind).from_arrays(arrays)


def _kind(name: str) -> _Kind:
    # Imported here so that a model pays only for the libraries of its own kind.
    if name == "svm":
        from chemextract import runtime, svm

        runtime.keep_compilations()

        def fit_svm(examples: Examples, **settings: Any) -> Classifier:
            features, labels, groups = examples.features, examples.labels, examples.groups
            return svm.fit(features, labels, svm.Settings(**settings), groups)

        return _Kind(fit_svm, lambda arrays: svm.Machine.from_arrays(dict(arrays)))
    if name == "logistic":
        from chemextract.relations.logistic import Logistic, fit_logistic

        return _Kind(fit_logistic, Logistic.from_arrays)
    if name == "network":
        from chemextract.relations.network import Network, fit_network

        return _Kind(fit_network, Network.from_arrays)
    raise UsageError(f"there is no classifier {name!r}; choose svm, logistic or network.")
