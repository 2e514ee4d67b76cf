"""Tables as people save them: with a title above the header, blank rows, or no header at all."""

import collections
import dataclasses
import itertools
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from chemextract.errors import InputError
from chemextract.formats.cells import Line, lines_of
from chemextract.formats.columns import column_key, find_column
from chemextract.formats.source import Source, open_source

__all__ = ["Line", "Row", "column_letters", "find_column", "read_cells", "read_table", "rows_of"]

T = TypeVar("T")

_HEADER_WITHIN = 30
_NO_HEADING = re.compile(r"[\d\s.,:/-]+|.{60,}|.*\s.*[.!]|.*[。．、].*", re.DOTALL)


@dataclasses.dataclass(frozen=True, slots=True)
class Row:
    """A row's cells by header. A column without a header goes by its letter, as in Excel."""

    number: int
    sheet: str | None
    cells: dict[str, str]
    place: str


def read_cells(path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[Line]:
    """Every row that is not blank, for lists that may have no header."""
    with open_source(Path(path), encoding) as source:
        yield from _raising(lines_of(source))


def read_table(
    path: str | os.PathLike[str], encoding: str | None = None, expected: Collection[str] = ()
) -> Iterator[Row]:
    """The rows under the header of each sheet. Any name in `expected` marks the header row."""
    with open_source(Path(path), encoding) as source:
        yield from _raising(rows_of(source, expected))


def _raising(items: Iterable[T | InputError]) -> Iterator[T]:
    for item in items:
        if isinstance(item, InputError):
            raise item
        yield item


def rows_of(source: Source, expected: Collection[str] = ()) -> Iterator[Row | InputError]:
    keys = set(map(column_key, expected))
    sheets = itertools.groupby(lines_of(source, keys), lambda line: getattr(line, "sheet", None))
    for sheet, lines in sheets:
        first = list(itertools.islice(lines, _HEADER_WITHIN))
        sound = [line for line in first if isinstance(line, Line)]
        header = _header(sound, keys)
        width = len(header.cells) if header else max((len(line.cells) for line in sound), default=0)
        if sheet is not None:
            width = max(len(line.cells) for line in sound)
        names = _names(header.cells if header else [], width)
        prefix = f"{source.name}, sheet {sheet}, row" if sheet else f"{source.name}, row"
        for line in itertools.chain(first, lines):  # noqa: B031
            if isinstance(line, InputError):
                yield line
            elif not header or (line.number > header.number and line.cells != header.cells):
                yield _row(line, names, f"{prefix} {line.number}")


def _filled(line: Line) -> list[str]:
    return [cell.strip() for cell in line.cells if cell.strip()]


def _header(lines: list[Line], keys: Collection[str]) -> Line | None:
    """Titles and notes above the header are narrower than it is."""
    if not lines:
        return None
    named = [line for line in lines if any(column_key(c[:80]) in keys for c in line.cells)]
    if named:
        # A title may itself be a word such as "Notes".
        return next((line for line in named if len(_filled(line)) > 1), named[0])
    widths = collections.Counter(len(_filled(line)) for line in lines)
    usual = max(widths, key=lambda width: (widths[width] * (width > 1), width))
    if widths[1] > 3 * widths[usual]:
        usual = 1
    for line in lines:
        cells = _filled(line)
        if len(cells) >= min(usual, 2) and not any(map(_NO_HEADING.fullmatch, cells)):
            if 2 * len(cells) > usual:
                return line
        elif len(cells) >= usual:
            break
    return None


def column_letters(index: int) -> str:
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


def _names(header: list[str], width: int) -> list[str]:
    names: dict[str, None] = {}
    for index, cell in enumerate([*header, *[""] * (width - len(header))]):
        name = " ".join(cell.split()) or column_letters(index)
        names[f"{name} ({column_letters(index)})" if name in names else name] = None
    return list(names)


def _row(line: Line, names: list[str], place: str) -> Row | InputError:
    cells = line.cells
    if len(cells) > len(names):
        if not line.delimiter:
            names = _names(names, len(cells))
        elif len(names) == 1:
            # With one column, nothing needs quoting.
            cells = [line.delimiter.join(cells)]
        elif "".join(cells[len(names) :]).strip():
            return InputError(
                f"{place}: has {len(cells)} cells, but the header has {len(names)}; put a cell "
                f"that holds {line.delimiter!r} in quotation marks."
            )
    padded = itertools.chain(cells, itertools.repeat(""))
    return Row(line.number, line.sheet, dict(zip(names, padded, strict=False)), place)
