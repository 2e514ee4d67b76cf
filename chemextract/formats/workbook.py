"""An xlsx workbook, streamed. Text is always stored as text, so no cell is a formula.

XlsxWriter and openpyxl take longer over a table of mentions than the tagger takes to find them.
"""

import dataclasses
import functools
import itertools
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import BinaryIO

from chemextract.formats.escaping import xml_text
from chemextract.formats.table import column_letters

Cell = str | int | float | bool | None

MAX_SHEET_ROWS = 1_048_576
# Keeps a sheet under the 2 GB that a plain zip member holds, even in Japanese.
MAX_SHEET_CHARACTERS = 600_000_000
_MAX_CELL = 32_767
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2"><fill>'
    '<patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="2"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)


@dataclasses.dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def write_xlsx(stream: BinaryIO, tables: Mapping[str, Table]) -> None:
    """A table with more rows than Excel allows goes on in further sheets."""
    names: list[str] = []
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, table in tables.items():
            rows = iter(table.rows)
            for part in itertools.count(1):
                first = list(itertools.islice(rows, min(100, MAX_SHEET_ROWS - 1)))
                if part > 1 and not first:
                    break
                title = re.sub(r"[\[\]:*?/\\']", " ", name)[:27]
                names.append(title if part == 1 else f"{title} {part}")
                rest = itertools.islice(rows, MAX_SHEET_ROWS - 1 - len(first))
                with book.open(f"xl/worksheets/sheet{len(names)}.xml", "w") as sheet:
                    for piece in _sheet(table.columns, first, rest):
                        sheet.write(piece.encode())
        for member, content in _package(names).items():
            with book.open(member, "w") as file:
                file.write((_XML + content).encode())


def _sheet(
    columns: Sequence[str], first: list[Sequence[Cell]], rest: Iterator[Sequence[Cell]]
) -> Iterator[str]:
    widths = [
        max(len(str(cell or "").encode("cp932", "replace")) for cell in column)
        for column in itertools.zip_longest([f"{name}  " for name in columns], *first)
    ]
    yield (
        f'{_XML}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        "</sheetView></sheetViews><cols>"
    )
    for number, width in enumerate(widths, 1):
        yield f'<col min="{number}" max="{number}" width="{min(width, 60) + 2}" customWidth="1"/>'
    header = "".join(map(_cell, columns)).replace("<c ", '<c s="1" ')
    yield f'</cols><sheetData><row r="1">{header}</row>'
    rows, count, size = enumerate(itertools.chain(first, rest), 2), 1, 0
    while size < MAX_SHEET_CHARACTERS and (batch := list(itertools.islice(rows, 200))):
        piece = "".join([f'<row r="{n}">{"".join(map(_cell, row))}</row>' for n, row in batch])
        count, size = count + len(batch), size + len(piece)
        yield piece
    corner = f"{column_letters(len(columns) - 1)}{count}"
    yield f'</sheetData><autoFilter ref="A1:{corner}"/></worksheet>'


# Neighbouring rows repeat most of their cells.
@functools.lru_cache(maxsize=512, typed=True)
def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return _text_cell(value)
    if value is None or value - value != 0:
        return "<c/>"
    return f'<c t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"<c><v>{value}</v></c>"


def _text_cell(text: str) -> str:
    if not text:
        return "<c/>"
    # Excel counts UTF-16 units, and refuses a workbook with a longer cell.
    if (
        len(text) > _MAX_CELL // 2
        and len(units := text.encode("utf-16-le", "replace")) > 2 * _MAX_CELL
    ):
        text = units[: 2 * _MAX_CELL - 2].decode("utf-16-le", "ignore") + "…"
    if "_x" in text:
        text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
    return f'<c t="inlineStr"><is><t xml:space="preserve">{xml_text(text)}</t></is></c>'


def _package(names: list[str]) -> dict[str, str]:
    """The parts that tell Excel what the sheets are."""
    parts = [(f"worksheets/sheet{n}.xml", "worksheet") for n in range(1, len(names) + 1)]
    parts.append(("styles.xml", "styles"))
    overrides = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_TYPES}.{kind}+xml"/>'
        for part, kind in [*parts, ("workbook.xml", "sheet.main")]
    )
    sheets = "".join(
        f'<sheet name="{xml_text(name)}" sheetId="{n}" r:id="rId{n}"/>'
        for n, name in enumerate(names, 1)
    )
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
        ),
        "_rels/.rels": _relationships([("xl/workbook.xml", "officeDocument")]),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{sheets}</sheets></workbook>"
        ),
        "xl/styles.xml": _STYLES,
    }


def _relationships(parts: list[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINKS}/{kind}" Target="{part}"/>'
        for n, (part, kind) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
