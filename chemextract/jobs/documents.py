"""How the jobs count and name documents."""

import hashlib
from collections.abc import Iterable, Iterator

from chemextract.document import Document
from chemextract.report.citation import file_name, meta_text, other_columns


def without_repeats(documents: Iterable[Document]) -> Iterator[Document]:
    """A citation that several searches returned counts once. Two patients' equal notes are two."""
    seen: set[bytes] = set()
    for document in documents:
        if pmid := meta_text(document, "pmid"):
            content = repr((pmid, document.text, other_columns(document)))
            digest = hashlib.blake2b(content.encode(), digest_size=12).digest()
            if digest in seen:
                continue
            seen.add(digest)
        yield document


def label_of(document: Document) -> str:
    return document.id or file_name(document)
