"""Citation exports made of tagged lines: MEDLINE text (.nbib) and RIS.

The rispy package drops a last record that lacks its `ER` and all but the first `AB` of a record,
both without a word, so the two formats share this reader.
"""

import collections
import re
from collections.abc import Iterator
from typing import Any

from chemextract.document import Document
from chemextract.errors import InputError
from chemextract.formats.assembly import iso_date, join_sections, present
from chemextract.formats.source import NumberedLines, Records, Source

Fields = collections.defaultdict[str, list[str]]

MEDLINE_START = re.compile(r"^PMID- ", re.MULTILINE)
RIS_START = re.compile(r"^TY {1,2}- ", re.MULTILINE)
_MEDLINE_FIELD = re.compile(r"(?=.{4}[-–])([A-Z][A-Z0-9]{1,3})\s*[-–](?:\s|$)")
_RIS_FIELD = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–](?:\s|$)")
_RIS_TYPES = {
    "JOUR": "Journal Article", "ABST": "Abstract", "BOOK": "Book", "CHAP": "Book Section",
    "CONF": "Conference Proceedings", "CPAPER": "Conference Paper",
    "PAT": "Patent", "RPRT": "Report", "THES": "Thesis",
}  # fmt: skip


def _records(
    source: Source, start: re.Pattern[str], field: re.Pattern[str]
) -> Iterator[Fields | InputError]:
    found_any = False
    for lines in source.line_groups(start.match):
        for number, fields in _split_fields(lines, field):
            found_any = True
            if number == lines[0][0] and start.match(lines[0][1]):
                yield fields
            else:
                place = source.place(number)
                yield InputError(f"{place}: the record lacks its PMID or TY line; add it.")
    if not found_any:
        yield InputError(f"{source.name}: holds no citation; check the file and --from.")


def _split_fields(lines: NumberedLines, field: re.Pattern[str]) -> Iterator[tuple[int, Fields]]:
    """A group of lines is one record, unless the next record has lost its first line."""
    values: list[tuple[int, str, list[str]]] = []
    for number, line in lines:
        if line[0] != " " and (found := field.match(line)):
            values.append((number, found[1], [line[found.end() :].strip()]))
        # Lines before any field, such as those that name the export's provider, are passed over.
        elif values:
            values[-1][2].append(line.strip())
    fields: Fields = collections.defaultdict(list)
    first = 0
    for number, tag, pieces in values:
        if "ER" in fields or (tag == "TI" and fields.keys() >= {"TI", "PMID"}):
            yield first, fields
            fields, first = collections.defaultdict(list), 0
        first = first or number
        if (value := " ".join(pieces).strip()) or tag == "ER":
            fields[tag].append(value)
    if first:
        yield first, fields


def _first(fields: Fields, *tags: str) -> list[str]:
    return next((fields[tag] for tag in tags if tag in fields), [])


def _one(fields: Fields, *tags: str) -> str:
    return next(iter(_first(fields, *tags)), "")


def _citation(identifier: str, title: str, abstract: list[str], **meta: Any) -> Document:
    text, sections = join_sections([("title", title), *(("abstract", part) for part in abstract)])
    return Document(
        text, identifier, meta=present(**meta, has_abstract=bool(abstract)), sections=sections
    )


def read_medline(source: Source) -> Records:
    for fields in _records(source, MEDLINE_START, _MEDLINE_FIELD):
        if isinstance(fields, InputError):
            yield fields
            continue
        dois = [value for value in fields["LID"] + fields["AID"] if value.endswith(" [doi]")]
        yield _citation(
            _one(fields, "PMID"),
            _one(fields, "TI", "BTI", "TT"),
            _first(fields, "AB", "OAB"),
            source=source.name,
            pmid=_one(fields, "PMID"),
            pmcid=_one(fields, "PMC"),
            doi=dois and dois[0].removesuffix(" [doi]"),
            date=iso_date(_one(fields, "DP")),
            journal=_one(fields, "JT", "TA"),
            authors=_first(fields, "AU", "CN"),
            language=_one(fields, "LA"),
            publication_types=fields["PT"],
            mesh_headings=[_heading(value) for value in fields["MH"]],
            keywords=fields["OT"],
        )


def _heading(written: str) -> dict[str, Any]:
    name, *qualifiers = written.replace("*", "").split("/")
    return {"name": name, "qualifiers": qualifiers, "major": "*" in written}


def read_ris(source: Source) -> Records:
    for number, fields in enumerate(_records(source, RIS_START, _RIS_FIELD), 1):
        if isinstance(fields, InputError):
            yield fields
            continue
        doi = re.sub(r"^https?://(dx\.)?doi\.org/", "", _one(fields, "DO"))
        yield _citation(
            _one(fields, "ID", "AN") or doi or str(number),
            _one(fields, "TI", "T1", "CT", "BT"),
            _first(fields, "AB", "N2"),
            source=source.name,
            doi=doi,
            date=max((iso_date(_one(fields, tag)) for tag in ("PY", "Y1", "DA")), key=len),
            journal=_one(fields, "JF", "JO", "T2", "JA"),
            authors=_first(fields, "AU", "A1"),
            language=_one(fields, "LA"),
            publication_types=[_RIS_TYPES.get(code, code) for code in fields["TY"]] + fields["M3"],
            keywords=fields["KW"],
        )
