"""What readers share in building a document: joining sections, and checking spans and ids."""

import dataclasses
import functools
import re
from collections.abc import Iterable
from typing import Any

from chemextract.document import Document, Mention, Section
from chemextract.errors import InputError

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_DATE = re.compile(
    r"(\d{4})(?:[ /-]?(?:([A-Za-z]{3})[a-z]*|(\d\d?+)(?!\d{3}))(?:[ /-]?(\d\d?)\b)?)?"
)
_MONTHS = {
    name: number
    for number, name in enumerate(re.findall("...", "janfebmaraprmayjunjulaugsepoctnovdec"), 1)
}
_BARE_MESH_ID = re.compile(r"[CD]\d{6}(\d{3})?")
_ID_LIST = re.compile(r"([\w:.()-]++(?<=[\d)])\s*+([|,+;]\s*+|\Z))++")
# PubTator's name for a variant, such as `p|SUB|V|600|E`, is one id.
_VARIANT = re.compile(r"\|(SUB|DEL|INS|DUP|INDEL|FS|Allele)\|")


def join_sections(
    parts: Iterable[tuple[str, str]], separator: str = "\n"
) -> tuple[str, tuple[Section, ...]]:
    """Joins (name, text) pairs into one text. Empty parts are left out."""
    texts, sections, start = [], [], 0
    for name, text in parts:
        if text:
            texts.append(text)
            sections.append(Section(name, start, start + len(text)))
            start += len(text) + len(separator)
    return separator.join(texts), tuple(sections)


def title_and_abstract(title: str, abstract: str) -> tuple[str, tuple[Section, ...]]:
    """The layout of the BioCreative corpora: the abstract starts one character after the title."""
    sections = [Section("title", 0, len(title))] if title else []
    if not abstract:
        return title, tuple(sections)
    text = f"{title}\n{abstract}"
    return text, (*sections, Section("abstract", len(title) + 1, len(text)))


def check_span(start: int, end: int, text: str, document_id: str, place: str) -> None:
    if not 0 <= start <= end:
        raise InputError(f"{place}: the mention runs from {start} to {end}; correct its offsets.")
    if end > len(text):
        raise InputError(
            f"{place}: the mention ends at {end}, but document {document_id} has "
            f"{len(text)} characters; correct its offsets."
        )


def agrees(quoted: str, found: str) -> bool:
    """Whether a file's copy of a mention is the text at its offsets.

    Corpora replace line breaks and quotes in their copies, so only letters and digits count.
    """
    return quoted == found or _NOT_ALPHANUMERIC.sub("", quoted) == _NOT_ALPHANUMERIC.sub("", found)


def misplaced(quoted: str, found: str, place: str) -> InputError:
    return InputError(
        f"{place}: the mention is {quoted[:60]!r}, but the text at its offsets is {found[:60]!r}; "
        "correct the offsets, which count characters from 0."
    )


def quoted_span(start: int, end: int, quoted: str, text: str, document_id: str, place: str) -> str:
    """The text of a mention, once its offsets are known to be right."""
    check_span(start, end, text, document_id, place)
    found = text[start:end]
    if quoted and found and not agrees(quoted, found):
        raise misplaced(quoted, found, place)
    return found


def present(**fields: Any) -> dict[str, Any]:
    """The fields that have a value."""
    return {key: value for key, value in fields.items() if value or value is False}


def iso_date(written: str) -> str:
    """As much of YYYY-MM-DD as "2018 Apr 3", "2018/04//" or "1998 Dec-1999 Jan" states."""
    found = _DATE.search(written)
    if not found:
        return ""
    year, name, number, day = found.groups()
    month = _MONTHS.get((name or "").lower()) or int(number or 0)
    if not 1 <= month <= 12:
        return year
    return f"{year}-{month:02}-{int(day):02}" if day else f"{year}-{month:02}"


def concept_id(written: str) -> str:
    """One spelling for a MeSH id: `D002945` and `MeSH:D002945` are `MESH:D002945`."""
    written = written.strip()
    if written[:5].upper() == "MESH:":
        return f"MESH:{written[5:]}"
    return f"MESH:{written}" if _BARE_MESH_ID.fullmatch(written) else written


@functools.lru_cache(maxsize=4096)
def concept_ids(written: str) -> tuple[str, ...]:
    """The ids in a field such as `D051437|D017093`. `-1` and `-` stand for none."""
    written = written.strip()
    if _VARIANT.search(written):
        return (written,)
    parts = re.split(r"[|,+;]", written) if _ID_LIST.fullmatch(written) else written.split("|")
    return tuple(concept_id(part) for part in parts if part.strip() not in ("", "-", "-1"))


def in_text_order(document: Document) -> Document:
    """Sorts the mentions by position, and keeps the relations pointing at the right ones."""
    mentions: tuple[Mention, ...] = document.mentions
    order = sorted(range(len(mentions)), key=lambda i: (mentions[i].start, mentions[i].end))
    if order == sorted(order):
        return document
    moved = {old: new for new, old in enumerate(order)}
    return dataclasses.replace(
        document,
        mentions=tuple(mentions[i] for i in order),
        relations=tuple(
            dataclasses.replace(relation, drug=moved[relation.drug], effect=moved[relation.effect])
            for relation in document.relations
        ),
    )
