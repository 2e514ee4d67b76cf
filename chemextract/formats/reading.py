"""From a path to documents: folders, the choice of reader, and where errors go."""

import codecs
import importlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from chemextract.document import Document
from chemextract.errors import InputError, UsageError
from chemextract.formats import brat, chemdner, limits
from chemextract.formats.recognition import recognise
from chemextract.formats.source import Records, open_source

# Each format's module has `read(source) -> Records`, and is imported only when it is needed.
READERS = {
    "text": "plain",
    "jsonl": "jsonl",
    "chemdner": "chemdner",
    "pubtator": "pubtator",
    "brat": "brat",
}


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    encoding: str | None = None,
    text_columns: Sequence[str] = (),
    on_error: Callable[[InputError], object] | None = None,
) -> Iterator[Document]:
    """Streams the documents of a file, of a folder and its subfolders, or of "-" (standard input).

    The format and the encoding are recognised unless given. A record or file that cannot be read
    raises `InputError`; with `on_error`, the error goes there and the rest is still read.
    """
    if format is not None and format not in READERS:
        raise UsageError(f"{format!r} is no input format; --from takes {', '.join(READERS)}.")
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise UsageError(
            f"{encoding!r} is no encoding; --encoding takes names such as utf-8, cp1252 and cp932."
        ) from None
    columns = (text_columns,) if isinstance(text_columns, str) else tuple(text_columns)
    return _documents(_records(os.fspath(path), format, encoding, columns), on_error)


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


def _records(
    path: str, format: str | None, encoding: str | None, columns: Sequence[str]
) -> Records:
    for file in [None] if path == "-" else input_files(Path(path)):
        try:
            with open_source(file, encoding, columns) as source:
                module = importlib.import_module(
                    f"chemextract.formats.{READERS[format or recognise(source)]}"
                )
                yield from module.read(source)
        except InputError as error:
            yield error


def input_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if child.is_dir():
            yield from input_files(child)
        elif child.suffix.lower() not in (*brat.ANNOTATION_SUFFIXES, ".conf"):
            yield child
