"""The cells of a CSV, TSV or xlsx file, as text, row by row."""

import collections
import csv
import dataclasses
import datetime
import functools
import io
import itertools
import warnings
import zipfile
from collections.abc import Collection, Iterator
from typing import Any

from chemextract.errors import InputError
from chemextract.formats import limits
from chemextract.formats.columns import column_key
from chemextract.formats.source import Source

ZIP_MAGIC = b"PK\x03\x04"
_OLD_OR_LOCKED_OFFICE = b"\xd0\xcf\x11\xe0"
_SAMPLED_LINES, _SAMPLED_CHARACTERS = 200, 200_000


@dataclasses.dataclass(frozen=True, slots=True)
class Line:
    """A row that is not blank. `number` is the one that a spreadsheet shows beside it."""

    number: int
    sheet: str | None
    cells: list[str]
    # What the cells were split at, in a text file.
    delimiter: str = ""


def lines_of(source: Source, expected: Collection[str] = ()) -> Iterator[Line | InputError]:
    """`expected` holds the keys of likely headers, which help to tell the delimiter."""
    if source.head.startswith(_OLD_OR_LOCKED_OFFICE):
        raise InputError(
            f"{source.name}: is an .xls or password-protected file; save it as plain .xlsx or CSV."
        )
    return _workbook(source) if source.head.startswith(ZIP_MAGIC) else _delimited(source, expected)


def _delimited(source: Source, expected: Collection[str]) -> Iterator[Line | InputError]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_SIZE))
    rest = source.raw_lines()
    pending = collections.deque(_sample(rest))
    if pending and (stated := pending[0].strip('"\r\n'))[:-1].lower() == "sep=":
        delimiter = stated[-1]
        pending.popleft()
    else:
        delimiter = _delimiter(
            [line[:_SAMPLED_CHARACTERS] for line in pending],
            source.plain_path.suffix.lower(),
            expected,
        )
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := pending.popleft() if pending else next(rest, None)) is not None:
            taken.append(line)
            yield line

    # Typed by hand, a file may have a space between a delimiter and a quoted cell.
    spaced = any(
        f'{delimiter} "' in line and f'{delimiter}"' not in line and line[0] != '"'
        for line in pending
    )
    reader = functools.partial(
        csv.reader, delimiter=delimiter, strict=True, skipinitialspace=spaced
    )
    rows = reader(feed())
    for number in itertools.count(1):
        taken.clear()
        try:
            cells = next(rows, None)
        except csv.Error as error:
            place = f"{source.name}, row {number}"
            if "field limit" in str(error):
                raise limits.too_large(place) from None
            # Only the row's first line is in doubt: those that it swallowed are read again.
            pending.extendleft(reversed(taken[1:]))
            rows = reader(feed())
            if delimiter != "\t":
                yield InputError(
                    f'{place}: a quotation mark is not closed; write " in a cell as "".'
                )
                continue
            # Programs write tab-separated text without quoting, so there the mark is just text.
            cells = taken[0].rstrip("\r\n").split("\t")
        if cells is None:
            return
        if any(cell and not cell.isspace() for cell in cells):
            yield Line(number, None, cells, delimiter)


def _sample(lines: Iterator[str]) -> Iterator[str]:
    size = 0
    for line in itertools.islice(lines, _SAMPLED_LINES):
        yield line
        if (size := size + len(line)) > _SAMPLED_CHARACTERS:
            return


def _delimiter(sample: list[str], suffix: str, expected: Collection[str]) -> str:
    """The one that reveals a known header, or else splits the most rows into equally many cells."""
    usual = "," if suffix == ".csv" else "\t"

    def merit(delimiter: str) -> tuple[bool, float]:
        rows = [row for row in csv.reader(sample, delimiter=delimiter) if "".join(row).strip()]
        split = [row for row in rows if len(row) > 1]
        known = any(column_key(cell[:80]) in expected for row in split[:20] for cell in row)
        widths = collections.Counter(map(len, split))
        share = max(widths.values(), default=0) / max(len(rows), 1)
        # A list of chemical names is full of commas, so it takes more to depart from the usual.
        return known, share if delimiter == usual or share > 0.5 else 0

    candidates = ("\t", ";", "|", ",") if suffix != ".tsv" or usual not in "".join(sample) else ()
    return max((usual, *candidates), key=merit)


def _workbook(source: Source) -> Iterator[Line]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    content = io.BytesIO(source.content())
    try:
        _check_archive(zipfile.ZipFile(content), source.name)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            # The stated size is often wrong, and would cut rows off.
            sheet.reset_dimensions()
            for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                cells = [unescape(v) if isinstance(v, str) else _shown(v) for v in values]
                if any(cell and not cell.isspace() for cell in cells):
                    yield Line(number, sheet.title, cells)
    except InputError:
        raise
    # openpyxl passes on whatever the zip and XML layers, or its own checks, raise.
    except Exception:
        raise InputError(
            f"{source.name}: the workbook is damaged; open it in Excel and save it again."
        ) from None


def _check_archive(archive: zipfile.ZipFile, name: str) -> None:
    if not any(member.startswith("xl/") for member in archive.namelist()):
        word = "word/document.xml" in archive.namelist()
        remedy = "a Word file; save it as text or PDF" if word else "a zip archive; unpack it first"
        raise InputError(f"{name}: is {remedy}.")
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_WORKBOOK_SIZE:
        raise InputError(
            f"{name}: the workbook is too large. The limit is "
            f"{limits.MAX_WORKBOOK_SIZE // 1_000_000} MB unpacked; save it as CSV."
        )


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else str(value)
