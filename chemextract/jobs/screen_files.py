"""The safety screen as a workbook, CSV or a page."""

import html
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from chemextract.errors import UsageError
from chemextract.formats.evidence import Evidence
from chemextract.formats.spreadsheet import Table, write_tables
from chemextract.jobs.documents import label_of
from chemextract.jobs.screen import Row, Screening, Status
from chemextract.report.article import pair_html, score_html, text_html
from chemextract.report.citation import (
    citation_html,
    lacks_abstract,
    meta_text,
    other_columns,
    title_of,
)
from chemextract.report.concepts import full_name_of, spelling_of
from chemextract.report.listing import ListedRow, Listing, figures_html, write_listing
from chemextract.report.quotes import quote_html, quote_spans, quote_text
from chemextract.report.wording import Wording, wording
from chemextract.text.script import language_of

# Takes the result, a message for each input that could not be read, and the path.
Writer = Callable[[Screening, Sequence[str], Any], None]

_FINDINGS = (
    *("product", "status", "score", "effects", "evidence", "note", "title"),
    *("found_as", "listed_as", "effect_ids"),
)
# A whole price list has hundreds of products for one ingredient.
_LISTED_NAMES = 5
_CITATION = {
    "publication_type": "publication_types",
    **{key: key for key in ("date", "journal", "doi", "pmid", "source", "sheet", "row")},
}
_PRODUCT_COLUMNS = ("product", "documents", "with_effect", "names", "ids")
_ENGLISH = wording("en")


def choose_writer(path: Path | None) -> Writer:
    """The writer for the path's extension. Standard output gets CSV."""
    suffix = path.suffix.lower() if path else ".csv"
    if suffix not in _WRITERS:
        raise UsageError(f"{path}: screen writes {', '.join(_WRITERS)}; change the extension.")
    return _WRITERS[suffix]


def _write_table(screening: Screening, faults: Sequence[str], path: Path | None) -> None:
    write_tables(path, {"screen": _screen_table(screening.rows, faults)})


def _write_workbook(screening: Screening, faults: Sequence[str], path: Path) -> None:
    listed = Counter(row.product for row in screening.rows)
    found = Counter(row.product for row in screening.rows if row.status == Status.FOUND)
    products: Iterator[list[Any]] = (
        [one.name, listed[one], found[one], *map("; ".join, (one.names, one.ids + one.related_ids))]
        for one in screening.products
    )
    tables = {
        "screen": _screen_table(screening.rows, faults),
        "products": Table(_PRODUCT_COLUMNS, products),
    }
    write_tables(path, tables)


def _screen_table(rows: Sequence[Row], faults: Sequence[str]) -> Table:
    theirs = list(dict.fromkeys(name for row in rows for name in other_columns(row.document)))
    # Only a spreadsheet's rows have a sheet and a number.
    citation = {
        column: key
        for column, key in _CITATION.items()
        if key not in ("sheet", "row") or any(key in row.document.meta for row in rows)
    }
    ours = {"document", *_FINDINGS, *citation}
    headings = [f"{name} (input)" if str(name).lower() in ours else str(name) for name in theirs]
    columns = ["document", *headings, *_FINDINGS, *citation]

    def cells() -> Iterator[list[Any]]:
        for row in rows:
            own = other_columns(row.document)
            yield [
                label_of(row.document),
                *(str(own.get(name, "")) for name in theirs),
                *_findings(row),
                *(meta_text(row.document, key) for key in citation.values()),
            ]
        for fault in faults:
            unread = {"status": str(Status.NOT_SCREENED), "note": fault}
            yield [unread.get(column) for column in columns]

    return Table(columns, cells())


def _findings(row: Row) -> list[Any]:
    document, evidence = row.document, Evidence(row.document)
    mentions = document.mentions
    shown = [[mentions[p.drug], mentions[p.effect]] for e in row.effects for p in e.passages]
    quotes = (
        quote_text(document.text, quote_spans(evidence, passage))
        for passage in shown or [[mentions[index]] for index in row.mentions[:1]]
    )
    effects = []
    for pair in row.effects:
        effect = mentions[pair.passages[0].effect]
        name = full_name_of(document, effect)
        effects.append(f"{name} ({effect.assertion})" if effect.assertion else name)
    notes = {
        "no_abstract": lacks_abstract(document),
        "no_text": not document.text.strip(),
        "related_name": row.by_related_name,
    }
    return [
        row.product.name if row.product else "",
        str(row.status),
        None if row.score is None else round(row.score, 3),
        "; ".join(effects),
        "\n".join(dict.fromkeys(quotes)),
        ". ".join(_ENGLISH[key] for key, holds in notes.items() if holds),
        title_of(document),
        "; ".join(_found_as(row)),
        "; ".join(row.product.names[:_LISTED_NAMES] if row.product else ()),
        "; ".join(identifier for pair in row.effects for identifier in pair.effect.ids),
    ]


def _found_as(row: Row) -> list[str]:
    mentions = (row.document.mentions[index] for index in row.mentions)
    return list(dict.fromkeys(spelling_of(row.document, mention) for mention in mentions))


def _write_page(screening: Screening, faults: Sequence[str], path: Path) -> None:
    rows = screening.rows
    language = language_of("".join(row.document.text[:1000] for row in rows[:20]))
    words = wording(language)
    statuses = Counter(row.status for row in rows)
    figures = {"documents": screening.documents, "products": len(screening.products)}
    figures.update((status, statuses[status]) for status in Status if statuses[status])
    listed = {row.product for row in rows}
    absent = [product.name for product in screening.products if product not in listed]
    listing = Listing(
        "screen",
        language,
        ("product", "document", "findings"),
        (_page_row(row, words) for row in rows),
        menu="product",
        groups=sorted((product.name for product in listed if product), key=str.casefold),
        preface=figures_html(figures, words)
        + _notice(words["not_read"], faults, ' class="warning" open')
        + _notice(words["not_found"], absent),
        scored=True,
    )
    write_listing(listing, path)


def _notice(heading: str, items: Sequence[str], attributes: str = "") -> str:
    lines = "".join(f"<li>{html.escape(item)}</li>" for item in items)
    summary = f"<summary>{heading} ({len(items):,})</summary>"
    return f"<details{attributes}>{summary}<ul>{lines}</ul></details>" if items else ""


def _page_row(row: Row, words: Wording) -> ListedRow:
    document, evidence = row.document, Evidence(row.document)
    name = row.product.name if row.product else ""
    style = "status found" if row.status == Status.FOUND else "status"
    product = (
        f"<h2>{html.escape(name)}</h2>"
        f'<p>{score_html(row.score)}<span class="{style}">{words[row.status]}</span></p>'
    )
    if others := [text for text in _found_as(row) if text.casefold() != name.casefold()]:
        product += f"<small>{words['written_as']}: {html.escape('; '.join(others))}</small>"
    if row.by_related_name:
        product += f"<small>{words['related_name']}</small>"

    about = f"<h2>{html.escape(title_of(document))}</h2>{citation_html(document, words)}"
    if document.text.strip() and not lacks_abstract(document):
        about += (
            f'<details lang="{language_of(document.text)}"><summary>{words["whole_text"]}</summary>'
            f"{text_html(document, words)}</details>"
        )

    findings = "" if row.product else f"<small>{words['not_screened']}</small>"
    if row.effects:
        items = "".join(pair_html(document, evidence, pair, words) for pair in row.effects)
        findings = f'<ul class="pairs">{items}</ul>'
    elif first := [document.mentions[index] for index in row.mentions[:1]]:
        quote = quote_html(document.text, quote_spans(evidence, first), first)
        findings = f"<blockquote>{quote}</blockquote>"
    return ListedRow((product, about, findings), name, row.score)


_WRITERS: dict[str, Writer] = {
    ".xlsx": _write_workbook,
    ".csv": _write_table,
    ".tsv": _write_table,
    ".html": _write_page,
}
