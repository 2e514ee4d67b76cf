"""Plain text: one file is one document, kept exactly as it is."""

from chemextract.document import Document
from chemextract.formats import limits
from chemextract.formats.source import Records, Source


def read(source: Source) -> Records:
    text = source.text(limits.MAX_CHARACTERS)
    yield Document(text, source.plain_path.stem, meta={"source": source.name})
