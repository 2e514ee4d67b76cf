"""Files to and from Document, one module a format."""

from chemextract.formats.files import companions, list_files
from chemextract.formats.reading import READERS, read
from chemextract.formats.writing import WRITERS, Writer, choose_writer, write

__all__ = [
    "READERS",
    "WRITERS",
    "Writer",
    "choose_writer",
    "companions",
    "list_files",
    "read",
    "write",
]
