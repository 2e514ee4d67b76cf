"""What readers share in building a document: joining sections, and checking spans and ids."""

import dataclasses
import re
from collections.abc import Iterable
from typing import Any

from chemextract.document import Document, Mention, Section
from chemextract.errors import InputError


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


def present(**fields: Any) -> dict[str, Any]:
    """The fields that have a value."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


_BARE_MESH_ID = re.compile(r"[CD]\d{6}(\d{3})?")
_ID_LIST = re.compile(r"[\w:.()-]*\d\)?(\s*[|,+;]\s*[\w:.()-]*\d\)?)+")


def concept_id(written: str) -> str:
    """One spelling for a MeSH id: `D002945` and `MeSH:D002945` are `MESH:D002945`."""
    written = written.strip()
    if written[:5].upper() == "MESH:":
        return f"MESH:{written[5:]}"
    return f"MESH:{written}" if _BARE_MESH_ID.fullmatch(written) else written


def concept_ids(written: str) -> tuple[str, ...]:
    """The ids in a field such as `D051437|D017093`. `-1` and `-` stand for none."""
    written = written.strip()
    # A variant's name, such as `p|SUB|V|600|E`, is one id.
    parts = re.split(r"[|,+;]", written) if _ID_LIST.fullmatch(written) else [written]
    return tuple(concept_id(part) for part in parts if part.strip() not in ("", "-", "-1"))


def in_text_order(document: Document) -> Document:
    """Sorts the mentions by position, and keeps the relations pointing at the right ones."""
    mentions: tuple[Mention, ...] = document.mentions
    order = sorted(range(len(mentions)), key=lambda i: (mentions[i].start, mentions[i].end))
    moved = {old: new for new, old in enumerate(order)}
    return dataclasses.replace(
        document,
        mentions=tuple(mentions[i] for i in order),
        relations=tuple(
            dataclasses.replace(relation, drug=moved[relation.drug], effect=moved[relation.effect])
            for relation in document.relations
        ),
    )
