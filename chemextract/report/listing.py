"""A page that is one long table, with search and filters."""

import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from chemextract.report.page import header, slider, write_page
from chemextract.report.wording import Wording, wording


@dataclass(frozen=True)
class ListedRow:
    """Cells of HTML. The menu filters by `group`, and the slider by `score`."""

    cells: Sequence[str]
    group: str = ""
    score: float | None = None


@dataclass(frozen=True)
class Listing:
    """`title`, `columns` and `menu` are keys of the wording, and `preface` is HTML."""

    title: str
    language: str
    columns: Sequence[str]
    rows: Iterable[ListedRow]
    menu: str
    groups: Sequence[str]
    preface: str = ""
    scored: bool = False


def write_listing(listing: Listing, path: Path | None) -> None:
    title = wording(listing.language)[listing.title]
    write_page(path, "listing", title, listing.language, _body(listing))


def figures_html(figures: Mapping[str, int], words: Wording) -> str:
    """The counts that head a page, by their keys in the wording."""
    parts = (f"<span><b>{count:,}</b>{words[key]}</span>" for key, count in figures.items())
    return f'<p class="figures">{"".join(parts)}</p>'


def _body(listing: Listing) -> Iterator[str]:
    words = wording(listing.language)
    numbers = {group: number for number, group in enumerate(listing.groups)}
    options = "".join(
        f'<option value="{number}">{html.escape(group)}</option>'
        for group, number in numbers.items()
    )
    controls = (
        f'<label class="slider">{words[listing.menu]} <select id="group" autocomplete="off">'
        f'<option value="">{words["all"]}</option>{options}</select></label>'
    )
    if listing.scored:
        controls += slider("least_score", words["score"])
    yield header(words[listing.title], controls, words)
    headings = "".join(f"<th>{words[column]}</th>" for column in listing.columns)
    yield (
        f'<main id="listing">{listing.preface}<p id="count" role="status"></p>'
        f'<table class="{listing.title}"><thead><tr>{headings}</tr></thead><tbody>\n'
    )
    for row in listing.rows:
        score = "" if row.score is None else f' data-score="{row.score:.2f}"'
        cells = "".join(f"<td>{cell}</td>" for cell in row.cells)
        yield f'<tr data-group="{numbers.get(row.group, "")}"{score}>{cells}</tr>\n'
    yield (
        f'</tbody></table><p class="nothing" hidden>{words["nothing"]}</p>'
        f'<button class="more" hidden>{words["more"]}</button></main>\n'
    )
