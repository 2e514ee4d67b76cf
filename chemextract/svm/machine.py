"""A trained SVM: the same whichever solver made it."""

import functools
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Any, Self

import numpy as np
from jaxtyping import Float
from scipy import sparse

from chemextract.errors import UsageError
from chemextract.svm.kernel import Expansion, Kernel
from chemextract.svm.platt import Sigmoid
from chemextract.svm.products import is_binary


@dataclass(frozen=True, eq=False)
class Machine:
    """decision(x) = weights @ kernel(vectors · x) + offset, above 0 for the positive class."""

    kernel: Kernel
    vectors: sparse.csr_array
    weights: Float[np.ndarray, " vectors"]
    offset: float
    sigmoid: Sigmoid | None = None

    @functools.cached_property
    def _expansion(self) -> Expansion:
        return Expansion(self.kernel, self.vectors, self.weights[None, :])

    def decision_values(self, features: Any) -> Float[np.ndarray, " rows"]:
        rows = as_rows(features)
        if rows.shape[1] != self.vectors.shape[1]:
            raise UsageError(
                f"The SVM was trained on {self.vectors.shape[1]} features but is given "
                f"{rows.shape[1]}; encode the rows as in training."
            )
        return self._expansion(rows)[0] + self.offset

    def probabilities(self, features: Any) -> Float[np.ndarray, " rows"]:
        """Each row's probability of the positive class."""
        if self.sigmoid is None:
            raise UsageError("This SVM has no probabilities; train it with svm.probabilities=True.")
        return self.sigmoid(self.decision_values(features))

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Plain arrays for an `.npz` file. Values are left out when they are all 1."""
        width = self.vectors.shape[1]
        arrays = {
            "kernel": np.array(astuple(self.kernel)),
            "width": np.array(width),
            "lengths": np.diff(self.vectors.indptr).astype(np.int32),
            "columns": self.vectors.indices.astype(np.min_scalar_type(width)),
            "weights": self.weights,
            "offset": np.array(self.offset),
        }
        if not is_binary(self.vectors):
            arrays["values"] = self.vectors.data
        if self.sigmoid is not None:
            arrays["sigmoid"] = np.array(self.sigmoid)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        try:
            degree, gamma, coef0 = arrays["kernel"].tolist()
            columns, weights = arrays["columns"].astype(np.int32), arrays["weights"]
            values = arrays["values"] if "values" in arrays else np.ones(len(columns), np.float32)
            starts = np.append(0, np.cumsum(arrays["lengths"]))
            shape = len(weights), int(arrays["width"])
            vectors = sparse.csr_array((values, columns, starts), shape=shape)
            # The compiled code reads columns unchecked.
            vectors.check_format(full_check=True)
            sigmoid = Sigmoid(*arrays["sigmoid"].tolist()) if "sigmoid" in arrays else None
            kernel = Kernel(int(degree), gamma, coef0)
            return cls(kernel, vectors, weights, float(arrays["offset"]), sigmoid)
        except (KeyError, TypeError, ValueError) as error:
            raise UsageError(
                f"The saved SVM is damaged ({error}); copy or train the model again."
            ) from error


def as_rows(features: Any) -> sparse.csr_array:
    """A float32 copy of any sparse or dense matrix, with sorted, distinct, non-zero entries."""
    with np.errstate(over="ignore"):
        rows = sparse.csr_array(features, dtype=np.float32, copy=True)
    if rows.ndim != 2:
        raise UsageError("The SVM's features must be a matrix, with one row an example.")
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if len(faults := np.flatnonzero(~np.isfinite(rows.data))):
        row = np.searchsorted(rows.indptr, faults[0], side="right") - 1
        raise UsageError(f"Row {row} of the SVM's features is not finite; mend or drop it.")
    return rows
