"""From a path to documents: folders, the choice of reader, and where errors go."""

import functools
import importlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from chemextract.document import Document
from chemextract.errors import InputError, UsageError
from chemextract.formats import limits
from chemextract.formats.files import walk
from chemextract.formats.recognition import recognise
from chemextract.formats.source import Records, open_source

# Each format's module and its function from a Source to Records. A module, and with it lxml,
# PDFium or openpyxl, is imported only when a file needs it.
READERS = {
    "text": ("plain", "read"),
    "jsonl": ("json_reading", "read_lines"),
    "json": ("json_reading", "read"),
    "table": ("table_documents", "read"),
    "pubmed": ("pubmed", "read"),
    "medline": ("citations", "read_medline"),
    "ris": ("citations", "read_ris"),
    "jats": ("jats", "read"),
    "uspto": ("uspto", "read"),
    "html": ("webpage", "read"),
    "pdf": ("pdf", "read"),
    "pubtator": ("pubtator", "read"),
    "bioc-xml": ("bioc_xml", "read"),
    "bioc-json": ("json_reading", "read"),
    "brat": ("brat", "read"),
    "conll": ("conll", "read"),
    "chemdner": ("chemdner", "read"),
    "medtxt": ("medtxt", "read"),
}
_OTHER_NAMES = {
    **dict.fromkeys(("csv", "tsv", "xlsx"), "table"),
    **{"txt": "text", "nbib": "medline", "pmc": "jats", "conll-bioes": "conll"},
}


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    encoding: str | None = None,
    text_columns: Sequence[str] = (),
    on_error: Callable[[InputError], object] | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Iterator[Document]:
    """Streams the documents of a file, of a folder and its subfolders, or of "-" (standard input).

    The format and the encoding are recognised unless given. A record or file that cannot be read
    raises `InputError`; with `on_error`, the error goes there and the rest is still read.
    `on_progress` is told of each further number of bytes read, as they are stored.
    """
    if format is not None:
        format = format.lower().replace("_", "-")
        format = _OTHER_NAMES.get(format, format)
    if format is not None and format not in READERS:
        raise UsageError(f"{format!r} is no input format; --from takes {', '.join(READERS)}.")
    try:
        " ".encode(encoding or "utf-8")
    except LookupError:
        raise UsageError(
            f"{encoding!r} is no encoding; --encoding takes names such as utf-8, cp1252 and cp932."
        ) from None
    columns = (text_columns,) if isinstance(text_columns, str) else tuple(text_columns)
    opener = functools.partial(
        open_source, encoding=encoding, text_columns=columns, on_progress=on_progress
    )
    return _documents(_records(os.fspath(path), format, opener), on_error)


def _documents(
    records: Records, on_error: Callable[[InputError], object] | None
) -> Iterator[Document]:
    for record in records:
        if isinstance(record, Document):
            yield record
        elif on_error:
            on_error(record)
        else:
            raise record


def _records(path: str, format: str | None, opener: Callable[..., Any]) -> Records:
    found = False
    for file in [None] if path == "-" else walk(Path(path)):
        found = True
        try:
            if isinstance(file, InputError):
                raise file
            with opener(file) as source:
                module, function = READERS[format or recognise(source)]
                reader = getattr(importlib.import_module(f"chemextract.formats.{module}"), function)
                for record in reader(source):
                    if isinstance(record, Document) and len(record.text) > limits.MAX_CHARACTERS:
                        record = limits.too_large(f"{source.name}, document {record.id[:40]}")
                    yield record
        except InputError as error:
            yield error
    if not found:
        yield InputError(f"{path}: the folder holds no documents; check the path.")
