"""What a document's metadata says about where it came from."""

import html
import re
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from chemextract.document import Document, Section
from chemextract.report.links import id_link
from chemextract.report.wording import Wording

# A table's sections are named after its columns.
_TITLES = {"title", "article title", "document title", "タイトル", "標題"}
# Some databases write this where the abstract would be.
_NO_ABSTRACT = re.compile(r"(\[?(no abstract( available)?|abstract not available)\.?]?)?", re.I)


def meta_text(document: Document, key: str) -> str:
    """A field as one string. JSON input may hold any type of value under any key."""
    value = document.meta.get(key)
    if isinstance(value, list | tuple):
        return "; ".join(map(str, value))
    return "" if value is None else str(value)


def other_columns(document: Document) -> Mapping[str, Any]:
    """The columns of a spreadsheet row that are not its text."""
    columns = document.meta.get("columns")
    return columns if isinstance(columns, Mapping) else {}


def is_title(section: Section) -> bool:
    return section.name.casefold() in _TITLES


def title_of(document: Document) -> str:
    title = next(filter(is_title, document.sections), None)
    return " ".join(document.text[title.start : title.end].split()) if title else ""


def file_name(document: Document) -> str:
    """The source without its folders, which a page that is passed on has no need to reveal."""
    # A Windows path splits at either kind of slash.
    return PureWindowsPath(meta_text(document, "source")).name


def lacks_abstract(document: Document) -> bool:
    """Whether all there was to read is a citation's title."""
    title = next(filter(is_title, document.sections), None)
    if title is None:
        return document.meta.get("has_abstract") is False and not document.sections
    rest = document.text[: title.start] + document.text[title.end :]
    return bool(_NO_ABSTRACT.fullmatch(rest.strip()))


def citation_html(document: Document, words: Wording) -> str:
    """One line of ids, journal, date and file, and one of a spreadsheet's other columns."""
    ids = {key: meta_text(document, key) for key in ("pmid", "pmcid", "doi")}
    facts = [meta_text(document, key) for key in ("journal", "date", "publication_types")]
    facts += [file_name(document), meta_text(document, "sheet")]
    if row := meta_text(document, "row"):
        facts.append(words["row"].format(row=row))
    parts = [id_link(f"{key.upper()}:{value}") for key, value in ids.items() if value]
    if document.id and document.id not in ids.values():
        parts.insert(0, f"<b>{html.escape(document.id)}</b>")
    parts += [f"<span>{html.escape(fact)}</span>" for fact in facts if fact and fact != document.id]
    if not document.text.strip():
        parts.append(f'<span class="warning">{words["no_text"]}</span>')
    elif lacks_abstract(document):
        parts.append(f'<span class="warning">{words["no_abstract"]}</span>')
    columns = " ".join(
        f"<span><i>{html.escape(str(name))}</i> {html.escape(str(value))}</span>"
        for name, value in other_columns(document).items()
        if value not in ("", None)
    )
    line = f'<p class="citation">{" ".join(parts)}</p>'
    return f'{line}<p class="columns">{columns}</p>' if columns else line
