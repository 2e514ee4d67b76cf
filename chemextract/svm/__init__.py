"""A two-class SVM with a polynomial kernel, for sparse rows. It knows nothing of text."""

from chemextract.svm.machine import Machine
from chemextract.svm.settings import SOLVERS, Settings
from chemextract.svm.training import fit

__all__ = ["SOLVERS", "Machine", "Settings", "fit"]
