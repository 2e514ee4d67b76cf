"""A table as documents: one a row, with a section for each text column."""

import itertools
from collections.abc import Iterator

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.formats import columns
from chemextract.formats.assembly import join_sections, present
from chemextract.formats.columns import find_column
from chemextract.formats.source import Records, Source
from chemextract.formats.table import Row, rows_of

KNOWN_HEADERS = (*columns.MAIN_TEXT, *columns.TITLES, *columns.OTHER_TEXT, *columns.IDS)
_COVER_SHEETS = ("readme", "about", "cover", "instructions", "legend", "説明", "凡例", "表紙")
_SAMPLED_ROWS = 200


def read(source: Source) -> Records:
    """A sheet that lacks the wanted text, or only describes the others, is passed over."""
    rows = rows_of(source, (*source.text_columns, *KNOWN_HEADERS))
    found_text = False
    last_resort: list[Document | InputError] = []
    for name, sheet in itertools.groupby(rows, lambda row: getattr(row, "sheet", None)):
        first = list(itertools.islice(sheet, _SAMPLED_ROWS))
        sample = [row for row in first if isinstance(row, Row)]
        try:
            chosen = _text_columns(sample, source) if sample else []
        except InputError as refusal:
            last_resort = last_resort or [refusal]
            continue
        documents = _documents(itertools.chain(first, sheet), chosen, source)  # noqa: B031
        if name and columns.column_key(name) in _COVER_SHEETS and len(first) < _SAMPLED_ROWS:
            last_resort = last_resort or list(documents)
        else:
            found_text = True
            yield from documents
    if not found_text:
        no_rows = InputError(f"{source.name}: the table has no rows under its header; check it.")
        yield from last_resort or [no_rows]


def _text_columns(sample: list[Row], source: Source) -> list[str]:
    headers = list(sample[0].cells)
    place = sample[0].place.rpartition(", row ")[0]
    listed = ", ".join(repr(header[:30]) for header in headers[:20])
    chosen = []
    for name in source.text_columns:
        if not (header := find_column(headers, [name])):
            raise InputError(f"{place}: has no column {name!r}; --text_column takes {listed}.")
        chosen.append(header)
    chosen = chosen or columns.likely_text_columns([row.cells for row in sample])
    if not chosen:
        raise InputError(
            f"{place}: it is unclear which column holds the text; name one or more of {listed} "
            "with --text_column."
        )
    return list(dict.fromkeys(chosen))


def _documents(rows: Iterator[Row | InputError], chosen: list[str], source: Source) -> Records:
    known: dict[str, str | None] = {}
    for row in rows:
        if isinstance(row, InputError):
            yield row
            continue
        known = known or {
            "id": find_column(row.cells, columns.IDS),
            "pmid": find_column(row.cells, ["pmid", "pubmed id"]),
            "doi": find_column(row.cells, ["doi"]),
        }
        stated = {key: row.cells[header].strip() for key, header in known.items() if header}
        text, sections = join_sections([(header, row.cells[header].strip()) for header in chosen])
        others = {
            header: cell.strip()
            for header, cell in row.cells.items()
            if header not in chosen and cell and not cell.isspace()
        }
        fallback = f"{row.sheet}:{row.number}" if row.sheet else str(row.number)
        identifier = stated.pop("id", "") or fallback
        meta = present(
            source=source.name, sheet=row.sheet, row=row.number, **stated, columns=others
        )
        yield Document(text, identifier, meta=meta, sections=sections)
