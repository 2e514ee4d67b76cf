"""Writing tables that Excel opens correctly, and in which no cell is ever a formula."""

import csv
import functools
import io
import itertools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from chemextract.errors import UsageError
from chemextract.formats.escaping import printable
from chemextract.formats.output import open_output
from chemextract.formats.workbook import Cell, Table, write_xlsx

__all__ = ["Cell", "Table", "write_csv", "write_tables"]

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def write_tables(path: str | os.PathLike[str] | None, tables: Mapping[str, Table]) -> None:
    """An .xlsx file gets a sheet for each table; .csv, .tsv and standard output (None) hold one."""
    path = None if path is None else Path(path)
    suffix = path.suffix.lower() if path else ".csv"
    if suffix != ".xlsx" and (suffix not in (".csv", ".tsv") or len(tables) != 1):
        choices = ".xlsx" if len(tables) != 1 else ".csv, .tsv or .xlsx"
        raise UsageError(f"{path or 'standard output'}: give --output a name ending in {choices}.")
    with open_output(path) as stream:
        if suffix == ".xlsx":
            write_xlsx(stream, tables)
        else:
            [table] = tables.values()
            write_csv(stream, table, "\t" if suffix == ".tsv" else ",")


def write_csv(stream: BinaryIO, table: Table, delimiter: str = ",") -> None:
    # Without the byte-order mark Excel reads the system's own code page, and garbles Japanese.
    stream.write(b"" if stream.isatty() else "\ufeff".encode())
    rows = itertools.chain([table.columns], table.rows)
    while batch := list(itertools.islice(rows, 1000)):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([map(_inert, row) for row in batch])
        shown = printable(text.getvalue()) if stream.isatty() else text.getvalue()
        stream.write(shown.encode("utf-8", "replace"))


@functools.lru_cache(maxsize=512, typed=True)
def _inert(cell: Cell) -> Cell:
    """Spreadsheets take a leading apostrophe to mean that the cell is text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
