"""Plain text: one file is one document, kept exactly as it is."""

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.source import Records, Source


def read(source: Source) -> Records:
    text = source.text(limits.MAX_CHARACTERS)
    if text.count("\0") * 1000 > max(len(text), 3000):
        raise InputError(f"{source.name}: holds binary data, not text; export it as text or PDF.")
    yield Document(text, source.plain_path.stem, meta={"source": source.name})
