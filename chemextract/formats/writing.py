"""From documents to a file: the choice of writer."""

import dataclasses
import functools
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from chemextract.document import Document
from chemextract.errors import UsageError
from chemextract.formats import jsonl, pubtator, terminal
from chemextract.formats.output import open_output

# Each format's usual extension.
WRITERS = {
    "jsonl": ".jsonl",
    "terminal": ".txt",
    "pubtator": ".pubtator",
    "bioc-xml": ".xml",
    "bioc-json": ".json",
    "brat": "",
    "conll": ".conll",
    "conll-bioes": ".bioes",
    "csv": ".csv",
    "tsv": ".tsv",
    "relations-csv": ".relations.csv",
    "xlsx": ".xlsx",
}
# Longer endings come first.
_ENDINGS = {
    ".pubtator.txt": "pubtator",
    ".relations.csv": "relations-csv",
    ".ndjson": "jsonl",
    ".bioc": "bioc-xml",
    ".iob": "conll",
    **{suffix: name for name, suffix in WRITERS.items() if suffix},
}


@dataclasses.dataclass(frozen=True)
class Writer:
    """Writing in two steps, so that workers can share the first.

    `encode` is a pure function from a document to a piece. `save` takes the pieces in order and
    writes them to a path, completely or not at all, or to standard output for None.
    """

    name: str
    encode: Callable[[Document], Any]
    save: Callable[[Iterable[Any], Path | None], None]

    @property
    def suffix(self) -> str:
        return WRITERS[self.name]

    @property
    def folder(self) -> bool:
        return self.name == "brat"


def write(
    documents: Iterable[Document], path: str | os.PathLike[str] | None, format: str | None = None
) -> None:
    """Streams documents to a file, in the format of its extension, or to standard output (None)."""
    writer = choose_writer(path, format)
    writer.save(map(writer.encode, documents), None if path is None else Path(path))


def choose_writer(path: str | os.PathLike[str] | None, format: str | None = None) -> Writer:
    name = format.lower().replace("_", "-") if format else _format_of(path)
    if name not in WRITERS:
        raise UsageError(
            f"{format!r} is no output format; --to takes {', '.join(WRITERS)} or html."
        )
    return Writer(name, *_steps(name))


def _format_of(path: str | os.PathLike[str] | None) -> str:
    if path is None:
        return "terminal" if sys.stdout.isatty() else "jsonl"
    file_name = Path(path).name.lower().removesuffix(".gz")
    for ending, name in _ENDINGS.items():
        if file_name.endswith(ending):
            return name
    raise UsageError(
        f"{path}: its extension names no output format; use one such as .jsonl, .xlsx or .html, "
        f"or choose with --to from {', '.join(WRITERS)}."
    )


def _steps(name: str) -> tuple[Callable[[Document], Any], Callable[..., None]]:
    match name:
        case "jsonl":
            return jsonl.encode, _save_in_a_row
        case "terminal":
            return terminal.encode, terminal.save
        case "pubtator":
            return pubtator.encode, _save_in_a_row
        case "brat":
            from chemextract.formats import brat_writing

            return brat_writing.encode, brat_writing.save
        case "conll" | "conll-bioes":
            from chemextract.formats import conll

            return conll.encode_iob2 if name == "conll" else conll.encode_bioes, _save_in_a_row
        case "bioc-xml" | "bioc-json":
            from chemextract.formats import bioc_writing as bioc

            if name == "bioc-xml":
                return bioc.encode_xml, functools.partial(_save_in_a_row, frame=bioc.XML_FRAME)
            return bioc.encode_json, functools.partial(_save_in_a_row, frame=bioc.JSON_FRAME)
    from chemextract.formats import result_tables as tables

    if name in ("csv", "tsv"):
        delimiter = "," if name == "csv" else "\t"
        return tables.encode, functools.partial(tables.save_delimited, delimiter=delimiter)
    return tables.encode, tables.save_workbook if name == "xlsx" else tables.save_relations


def _save_in_a_row(
    pieces: Iterable[bytes], path: Path | None, frame: tuple[bytes, bytes, bytes] = (b"", b"", b"")
) -> None:
    header, between, footer = frame
    with open_output(path) as stream:
        started = False
        for piece in pieces:
            stream.write((between if started else header) + piece)
            started = True
        stream.write(footer if started else header + footer)
