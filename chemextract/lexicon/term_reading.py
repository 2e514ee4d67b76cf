"""Reads a user's vocabulary: a table of name, and optionally id, preferred name and type."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from chemextract.document import CHEMICAL, DISEASE, DRUG
from chemextract.errors import UsageError
from chemextract.formats.assembly import concept_id
from chemextract.formats.table import Line, find_column, read_cells
from chemextract.lexicon.japanese_drugs import brand_names, written_names
from chemextract.lexicon.keys import name_key
from chemextract.lexicon.term import Term

_DRUG_NAMES = (
    *("name", "names", "product", "products", "product name", "drug", "drug name", "compound"),
    *("compound name", "chemical", "chemical name", "substance", "brand", "brand name"),
    *("trade name", "synonym", "品名", "製品名", "商品名", "販売名", "薬剤名", "医薬品名", "名称"),
)
_HEADERS = {
    "name": (*_DRUG_NAMES, "term", "label", "disease", "病名"),
    "id": ("id", "ids", "identifier", "code", "concept id", "mesh", "mesh id", "コード"),
    "preferred": (
        *("preferred name", "preferred", "preferred term", "canonical name", "generic name"),
        *("generic", "ingredient", "active ingredient", "inn", "成分名", "一般名"),
    ),
    "type": ("type", "entity type", "種別"),
    "synonyms": ("synonyms", "aliases", "other names", "別名"),
}
_PRICE_LIST_CODE = "薬価基準収載医薬品コード"
_TYPES = {
    **dict.fromkeys(("chemical", "compound", "化学物質"), CHEMICAL),
    **dict.fromkeys(("drug", "medicine", "medication", "薬剤", "医薬品"), DRUG),
    **dict.fromkeys(("disease", "disorder", "symptom", "疾患", "症状"), DISEASE),
}
_ID = re.compile(r"(?:(?:\w+:)?[A-Za-z]{0,10}[-_ ]?\d[\dA-Z._-]*[a-z]?)?")
# Commas that belong to a name: "2,4-D", "N,N-dimethylformamide", "Leukemia, Myeloid".
_LOCANTS = re.compile(r"\A(?:[^,]|, |(?<=[\d'′A-Z]),(?=\(?\d|[A-Z]\b)|(?<=\b[a-z]),(?=[a-z]\b))*\Z")
_TITLE_LINES = 20
_LAYOUT = "give it the header row: name, id, preferred_name, type (only name is needed)."


def read_terms(path: str | Path, encoding: str | None = None) -> list[Term]:
    """The terms of a CSV, TSV, text or Excel file, or of Japan's drug price list as it is."""
    sheets = itertools.groupby(read_cells(path, encoding), lambda line: line.sheet)
    tables = [(lines, _header(lines)) for lines in (list(group) for _, group in sheets)]
    # A workbook's other sheets hold notes, not names.
    headed = [(lines, at) for lines, at in tables if at is not None]
    terms = [term for lines, at in headed or tables[:1] for term in _terms(path, lines, at)]
    if not terms:
        raise UsageError(f"{path}: this lexicon has no names; list one name a row.")
    return terms


def _header(lines: list[Line]) -> int | None:
    """Where the header row is: under a title, perhaps, but never under a row of data."""
    for at, line in enumerate(lines[:_TITLE_LINES]):
        columns = _columns(line.cells)
        name = columns.get("name", columns.get("preferred"))
        filled = [cell for cell in line.cells if cell.strip()]
        # "Drug" may head a column, but it also stands in the type column of a list with no header.
        is_type = name and len(columns) == 1 and line.cells[name].strip().lower() in _TYPES
        # A title may itself be a word such as "Products".
        is_title = len(filled) == 1 and any(
            len(_columns(x.cells)) > 1 for x in lines[at + 1 : at + 4]
        )
        if name is not None and not (is_type and _has_id(line)) and not is_title:
            return at if len(filled) > 1 or at <= 2 else None
        if len(filled) > 1 and _has_id(line) and at > 2:
            break
    return None


def _has_id(line: Line) -> bool:
    return len(line.cells) > 1 and bool(_ID.fullmatch(line.cells[1].strip()))


def _columns(header: list[str]) -> dict[str, int]:
    found = {field: find_column(header, names) for field, names in _HEADERS.items()}
    return {field: header.index(title) for field, title in found.items() if title is not None}


def _terms(path: str | Path, lines: list[Line], header_at: int | None) -> Iterator[Term]:
    header = [] if header_at is None else lines[header_at].cells
    if header_at is None:
        columns = _by_position(path, lines)
    else:
        lines = [line for line in lines[header_at + 1 :] if line.cells != header]
        columns = _columns(header)
        columns.setdefault("name", columns.get("preferred", 0))
    rows = [_row(path, line, columns, len(header) or len(columns)) for line in lines]
    if find_column(header, (_PRICE_LIST_CODE,)) and "preferred" in columns:
        yield from _price_list(rows)
        return
    # With both "Drug" and "Brand", each holds names.
    others = [at for at, title in enumerate(header) if find_column([title], _DRUG_NAMES)]
    for row, line in zip(rows, lines, strict=True) if len(others) > 1 else ():
        row["synonyms"] += "".join(f"|{line.cells[at]}" for at in others if at < len(line.cells))
    listed = {row[field] for row in rows for field in ("name", "preferred")}
    for row in rows:
        kind = _TYPES.get(name_key(row["type"]).removesuffix("s"), row["type"]) or None
        names = [
            row["name"],
            row["preferred"],
            *map(str.strip, re.split(r"[|;\n]", row["synonyms"])),
        ]
        names = list(dict.fromkeys(filter(name_key, names)))
        if kind in (None, DRUG, CHEMICAL):
            names += [short for name in names for short in brand_names(name) if short not in listed]
        preferred = row["preferred"] or (names[0] if len(names) > 1 else None)
        yield from (Term(name, concept_id(row["id"]) or None, preferred, kind) for name in names)


def _row(path: str | Path, line: Line, columns: dict[str, int], width: int) -> dict[str, str]:
    cells = line.cells
    if width == 1 and line.delimiter:
        # With one column, "2,4-dinitrophenol" needs no quotes.
        cells = [line.delimiter.join(cells).rstrip(line.delimiter)]
    elif line.delimiter and "".join(cells[width:]).strip():
        raise UsageError(
            f"{path}, row {line.number}: has more cells than the header; "
            f"put a name that holds {line.delimiter!r} in quotation marks."
        )
    found = {field: cells[at] for field, at in columns.items() if at < len(cells)}
    return {field: found.get(field, "").strip() for field in _HEADERS}


def _by_position(path: str | Path, lines: list[Line]) -> dict[str, int]:
    """Without a header, a second column is believed only if it looks like ids throughout."""
    wide = [line for line in lines if "".join(line.cells[1:]).strip()]
    odd = [
        line
        for line in wide
        if not _ID.fullmatch(line.cells[1].strip()) or not re.search(r"[^\W\d]", line.cells[0])
    ]
    if wide and not odd:
        return {"name": 0, "id": 1, "preferred": 2, "type": 3}
    if not wide or (
        wide[0].delimiter == "," and all(_LOCANTS.search(",".join(line.cells)) for line in wide)
    ):
        return {"name": 0}
    raise UsageError(f"{path}, row {odd[0].number}: the columns are not clear; {_LAYOUT}")


def _price_list(rows: list[dict[str, str]]) -> Iterator[Term]:
    """The list's codes tell packs apart, not ingredients, so an ingredient's name is its id."""
    products = ((row["name"] or row["preferred"], row["preferred"]) for row in rows)
    for name, ingredient in written_names(pair for pair in products if pair[1]):
        identifier = "MHLW:" + "".join(ingredient.split())
        yield Term(name, identifier, ingredient, DRUG)
