"""Files to and from Document, one module a format."""

from chemextract.formats.reading import READERS, read
from chemextract.formats.writing import write

__all__ = ["READERS", "read", "write"]
