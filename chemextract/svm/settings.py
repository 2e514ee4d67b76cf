"""What to fit, and with which solver."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from chemextract.errors import UsageError
from chemextract.svm.kernel import Kernel

SOLVERS = ("jax", "libsvm", "thundersvm")


@dataclass(frozen=True)
class Settings:
    """The defaults give the kernel (x·y + 1)^3 with C = 1. Names and meanings are LIBSVM's."""

    solver: str = "jax"
    c: float = 1.0
    degree: int = 3
    gamma: float = 1.0
    coef0: float = 1.0
    tolerance: float = 1e-3
    cache_mb: int = 1024
    probabilities: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        self._require("solver", self.solver in SOLVERS, f"one of {', '.join(SOLVERS)}")
        for name in ("c", "gamma", "tolerance", "cache_mb"):
            value = getattr(self, name)
            self._require(name, _is_finite(value) and value > 0, "a number above 0")
        self._require("coef0", _is_finite(self.coef0) and self.coef0 >= 0, "a number from 0 up")
        for name, least in (("degree", 1), ("seed", 0)):
            value = getattr(self, name)
            valid = isinstance(value, Integral) and int(value) >= least
            self._require(name, valid, f"a whole number from {least} up")

    def _require(self, name: str, valid: bool, remedy: str) -> None:
        if not valid:
            raise UsageError(f"svm.{name} is {getattr(self, name)!r}; give {remedy}.")

    @property
    def kernel(self) -> Kernel:
        return Kernel(int(self.degree), float(self.gamma), float(self.coef0))


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
